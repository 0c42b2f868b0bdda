"""What a network sees of Dots."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import joined, of_maze, stacked
from pacjax.core.bits import BitLayout
from pacjax.core.features import by_action
from pacjax.core.game import Observation
from pacjax.core.planes import marked, woven
from pacjax.games.dots import features, inputs, rules
from pacjax.games.dots.board import DOT, QUARTERS, WALL, Board
from pacjax.games.dots.options import DotsOptions
from pacjax.games.dots.rules import Actor, State

_PLACES = 2 * QUARTERS - 1  # of an actor in a tile: on it, or some steps right of it or below it
_HEADINGS = moves.STOP + 1


def observations(board: Board, options: DotsOptions) -> dict[str, Observation]:
    actors, bound = 1 + board.num_ghosts, inputs.bound(board)
    actor_highs = [board.height - 1, board.width - 1, _PLACES - 1, moves.STOP] * actors
    return {
        "grid": Observation(
            functools.partial(grid, board), high=np.array([1, 1, *[_PLACES * _HEADINGS] * actors])
        ),
        "vector": Observation(
            functools.partial(vector, board),
            high=np.array([DOT] * (board.height * board.width) + actor_highs),
        ),
        "features": by_action(features.columns, board),
        "outlook": by_action(features.outlook, board),
        "neat": Observation(functools.partial(inputs.neat, board, options), low=-bound, high=bound),
    }


def grid(board: Board, state: State, agent: int) -> Array:
    """uint8[height, width, planes]: walls, dots, Pacman and each ghost. An actor's value is 1 + its heading
    + 5 times its place in the tile."""
    actors = state.pacman, *state.ghosts
    shape = board.height, board.width, 2 + len(actors)
    marks = []
    for plane, actor in enumerate(actors, 2):
        value = rules.is_present(actor) * (1 + actor.heading + _HEADINGS * _place(actor))
        marks.append((rules.upper_left_tile(board, actor) * shape[-1] + plane, value))
    tiles = BitLayout(8, len(board.tiles) // 8)
    sets = [of_maze(tiles.pack(board.start_tiles == WALL), state.maze), tiles.repack(state.tiles == DOT)]
    return marked(woven(tiles, sets, shape), marks).reshape(shape)


def vector(board: Board, state: State, agent: int) -> Array:
    """uint8: each tile (0 wall, 1 empty, 2 dot), then for Pacman and each ghost its row, its column, its
    place in that tile and its heading."""
    numbers = [
        number
        for actor in (state.pacman, *state.ghosts)
        for number in (actor.row >> 2, actor.column >> 2, _place(actor), actor.heading)
    ]
    tail = stacked([number.astype(jnp.uint8) for number in numbers])
    return joined([state.tiles[: board.height * board.width], tail])


def _place(actor: Actor) -> Array:
    """0 on the tile, 1 to 3 right of it, 4 to 6 below it."""
    down, right = actor.row & (QUARTERS - 1), actor.column & (QUARTERS - 1)
    return jnp.where(down > 0, QUARTERS - 1 + down, right)
