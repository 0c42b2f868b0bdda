"""Times a batched step the way a user's own scan would run it."""

import dataclasses
import statistics
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pacjax.core.memory import size_of
from pacjax.core.vec import VecEnv

_SCAN_BYTES, _MIN_SCAN, _MAX_SCAN = 1 << 29, 32, 1024
_MIN_REPEATS = 3


@dataclasses.dataclass(frozen=True)
class Timing:
    num_envs: int
    observation_bytes: int  # of one game
    state_bytes: int  # of one game
    compile_seconds: float
    steps_per_second: float


def time_steps(envs: VecEnv, *, seconds: float = 0.5, final_observation: bool = False) -> Timing:
    """Every field of the timestep is kept, but `final_observation` only if asked for."""

    def kept(state: Any, timestep: Any) -> tuple[Any, Any]:
        return state, timestep if final_observation else timestep.replace(final_observation=None)

    start = kept(*envs.reset(jax.random.key(0)))
    shape = (envs.num_envs, *envs.env.action_shape)
    return time_scan(
        lambda state, actions: kept(*envs.step(state, actions)), start, shape, envs.env.num_actions, seconds
    )


def time_scan(
    step: Callable[[Any, Array], tuple[Any, Any]],
    start: tuple[Any, Any],
    action_shape: tuple[int, ...],
    num_actions: int,
    seconds: float,
) -> Timing:
    """The median speed of scans of `step` over uniformly random actions.

    The timestep is carried through the scan, because XLA would delete an observation that nobody reads.
    """
    batch = action_shape[0]
    length = min(max(_SCAN_BYTES // size_of(start), _MIN_SCAN), _MAX_SCAN)
    actions = jax.random.randint(jax.random.key(1), (length, *action_shape), 0, num_actions)

    def scan(carry: tuple[Any, Any], actions: Array) -> tuple[Any, Any]:
        return lax.scan(lambda carry, action: (step(carry[0], action), None), carry, actions)[0]

    began = time.perf_counter()
    compiled = jax.jit(scan, donate_argnums=0).lower(start, actions).compile()
    compile_seconds = time.perf_counter() - began

    actions = jax.device_put(actions, compiled.input_shardings[0][1])
    carry, durations = compiled(jax.tree.map(jnp.copy, start), actions), list[float]()
    jax.block_until_ready(carry)
    while len(durations) < _MIN_REPEATS or sum(durations) < seconds:
        began = time.perf_counter()
        carry = jax.block_until_ready(compiled(carry, actions))
        durations.append(time.perf_counter() - began)
    observation_bytes, state_bytes = size_of(start[1].observation) // batch, size_of(start[0]) // batch
    return Timing(
        batch, observation_bytes, state_bytes, compile_seconds, batch * length / statistics.median(durations)
    )
