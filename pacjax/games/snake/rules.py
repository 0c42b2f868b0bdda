"""The rules of Snake.

The board ranks its cells by how recently the head was on them, and a move brings one cell to the front.
The `length` lowest ranks are the snake, head first, and all others are free:

    . . . .     5  6  7  8
    . @ o .     9  0  1 10      length 3
    . . o .    11  3  2 12      pellet 13
    . . * .     4 14 13 15

So growing is a larger `length`, and a pellet on a uniformly random free cell is one random rank.
"""

import jax.numpy as jnp
import numpy as np
from flax import struct
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import indices, lookup, once, total
from pacjax.core.chance import below

START_LENGTH = 2
EVERY_DIRECTION = 0b1111

CRASH_REWARD, PELLET_REWARD, WIN_REWARD, REWARD_PER_CELL = -3.0, 3.0, 10.0, -0.2  # of `distance_reward`


class State(struct.PyTreeNode):
    rank: Array  # uint8 or uint16[size * size], row by row
    row: Array  # int32[], of the head
    column: Array  # int32[]
    heading: Array  # int32[]
    length: Array  # int32[]
    pellet: Array  # int32[], the rank of its cell; -1 on a full board
    score: Array  # int32[], pellets eaten
    dead: Array  # bool[]


def start(size: int, random: Array) -> State:
    middle = size // 2
    head = middle * size + middle
    body = [head, head + size]
    by_rank = np.concatenate([body, np.delete(np.arange(size * size), body)])
    return State(
        rank=jnp.asarray(np.argsort(by_rank).astype(np.min_scalar_type(size * size))),
        row=jnp.int32(middle),
        column=jnp.int32(middle),
        heading=jnp.int32(moves.UP),
        length=jnp.int32(START_LENGTH),
        pellet=_free_rank(size, START_LENGTH, random),
        score=jnp.int32(0),
        dead=jnp.bool_(False),
    )


def move(size: int, state: State, action: Array, random: Array) -> State:
    heading = steer(state, action)
    row, column, target = cell_ahead(size, state, heading)
    ate = target == state.pellet
    dead = is_fatal(state, target)
    # After a bite the head lies on the body, so the snake covers one cell less.
    length = state.length + ate - (dead & (target > 0))
    front = once(target.astype(state.rank.dtype))
    aged = jnp.maximum(state.rank, jnp.minimum(state.rank + 1, front))  # those before the front move up
    return state.replace(
        rank=jnp.where(state.rank == front, 0, aged),
        row=row,
        column=column,
        heading=heading,
        length=length,
        pellet=jnp.where(ate, _free_rank(size, length, random), state.pellet + (state.pellet < target)),
        score=state.score + ate,
        dead=dead,
    )


def steer(state: State, action: Array) -> Array:
    """Turning back is ignored, like anything that is not a direction."""
    turns = moves.allows(jnp.int32(EVERY_DIRECTION), action) & (action != moves.opposite(state.heading))
    return jnp.where(turns, action, state.heading)


def cell_ahead(size: int, state: State, heading: Array) -> tuple[Array, Array, Array]:
    """Its row, column and rank. At the edge this is the head's own cell, so the edge kills like a bite."""
    down, right = moves.offset(heading)
    row, column = once((jnp.clip(state.row + down, 0, size - 1), jnp.clip(state.column + right, 0, size - 1)))
    return row, column, lookup(state.rank, once(row * size + column)).astype(jnp.int32)


def is_fatal(state: State, rank: Array) -> Array:
    """The tail's cell is safe, because the tail moves on."""
    return rank < state.length - 1


def is_full(state: State) -> Array:
    return state.length == state.rank.size


def pellet_cell(size: int, state: State) -> tuple[Array, Array]:
    return cell_of(size, state, state.pellet)


def cell_of(size: int, state: State, rank: Array) -> tuple[Array, Array]:
    """Its row and column."""
    cells = indices(size * size, state.rank.dtype)
    cell = total(cells * (state.rank == once(rank.astype(cells.dtype))), cells.dtype)
    row, column = (axis.astype(jnp.int32) for axis in divmod(cell, size))
    return once((row, column))


def has_pellet(state: State, rank: Array) -> Array:
    return rank == once(state.pellet.astype(rank.dtype))


def moves_until_free(state: State, rank: Array) -> Array:
    """`length` under the head, 1 under the tail, 0 on a free cell."""
    length = once(state.length.astype(rank.dtype))
    return length - jnp.minimum(rank, length)


def pellet_reward(before: State, after: State) -> Array:
    return after.score - before.score - after.dead


def distance_reward(size: int, before: State, after: State) -> Array:
    row, column = pellet_cell(size, before)
    return jnp.select(
        [after.dead, is_full(after), after.score > before.score],
        [CRASH_REWARD, WIN_REWARD, PELLET_REWARD],
        REWARD_PER_CELL * jnp.sqrt((after.row - row) ** 2 + (after.column - column) ** 2),
    )


def _free_rank(size: int, length: Array | int, random: Array) -> Array:
    free = size * size - length
    return jnp.where(free > 0, length + below(random, free), -1)
