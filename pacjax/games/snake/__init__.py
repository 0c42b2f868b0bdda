"""Snake on a square board."""

import dataclasses
from collections.abc import Mapping
from typing import Annotated, Literal

import jax.numpy as jnp
from jax import Array

from pacjax.core import moves
from pacjax.core.game import Game, Seat
from pacjax.core.options import Options, Range
from pacjax.games.snake import draw, observe, players, rules
from pacjax.games.snake.rules import State


@dataclasses.dataclass(frozen=True)
class SnakeOptions(Options):
    """Options of Snake."""

    size: Annotated[int, Range(4, 128)] = 5
    """Cells along a side of the board."""
    reward: Literal["pellets", "distance"] = "pellets"
    """pellets: +1 a pellet, -1 for dying. distance: +3, -3, +10 for a win, else -0.2 a cell to the pellet."""


class Snake(Game[State]):
    """Eat pellets and grow until the board is full.

    Actions: up, down, left, right. Turning back is ignored.
    Score: pellets eaten.
    End: the head leaves the board or meets the body, or the board is full, which wins.
    """

    name = "snake"
    version = 1
    options_type = SnakeOptions
    options: SnakeOptions
    rounds_per_second = 5

    def __init__(self, options: SnakeOptions) -> None:
        super().__init__(options)
        self.size = options.size
        self.turns = [(0,)]
        self.seats = {
            "snake": Seat((0,), len(moves.DIRECTIONS), players.PLAYERS, observe.observations(self.size))
        }
        self.max_steps = self.size**4  # a whole lap of the board for every pellet

    def start(self, random: Array) -> State:
        return rules.start(self.size, random)

    def legal(self, state: State, agent: int) -> Array:
        return jnp.int32(rules.EVERY_DIRECTION)

    def play(self, state: State, actions: Mapping[int, Array], random: Array) -> State:
        return rules.move(self.size, state, actions[0], random)

    def over(self, state: State) -> Array:
        return state.dead | rules.is_full(state)

    def score(self, state: State, seat: str) -> Array:
        return state.score

    def won(self, state: State, seat: str) -> Array:
        return rules.is_full(state)

    def reward(self, before: State, after: State, agent: int) -> Array:
        if self.options.reward == "distance":
            return rules.distance_reward(self.size, before, after)
        return rules.pellet_reward(before, after)

    def render(self, state: State, tile_pixels: int) -> Array:
        return draw.render(self.size, state, tile_pixels)
