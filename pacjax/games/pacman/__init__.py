"""UC Berkeley's Pacman, on any `.lay` maze."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Annotated, Self

from jax import Array

from pacjax import mazes
from pacjax.core import moves
from pacjax.core.game import Game, Seat
from pacjax.core.options import Range
from pacjax.games.pacman import draw, observe, players, rules
from pacjax.games.pacman.board import Board
from pacjax.games.pacman.rules import State
from pacjax.mazes import Maze
from pacjax.mazes.pool import MazeOptions

_BASE_STEPS, _STEPS_PER_TILE = 1000, 20  # a good game takes two or three steps a tile


@dataclasses.dataclass(frozen=True)
class PacmanOptions(MazeOptions):
    """Options of Pacman."""

    num_ghosts: Annotated[int, Range(0)] | None = None
    """Keep only the maze's first few ghosts. Default: all."""


class Pacman(Game[State]):
    """Eat every dot before a ghost catches you. A capsule scares the ghosts, who can then be eaten.

    Actions: up, down, left, right, and for Pacman stop. Agent 0 is Pacman, and ghost `i` is agent `i + 1`.
    Score: +10 a dot, +200 a ghost, +500 for winning, -500 for dying, -1 a move. Ghosts get its negative.
    End: the last dot is eaten, or Pacman is caught.
    """

    name = "pacman"
    version = 1
    options_type = PacmanOptions
    options: PacmanOptions

    def __init__(self, options: PacmanOptions, pool: Sequence[Maze] = (), *, by_tile: bool = False) -> None:
        super().__init__(options)
        self.board = board = Board(pool or mazes.resolve(options.maze), options.num_ghosts, by_tile=by_tile)
        ghosts = tuple(range(1, board.num_ghosts + 1))
        self.turns = [(agent,) for agent in (0, *ghosts)]
        self.seats = {
            "pacman": Seat(
                (0,), moves.STOP + 1, players.PACMEN, observe.observations(board, for_ghosts=False)
            ),
            "ghosts": Seat(
                ghosts,
                len(moves.DIRECTIONS),
                players.GHOSTS,
                observe.observations(board, for_ghosts=True),
                team=True,
                observes_at_once=True,
            ),
        }
        self.max_steps = _BASE_STEPS + _STEPS_PER_TILE * int(board.floor.sum((1, 2)).max())

    def laid_out_for(self, observation: str) -> Self:
        by_tile = observation == "grid"
        if by_tile == self.board.by_tile:
            return self
        return type(self)(self.options, self.board.mazes, by_tile=by_tile)

    def start(self, random: Array) -> State:
        return rules.start(self.board, random)

    def legal(self, state: State, agent: int) -> Array:
        if agent:
            return rules.ghost_moves(self.board, state.maze, state.ghosts[agent - 1])
        return rules.pacman_moves(self.board, state)

    def correct(self, agent: int, action: Array, legal: Array) -> Array:
        return rules.correct(action, legal, is_ghost=agent > 0)

    def play(self, state: State, actions: Mapping[int, Array], random: Array) -> State:
        [(agent, action)] = actions.items()
        if agent:
            return rules.move_ghost(self.board, state, agent - 1, action)
        return rules.move_pacman(self.board, state, action)

    def over(self, state: State) -> Array:
        return state.lost | rules.is_won(state)

    def score(self, state: State, seat: str) -> Array:
        return state.score if seat == "pacman" else -state.score

    def won(self, state: State, seat: str) -> Array:
        return rules.is_won(state) if seat == "pacman" else state.lost

    def render(self, state: State, tile_pixels: int) -> Array:
        return self.render_between(state, state, 1, tile_pixels)

    def render_between(self, before: State, after: State, phase: Array | float, tile_pixels: int) -> Array:
        return draw.render(self.board, before, after, phase, tile_pixels)
