"""The contest's baseline team: an attacker and a defender, who each look one move ahead."""

import jax.numpy as jnp
from jax import Array, lax

from pacjax.core import moves
from pacjax.core.arrays import of_maze, once
from pacjax.core.moves import DOWN, LEFT, RIGHT, STOP, UP
from pacjax.core.player import View
from pacjax.games.capture import rules
from pacjax.games.capture.board import NO_CELL
from pacjax.games.capture.survey import Survey
from pacjax.mazes.flood import NO_WAY

BERKELEY_ORDER = (UP, DOWN, RIGHT, LEFT, STOP)


def baseline(params: None, memory: None, view: View, random: Array) -> tuple[Array, None]:
    """Takes any of the best moves; but once few dots are left, the first that leads to its start."""
    values, to_start = look_ahead(view)
    best = moves.any_of(moves.cheapest(view.legal, list(-values)), view.num_actions, random)
    homewards = moves.first_in(BERKELEY_ORDER, moves.cheapest(view.legal, list(to_start)))
    return jnp.where(rules.dots_to_eat(view.state, view.agent) <= rules.SPARE_DOTS, homewards, best), memory


def look_ahead(view: View) -> tuple[Array, Array]:
    """By action: its value, and how far from its start it leaves the agent."""
    board, index = view.game.board, view.agent

    def rate(action: Array) -> tuple[Array, Array]:
        action = once(jnp.where(moves.allows(view.legal, action), action, STOP))
        after = Survey(board, rules.move(board, view.state, index, action), index)
        value = _attack(after) if index < 2 else _defence(after, action, view.state.agents[index].heading)
        return once((value, after.between(of_maze(board.starts[:, index], view.state.maze), after.me.cell)))

    return lax.map(rate, jnp.arange(view.num_actions, dtype=jnp.int32))


def _attack(after: Survey) -> Array:
    return -100 * rules.dots_to_eat(after.state, after.index) - after.nearest_dot(after.me.cell) % NO_WAY


def _defence(after: Survey, action: Array, heading: Array) -> Array:
    invaders = sum((cell != NO_CELL).astype(jnp.int32) for cell in after.invaders)
    turns_back = action == jnp.where(heading == STOP, STOP, moves.opposite(heading))
    to_invader = after.nearest(after.me.cell, after.invaders) % NO_WAY
    return (
        100 * ~after.me.is_pacman
        - 1000 * invaders
        - 10 * to_invader
        - 100 * (action == STOP)
        - 2 * turns_back
    )
