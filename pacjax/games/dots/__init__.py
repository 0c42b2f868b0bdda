"""The Pacman of Free Python Games, as NEAT-Pacman plays and rewards it."""

from collections.abc import Mapping

from jax import Array

from pacjax import mazes
from pacjax.core import moves
from pacjax.core.arrays import of_maze
from pacjax.core.chance import below_few, derive
from pacjax.core.game import Game, Seat
from pacjax.games.dots import draw, observe, players, rules
from pacjax.games.dots.board import Board
from pacjax.games.dots.options import DotsOptions
from pacjax.games.dots.rules import State

_MIN_STEPS, _STEPS_PER_DOT = 2000, 12  # a good game takes about six steps a dot


class Dots(Game[State]):
    """Eat the dot on every tile, among ghosts who run blindly.

    Actions: up, down, left, right. The mask has those that are open; any other leaves Pacman where he is.
    Score: dots eaten. Reward: the terms of NEAT-Pacman's fitness.
    End: the last dot is eaten, which wins, or a ghost comes within a tile.
    """

    name = "dots"
    version = 1
    options_type = DotsOptions
    options: DotsOptions
    rounds_per_second = 20

    def __init__(self, options: DotsOptions) -> None:
        super().__init__(options)
        self.board = board = Board(mazes.resolve(options.maze))
        self.turns = [(0,)]
        self.seats = {
            "pacman": Seat((0,), len(moves.DIRECTIONS), players.PLAYERS, observe.observations(board, options))
        }
        self.max_steps = max(_MIN_STEPS, _STEPS_PER_DOT * int(board.num_dots.max()))

    def start(self, random: Array) -> State:
        return rules.start(self.board, self.options, random)

    def legal(self, state: State, agent: int) -> Array:
        return rules.exits(self.board, state.maze, state.pacman)

    def play(self, state: State, actions: Mapping[int, Array], random: Array) -> State:
        draws = [
            below_few(derive(random, ghost), len(moves.DIRECTIONS)) for ghost in range(len(state.ghosts))
        ]
        return rules.step(self.board, self.options, state, actions[0], draws)

    def over(self, state: State) -> Array:
        return state.caught | (state.dots_left == 0)

    def score(self, state: State, seat: str) -> Array:
        return of_maze(self.board.num_dots, state.maze) - state.dots_left

    def won(self, state: State, seat: str) -> Array:
        return state.dots_left == 0

    def reward(self, before: State, after: State, agent: int) -> Array:
        return rules.balanced_reward(before, after) if self.options.multi_objective else after.reward

    def render(self, state: State, tile_pixels: int) -> Array:
        return draw.render(self.board, state, tile_pixels)
