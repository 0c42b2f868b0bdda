"""Scripted bots."""

import jax.numpy as jnp
from jax import Array

from pacjax.core import moves
from pacjax.core.player import RANDOM, Player, View
from pacjax.games.agar import observe


def greedy(params: None, memory: None, view: View, random: Array) -> tuple[Array, None]:
    """Heads for the nearest gem, but not onto a bot that is as strong or stronger."""
    options, state = view.game.options, view.state
    offsets = observe.from_bot(options, state, view.agent, state.gem_cells)
    to_gem = observe.distances_to(offsets, observe.gems_left(state))
    foes = observe.around(options, state, view.agent)[1]
    costs = [jnp.where(foe < 0, observe.FAR + 1, to_gem[way]) for way, foe in enumerate(foes)]
    return moves.any_of(moves.cheapest(view.legal, costs), view.num_actions, random), memory


PLAYERS = {"random": RANDOM, "greedy": Player(greedy)}
