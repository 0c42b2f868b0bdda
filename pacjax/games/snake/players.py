"""Scripted snakes."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import lookup
from pacjax.core.moves import DOWN, LEFT, RIGHT, UP
from pacjax.core.player import RANDOM, Player, View
from pacjax.games.snake import rules


def greedy(params: None, memory: None, view: View, random: Array) -> tuple[Array, None]:
    """Takes the move that ends nearest the pellet, among those that do not kill at once."""
    size, state = view.game.size, view.state
    pellet_row, pellet_column = rules.pellet_cell(size, state)
    costs = []
    for direction in moves.DIRECTIONS:
        row, column, rank = rules.cell_ahead(size, state, jnp.int32(direction))
        distance = jnp.abs(row - pellet_row) + jnp.abs(column - pellet_column)
        costs.append(jnp.where(rules.is_fatal(state, rank), 2 * size, distance))
    forwards = view.legal & ~(1 << moves.opposite(state.heading))
    return moves.any_of(moves.cheapest(forwards, costs), view.num_actions, random), memory


def cycle(params: None, memory: None, view: View, random: Array) -> tuple[Array, None]:
    """Follows a cycle through the board, and so always wins.

    No cycle covers an odd board. This one leaves out the top left corner, and passes through it in place
    of its diagonal neighbour whenever the pellet lies there.
    """
    size, state = view.game.size, view.state
    action = lookup(_cycle(size), state.row, state.column)
    at_fork = (state.row == 1) & (state.column == 0)
    return jnp.where(at_fork & rules.has_pellet(state, state.rank[0]), UP, action), memory


def _cycle(size: int) -> np.ndarray:
    """The move from each cell: to and fro down the rows, and back up the first column."""
    way = np.empty((size, size), np.int32)
    rightwards, leftwards = slice(size % 2, None, 2), slice(1 - size % 2, None, 2)
    way[rightwards], way[leftwards] = RIGHT, LEFT
    way[rightwards, -1] = way[leftwards, 1] = DOWN
    way[:, 0] = UP
    way[-1, 1], way[0, 0] = LEFT, RIGHT
    if size % 2:  # the top two rows are woven together, which leaves an odd number of rows below
        way[0, 1::2], way[0, 2::2] = RIGHT, DOWN
        way[1, 1::2], way[1, :-1:2] = UP, RIGHT
    return way


PLAYERS = {"random": RANDOM, "greedy": Player(greedy), "cycle": Player(cycle)}
