"""Many games at once, each restarting as soon as it ends."""

import jax
import numpy as np
from jax import Array
from jax.typing import ArrayLike

from pacjax.core import devices, memory
from pacjax.core.arrays import once
from pacjax.core.env import Env, TimeStep
from pacjax.core.options import Count, checked
from pacjax.core.player import HostPlayer
from pacjax.core.rounds import Episode

_LARGEST_KEPT_BLOCK = 31 << 20


class VecEnv:
    """`num_envs` copies of `env`. `reset` and `step` are jitted, and also work inside your own jit or scan.

    On the step that ends an episode, `observation` and `action_mask` are those of the next episode.
    Every other field, `final_observation` among them, is about the one that ended.
    With `sharded`, each device holds and steps an equal part of the games, and none waits for another.
    """

    def __init__(self, env: Env, num_envs: int, *, sharded: bool = False) -> None:
        if any(isinstance(player, HostPlayer) for player in env.opponents.values()):
            raise ValueError(
                "this opponent runs on the host, one game at a time, so it cannot play in a batch"
            )
        self.env = env
        self.num_envs: int = checked("num_envs", num_envs, Count)
        count = devices.sharing([self.num_envs]) if sharded else 1
        step, places = jax.vmap(self._step_one), None
        _keep_freed_pages()
        # A step holds the old state and the new, and two observations.
        each = 2 * memory.size_of(jax.eval_shape(lambda: env.reset(jax.random.key(0))))
        memory.require_room(each * self.num_envs // count, count, {"num_envs": self.num_envs})
        if sharded:
            step = devices.on_each(step, devices.SPLIT, devices.SPLIT, count)
            places = devices.shardings(devices.SPLIT, count)
        self._reset, self._step = jax.jit(self._reset_all, out_shardings=places), jax.jit(step)

    def reset(self, key: Array) -> tuple[Episode, TimeStep]:
        return self._reset(key)

    def step(self, state: Episode, actions: ArrayLike) -> tuple[Episode, TimeStep]:
        return self._step(state, self.env.checked_actions(actions, (self.num_envs,)))

    def render(self, state: Episode, index: int = 0) -> Array:
        """The frame of game number `index`."""
        return self.env.render(jax.tree.map(lambda leaf: leaf[index], state))

    def _reset_all(self, key: Array) -> tuple[Episode, TimeStep]:
        state, timestep = jax.vmap(self.env.reset)(jax.random.split(key, self.num_envs))
        return state, timestep.replace(final_observation=timestep.observation)

    def _step_one(self, episode: Episode, action: Array) -> tuple[Episode, TimeStep]:
        episode, final, outcome = self.env.advance(episode, action)
        final_observation, _ = self.env.observe(once(final))
        return episode, self.env.timestep(episode, outcome).replace(final_observation=final_observation)


def _keep_freed_pages() -> None:
    """glibc hands large freed blocks back to the system, and faulting them in again can take longer than a
    step. Once it has freed a block of this size, it keeps those that are smaller."""
    np.empty(_LARGEST_KEPT_BLOCK, np.uint8)
