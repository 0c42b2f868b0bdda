"""GatorRaider, the University of Florida's Ms. Pac-Man."""

import dataclasses
from collections.abc import Mapping
from typing import Annotated

import jax.numpy as jnp
from jax import Array

from pacjax.core import moves
from pacjax.core.game import Game, Seat
from pacjax.core.options import Range, Size
from pacjax.games.mspacman import attackers, defenders, draw, guards, holding, observe, rules
from pacjax.games.mspacman.board import Board
from pacjax.games.mspacman.rules import State
from pacjax.mazes import Maze, graph
from pacjax.mazes.pool import MazeOptions
from pacjax.mazes.sources import is_built_in, listed


@dataclasses.dataclass(frozen=True)
class MsPacmanOptions(MazeOptions):
    """Options of Ms. Pac-Man."""

    maze: str | Maze | tuple[str | Maze, ...] = ("bayou", "cypress", "lagoon", "marsh")
    """The levels take these in turn: bundled names, .lay files, random:SEED, node files or their folder."""
    repeat: Annotated[int, Range(1, 64)] = 1
    """Ticks for which your seat's action is held; 4 is a tile. The other seat still decides in each."""
    life_reward: Size = 0.0
    """Adds the change in lives, times this, to the attacker's reward, and takes it from the defenders'."""

    def self_contained(self) -> tuple[str, ...]:
        return tuple(
            str(text)
            for one in listed(self.maze)
            for text in ([one] if is_built_in(one) else [found.text for found in graph.resolve(one)])
        )


class MsPacman(Game[State]):
    """Eat the pills of 16 levels, with three lives. A power pill makes the four defenders vulnerable.

    Actions: up, down, left, right. After one that cannot be made, an actor goes on as it was.
    Score: 10 a pill, 50 a power pill, and 200 to 1600 for kills. The defenders get its negative.
    End: the last life is lost, or the last level ends, which wins.
    """

    name = "mspacman"
    version = 1
    options_type = MsPacmanOptions
    options: MsPacmanOptions
    max_steps = rules.LEVELS * rules.LEVEL_TICKS
    rounds_per_second = 32

    def __init__(self, options: MsPacmanOptions) -> None:
        super().__init__(options)
        self.board, self.repeat = Board(graph.resolve(options.maze)), options.repeat
        self.turns = [(0, 1, 2, 3, 4)]
        teams = {"original": defenders.ORIGINAL, "guards": guards.GUARDS, "random": defenders.RANDOM}
        own, theirs = (
            observe.observations(self.board, self.repeat, for_defenders=side) for side in (False, True)
        )
        self.seats = {
            "attacker": Seat((0,), len(moves.DIRECTIONS), attackers.PLAYERS, own),
            "defenders": Seat(
                (1, 2, 3, 4), len(moves.DIRECTIONS), teams, theirs, team=True, observes_at_once=True
            ),
        }

    def start(self, random: Array) -> State:
        return rules.start(self.board)

    def legal(self, state: State, agent: int) -> Array:
        actor = state.defenders[agent - 1] if agent else state.attacker
        return holding.legal(self.board, self.repeat, state.maze, actor, is_defender=agent > 0)

    def correct(self, agent: int, action: Array, legal: Array) -> Array:
        return jnp.minimum(action.astype(jnp.uint32), moves.STOP).astype(jnp.uint8)

    def play(self, state: State, actions: Mapping[int, Array], random: Array) -> State:
        return rules.tick(self.board, state, [actions[agent] for agent in self.turns[0]], random)

    def over(self, state: State) -> Array:
        return state.over

    def score(self, state: State, seat: str) -> Array:
        return state.score if seat == "attacker" else -state.score

    def won(self, state: State, seat: str) -> Array:
        return state.over & ((state.lives > 0) == (seat == "attacker"))

    def reward(self, before: State, after: State, agent: int) -> Array:
        shaping = self.options.life_reward * (after.lives.astype(jnp.int32) - before.lives)
        return super().reward(before, after, agent) + (-shaping if agent else shaping)

    def render(self, state: State, tile_pixels: int) -> Array:
        return self.render_between(state, state, 1, tile_pixels)

    def render_between(self, before: State, after: State, phase: Array | float, tile_pixels: int) -> Array:
        return draw.render(self.board, before, after, phase, tile_pixels)

    def status(self, state: State) -> dict[str, Array]:
        return {"lives": state.lives, "level": state.level + 1, "time": rules.LEVEL_TICKS - state.level_time}
