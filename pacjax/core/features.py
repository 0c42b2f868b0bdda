"""The parts of which games build their `features`: a row of numbers for each action."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array

from pacjax.core.arrays import once
from pacjax.core.game import Observation


def by_action(rows: Callable[..., Array], *arguments: Any) -> Observation:
    """The observation `rows(*arguments, state, agent)`."""
    return Observation(functools.partial(rows, *arguments), low=-1, per_action=True)


def action_rows(legal: Array, columns: Sequence[Array]) -> Array:
    """float32, flat. A row starts with 1, and an illegal action's row is all zero."""
    kept = once([jnp.where(legal, column, 0).astype(jnp.float32) for column in [legal, *columns]])
    return once(jnp.stack(kept, -1)).reshape(-1)


def widened(rows: Array, legal: Array, columns: Sequence[Array]) -> Array:
    """`rows`, flat, with these columns after their own."""
    more = once([jnp.where(legal, column, 0).astype(jnp.float32) for column in columns])
    return once(jnp.concatenate([rows.reshape(len(legal), -1), once(jnp.stack(more, -1))], 1)).reshape(-1)


def is_least(values: Array, legal: Array) -> Array:
    """Whether no legal action has a smaller int32."""
    return values == once(jnp.where(legal, values, jnp.iinfo(jnp.int32).max).min())


def closeness(distance: Array) -> Array:
    return 8 / (8 + distance)


def bearing(after: Array, now: Array, far: int) -> list[Array]:
    """How close a goal is after the move, on a steep and a gentle scale, and whether the move nears it."""
    exists = after < far
    return [exists / (1 + after), exists * closeness(after), jnp.sign(now - after)]
