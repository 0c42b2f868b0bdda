"""Pacman's whole state as planes or as a vector. Agent 0 is Pacman, and ghost `i` is agent `i + 1`."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import joined, of_maze, one_of, pick
from pacjax.core.bits import BitLayout
from pacjax.core.features import by_action
from pacjax.core.game import Observation
from pacjax.core.planes import marked, woven
from pacjax.games.pacman import features, outlook, rules
from pacjax.games.pacman.board import CAPSULE, HALVES, Board
from pacjax.games.pacman.rules import SCARED_MOVES, Actor, Ghost, State

WALLS, DOTS, CAPSULES, PACMAN, GHOSTS, SCARED_GHOSTS, OWN = range(7)  # planes; only a ghost gets the last
_HEADINGS = 5
# By heading on a tile, then by heading between tiles. Ghosts that share a tile add up, and because these
# are the marks of a Golomb ruler, no two pairs give one sum.
GHOST_CODES = (1, 6, 10, 23, 26, 34, 41, 53, 55)


def observations(board: Board, *, for_ghosts: bool) -> dict[str, Observation]:
    crowd = min(255, max(GHOST_CODES) * max(board.num_ghosts, 1))
    plane_highs = [1, 1, 1, _HEADINGS * (SCARED_MOVES + 1), crowd, crowd, *[max(GHOST_CODES)] * for_ghosts]
    actor_highs = [HALVES * (board.height - 1), HALVES * (board.width - 1), moves.STOP]
    actor_highs += [*actor_highs, SCARED_MOVES] * board.num_ghosts
    flags_after = _differences(board).shape[1] + board.num_ghosts * for_ghosts
    vector_highs = [1] * (board.compact.capacity - len(actor_highs)) + actor_highs + [1] * flags_after
    kinds = {
        "grid": Observation(functools.partial(grid, board, for_ghosts), high=np.array(plane_highs)),
        "vector": Observation(functools.partial(vector, board, for_ghosts), high=np.array(vector_highs)),
        "features": by_action(features.of_ghost if for_ghosts else features.of_pacman, board),
    }
    return kinds if for_ghosts else kinds | {"outlook": by_action(outlook.columns, board)}


def grid(board: Board, for_ghosts: bool, state: State, agent: int) -> Array:
    """uint8[height, width, planes]"""
    shape = board.height, board.width, OWN + for_ghosts
    marks: list[tuple[Actor, Array | int, Array]] = [
        (state.pacman, PACMAN, 1 + state.pacman.heading + _HEADINGS * rules.power(state))
    ]
    marks += [(ghost, GHOSTS + (ghost.scared > 0), _code(ghost)) for ghost in state.ghosts]
    if for_ghosts:
        own = one_of(state.ghosts, agent - 1)
        marks.append((own, OWN, _code(own)))
    places = [(rules.tile_of(board, actor) * shape[-1] + plane, value) for actor, plane, value in marks]
    return marked(_scenery(board, state, shape), places).reshape(shape)


def vector(board: Board, for_ghosts: bool, state: State, agent: int) -> Array:
    """uint8: a flag for each dot and capsule, zeros, Pacman's row, column and heading, and the same and the
    timer of each ghost. Then, in a pool, flags that tell its mazes apart; and for a ghost, which it is."""
    numbers = [state.pacman.row, state.pacman.column, state.pacman.heading]
    for ghost in state.ghosts:
        numbers += [ghost.row, ghost.column, ghost.heading, ghost.scared]
    parts = [board.compact.unpack_before(board.compacted(state.items), numbers)]
    if len(board.mazes) > 1:
        parts.append(of_maze(_differences(board), state.maze))
    if for_ghosts:
        parts.append(jnp.uint8(np.arange(board.num_ghosts) == agent - 1))
    return joined(parts)


def _code(ghost: Ghost) -> Array:
    is_between = (ghost.row | ghost.column) & 1
    return pick(ghost.heading + _HEADINGS * is_between, GHOST_CODES) * rules.is_present(ghost)


def _differences(board: Board) -> np.ndarray:
    """uint8[maze, n]: its walls and capsule sites, as far as the pool does not agree on them."""
    sites = np.concatenate([~board.floor.reshape(board.kind.shape), board.kind == CAPSULE], 1)
    return sites[:, sites.any(0) & ~sites.all(0)].astype(np.uint8)


def _scenery(board: Board, state: State, shape: tuple[int, ...]) -> Array:
    tiles = BitLayout.exactly(board.height * board.width)
    walls = of_maze(tiles.pack(~board.floor.reshape(board.kind.shape)), state.maze)
    return woven(tiles, [walls, *board.dots_and_capsules(state.items, tiles, state.maze)], shape)
