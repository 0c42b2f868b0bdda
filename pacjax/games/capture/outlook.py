"""The `features`, and after them who would get where first, and where the unseen opponents may be."""

import functools
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import gap, of_maze, once, select, total
from pacjax.core.features import Columns, bearing, closeness, where_legal
from pacjax.games.capture import features, rules
from pacjax.games.capture.board import NO_CELL, Board
from pacjax.games.capture.rules import SCARED_MOVES, SIGHT_RANGE, SONAR_NOISE, Agent
from pacjax.games.capture.survey import OwnSight, Survey
from pacjax.mazes.flood import NO_WAY

_SCENT_RANGE = 24  # moves; a dot counts the more, the further within this it is


def columns(board: Board, length: int, mirrored: bool, sight: OwnSight, index: int) -> Columns:
    survey = Survey(board, sight, index)
    _, legal, targets = features.choices(survey, mirrored)
    distances = survey.from_cell(targets)
    rivals = [(sight.agents[other], sight.sonar[other]) for other in rules.opponents(index)]
    is_heavier = rivals[0][0].carrying >= rivals[1][0].carrying
    more = [
        *_attack(survey, targets, distances),
        *_defence(survey, targets, distances),
        *_rival(survey, targets, distances, *select(is_heavier, *rivals)),
        *_rival(survey, targets, distances, *select(~is_heavier, *rivals)),
        survey.mate.is_pacman,
        1 - closeness(survey.mate.carrying),
        jnp.sign(rules.lead(sight, index)),
        jnp.tanh((rules.lead(sight, index) + survey.me.carrying + survey.mate.carrying) / 8),
    ]
    return features.columns(board, length, mirrored, sight, index) + where_legal(legal, more)


def _attack(survey: Survey, targets: Array, distances: Array) -> list[Any]:
    sight, threats, dots = survey.state, survey.ghosts(features.WARY_MOVES), survey.dots_to_eat
    theirs = functools.reduce(jnp.minimum, map(survey.from_cell, threats))
    is_safe = once((distances < once(theirs - jnp.minimum(theirs, 1))).astype(jnp.uint8))
    mine = once(dots & (distances[moves.STOP] <= survey.from_cell(survey.mate.cell)).astype(jnp.uint8))

    def nearest_safe(cells: Array) -> Array:
        own = survey.between(targets[:, None], cells)
        return jnp.where(own + 1 < survey.nearest(cells, threats), own, NO_WAY).min(1)

    goals = [
        survey.least_at(distances, dots & is_safe),
        survey.least_at(distances, mine),
        nearest_safe(survey.line),
        nearest_safe(jnp.stack(survey.capsules_to_eat)),
    ]
    return [
        *[column for goal in goals for column in bearing(goal, goal[moves.STOP], NO_WAY)],
        *_scent(distances, mine),
        closeness(total(is_safe, jnp.int16)),
        closeness(jnp.maximum(rules.dots_to_eat(sight, survey.index) - rules.SPARE_DOTS, 0)),
    ]


def _defence(survey: Survey, targets: Array, distances: Array) -> list[Any]:
    theirs = Survey(survey.board, survey.state, rules.opponents(survey.index)[0])
    goals = [survey.least_at(distances, theirs.dots_to_eat), survey.nearest(targets, theirs.capsules_to_eat)]
    return [
        *[column for goal in goals for column in bearing(goal, goal[moves.STOP], NO_WAY)],
        *_scent(distances, theirs.dots_to_eat),
        closeness(jnp.maximum(rules.dots_to_eat(survey.state, theirs.index) - rules.SPARE_DOTS, 0)),
    ]


def _rival(survey: Survey, targets: Array, distances: Array, rival: Agent, sonar: Array) -> list[Any]:
    """The mean distance is to the cells on which it may be: its own alone, if it is in sight."""
    board, is_seen = survey.board, rival.cell != NO_CELL
    x, y = divmod(np.arange(board.cells.capacity, dtype=np.int16), np.int16(board.height))

    def apart(cell: Array) -> Array:
        own_x, own_y = once([axis.astype(jnp.int16) for axis in rules.coordinates(board, cell)])
        return jnp.abs(x - own_x) + jnp.abs(y - own_y)

    from_me = apart(survey.me.cell)
    in_half = of_maze(board.open, survey.state.maze) & (board.halves[survey.team] == rival.is_pacman)
    is_hidden = jnp.minimum(from_me, apart(survey.mate.cell)) > SIGHT_RANGE
    fits = gap(from_me, once(sonar.astype(jnp.int16))) <= SONAR_NOISE
    may_be = once((in_half & is_hidden & fits).astype(distances.dtype))
    guess = total(distances & -may_be, jnp.int32) / jnp.maximum(total(may_be, jnp.int16), 1)
    mean = once(jnp.where(is_seen, survey.between(targets, rival.cell), guess))

    line = of_maze(board.lines[1 - survey.team], survey.state.maze)
    its_ways = survey.between(rival.cell, line)
    lead = jnp.where(its_ways < NO_WAY, survey.between(targets[:, None], line) - its_ways, -NO_WAY).max(1)
    is_invader = is_seen & rival.is_pacman
    return [
        is_seen,
        is_seen / (1 + mean),
        closeness(mean),
        jnp.clip(mean[moves.STOP] - mean, -1, 1),
        is_invader * jnp.tanh(lead / 8),  # how far ahead it is in the race for its best way home
        is_invader * closeness(its_ways.min()),
        rival.is_pacman,
        rival.scared / SCARED_MOVES,
        1 - closeness(rival.carrying),
    ]


def _scent(distances: Array, dots: Array) -> list[Array]:
    """How many dots are near, and how the move changes that."""
    nearness = _SCENT_RANGE - jnp.minimum(distances, _SCENT_RANGE)
    scent = total(nearness * dots, jnp.int16)
    return [1 - closeness(scent / 8), jnp.tanh((scent - scent[moves.STOP]) / 4)]
