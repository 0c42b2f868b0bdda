"""Scripted Pacmen and ghosts."""

import jax.numpy as jnp
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import gap, once
from pacjax.core.chance import uniform
from pacjax.core.player import RANDOM, Player, View
from pacjax.games.pacman import rules
from pacjax.games.pacman.board import DOT
from pacjax.games.pacman.survey import Survey


def greedy(params: None, memory: None, view: View, random: Array) -> tuple[Array, None]:
    """Heads for the nearest dot, but if it can help it, not onto a tile that a ghost could kill it on."""
    survey = Survey(view.game.board, view.state)
    targets = survey.spot(view.state.pacman, jnp.arange(view.num_actions))
    to_dot = survey.nearest_item(survey.from_spot(targets), DOT)
    to_threat = survey.nearest_ghost(targets, [ghost.scared <= 1 for ghost in view.state.ghosts])
    costs = once(to_dot + jnp.maximum(2 - to_threat, 0) * (int(survey.far) + 1))
    return moves.any_of(moves.cheapest(view.legal, list(costs)), view.num_actions, random), memory


def directional(params: dict[str, float], memory: None, view: View, random: Array) -> tuple[Array, None]:
    """With probability `attack`, a move that ends nearest Pacman by Manhattan distance; when scared, with
    probability `flee`, one that ends furthest. Otherwise any legal move."""
    ghost, pacman = view.state.ghosts[view.agent - 1], view.state.pacman
    is_scared = ghost.scared > 0
    costs = []
    for direction in moves.DIRECTIONS:
        row, column = rules.ghost_target(ghost, jnp.uint8(direction))
        distance = gap(row, pacman.row).astype(jnp.int32) + gap(column, pacman.column)
        costs.append(jnp.where(is_scared, -distance, distance))
    best = once(moves.cheapest(view.legal, costs))
    resolve = jnp.where(is_scared, params["flee"], params["attack"])
    each_best = resolve / jnp.maximum(moves.count(best), 1)
    each_legal = (1 - resolve) / jnp.maximum(moves.count(view.legal), 1)

    action, passed, draw = jnp.int32(0), jnp.float32(0), uniform(random)
    for direction in moves.DIRECTIONS:
        is_legal = moves.allows(view.legal, direction)
        action = jnp.where(is_legal & (passed <= draw), direction, action)
        passed += is_legal * each_legal + moves.allows(best, direction) * each_best
    return action, memory


PACMEN = {"greedy": Player(greedy), "random": RANDOM}
GHOSTS = {"random": RANDOM, "directional": Player(directional, {"attack": 0.8, "flee": 0.8})}
