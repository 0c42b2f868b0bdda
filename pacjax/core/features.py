"""The parts of which games build their `features`: a row of numbers for each action."""

from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array

from pacjax.core.arrays import once
from pacjax.core.game import Observation

Columns = list[Array]  # each [action], or [action, n] for several


def by_action(columns: Callable[..., Columns], *arguments: Any) -> Observation:
    """The flat float32 rows of `columns(*arguments, state, agent)`."""

    def observe(state: Any, agent: int) -> Array:
        numbers = once([column.astype(jnp.float32) for column in columns(*arguments, state, agent)])
        return once(jnp.column_stack(numbers)).reshape(-1)

    return Observation(observe, low=-1, per_action=True)


def where_legal(legal: Array, columns: Sequence[Any]) -> Columns:
    """An illegal action's row is all zero."""
    return [jnp.where(legal, column, 0) for column in columns]


def is_least(values: Array, legal: Array) -> Array:
    """Whether no legal action has a smaller int32."""
    return values == once(jnp.where(legal, values, jnp.iinfo(jnp.int32).max).min())


def closeness(distance: Array) -> Array:
    return 8 / (8 + distance)


def bearing(after: Array, now: Array, far: int) -> list[Array]:
    """How close a goal is after the move, on a steep and a gentle scale, and whether the move nears it."""
    exists = after < far
    return [exists / (1 + after), exists * closeness(after), jnp.sign(now - after)]
