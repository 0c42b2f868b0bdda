"""Finds the policy that a run starts from."""

import dataclasses
from typing import Any

from flax.traverse_util import flatten_dict

from pacjax.learn.learner import Learner
from pacjax.learn.policy import Policy
from pacjax.runs import trained
from pacjax.runs.lineup import found
from pacjax.runs.policy import load


def first_policy(source: str, learner: Learner) -> Policy:
    """The policy that `start_from` names, once it is known that the learner can take its weights."""
    if not learner.takes_weights:
        raise ValueError("only pqn, dqn, ppo and es, without self-play, can start from a policy")
    env = learner.env
    first = found(env.game.name, source)
    if first == trained.NAME and trained.ships(env.game, env.seat):
        first = load(trained.file_of(env.game, env.seat))
    if not isinstance(first, Policy):
        raise ValueError(f"start_from takes a trained policy, and {source} is none")
    first.fitted_to(env.game, env.seat)
    theirs, ours = (_flat(plan) for plan in (first.act, learner.blueprint))
    for name, own in ours.items():
        if name not in ("seat", "is_sampled") and theirs.get(name) != own:
            raise ValueError(
                f"cannot start from {source}: its {name} is {theirs.get(name)}, and this run's {own}"
            )
    return first


def _flat(plan: Any) -> dict[str, Any]:
    return {path[-1]: value for path, value in flatten_dict(dataclasses.asdict(plan)).items()}
