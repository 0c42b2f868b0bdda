"""Scripted players of Dots."""

import jax.numpy as jnp
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import added, once
from pacjax.core.player import RANDOM, Player, View
from pacjax.games.dots import features

_LOOK_AHEAD = (1, 4)  # steps
_DANGER = 1000  # steps of detour that are better than a step of lost margin


def greedy(params: dict[str, float], memory: None, view: View, random: Array) -> tuple[Array, None]:
    """Heads for the nearest dot, but keeps `margin` steps out of the ghosts' reach where it can."""
    board, state = view.game.board, view.state
    risk = added(
        [jnp.maximum(params["margin"] - features.clearance(board, state, steps), 0) for steps in _LOOK_AHEAD]
    )
    costs = once(features.steps_to_dot(board, state) + (_DANGER * risk).astype(jnp.int32))
    return moves.any_of(moves.cheapest(view.legal, list(costs)), view.num_actions, random), memory


PLAYERS = {"greedy": Player(greedy, {"margin": 1.0}), "random": RANDOM}
