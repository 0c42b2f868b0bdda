"""DQN: Mnih et al., "Human-level control through deep reinforcement learning" (2015), with the double
Q-learning of van Hasselt et al. (2016)."""

import dataclasses
from typing import Annotated, Any

import jax
import jax.numpy as jnp
import numpy as np
from flax import struct
from jax import Array, lax

from pacjax.core.arrays import select
from pacjax.core.chance import below, derive
from pacjax.core.devices import AXIS, SHARED, SPLIT, SPLIT_SECOND
from pacjax.core.env import Outcome
from pacjax.core.options import DIAL, Count, Size
from pacjax.core.rounds import Episode
from pacjax.learn.gradient import Training
from pacjax.learn.learner import Figures
from pacjax.learn.networks import Params, best_action, value_at
from pacjax.learn.qlearning import SEARCH_SPACE, QLearner, QOptions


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

    @property
    def shared_out(self) -> tuple[int, ...]:
        return self.num_envs, self.batch_size


class Transition(struct.PyTreeNode):
    before: Episode
    action: Array
    reward: Array
    terminated: Array
    after: Episode  # before any reset


class DQNState(Training):
    target: Params
    buffer: Transition  # [cycle, game]: a ring along the first axis
    cycles: Array  # uint32[], done so far


class DQN(QLearner[DQNState]):
    options_type = DQNOptions
    search_space = SEARCH_SPACE | {"target_period": {"low": 1, "high": 500, "log": True}}
    options: DQNOptions

    @property
    def specs(self) -> Any:
        parts: tuple[Any, ...] = SHARED, SPLIT, SHARED, SPLIT_SECOND, SHARED
        return DQNState(*parts)

    def init(self, key: Array) -> DQNState:
        network_key, games_key = jax.random.split(key)
        start = self.start(self.network.init(network_key), games_key)
        shapes = jax.eval_shape(self._play, start, jnp.float32(0))[1]
        buffer = jax.tree.map(lambda leaf: jnp.zeros((self._depth, *leaf.shape), leaf.dtype), shapes)
        return DQNState(start.fit, start.games, start.fit.params, buffer, jnp.uint32(0))

    def with_weights(self, state: DQNState, weights: Params) -> DQNState:
        return super().with_weights(state, weights).replace(target=weights)

    def cycle(self, state: DQNState, key: Array, progress: Array) -> tuple[DQNState, Outcome, Figures]:
        games, new, outcome = self._play(state, progress)
        slot, cycles = state.cycles % self._depth, state.cycles + 1
        buffer = jax.tree.map(
            lambda ring, x: lax.dynamic_update_index_in_dim(ring, x, slot, 0), state.buffer, new
        )

        chosen = self._sample(key, jnp.minimum(cycles, self._depth))
        batch = jax.tree.map(lambda ring: jnp.take(lax.collapse(ring, 0, 2), chosen, 0, mode="clip"), buffer)
        focused = self.network.focus(self.observe(batch.before)[0], batch.action)
        fit, loss = self.learn(progress, state.fit, (focused, batch.action, self._targets(state, batch)))
        target = select(cycles % self.options.target_period == 0, fit.params, state.target)
        return DQNState(fit, games, target, buffer, cycles), outcome, {"loss": loss}

    @property
    def _depth(self) -> int:
        return self.options.buffer_size // self.options.num_envs

    def _play(self, state: Training, progress: Array) -> tuple[Episode, Transition, Outcome]:
        observation, mask = self.observe(state.games)
        values = self.network.values(state.fit.params, observation)
        action = self.explore(values, mask, self.words(state.games), progress)
        games, final, outcome = self.advance(state.games, action)
        return (
            games,
            Transition(state.games, action, self.rewards(outcome), outcome.terminated, final),
            outcome,
        )

    def _sample(self, key: Array, depth: Array) -> Array:
        """Places in this device's buffer. The samples are spread evenly over the games, so that the whole
        batch is the same on any number of devices."""
        games, count = self.options.num_envs // self.num_devices, self.options.batch_size // self.num_devices
        numbers = np.arange(count)
        words = derive(jax.random.bits(key, dtype=jnp.uint32), lax.axis_index(AXIS) * count + numbers)
        first, last = numbers * games // count, ((numbers + 1) * games - 1) // count
        game = first + below(derive(words, 0), last + 1 - first)
        return (words % depth).astype(jnp.int32) * games + game

    def _targets(self, state: DQNState, batch: Transition) -> Array:
        observation, mask = self.observe(batch.after)
        values = self.network.values(state.target, observation)
        ranking = self.network.values(state.fit.params, observation) if self.options.double else values
        future = jnp.where(
            self.for_each_agent(batch.terminated), 0, value_at(values, best_action(ranking, mask))
        )
        return batch.reward * self.options.reward_scale + self.options.gamma * future
