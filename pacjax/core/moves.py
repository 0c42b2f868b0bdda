"""The actions that all games share, and sets of them: an int32 in which bit `a` stands for action `a`."""

import itertools
from collections.abc import Sequence

import jax.numpy as jnp
from jax import Array, lax
from jax.typing import ArrayLike

from pacjax.core.arrays import pick
from pacjax.core.chance import below_few

UP, DOWN, LEFT, RIGHT, STOP = range(5)
NAMES = ("up", "down", "left", "right", "stop")
DIRECTIONS = (UP, DOWN, LEFT, RIGHT)
ROW_STEP = (-1, 1, 0, 0, 0)
COLUMN_STEP = (0, 0, -1, 1, 0)


def offset(action: Array) -> tuple[Array, Array]:
    """The change of row and of column. Anything but a direction stays in place."""
    return pick(action, ROW_STEP), pick(action, COLUMN_STEP)


def opposite(direction: Array) -> Array:
    """For STOP this is no action at all."""
    return direction ^ 1


def half_turned(action: Array) -> Array:
    """The action on a board that is upside down. Anything but a direction stays as it is."""
    return action ^ ((action >= 0) & (action < STOP))


def allows(moves: Array, action: ArrayLike) -> Array:
    """Whether the set holds `action`, which may be any integer: XLA shifts by too much to zero."""
    return (lax.shift_right_logical(moves, jnp.asarray(action, jnp.int32)) & 1) == 1


def from_flags(flags: Sequence[Array]) -> Array:
    return sum((flag.astype(jnp.int32) << action for action, flag in enumerate(flags)), start=jnp.int32(0))


def as_mask(moves: Array, num_actions: int) -> Array:
    return ((moves >> jnp.arange(num_actions, dtype=jnp.int32)) & 1) == 1


def count(moves: Array) -> Array:
    return lax.population_count(moves)


def first(moves: Array) -> Array:
    """The lowest action of the set, up to STOP."""
    lowest = moves & -moves
    return jnp.minimum((lowest >> 1) - (lowest >> 3), STOP)  # log2 of 1, 2, 4, 8 and 16


def first_in(order: Sequence[int], moves: Array) -> Array:
    """The first action of `order` that the set holds; its last if there is none."""
    return jnp.select([allows(moves, action) for action in order], order, order[-1])


def any_of(moves: Array, num_actions: int, random: Array) -> Array:
    """An action drawn uniformly from the set; the last action if it is empty."""
    *running, total = itertools.accumulate((moves >> action) & 1 for action in range(num_actions))
    skip = below_few(random, total)
    return sum((seen <= skip for seen in running), start=jnp.int32(0))


def cheapest(moves: Array, costs: Sequence[Array]) -> Array:
    """The subset of `moves` whose cost is lowest. `costs` has an int32 for each action."""
    ceiling = jnp.iinfo(jnp.int32).max
    costs = [jnp.where(allows(moves, action), cost, ceiling) for action, cost in enumerate(costs)]
    lowest = costs[0]
    for cost in costs[1:]:
        lowest = jnp.minimum(lowest, cost)
    return moves & from_flags([cost == lowest for cost in costs])
