"""The rules of Dots. Everybody moves a quarter of a tile a step, and ghosts run straight until blocked."""

from collections.abc import Sequence

import jax.numpy as jnp
import numpy as np
from flax import struct
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import constant, gap, indices, least, lookup, of_maze, once, put, select
from pacjax.core.moves import DOWN, LEFT, RIGHT, UP
from pacjax.games.dots.board import DOT, EMPTY, QUARTERS, Board
from pacjax.games.dots.options import DotsOptions

UNITS = 5  # of the original's coordinates in a step
SPAN = 400  # of them across its window, by which it divides distances

DOT_REWARD, NEW_POSITION_REWARD, ALIVE_REWARD, APPROACH_REWARD = 15, 2, 0.05, 5
CAUGHT_REWARD, NEAR_GHOST_REWARD, BLOCKED_REWARD, IDLE_REWARD = -150, -1, -3, -5
MAX_IDLE, MAX_COMBO = 50, 10
CATCH_RANGE, NEAR_RANGE = QUARTERS, 2 * QUARTERS  # both exclusive
TRAIL = 9  # earlier positions that Pacman remembers
NEVER = np.iinfo(np.int32).max

_FIRST_HEADINGS = (RIGHT, UP, DOWN, LEFT)


class Place(struct.PyTreeNode):
    row: Array  # int32[], in steps from the top
    column: Array  # int32[], in steps from the left


class Actor(Place):
    heading: Array  # int32[]


class State(struct.PyTreeNode):
    maze: Array  # int32[], index into the pool
    pacman: Actor
    ghosts: tuple[Actor, ...]
    tiles: Array  # uint8[tiles]: WALL, EMPTY or DOT
    dots_left: Array  # int32[]
    nearest_dot: Array  # int32[], a tile
    caught: Array  # bool[]

    # What the reward and the neat observation need of the past.
    steps: Array  # int32[]
    visited: Array  # uint8[tiles], a bit for each position from a tile to its right and lower neighbours
    num_visited: Array  # int32[]
    idle: Array  # int32[], steps without a dot or a penalty for that
    combo: Array  # int32[], steps in a row with a dot
    closest_shave: Array  # int32[], the least squared distance to a ghost; NEVER at first
    reward: Array  # float32[], of the last step
    trail: tuple[Array, ...]  # int32[] each: Pacman's positions, newest first
    history: tuple[tuple[Place, ...], ...]  # Pacman and the ghosts at earlier steps, oldest first


def start(board: Board, options: DotsOptions, random: Array) -> State:
    maze, zero = board.draw(random), jnp.int32(0)

    def actor(starts: np.ndarray, heading: int) -> Actor:
        return Actor(of_maze(starts[:, 0], maze), of_maze(starts[:, 1], maze), jnp.int32(heading))

    pacman = actor(board.pacman_start, moves.STOP)
    ghosts = tuple(
        actor(board.ghost_starts[:, index], _FIRST_HEADINGS[index % len(_FIRST_HEADINGS)])
        for index in range(board.num_ghosts)
    )
    return State(
        maze=maze,
        pacman=pacman,
        ghosts=ghosts,
        tiles=of_maze(board.start_tiles, maze),
        dots_left=of_maze(board.num_dots, maze),
        nearest_dot=tile_of(board, pacman),
        caught=jnp.bool_(False),
        steps=zero,
        visited=jnp.zeros(len(board.tiles), jnp.uint8),
        num_visited=zero,
        idle=zero,
        combo=zero,
        closest_shave=jnp.int32(NEVER),
        reward=jnp.float32(0),
        trail=(zero,) * TRAIL,
        history=((Place(zero, zero),) * (1 + board.num_ghosts),) * max(options.memory_size - 1, 0),
    )


def step(board: Board, options: DotsOptions, before: State, action: Array, draws: Sequence[Array]) -> State:
    """`draws` has a direction for each ghost, which becomes its heading if it is blocked."""
    pacman, moved = _advance(board, before.maze, before.pacman.replace(heading=action))
    pacman = pacman.replace(heading=jnp.where(moved, action, before.pacman.heading))
    state = _remember(board, before).replace(pacman=pacman, steps=before.steps + 1)
    state, exploring = _visit(board, state)
    state, eating = _eat(board, options, state)
    is_cleared = state.dots_left == 0
    haunted, danger = _move_ghosts(board, state, draws)
    state = select(is_cleared, state, haunted).replace(nearest_dot=_nearest_dot(board, state))

    approach = (before.steps > 0) * (dot_distance(board, before) - dot_distance(board, state)) * UNITS / SPAN
    going_on = danger + APPROACH_REWARD * approach + ALIVE_REWARD * ~state.caught
    ending = jnp.where(is_cleared, options.clear_bonus, going_on)
    return state.replace(reward=(BLOCKED_REWARD * ~moved + exploring + eating + ending).astype(jnp.float32))


def balanced_reward(before: State, after: State) -> Array:
    """The step's share of the multi-objective fitness."""

    def shave(state: State) -> Array:
        return jnp.where(state.closest_shave == NEVER, 0, UNITS * jnp.sqrt(state.closest_shave))

    return (
        after.reward / 2000 + (after.num_visited - before.num_visited + shave(after) - shave(before)) / SPAN
    )


def exits(board: Board, maze: Array, place: Place) -> Array:
    return of_maze(board.exits, maze, once(position(board, place))).astype(jnp.int32)


def position(board: Board, place: Place) -> Array:
    return place.row * (QUARTERS * board.width) + place.column


def tile_of(board: Board, place: Place) -> Array:
    """Between two tiles, the lower or the left one."""
    return ((place.row + QUARTERS - 1) >> 2) * board.width + (place.column >> 2)


def upper_left_tile(board: Board, place: Place) -> Array:
    return (place.row >> 2) * board.width + (place.column >> 2)


def to_nearest_dot(board: Board, state: State) -> tuple[Array, Array]:
    """Steps down and to the right."""
    row, column = (
        axis.astype(jnp.int32) for axis in divmod(state.nearest_dot.astype(jnp.uint32), board.width)
    )
    return QUARTERS * row - state.pacman.row, QUARTERS * column - state.pacman.column


def dot_distance(board: Board, state: State) -> Array:
    down, right = to_nearest_dot(board, state)
    return jnp.abs(down) + jnp.abs(right)


def is_present(ghost: Place) -> Array:
    """False for the ghosts that pad a maze to the count of its pool."""
    return ghost.row > 0


def _advance(board: Board, maze: Array, actor: Actor) -> tuple[Actor, Array]:
    is_open = moves.allows(exits(board, maze, actor), actor.heading)
    down, right = moves.offset(actor.heading)
    row, column = once((actor.row + is_open * down, actor.column + is_open * right))
    return actor.replace(row=row, column=column), is_open


def _remember(board: Board, state: State) -> State:
    now = tuple(Place(actor.row, actor.column) for actor in (state.pacman, *state.ghosts))
    return state.replace(
        trail=(position(board, state.pacman), *state.trail[:-1]), history=(*state.history, now)[1:]
    )


def _visit(board: Board, state: State) -> tuple[State, Array]:
    down, right = state.pacman.row & (QUARTERS - 1), state.pacman.column & (QUARTERS - 1)
    bit = (1 << jnp.where(down > 0, QUARTERS + down, right)).astype(jnp.uint8)
    tile, bit = once((upper_left_tile(board, state.pacman), bit))
    seen = lookup(state.visited, tile)
    is_new, visited = once(seen & bit == 0), put(state.visited, tile, seen | bit)
    state = state.replace(visited=visited, num_visited=state.num_visited + is_new)
    return state, NEW_POSITION_REWARD * is_new


def _eat(board: Board, options: DotsOptions, state: State) -> tuple[State, Array]:
    tile = once(tile_of(board, state.pacman))
    ate = lookup(state.tiles, tile) == DOT
    combo, idle = ate * (state.combo + 1), ~ate * (state.idle + 1)
    is_bored = idle > MAX_IDLE
    reward = DOT_REWARD * ate + options.combo_bonus * (combo > 1) * jnp.minimum(combo, MAX_COMBO)
    tiles = put(state.tiles, tile, jnp.uint8(EMPTY))
    state = state.replace(tiles=tiles, dots_left=state.dots_left - ate, combo=combo, idle=~is_bored * idle)
    return state, reward + IDLE_REWARD * is_bored


def _move_ghosts(board: Board, state: State, draws: Sequence[Array]) -> tuple[State, Array]:
    ghosts, caught, near, shave = [], jnp.bool_(False), jnp.int32(0), state.closest_shave
    for ghost, draw in zip(state.ghosts, draws, strict=True):
        ghost, moved = _advance(board, state.maze, ghost)
        ghosts.append(ghost.replace(heading=jnp.where(moved, ghost.heading, draw)))
        squared = (ghost.row - state.pacman.row) ** 2 + (ghost.column - state.pacman.column) ** 2
        squared = jnp.where(is_present(ghost), squared, NEVER)
        caught |= squared < CATCH_RANGE**2
        near += ~caught & (squared < NEAR_RANGE**2)
        shave = jnp.where(caught, shave, jnp.minimum(shave, squared))
    state = state.replace(ghosts=tuple(ghosts), caught=caught, closest_shave=shave)
    return state, CAUGHT_REWARD * caught + NEAR_GHOST_REWARD * near


def _nearest_dot(board: Board, state: State) -> Array:
    """By Manhattan distance through walls; of equals, the first in reading order."""
    area = board.height * board.width
    key_type = np.min_scalar_type(area * QUARTERS * (board.height + board.width))  # distance * area + tile
    keys = indices(len(board.tiles), key_type)
    for of_tiles, own in zip(
        divmod(board.tiles, board.width), (state.pacman.row, state.pacman.column), strict=True
    ):
        keys += gap(
            constant((area * QUARTERS * of_tiles).astype(key_type)), once((area * own).astype(key_type))
        )
    return (least(keys | -(state.tiles != DOT).astype(key_type)).astype(jnp.uint32) % area).astype(jnp.int32)
