"""DQN: Mnih et al., "Human-level control through deep reinforcement learning" (2015), with the double
Q-learning of van Hasselt et al. (2016)."""

import dataclasses
from typing import Annotated

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array, lax

from pacjax.core.arrays import select
from pacjax.core.env import Outcome
from pacjax.core.options import DIAL, Count, Size
from pacjax.core.rounds import Episode
from pacjax.learn.networks import Params, best_action, value_at
from pacjax.learn.qlearning import SEARCH_SPACE, QLearner, QOptions, QState


@dataclasses.dataclass(frozen=True)
class DQNOptions(QOptions):
    """Options of DQN."""

    learning_rate: Size = 1e-3
    """Step size at the start of the run."""
    cycles: Count = 64
    """Cycles in one update, which is one row of the log. A cycle is a round and a gradient step."""
    buffer_size: Count = 131_072
    """Rounds remembered. The buffer holds states, and observes them when they are sampled."""
    batch_size: Count = 256
    """Rounds sampled for a gradient step."""
    target_period: Annotated[Count, DIAL] = 50
    """Gradient steps between copies to the target network; 1 is no target network."""
    double: bool = True
    """Let the learning network pick the next action, and the target network value it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.buffer_size < self.num_envs:
            raise ValueError(f"buffer_size ({self.buffer_size}) must be at least num_envs ({self.num_envs})")


class Transition(struct.PyTreeNode):
    before: Episode
    action: Array
    reward: Array
    terminated: Array
    after: Episode  # before any reset


class DQNState(QState):
    target: Params
    buffer: Transition  # a ring along the first axis, written num_envs at a time
    cycles: Array  # uint32[], done so far


class DQN(QLearner[DQNState]):
    options_type = DQNOptions
    search_space = SEARCH_SPACE | {"target_period": {"low": 1, "high": 500, "log": True}}
    options: DQNOptions

    def init(self, key: Array) -> DQNState:
        start = self.start(key)
        size = self._blocks * self.options.num_envs
        shapes = jax.eval_shape(self._play, start, key, jnp.float32(0))[1]
        buffer = jax.tree.map(lambda leaf: jnp.zeros((size, *leaf.shape[1:]), leaf.dtype), shapes)
        return DQNState(start.fit, start.games, start.fit.params, buffer, jnp.uint32(0))

    def cycle(self, state: DQNState, key: Array, progress: Array) -> tuple[DQNState, Outcome, Array]:
        play_key, sample_key = jax.random.split(key)
        games, new, outcome = self._play(state, play_key, progress)
        offset = state.cycles % self._blocks * self.options.num_envs
        buffer = jax.tree.map(
            lambda ring, x: lax.dynamic_update_slice_in_dim(ring, x, offset, 0), state.buffer, new
        )
        cycles = state.cycles + 1

        filled = jnp.minimum(cycles, self._blocks) * self.options.num_envs
        chosen = jax.random.randint(sample_key, (self.options.batch_size,), 0, filled)
        batch = jax.tree.map(lambda ring: jnp.take(ring, chosen, 0, mode="clip"), buffer)
        focused = self.network.focus(self.observe(batch.before)[0], batch.action)
        fit, loss = self.learn(progress, state.fit, (focused, batch.action, self._targets(state, batch)))
        target = select(cycles % self.options.target_period == 0, fit.params, state.target)
        return DQNState(fit, games, target, buffer, cycles), outcome, loss

    @property
    def _blocks(self) -> int:
        return self.options.buffer_size // self.options.num_envs

    def _play(self, state: QState, key: Array, progress: Array) -> tuple[Episode, Transition, Outcome]:
        observation, mask = self.observe(state.games)
        action = self.explore(self.network.values(state.fit.params, observation), mask, key, progress)
        games, final, outcome = self.envs.advance(state.games, action)
        return games, Transition(state.games, action, outcome.reward, outcome.terminated, final), outcome

    def _targets(self, state: DQNState, batch: Transition) -> Array:
        observation, mask = self.observe(batch.after)
        values = self.network.values(state.target, observation)
        ranking = self.network.values(state.fit.params, observation) if self.options.double else values
        future = jnp.where(
            self.for_each_agent(batch.terminated), 0, value_at(values, best_action(ranking, mask))
        )
        return batch.reward * self.options.reward_scale + self.options.gamma * future
