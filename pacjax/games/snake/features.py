"""A row of numbers for each action. No row depends on the board's size."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import lookup, once
from pacjax.games.snake import rules
from pacjax.games.snake.rules import State

_RADIUS = 3  # of the window
_LEAST_SOLID = 0.25  # what the tail looks like in that window, where a wall is 1


def rows(size: int, state: State, agent: int) -> Array:
    """float32, a row for each action: the board from the cell that it leads to, turned to face its way.

    A row is a window (0 free, -1 pellet, 1 wall, the body fading towards its tail), how far the pellet is
    ahead and to the right, whether the move kills, and the share of the board that the snake fills.
    """
    body = rules.moves_until_free(state, state.rank)
    solid = jnp.where(body > 0, _LEAST_SOLID + (1 - _LEAST_SOLID) * body / state.length, 0)
    board = once(jnp.where(rules.has_pellet(state, state.rank), -1, solid).astype(jnp.float32))
    margin = _RADIUS + 1
    walled = once(jnp.pad(board.reshape(size, size), margin, constant_values=1)).reshape(-1)

    way = rules.steer(state, jnp.array(moves.DIRECTIONS, jnp.int32))
    down, right = moves.offset(way)
    stride = size + 2 * margin
    head = (state.row + margin) * stride + state.column + margin
    windows = lookup(walled, once(head + lookup(_window_offsets(stride), way)))

    pellet_row, pellet_column = rules.pellet_cell(size, state)
    rows, columns = pellet_row - state.row - down, pellet_column - state.column - right
    ahead, aside = rows * down + columns * right, rows * right - columns * down
    extras = [
        ahead / (jnp.abs(ahead) + 1),
        aside / (jnp.abs(aside) + 1),
        rules.is_fatal(state, rules.cell_ahead(size, state, way)[2]),
        jnp.full(way.shape, state.length / (size * size)),
    ]
    return once(jnp.concatenate([windows, once(jnp.stack(extras, 1, dtype=jnp.float32))], 1)).reshape(-1)


def _window_offsets(stride: int) -> np.ndarray:
    """[direction, window cell]: its flat offset from the head. The window's top row is furthest ahead."""
    span = np.arange(-_RADIUS, _RADIUS + 1)
    ahead, aside = (axis.ravel() for axis in np.meshgrid(1 - span, span, indexing="ij"))
    down, right = np.array([moves.ROW_STEP[:4], moves.COLUMN_STEP[:4]])[..., None]
    return ((ahead * down + aside * right) * stride + ahead * right - aside * down).astype(np.int32)
