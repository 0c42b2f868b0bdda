"""The arena of Agar.io Learning Bots."""

import jax.numpy as jnp
from jax import Array

from pacjax.core import moves
from pacjax.core.chance import uniform
from pacjax.core.game import Crowd, Seat
from pacjax.games.agar import draw, observe, players, rules
from pacjax.games.agar.options import AgarOptions
from pacjax.games.agar.rules import State


class Agar(Crowd[State]):
    """Bots grow by eating gems and weaker bots.

    Actions: up, down, left, right. Those of a dead bot do nothing.
    Score: gems eaten, by all bots. Reward: the strength that each has gained.
    End: after the last turn. It is a win if no gem is left.
    """

    name = "agar"
    version = 1
    options_type = AgarOptions
    options: AgarOptions
    tile_pixels = 8

    def __init__(self, options: AgarOptions) -> None:
        super().__init__(options)
        bots, kinds = tuple(range(options.bots)), observe.observations(options)
        self.turns, self.max_steps = [bots], options.turns
        self.seats = {"bots": Seat(bots, len(moves.DIRECTIONS), players.PLAYERS, kinds, team=True)}

    def start(self, random: Array) -> State:
        return rules.start(self.options, random)

    def legal(self, state: State, agent: int) -> Array:
        return jnp.int32(2 ** len(moves.DIRECTIONS) - 1)

    def move(self, state: State, agent: Array, action: Array) -> State:
        return rules.move(self.options, state, agent, action)

    def settle(self, state: State, random: Array) -> State:
        return rules.meet(self.options, state)

    def over(self, state: State) -> Array:
        return state.turn >= self.options.turns

    def score(self, state: State, seat: str) -> Array:
        return state.eaten

    def won(self, state: State, seat: str) -> Array:
        return self.over(state) & (state.eaten == self.options.gems)

    def reward(self, before: State, after: State, agent: int) -> Array:
        return (after.strengths - before.strengths)[agent]

    def ranking(self, state: State) -> Array:
        return rules.ranking(state)

    def visible(self, state: State, agent: int, random: Array) -> observe.Sight:
        return observe.Sight(**vars(state), noise=2 * uniform(random) - 1)

    def render(self, state: State, tile_pixels: int) -> Array:
        return self.render_between(state, state, 1, tile_pixels)

    def render_between(self, before: State, after: State, phase: Array | float, tile_pixels: int) -> Array:
        return draw.render(self.options, before, after, phase, tile_pixels)

    def status(self, state: State) -> dict[str, Array]:
        return {
            "alive %": 100 * state.alive.mean(),
            "gems eaten %": 100 * state.eaten / self.options.gems,
            "time": self.options.turns - state.turn,
        }
