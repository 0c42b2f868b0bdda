"""A row of numbers for each action, about the tile that it leads to. No row depends on the maze's size."""

import jax.numpy as jnp

from pacjax.core import moves
from pacjax.core.arrays import once, one_of, total
from pacjax.core.features import Columns, bearing, closeness, where_legal
from pacjax.games.pacman import rules
from pacjax.games.pacman.board import CAPSULE, DOT, Board
from pacjax.games.pacman.rules import SCARED_MOVES, State
from pacjax.games.pacman.survey import Survey

WARY_MOVES = 2  # a ghost whose scare ends this soon is already a threat
_ROOMY = 32  # tiles of free room beyond which more is no safer


def of_pacman(board: Board, state: State, agent: int) -> Columns:
    survey = Survey(board, state)
    actions = jnp.arange(moves.STOP + 1, dtype=jnp.int32)
    legal = moves.as_mask(rules.pacman_moves(board, state), len(actions))
    targets = survey.spot(state.pacman, actions)
    here, distances = targets[moves.STOP], survey.from_spot(targets)

    threats = [ghost.scared <= WARY_MOVES for ghost in state.ghosts]
    oncoming, threat_distances = [], jnp.full(len(board.spots), survey.far)
    for ghost, is_threat in zip(state.ghosts, threats, strict=True):
        spot, behind = survey.spot(ghost), survey.spot(ghost, moves.opposite(ghost.heading))
        oncoming.append(is_threat & (survey.between(behind, here) >= survey.between(spot, here)))
        nearer = jnp.minimum(threat_distances, survey.from_spot(spot))
        threat_distances = jnp.where(is_threat, nearer, threat_distances)
    # Tiles that lie the action's way, and that Pacman reaches before any threat could.
    room = (distances <= distances[moves.STOP]) & (distances < once(threat_distances))

    goals = [
        survey.nearest_item(distances, DOT),
        survey.nearest_item(distances | (room.astype(distances.dtype) - 1), DOT),
        survey.nearest_item(distances, CAPSULE),
        survey.nearest_ghost(targets, threats),
        survey.nearest_ghost(targets, oncoming),
        survey.nearest_ghost(targets, [~is_threat for is_threat in threats]),
    ]
    columns = [
        *[column for goal in goals for column in bearing(goal, goal[moves.STOP], survey.far)],
        jnp.minimum(total(room, jnp.int16) / _ROOMY, 1),
        actions == moves.STOP,
        actions == moves.opposite(state.pacman.heading),
        rules.power(state) / SCARED_MOVES,
        closeness(state.dots_left),
    ]
    return where_legal(legal, [legal, *columns])


def of_ghost(board: Board, state: State, agent: int) -> Columns:
    survey, index = Survey(board, state), agent - 1
    ghost = one_of(state.ghosts, index)
    legal = moves.as_mask(rules.ghost_moves(board, state.maze, ghost), len(moves.DIRECTIONS))
    spots = survey.spot(ghost, jnp.arange(moves.STOP + 1))
    pacman = survey.spot(state.pacman)
    others = [jnp.bool_(other != index) for other in range(board.num_ghosts)]
    goals = [survey.between(spots, pacman), survey.nearest_ghost(spots, others)]
    columns = [
        *[column for goal in goals for column in bearing(goal[: moves.STOP], goal[moves.STOP], survey.far)],
        closeness(survey.nearest_ghost(pacman, others)),
        closeness(survey.nearest_item(survey.from_spot(pacman), CAPSULE)),
        ghost.scared > 0,
        ghost.scared / SCARED_MOVES,
        closeness(state.dots_left),
    ]
    return where_legal(legal, [legal, *columns])
