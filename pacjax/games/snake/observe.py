"""What a network sees of Snake."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core.arrays import interleave, once
from pacjax.core.features import by_action
from pacjax.core.game import Observation
from pacjax.games.snake import features, outlook, rules
from pacjax.games.snake.rules import State

_BYTE = 255


def observations(size: int) -> dict[str, Observation]:
    cells = size * size
    return {
        "grid": Observation(functools.partial(grid, size), high=np.array([min(cells, _BYTE), 1, 1])),
        "vector": Observation(vector, high=cells + 1),
        "features": by_action(features.columns, size),
        "outlook": by_action(outlook.columns, size),
        "flat": Observation(flat, high=3),
    }


def grid(size: int, state: State, agent: int) -> Array:
    """uint8[size, size, 3]: body (counted from 1 at the tail, and again from 1 after 255), head, pellet."""
    body = rules.moves_until_free(state, state.rank)
    head, pellet = 1 - jnp.minimum(state.rank, 1), rules.has_pellet(state, state.rank)
    if size * size > _BYTE:
        # Adding the two bytes of a number keeps its remainder by 255, and only 0 gives 0.
        body = (body >> 8) + (body & _BYTE)
        signs = head + 2 * pellet.astype(head.dtype)
        body, signs = once([part.astype(jnp.uint8) for part in (body + (body >> 8), signs)])
        head, pellet = signs & 1, signs == 2
    return interleave([body, head, pellet], 3).reshape(size, size, 3)


def vector(state: State, agent: int) -> Array:
    """A number a cell: 0 free, 1 the pellet, and the body from 2 at the tail up to the head."""
    body = rules.moves_until_free(state, state.rank)
    return jnp.where(body > 0, body + 1, rules.has_pellet(state, state.rank))


def flat(state: State, agent: int) -> Array:
    """uint8, a number a cell: 0 free, 1 head, 2 body, 3 pellet."""
    is_body, is_pellet = rules.moves_until_free(state, state.rank) > 0, rules.has_pellet(state, state.rank)
    return np.uint8(2) * is_body - (state.rank == 0) + np.uint8(3) * is_pellet
