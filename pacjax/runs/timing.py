"""Times a batched step the way a user's own compiled loop would run it."""

import dataclasses
import math
import statistics
import time
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from jax import Array, lax

from pacjax.core.memory import size_of
from pacjax.core.vec import VecEnv

_MIN_STEPS, _MOST_REPEATS = 32, 10  # a call has a fixed cost, which must not count for much
_ACTIONS, _MAX_ROWS = 1 << 22, 1024  # drawn in advance, and played round and round


@dataclasses.dataclass(frozen=True)
class Timing:
    num_envs: int
    observation_bytes: int  # of one game
    state_bytes: int  # of one game
    compile_seconds: float
    steps_per_second: float


def time_steps(envs: VecEnv, *, seconds: float = 0.5) -> Timing:
    """Every field of the timestep is kept but `final_observation`, which few users read."""

    def kept(state: Any, timestep: Any) -> tuple[Any, Any]:
        return state, timestep.replace(final_observation=None)

    start = kept(*envs.reset(jax.random.key(0)))
    shape = (envs.num_envs, *envs.env.action_shape)
    return time_loop(
        lambda state, actions: kept(*envs.step(state, actions)), start, shape, envs.env.num_actions, seconds
    )


def time_loop(
    step: Callable[[Any, Array], tuple[Any, Any]],
    start: tuple[Any, Any],
    action_shape: tuple[int, ...],
    num_actions: int,
    seconds: float,
) -> Timing:
    """The median speed of `step` on uniformly random actions, over repeats that take about `seconds` in all.

    The timestep is carried through the loop, because XLA would delete an observation that nobody reads.
    """
    batch = action_shape[0]
    rows = min(max(_ACTIONS // math.prod(action_shape), _MIN_STEPS), _MAX_ROWS)
    actions = np.random.default_rng(0).integers(0, num_actions, (rows, *action_shape), np.int32)

    def loop(carry: tuple[Any, Any], actions: Array, steps: Array) -> tuple[Any, Any]:
        return lax.fori_loop(0, steps, lambda n, carry: step(carry[0], actions[lax.rem(n, rows)]), carry)

    began = time.perf_counter()
    compiled = jax.jit(loop, donate_argnums=0).lower(start, actions, np.int32(0)).compile()
    compile_seconds = time.perf_counter() - began

    placed, carry = jax.device_put(actions, compiled.input_shardings[0][1]), start

    def seconds_for(steps: int) -> float:
        nonlocal carry
        began = time.perf_counter()
        carry = jax.block_until_ready(compiled(carry, placed, np.int32(steps)))
        return time.perf_counter() - began

    sizes = size_of(start[1].observation) // batch, size_of(start[0]) // batch
    steps = _MIN_STEPS
    seconds_for(1)
    while (last := seconds_for(steps)) < seconds / _MOST_REPEATS:
        steps *= 2
    durations = [last]
    while sum(durations) < seconds:
        durations.append(seconds_for(steps))
    return Timing(batch, *sizes, compile_seconds, batch * steps / statistics.median(durations))
