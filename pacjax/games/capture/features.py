"""A row of numbers for each action, about the cell that it leads to. No row depends on the maze's size."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import of_maze, once
from pacjax.core.features import Columns, bearing, closeness, where_legal
from pacjax.games.capture import rules
from pacjax.games.capture.board import Board
from pacjax.games.capture.rules import SCARED_MOVES
from pacjax.games.capture.survey import OwnSight, Survey
from pacjax.mazes.flood import NO_WAY

WARY_MOVES = 3  # a ghost whose scare ends this soon is already a threat


def choices(survey: Survey, mirrored: bool) -> tuple[np.ndarray, Array, Array]:
    """By row: its move on the board, whether that is legal, and the cell that it leads to."""
    actions = np.arange(moves.STOP + 1, dtype=np.int32)
    actions = np.where(mirrored & (actions < moves.STOP), actions ^ 1, actions)
    legal = moves.allows(rules.legal(survey.board, survey.state, survey.index), actions)
    return actions, legal, once(survey.me.cell + np.array(survey.board.steps, np.int32)[actions])


def columns(board: Board, length: int, mirrored: bool, sight: OwnSight, index: int) -> Columns:
    survey = Survey(board, sight, index)
    me, (actions, legal, targets) = survey.me, choices(survey, mirrored)
    to_line = survey.between(targets[:, None], survey.line).min(1)
    goals = [
        survey.nearest_dot(targets),
        survey.nearest(targets, survey.capsules_to_eat),
        to_line,
        survey.nearest(targets, survey.ghosts(WARY_MOVES)),
        survey.nearest(targets, survey.invaders),
        survey.between(targets, survey.mate.cell),
    ]
    opponents, to_home = survey.opponents, to_line[moves.STOP] * me.is_pacman
    found = [
        legal,
        *[column for goal in goals for column in bearing(goal, goal[moves.STOP], NO_WAY)],
        of_maze(board.dead_ends, sight.maze, targets),
        (targets >= board.half) == index % 2,
        actions == moves.STOP,
        actions == moves.opposite(me.heading),
        sight.is_second,
        me.scared / SCARED_MOVES,
        jnp.minimum(opponents[0].scared, opponents[1].scared) / SCARED_MOVES,
        (opponents[0].is_pacman.astype(jnp.int32) + opponents[1].is_pacman) / 2,
        1 - closeness(me.carrying),
        1 - closeness(opponents[0].carrying + opponents[1].carrying),
        jnp.tanh(rules.lead(sight, index) / 8),
        rules.dots_to_eat(sight, index) <= rules.SPARE_DOTS,
        sight.time_left / (length + 1),
        closeness(jnp.maximum(sight.time_left // 4 - to_home, 0)),
    ]
    return where_legal(legal, found)
