"""A row of numbers for each action. No row depends on the board's size."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import constant, joined, lookup, once
from pacjax.core.features import Columns
from pacjax.games.snake import rules
from pacjax.games.snake.rules import State

_RADIUS = 3  # of the window
_REACH = _RADIUS + 1  # of the patch round the head that holds every window
_SIDE = 2 * _REACH + 1
_LEAST_SOLID = 0.25  # what the tail looks like in that window, where a wall is 1


def columns(size: int, state: State, agent: int) -> Columns:
    """The board from the cell that the action leads to, turned to face its way.

    A row is a window (0 free, -1 pellet, 1 wall, the body fading towards its tail), how far the pellet is
    ahead and to the right, whether the move kills, and the share of the board that the snake fills.
    """
    way = jnp.array(moves.DIRECTIONS, jnp.int32)
    down, right = moves.offset(way)
    pellet_row, pellet_column = rules.pellet_cell(size, state)
    below, beside = pellet_row - state.row - down, pellet_column - state.column - right
    ahead, aside = below * down + beside * right, below * right - beside * down
    extras = [
        ahead / (jnp.abs(ahead) + 1),
        aside / (jnp.abs(aside) + 1),
        rules.is_fatal(state, rules.cell_ahead(size, state, way)[2]),
        jnp.full(way.shape, state.length / (size * size)),
    ]
    numbers = joined([_patch(size, state), *once([extra.astype(jnp.float32) for extra in extras])])
    return [lookup(numbers, lookup(_places(len(extras)), state.heading)).reshape(len(way), -1)]


def _patch(size: int, state: State) -> Array:
    """float32, flat: the cells round the head."""
    below, beside = (constant(axis.ravel()) for axis in np.indices((_SIDE, _SIDE), np.int16) - _REACH)
    row, column = once([axis.astype(jnp.int16) for axis in (state.row, state.column)])
    rows, columns = row + below, column + beside
    is_inside = (rows.astype(jnp.uint16) < size) & (columns.astype(jnp.uint16) < size)
    rank = lookup(state.rank, once(jnp.where(is_inside, rows * size + columns, 0).astype(jnp.uint16)))
    body = rules.moves_until_free(state, rank)
    solid = jnp.where(body > 0, _LEAST_SOLID + (1 - _LEAST_SOLID) * body / state.length, 0)
    return once(jnp.where(is_inside, jnp.where(rules.has_pellet(state, rank), -1, solid), 1))


def _places(extras: int) -> np.ndarray:
    """[heading, action and column]: where the number lies, in the patch round the head or among the extras.
    A window's top row is furthest ahead, and turning back is going on."""
    span = np.arange(-_RADIUS, _RADIUS + 1)
    ahead, aside = (axis.ravel() for axis in np.meshgrid(1 - span, span, indexing="ij"))
    ways = np.array(moves.DIRECTIONS)
    down, right = np.array([moves.ROW_STEP, moves.COLUMN_STEP])[:, ways, None]
    windows = (_REACH + ahead * down + aside * right) * _SIDE + _REACH + ahead * right - aside * down
    by_way = np.hstack([windows, _SIDE**2 + ways[:, None] + len(ways) * np.arange(extras)])
    steered = np.where(ways == ways[:, None] ^ 1, ways[:, None], ways)
    return by_way[steered].reshape(len(ways), -1).astype(np.uint8)
