"""The `features`, and after them the room that each action leads into, with the body as it lies now."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pacjax.core import moves
from pacjax.core.arrays import least, once, total
from pacjax.core.bits import BitLayout
from pacjax.core.features import Columns, closeness, is_least, where_legal
from pacjax.games.snake import features, rules
from pacjax.games.snake.rules import State
from pacjax.mazes.flood import NO_WAY, flood, shifted, union


def columns(size: int, state: State, agent: int) -> Columns:
    """The new columns are zero for an action that kills at once."""
    way = rules.steer(state, jnp.array(moves.DIRECTIONS, jnp.int32))
    row, column, rank = rules.cell_ahead(size, state, way)
    is_safe, eats = ~rules.is_fatal(state, rank), rank == state.pellet

    stride = size + 1  # one column of wall serves both sides
    layout = BitLayout.for_floods((size + 2) * stride, stride)

    def walled(cells: Array) -> Array:
        below = -(-layout.capacity // stride) - size - 1
        return once(jnp.pad(cells.reshape(size, size), ((1, below), (0, 1)))).ravel()[: layout.capacity]

    def place(row: Array, column: Array) -> Array:
        return (row + 1) * stride + column

    body = once(rules.moves_until_free(state, state.rank))
    tail = rules.cell_of(size, state, state.length - 1)
    goals = jnp.stack([place(*rules.pellet_cell(size, state)), place(*tail)])
    fill = functools.partial(flood, layout, stride, layout.repack(walled(once(body <= 1))), goals=goals)
    distances, reached = jax.vmap(fill)(place(row, column))
    to_pellet, to_tail = (jnp.where(is_safe, distance, NO_WAY) for distance in distances.T)
    room, free = total(lax.population_count(reached), jnp.int32), size * size - state.length + 1

    # The moves until the first piece of the body that borders on this room has gone.
    shore = jax.vmap(lambda cells: layout.unpack(once(union(shifted(stride, cells)))))(reached)
    opens = least(once((walled(body) - 1) | (shore.astype(body.dtype) - 1))).astype(jnp.int32)
    slack = room - eats - jnp.minimum(opens, state.length)

    down, right = moves.offset(way)
    middle = np.float32(size - 1) / 2
    more = [
        to_pellet < NO_WAY,
        closeness(to_pellet),
        is_least(to_pellet, is_safe),
        to_tail < NO_WAY,
        closeness(to_tail),
        1 / (1 + to_tail),
        is_least(-(to_tail % NO_WAY), is_safe),
        room / free,
        closeness(room),
        1 / (1 + free - room),
        closeness(free),
        1 / free,
        slack / (jnp.abs(slack) + 2),
        slack > 0,
        ((row - middle) * down + (column - middle) * right) / middle,
        ((row - middle) * right - (column - middle) * down) / middle,
        (to_pellet & 1) == 1,
        (to_tail & 1) == 1,
    ]
    return features.columns(size, state, agent) + where_legal(is_safe, more)
