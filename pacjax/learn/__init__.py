"""Learners. Each is an `init` and a pure `update`, works on any game, and does no I/O."""

from typing import Any

from pacjax.core.env import Env
from pacjax.core.options import require_known
from pacjax.learn.dqn import DQN
from pacjax.learn.es import ES
from pacjax.learn.ga import GA
from pacjax.learn.gradient import GradientLearner
from pacjax.learn.learner import Learner
from pacjax.learn.neat import NEAT
from pacjax.learn.ppo import PPO
from pacjax.learn.pqn import PQN
from pacjax.learn.self_play import SelfPlay

LEARNERS: dict[str, type[Learner]] = {"pqn": PQN, "dqn": DQN, "ppo": PPO, "es": ES, "ga": GA, "neat": NEAT}


def learner_type(name: str) -> type[Learner]:
    require_known("algorithm", name, LEARNERS)
    return LEARNERS[name]


def make_learner(name: str, env: Env, options: Any) -> Learner:
    kind = learner_type(name)
    if issubclass(kind, GradientLearner) and options.self_play:
        return SelfPlay(kind, env, options)
    return kind(env, options)
