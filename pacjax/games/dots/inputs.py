"""The inputs of NEAT-Pacman's networks: 56 of them with four ghosts and the default options."""

import functools

import jax.numpy as jnp
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import added, lookup, once, stacked
from pacjax.games.dots import rules
from pacjax.games.dots.board import QUARTERS, Board
from pacjax.games.dots.options import DotsOptions
from pacjax.games.dots.rules import SPAN, UNITS, Place, State

_STEP = UNITS / (SPAN / 2)  # coordinates are divided by half the window's side
_LEFT_EDGE, _TOP_EDGE = -1.0, 0.9
_TILE_VALUE = 0.25  # times WALL, EMPTY or DOT; a ghost is 1


def bound(board: Board) -> float:
    """No input is further from zero."""
    return max(1, _STEP * QUARTERS * max(board.height, board.width), int(board.num_dots.max()) / 100)


def neat(board: Board, options: DotsOptions, state: State, agent: int) -> Array:
    pacman = state.pacman
    inputs = _coordinates(pacman)
    for ghost in state.ghosts:
        down, right = moves.offset(ghost.heading)
        seen = [(ghost.column - pacman.column) * _STEP, (pacman.row - ghost.row) * _STEP, right, -down]
        inputs += [rules.is_present(ghost) * value for value in seen]

    down, right = rules.to_nearest_dot(board, state)
    any_left = state.dots_left > 0
    inputs += [any_left * steps * _STEP for steps in (right, -down, rules.dot_distance(board, state) / 2)]

    ways = moves.count(rules.exits(board, state.maze, pacman))
    visits = added([jnp.int32(1), *(earlier == rules.position(board, pacman) for earlier in state.trail)])
    # The zero is the change in distance to a dot, which the original takes between a state and itself.
    inputs += [
        state.dots_left / 100,
        ways / 4,
        ways > 2,
        ways == 2,
        jnp.float32(0),
        visits / (rules.TRAIL + 1),
    ]

    is_full = state.steps >= options.memory_size - 1
    for places in [*state.history, (pacman, *state.ghosts)][: options.memory_size]:
        inputs += [is_full * value for place in places for value in _coordinates(place)]

    reach = range(-(options.local_grid_size // 2), options.local_grid_size // 2 + 1)
    inputs += [_probe(board, state, -up, right) for up in reach for right in reach]
    return stacked([value.astype(jnp.float32) for value in inputs])


def _coordinates(place: Place) -> list[Array]:
    return [_LEFT_EDGE + place.column * _STEP, _TOP_EDGE - place.row * _STEP]


def _probe(board: Board, state: State, down: int, right: int) -> Array:
    spot = Place(state.pacman.row + QUARTERS * down, state.pacman.column + QUARTERS * right)
    # The border is wall, so it stands for all that lies beyond it.
    row, column = jnp.clip(spot.row >> 2, 0, board.height - 1), jnp.clip(spot.column >> 2, 0, board.width - 1)
    haunts = [(g.row == spot.row) & (g.column == spot.column) & rules.is_present(g) for g in state.ghosts]
    tile = lookup(state.tiles, once(row * board.width + column))
    return jnp.where(functools.reduce(jnp.logical_or, haunts, jnp.bool_(False)), 1, _TILE_VALUE * tile)
