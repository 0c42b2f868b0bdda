"""Targets for values."""

import chex
import jax.numpy as jnp
from jax import Array, lax


def lambda_returns(
    rewards: Array, next_values: Array, terminated: Array, done: Array, *, gamma: float, trace: float
) -> Array:
    """Peng's Q(lambda) returns. All arrays are [time, ...].

    `next_values[t]` is the value of the state that step `t` led to, before any reset. A return stops at the
    end of its episode, and of the rollout, and takes that value there unless the game itself has ended.
    """
    chex.assert_equal_shape([rewards, next_values, terminated, done])

    def back(later: Array, step: tuple[Array, ...]) -> tuple[Array, Array]:
        reward, value, is_terminal, is_last = step
        future = jnp.where(is_last, value, value + trace * (later - value))
        earned = reward + gamma * jnp.where(is_terminal, 0, future)
        return earned, earned

    return lax.scan(back, next_values[-1], (rewards, next_values, terminated, done), reverse=True)[1]
