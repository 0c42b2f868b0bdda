"""The rules of UC Berkeley's Pacman. Pacman moves, then each ghost in turn, and every move is tested."""

import functools

import jax.numpy as jnp
from flax import struct
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import gap, of_maze, once, select
from pacjax.core.bits import BitLayout
from pacjax.core.moves import STOP
from pacjax.games.pacman.board import CAPSULE, DOT, HALVES, KIND_BITS, Board

DOT_POINTS, GHOST_POINTS, WIN_POINTS, DEATH_POINTS, MOVE_POINTS = 10, 200, 500, -500, -1
SCARED_MOVES = 40


class Actor(struct.PyTreeNode):
    row: Array  # uint8[], in half tiles from the top
    column: Array  # uint8[], in half tiles from the left
    heading: Array  # uint8[]; STOP before the first move


class Ghost(Actor):
    scared: Array  # uint8[], moves left


class State(struct.PyTreeNode):
    maze: Array  # int32[], index into the pool
    pacman: Actor
    ghosts: tuple[Ghost, ...]
    items: Array  # uint8[], the set of dots and capsules left, in `board.items`' layout
    dots_left: Array  # int32[]
    score: Array  # int32[]
    lost: Array  # bool[]


def start(board: Board, random: Array) -> State:
    maze = board.draw(random)
    row, column = (of_maze(axis, maze) for axis in board.pacman_start.T)
    return State(
        maze=maze,
        pacman=Actor(row, column, jnp.uint8(STOP)),
        ghosts=tuple(at_home(board, maze, index) for index in range(board.num_ghosts)),
        items=of_maze(board.start_items, maze),
        dots_left=of_maze(board.num_dots, maze),
        score=jnp.int32(0),
        lost=jnp.bool_(False),
    )


def is_won(state: State) -> Array:
    return once(state.dots_left == 0)


def power(state: State) -> Array:
    """The moves for which some ghost is still scared."""
    return functools.reduce(jnp.maximum, [ghost.scared for ghost in state.ghosts], jnp.uint8(0))


def pacman_moves(board: Board, state: State) -> Array:
    return _exits(board, state.maze, state.pacman).astype(jnp.int32) | 1 << STOP


def ghost_moves(board: Board, maze: Array, ghost: Ghost) -> Array:
    """A ghost never stops, and turns back only in a dead end. Between tiles that leaves one way."""
    exits = _exits(board, maze, ghost)
    onwards = exits & ~(1 << moves.opposite(ghost.heading))
    return once(jnp.where(onwards == 0, exits, onwards)).astype(jnp.int32)


def correct(action: Array, legal: Array, *, is_ghost: bool) -> Array:
    """An illegal move stops Pacman. A ghost takes its first legal move, and stops only if it is walled in."""
    fallback = moves.first(legal | 1 << STOP) if is_ghost else STOP
    return jnp.where(moves.allows(legal, action), action, fallback).astype(jnp.uint8)


def move_pacman(board: Board, state: State, action: Array) -> State:
    down, right = moves.offset(action)
    pacman = Actor(
        row=state.pacman.row + HALVES * down,
        column=state.pacman.column + HALVES * right,
        heading=jnp.where(action == STOP, state.pacman.heading, action),
    )
    state = _eat(board, state.replace(pacman=once(pacman), score=state.score + MOVE_POINTS))
    for index in range(board.num_ghosts):
        state = _collide(board, state, index)
    return state


def move_ghost(board: Board, state: State, index: int, action: Array) -> State:
    ghost = state.ghosts[index]
    row, column = ghost_target(ghost, action)
    # As the scare ends, a ghost between tiles is put on the one above it or to its right.
    recovers = ghost.scared == 1
    ghost = Ghost(
        row=row - (row & recovers),
        column=column + (column & recovers),
        heading=action,
        scared=ghost.scared - (ghost.scared > 0),
    )
    return _collide(board, _with_ghost(state, index, ghost), index)


def ghost_target(ghost: Ghost, action: Array) -> tuple[Array, Array]:
    stride = HALVES - (ghost.scared > 0).astype(jnp.uint8)
    down, right = moves.offset(action)
    return ghost.row + stride * down, ghost.column + stride * right


def tile_of(board: Board, actor: Actor) -> Array:
    """Between two tiles, the upper or the left one."""
    return (actor.row >> 1).astype(jnp.int32) * board.width + (actor.column >> 1)


def items_by_tile(board: Board, state: State) -> Array:
    """uint8[tile]: DOT, CAPSULE or 0."""
    tiles = BitLayout.at_least(board.kind.shape[1], min_width=1)
    left = tiles.unpack(board.on_tiles(state.items, tiles))
    return left[: board.kind.shape[1]] * of_maze(board.kind, state.maze)


def is_present(ghost: Ghost) -> Array:
    """False for the ghosts that pad a maze to the count of its pool."""
    return ghost.row > 0


def _eat(board: Board, state: State) -> State:
    entry = of_maze(board.number_and_kind, state.maze, once(tile_of(board, state.pacman)))
    item, kind = entry >> KIND_BITS, entry & ((1 << KIND_BITS) - 1)
    eaten = once(jnp.where(board.items.contains(state.items, item), kind, 0))
    ate_dot, ate_capsule = eaten == DOT, eaten == CAPSULE
    dots_left = state.dots_left - ate_dot
    return state.replace(
        items=board.items.without(state.items, jnp.where(kind > 0, item, board.items.nobody)),
        dots_left=dots_left,
        ghosts=tuple(g.replace(scared=jnp.where(ate_capsule, SCARED_MOVES, g.scared)) for g in state.ghosts),
        score=state.score + DOT_POINTS * ate_dot + WIN_POINTS * (dots_left == 0),
    )


def _collide(board: Board, state: State, index: int) -> State:
    ghost = state.ghosts[index]
    touches = once((gap(ghost.row, state.pacman.row) | gap(ghost.column, state.pacman.column)) <= 1)
    eaten = once(touches & (ghost.scared > 0))
    kills = touches & ~eaten & ~is_won(state)
    state = _with_ghost(state, index, select(eaten, at_home(board, state.maze, index), ghost))
    score = state.score + once(jnp.int16(GHOST_POINTS) * eaten + jnp.int16(DEATH_POINTS) * kills)
    return state.replace(score=score, lost=once(state.lost | kills))


def _exits(board: Board, maze: Array, actor: Actor) -> Array:
    return of_maze(
        board.exits, maze, once(actor.row.astype(jnp.int32) * (HALVES * board.width) + actor.column)
    )


def at_home(board: Board, maze: Array, index: int) -> Ghost:
    row, column = (of_maze(axis, maze) for axis in board.ghost_starts[:, index].T)
    return Ghost(row, column, heading=jnp.uint8(STOP), scared=jnp.uint8(0))


def _with_ghost(state: State, index: int, ghost: Ghost) -> State:
    return state.replace(ghosts=(*state.ghosts[:index], ghost, *state.ghosts[index + 1 :]))
