"""What a network sees of Snake."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import interleave, lookup, once
from pacjax.core.features import widened
from pacjax.core.game import Observation
from pacjax.games.snake import outlook, rules
from pacjax.games.snake.rules import State

_BYTE = 255
_RADIUS = 3  # of the window in `features`
_LEAST_SOLID = 0.25  # what the tail looks like in that window, where a wall is 1


def observations(size: int) -> dict[str, Observation]:
    cells = size * size
    return {
        "grid": Observation(functools.partial(grid, size), high=np.array([min(cells, _BYTE), 1, 1])),
        "vector": Observation(vector, high=cells + 1),
        "features": Observation(functools.partial(features, size), low=-1, per_action=True),
        "outlook": Observation(functools.partial(with_outlook, size), low=-1, per_action=True),
        "flat": Observation(flat, high=3),
    }


def grid(size: int, state: State, agent: int) -> Array:
    """uint8[size, size, 3]: body (counted from 1 at the tail, and again from 1 after 255), head, pellet."""
    body = rules.moves_until_free(state, state.rank)
    head, pellet = state.rank == 0, rules.has_pellet(state, state.rank)
    if size * size > _BYTE:
        body = once(jnp.where(body > 0, (body - 1) % _BYTE + 1, 0).astype(jnp.uint8))
        head, pellet = once((head, pellet))
    return interleave([body, head, pellet], 3).reshape(size, size, 3)


def vector(state: State, agent: int) -> Array:
    """A number a cell: 0 free, 1 the pellet, and the body from 2 at the tail up to the head."""
    body = rules.moves_until_free(state, state.rank)
    return jnp.where(body > 0, body + 1, rules.has_pellet(state, state.rank))


def flat(state: State, agent: int) -> Array:
    """uint8, a number a cell: 0 free, 1 head, 2 body, 3 pellet."""
    is_body, is_pellet = rules.moves_until_free(state, state.rank) > 0, rules.has_pellet(state, state.rank)
    return np.uint8(2) * is_body - (state.rank == 0) + np.uint8(3) * is_pellet


def features(size: int, state: State, agent: int) -> Array:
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


def with_outlook(size: int, state: State, agent: int) -> Array:
    return widened(features(size, state, agent), *outlook.columns(size, state))


def _window_offsets(stride: int) -> np.ndarray:
    """[direction, window cell]: its flat offset from the head. The window's top row is furthest ahead."""
    span = np.arange(-_RADIUS, _RADIUS + 1)
    ahead, aside = (axis.ravel() for axis in np.meshgrid(1 - span, span, indexing="ij"))
    down, right = np.array([moves.ROW_STEP[:4], moves.COLUMN_STEP[:4]])[..., None]
    return ((ahead * down + aside * right) * stride + ahead * right - aside * down).astype(np.int32)
