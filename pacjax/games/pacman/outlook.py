"""Pacman's `features`, and after them the room that each action leaves him, and more about the ghosts."""

import jax.numpy as jnp

from pacjax.core import moves
from pacjax.core.arrays import gap, once
from pacjax.core.features import Columns, bearing, closeness, where_legal
from pacjax.games.pacman import features, rules
from pacjax.games.pacman.board import HALVES, Board
from pacjax.games.pacman.rules import State
from pacjax.games.pacman.survey import Survey
from pacjax.mazes import race


def columns(board: Board, state: State, agent: int) -> Columns:
    survey, actions = Survey(board, state), jnp.arange(moves.STOP + 1, dtype=jnp.int32)
    legal = moves.as_mask(rules.pacman_moves(board, state), len(actions))
    down, right = moves.offset(actions)
    row, column = once((state.pacman.row // HALVES + down, state.pacman.column // HALVES + right))
    targets = survey.spot(state.pacman, actions)

    threats = []
    first = second = straight = home = jnp.full(len(actions), survey.far, jnp.int32)
    for index, ghost in enumerate(state.ghosts):
        is_threat = rules.is_present(ghost) & (ghost.scared <= features.WARY_MOVES)
        threats.append(race.Pursuer(rules.tile_of(board, ghost), ghost.heading, is_threat))
        distance = jnp.where(is_threat, survey.between(survey.spot(ghost), targets), survey.far)
        first, second = jnp.minimum(first, distance), jnp.minimum(second, jnp.maximum(first, distance))
        apart = gap(ghost.row // HALVES, row) + gap(ghost.column // HALVES, column)
        straight = jnp.where(is_threat, jnp.minimum(straight, apart), straight)
        start = survey.spot(rules.at_home(board, state.maze, index))  # where it returns, unscared, once eaten
        home = jnp.where(ghost.scared > 0, jnp.minimum(home, survey.between(start, targets)), home)

    goals = board.dots_and_capsules(state.items, race.layout_of(board), state.maze)
    more = [
        *race.columns(board, state.maze, row * board.width + column, legal, threats, goals, blind=False),
        *bearing(second, second[moves.STOP], survey.far),
        1 / (1 + straight),
        1 / (1 + home),
        closeness(home),
    ]
    return features.of_pacman(board, state, agent) + where_legal(legal, more)
