"""UC Berkeley's Pacman Capture the Flag, two against two."""

import dataclasses
import functools
from collections.abc import Mapping
from typing import Annotated

import jax.numpy as jnp
from jax import Array

from pacjax import mazes
from pacjax.core import moves
from pacjax.core.arrays import select
from pacjax.core.game import Game, Seat
from pacjax.core.options import Range, Size
from pacjax.core.player import RANDOM, Player
from pacjax.games.capture import astar, baseline, draw, observe, rules
from pacjax.games.capture.board import AGENTS, BLUE, TEAMS, Board
from pacjax.games.capture.rules import Sight, State
from pacjax.mazes import Maze
from pacjax.mazes.pool import MazeOptions


@dataclasses.dataclass(frozen=True)
class CaptureOptions(MazeOptions):
    """Options of Capture the Flag."""

    maze: str | Maze | tuple[str | Maze, ...] = "arena"
    length: Annotated[int, Range(1, 65_000)] = 1200
    """Moves in a game, of all four agents together."""
    carry_reward: Size = 0.0
    """Adds the change in an agent's own load, times this, to its reward."""
    load_reward: Size = 0.0
    """Likewise for its team's load, less the other team's."""
    overlay: bool = False
    """Draw dead ends in green, their exits in blue, and danger in magenta."""


class Capture(Game[State]):
    """Eat dots in the other team's half and carry them home, while guarding your own.

    Actions: up, down, left, right, stop. Red is agents 0 and 2, and Blue is 1 and 3.
    Score: dots brought home, less the other team's.
    End: a team has brought home all but two dots, or the moves run out. A score above zero wins.
    """

    name = "capture"
    version = 1
    options_type = CaptureOptions
    options: CaptureOptions
    rounds_per_second = 6

    def __init__(self, options: CaptureOptions) -> None:
        super().__init__(options)
        self.board = board = Board(mazes.resolve(options.maze, "capture"))
        self.turns = [(agent,) for agent in AGENTS]
        stages = {f"astar{stage}": astar.team(board, stage) for stage in range(1, astar.FINAL)}
        teams = {
            "baseline": Player(baseline.baseline),
            "random": RANDOM,
            "astar": astar.team(board, astar.FINAL),
            **stages,
        }
        red, blue = (observe.observations(board, options.length, team, mirrored=False) for team in TEAMS)
        turned = observe.observations(board, options.length, BLUE, mirrored=True)
        seat = functools.partial(Seat, team=True, observes_at_once=True)
        self.seats = {
            "red": seat((0, 2), moves.STOP + 1, teams, red, twin="blue"),
            "blue": seat((1, 3), moves.STOP + 1, teams, blue, twin="red", mirrored=turned),
        }
        self.max_steps = options.length // len(AGENTS) + 1

    def start(self, random: Array) -> State:
        return rules.start(self.board, self.options.length, random)

    def legal(self, state: State, agent: int) -> Array:
        legal = rules.legal(self.board, state, agent)
        return jnp.where(self.is_a_pass(state), 1 << moves.STOP, legal) if agent == 0 else legal

    def is_a_pass(self, state: State) -> Array:
        """Whether this is the turn that agent 0 gives up to Blue."""
        return state.time_left > self.options.length

    def correct(self, agent: int, action: Array, legal: Array) -> Array:
        return jnp.where(moves.allows(legal, action) | (action == rules.FORFEIT), action, moves.STOP)

    def play(self, state: State, actions: Mapping[int, Array], random: Array) -> State:
        [(agent, action)] = actions.items()
        moved = rules.move(self.board, state, agent, jnp.where(action == rules.FORFEIT, moves.STOP, action))
        return select(action == rules.FORFEIT, rules.forfeit(moved, agent), moved)

    def over(self, state: State) -> Array:
        return rules.is_over(state)

    def score(self, state: State, seat: str) -> Array:
        return rules.lead(state, self.seats[seat].agents[0])

    def won(self, state: State, seat: str) -> Array:
        return rules.is_over(state) & (self.score(state, seat) > 0)

    def reward(self, before: State, after: State, agent: int) -> Array:
        gains = [new.carrying - old.carrying for old, new in zip(before.agents, after.agents, strict=True)]
        lead = gains[agent] + gains[rules.teammate(agent)] - sum(gains[one] for one in rules.opponents(agent))
        shaping = self.options.carry_reward * gains[agent] + self.options.load_reward * lead
        return super().reward(before, after, agent) + shaping

    def visible(self, state: State, agent: int, random: Array) -> Sight:
        return rules.sight(self.board, state, agent, random)

    def render(self, state: State, tile_pixels: int) -> Array:
        return self.render_between(state, state, 1, tile_pixels)

    def render_between(self, before: State, after: State, phase: Array | float, tile_pixels: int) -> Array:
        return draw.render(self.board, before, after, phase, tile_pixels, overlay=self.options.overlay)

    def status(self, state: State) -> dict[str, Array]:
        red, blue = (state.agents[team].carrying + state.agents[team + 2].carrying for team in TEAMS)
        return {"red carries": red, "blue carries": blue, "time": state.time_left}

    def as_seen_by(self, state: State, agent: int) -> State:
        return self.visible(state, agent, jnp.uint32(0))
