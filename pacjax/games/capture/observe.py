"""What a network sees of Capture the Flag. Agents come in the order: itself, its teammate, the opponents.

Mirrored, the board is given a half turn, so that Blue sees what Red would.
"""

import dataclasses
import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import joined, of_maze, once, stacked
from pacjax.core.bits import BitLayout
from pacjax.core.features import by_action
from pacjax.core.game import Observation
from pacjax.core.planes import marked, status_marks, with_status, woven
from pacjax.games.capture import features, outlook, rules
from pacjax.games.capture.board import AGENTS, NO_CELL, Board
from pacjax.games.capture.rules import SCARED_MOVES, SONAR_NOISE, Agent, Sight
from pacjax.games.capture.survey import OwnSight

WALLS, DOTS, CAPSULES, HOME, ITSELF = range(5)  # planes; the other agents follow, and then the status
_BYTE = 256
_WALL = 2  # in `vector`, where a dot is 1


def observations(board: Board, length: int, team: int, *, mirrored: bool) -> dict[str, Observation]:
    status = _status_highs(board, length)
    grid_highs = with_status(
        (board.height, board.width), [1] * ITSELF + [moves.STOP + 1] * len(AGENTS), status
    )
    place = [board.width - 1, board.height - 1]
    places = [*place, moves.STOP] * len(AGENTS) + place * board.start_capsules.shape[1]
    kinds = {
        "grid": Observation(functools.partial(grid, board, grid_highs.shape, mirrored), high=grid_highs),
        "vector": Observation(
            functools.partial(vector, board, mirrored), high=np.array([_WALL] * board.area + places + status)
        ),
        "features": by_action(features.columns, board, length, mirrored),
        "outlook": by_action(outlook.columns, board, length, mirrored),
    }

    def of_either_agent(first: Observation) -> Observation:
        return dataclasses.replace(
            first, observe=lambda sight, index: first.observe(OwnSight.of(sight, team, index), team)
        )

    return {kind: of_either_agent(first) for kind, first in kinds.items()}


def grid(board: Board, shape: tuple[int, ...], mirrored: bool, sight: OwnSight, index: int) -> Array:
    """[height, width, planes]: walls, dots, capsules, its own half, and each agent in sight as 1 + its
    heading. The last plane starts with the status."""
    tiles, by_cell = BitLayout.exactly(board.area), np.arange(board.area).reshape(board.width, board.height)
    cells = (by_cell[::-1] if mirrored else by_cell[:, ::-1]).T.ravel()  # by tile
    walls = of_maze(tiles.pack(~board.open[:, cells]), sight.maze)
    dots = board.cells.rearranged(sight.dots, tiles, cells[None])
    scenery = [walls, dots, jnp.zeros_like(walls), jnp.asarray(tiles.pack(board.halves[index, cells]))]

    def mark(cell: Array, plane: int, value: Array) -> tuple[Array, Array]:
        x, y = _place(board, mirrored, cell)
        return ((board.height - 1 - y) * board.width + x) * shape[-1] + plane, value * (cell != NO_CELL)

    agents = _in_order(sight, index)
    marks = [mark(cell, CAPSULES, jnp.uint8(1)) for cell in sight.capsules]
    marks += [
        mark(agent.cell, plane, 1 + _heading(mirrored, agent)) for plane, agent in enumerate(agents, ITSELF)
    ]
    marks += status_marks(_status(board, sight, index), shape, ITSELF + len(AGENTS))
    image = once(once(woven(tiles, scenery, shape)).astype(_type(board)))
    return marked(image, marks).reshape(shape)


def vector(board: Board, mirrored: bool, sight: OwnSight, index: int) -> Array:
    """Each cell (0 empty, 1 dot, 2 wall), column by column from the bottom left; x, y and heading of each
    agent; x and y of each capsule; and the status. What is hidden or eaten is at 0, 0."""
    cells = board.cells.unpack(sight.dots) | of_maze((_WALL * ~board.open).astype(np.uint8), sight.maze)
    numbers = [
        n
        for agent in _in_order(sight, index)
        for n in (*_place(board, mirrored, agent.cell), _heading(mirrored, agent))
    ]
    capsules = sight.capsules[:: -1 if mirrored else 1]
    numbers += [n for cell in capsules for n in _place(board, mirrored, cell)] + _status(board, sight, index)
    cells = once(cells[: board.area][:: -1 if mirrored else 1].astype(_type(board)))
    return joined([cells, stacked([number.astype(cells.dtype) for number in numbers])])


def _status(board: Board, sight: OwnSight, index: int) -> list[Array]:
    """For each agent: whether it is a Pacman, its timer, its dots carried and returned, and its sonar + 6.
    Then whether this is the team's second agent, and the moves left in two digits of base 256."""
    numbers = []
    for other in _order(index):
        agent, sonar = sight.agents[other], sight.sonar[other] + SONAR_NOISE
        numbers += [agent.is_pacman, agent.scared, agent.carrying, agent.returned, sonar]
    return [*numbers, sight.is_second, sight.time_left // _BYTE, sight.time_left % _BYTE]


def _status_highs(board: Board, length: int) -> list[int]:
    dots = max(1, int(board.total_dots.max()))
    agent = [1, SCARED_MOVES, dots, dots, board.width + board.height + 2 * SONAR_NOISE]
    return [*agent * len(AGENTS), 1, max(1, (length + 1) // _BYTE), _BYTE - 1]


def _type(board: Board) -> np.dtype:
    """uint8, but for the largest boards."""
    return np.min_scalar_type(max(_status_highs(board, 0)))


def _order(index: int) -> tuple[int, ...]:
    return index, rules.teammate(index), *rules.opponents(index)


def _in_order(sight: Sight, index: int) -> list[Agent]:
    return [sight.agents[other] for other in _order(index)]


def _place(board: Board, mirrored: bool, cell: Array) -> tuple[Array, Array]:
    return rules.coordinates(board, (cell != NO_CELL) * (board.area - 1 - cell) if mirrored else cell)


def _heading(mirrored: bool, agent: Agent) -> Array:
    return moves.half_turned(agent.heading) if mirrored else agent.heading
