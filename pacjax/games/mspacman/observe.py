"""The whole state as planes or as a vector. Agent 0 is the attacker, and defender `i` is agent `i + 1`."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import joined, of_maze
from pacjax.core.features import by_action
from pacjax.core.game import Observation
from pacjax.core.planes import marked, status_marks, with_status, woven
from pacjax.games.mspacman import features, outlook, rules, tiles
from pacjax.games.mspacman.board import Board, column, row, tile
from pacjax.games.mspacman.rules import DEFENDERS, Actor, State
from pacjax.mazes.graph import NODES_PER_TILE

WALLS, PILLS, POWER_PILLS, ATTACKER = range(4)  # planes; the defenders follow, and then the status
_BYTE, _SCORE_UNIT = 256, 40
_HEADINGS = len(moves.DIRECTIONS)


def observations(board: Board, repeat: int, *, for_defenders: bool) -> dict[str, Observation]:
    own = [1] * len(DEFENDERS) * for_defenders
    status = _status_highs() + own
    actor = [int(board.places[..., 0].max()), int(board.places[..., 1].max()), _HEADINGS - 1]
    numbers = actor * (1 + len(DEFENDERS)) + _status_highs()
    marks = [1] * ATTACKER + [_HEADINGS * NODES_PER_TILE**2] * (1 + len(DEFENDERS))
    highs = with_status((board.height, board.width), marks, status)
    relative = features.of_defender if for_defenders else features.of_attacker
    # `outlook` does not depend on `repeat`, so that a policy plays alike at any.
    further = (
        by_action(outlook.of_defender, board) if for_defenders else by_action(relative, board, NODES_PER_TILE)
    )
    return {
        "grid": Observation(functools.partial(grid, board, highs.shape, for_defenders), high=highs),
        "vector": Observation(
            functools.partial(vector, board, for_defenders),
            high=np.array([1] * (board.items.capacity - len(numbers)) + numbers + own),
        ),
        "features": by_action(relative, board, repeat),
        "outlook": further,
    }


def grid(board: Board, shape: tuple[int, ...], for_defenders: bool, state: State, agent: int) -> Array:
    """uint8[height, width, planes]: walls, pills, power pills, the attacker and each defender. An actor's
    value is 1 + its heading + 4 times its place in the tile. The last plane starts with the status."""
    layout = tiles.layout(board)
    walls = of_maze(layout.pack(~tiles.floor(board).reshape(len(board.graphs), -1)), state.maze)
    marks = [_mark(board, shape[-1], plane, one) for plane, one in enumerate(_actors(state), ATTACKER)]
    marks += status_marks([*_status(state), *_identity(agent) * for_defenders], shape, ATTACKER + len(marks))
    return marked(woven(layout, [walls, *tiles.pills(board, state)], shape), marks).reshape(shape)


def vector(board: Board, for_defenders: bool, state: State, agent: int) -> Array:
    """uint8: a flag for each power pill and pill, zeros, each actor's row, column and heading, and the
    status. Then, for a defender, which it is."""
    numbers = [n for one in _actors(state) for n in (row(one.spot), column(one.spot), one.heading)]
    tail = [number.astype(jnp.uint8) for number in numbers + _status(state)]
    own = [jnp.stack(_identity(agent))] if for_defenders else []
    return joined([board.items.unpack_before(state.items, tail), *own])


def _actors(state: State) -> list[Actor]:
    return [state.attacker, *state.defenders]


def _identity(agent: int) -> list[Array]:
    return [jnp.uint8(agent == index + 1) for index in DEFENDERS]


def _status(state: State) -> list[Array]:
    """Each defender's vulnerable and lair ticks; lives, level, its time in two digits of base 256, the
    multiplier, whether the extra life was given, and the score up to that life in units of 40."""
    timers = [timer for one in state.defenders for timer in (one.vulnerable, one.lair)]
    clock = [state.level, state.level_time >> 8, state.level_time & 0xFF]
    progress = jnp.minimum(state.score, rules.EXTRA_LIFE_SCORE).astype(jnp.uint16) // _SCORE_UNIT
    return [*timers, state.lives, *clock, state.multiplier, state.had_extra_life, progress]


def _status_highs() -> list[int]:
    timers = [int(rules.VULNERABLE_TICKS.max()), int(rules.LAIR_TICKS.max())] * len(DEFENDERS)
    clock = [rules.LEVELS - 1, rules.LEVEL_TICKS // _BYTE, _BYTE - 1]
    return [*timers, rules.LIVES + 1, *clock, 2 ** len(DEFENDERS), 1, rules.EXTRA_LIFE_SCORE // _SCORE_UNIT]


def _mark(board: Board, planes: int, plane: int, actor: Actor) -> tuple[Array, Array]:
    down, right = ((axis(actor.spot) + NODES_PER_TILE // 2) % NODES_PER_TILE for axis in (row, column))
    place = (tile(row(actor.spot)) * board.width + tile(column(actor.spot))) * planes + plane
    return place, 1 + actor.heading + _HEADINGS * (down * NODES_PER_TILE + right)
