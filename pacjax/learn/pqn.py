"""PQN: Gallici et al., "Simplifying Deep Temporal Difference Learning" (2024).

Q-learning from many games at once, on lambda returns, with no replay buffer and no target network.
"""

import dataclasses
import functools
from typing import Any

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array, lax

from pacjax.core.env import Outcome
from pacjax.core.options import Count, Fraction
from pacjax.core.rounds import Episode
from pacjax.learn.networks import Params, best_action, value_at
from pacjax.learn.qlearning import SEARCH_SPACE, Fit, QLearner, QOptions, QState
from pacjax.learn.returns import lambda_returns


@dataclasses.dataclass(frozen=True)
class PQNOptions(QOptions):
    """Options of PQN."""

    rollout_steps: Count = 64
    """Rounds that each game plays in a cycle."""
    minibatches: Count = 32
    """Gradient steps in a pass over those rounds."""
    epochs: Count = 1
    """Passes in a cycle."""
    trace: Fraction = 0.8
    """The lambda of Q(lambda); 0 is one-step Q-learning."""

    def __post_init__(self) -> None:
        super().__post_init__()
        rounds = self.num_envs * self.rollout_steps
        if rounds % self.minibatches:
            raise ValueError(
                f"minibatches ({self.minibatches}) must divide num_envs x rollout_steps ({rounds})"
            )


class Rollout(struct.PyTreeNode):
    """Each field is [time, game, ...]."""

    focused: Array
    action: Array
    outcome: Outcome
    next_value: Array


class PQN(QLearner[QState]):
    options_type = PQNOptions
    search_space = SEARCH_SPACE | {"trace": {"low": 0.3, "high": 0.95}}
    options: PQNOptions

    def init(self, key: Array) -> QState:
        return self.start(key)

    def cycle(self, state: QState, key: Array, progress: Array) -> tuple[QState, Outcome, Array]:
        play_key, shuffle_key = jax.random.split(key)
        games, rollout = self.collect(state.fit.params, state.games, play_key, progress)
        samples = (rollout.focused, rollout.action, self.targets(rollout))

        def epoch(fit: Fit, key: Array) -> tuple[Fit, Array]:
            batches = deal(samples, key, self.options.minibatches)
            return lax.scan(functools.partial(self.learn, progress), fit, batches)

        fit, losses = lax.scan(epoch, state.fit, jax.random.split(shuffle_key, self.options.epochs))
        return QState(fit, games), rollout.outcome, losses.mean()

    def collect(self, params: Params, games: Episode, key: Array, progress: Array) -> tuple[Episode, Rollout]:
        Sight = tuple[Array, Array, Array]

        def look(games: Episode) -> Sight:
            observation, mask = self.observe(games)
            return observation, mask, self.network.values(params, observation)

        def worth(sight: Sight) -> Array:
            _, mask, values = sight
            return value_at(values, best_action(values, mask))

        def play(carry: tuple[Episode, Sight], key: Array) -> tuple[tuple[Episode, Sight], Rollout]:
            games, (observation, mask, values) = carry
            action = self.explore(values, mask, key, progress)
            games, final, outcome = self.envs.advance(games, action)
            sight = look(games)
            # Only a time limit needs the value of a state that a reset has replaced, and those are rare.
            next_value = lax.cond(outcome.truncated.any(), lambda: worth(look(final)), lambda: worth(sight))
            return (games, sight), Rollout(
                self.network.focus(observation, action), action, outcome, next_value
            )

        (games, _), rollout = lax.scan(
            play, (games, look(games)), jax.random.split(key, self.options.rollout_steps)
        )
        return games, rollout

    def targets(self, rollout: Rollout) -> Array:
        return lambda_returns(
            rollout.outcome.reward * self.options.reward_scale,
            rollout.next_value,
            self.for_each_agent(rollout.outcome.terminated),
            self.for_each_agent(rollout.outcome.done),
            gamma=self.options.gamma,
            trace=self.options.trace,
        )


def deal(samples: Any, key: Array, minibatches: int) -> Any:
    """[time, game, ...] to [minibatch, sample, ...]. Games are independent, so only time is shuffled."""
    order = jax.random.permutation(key, len(jax.tree.leaves(samples)[0]))
    return jax.tree.map(
        lambda x: jnp.take(x, order, 0, mode="clip").reshape(minibatches, -1, *x.shape[2:]), samples
    )
