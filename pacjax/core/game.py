"""What a game must provide. Episodes, batches, evaluation and learning are built on this alone."""

import abc
import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core.options import Options, require_known

if TYPE_CHECKING:
    from pacjax.core.player import Player

State = TypeVar("State")


@dataclasses.dataclass(frozen=True, eq=False)
class Observation:
    """One way of showing a game to a network."""

    observe: Callable[[Any, Any], Array]  # (what the agent may see, the agent) -> array
    low: float = 0
    high: float | np.ndarray = 1  # broadcasts against the array
    per_action: bool = False  # the array is a row for each action, end to end, all of one meaning


@dataclasses.dataclass(frozen=True, eq=False)
class Seat:
    """A side of a game, filled by one player who is asked for each of its agents."""

    agents: tuple[int, ...]
    num_actions: int
    players: Mapping[str, "Player"]  # the first is the default opponent
    observations: Mapping[str, Observation]  # the first is the default
    team: bool = False  # its arrays have an agent axis
    twin: str | None = None  # a seat with the same task, so that a player of one can take the other
    mirrored: Mapping[str, Observation] | None = None  # after a half turn, it sees what its twin does
    observes_at_once: bool = False  # its observations take a traced agent, so a team's share their work


class Game(abc.ABC, Generic[State]):
    """Rules with seats. Every method is pure and handles one game; `random` is a uniform uint32.

    A round is `turns`, in order. The agents of one turn choose at once, from the same state.
    """

    name: ClassVar[str]
    version: ClassVar[int] = 1  # raised whenever the same seed and actions would give another episode
    options_type: ClassVar[type[Options]] = Options

    seats: Mapping[str, Seat]  # the first is the default
    turns: Sequence[tuple[int, ...]]
    max_steps: int  # rounds; the default time limit
    repeat: int = 1  # rounds in a step of an environment, for which its own seat's actions are held
    tile_pixels: int = 16  # the scale of `pixels`
    rounds_per_second: float = 8  # for people who watch or play

    def __init__(self, options: Options) -> None:
        self.options = options

    @abc.abstractmethod
    def start(self, random: Array) -> State: ...

    @abc.abstractmethod
    def legal(self, state: State, agent: int) -> Array:
        """The agent's legal actions, as a set of `core.moves`."""

    @abc.abstractmethod
    def play(self, state: State, actions: Mapping[int, Array], random: Array) -> State:
        """One turn of a game that is not over. `actions` has each mover's action, after `correct`."""

    @abc.abstractmethod
    def over(self, state: State) -> Array: ...

    @abc.abstractmethod
    def score(self, state: State, seat: str) -> Array: ...

    @abc.abstractmethod
    def won(self, state: State, seat: str) -> Array: ...

    @abc.abstractmethod
    def render(self, state: State, tile_pixels: int) -> Array:
        """uint8[height, width, 3]"""

    def correct(self, agent: int, action: Array, legal: Array) -> Array:
        """What a requested action, which may be any int32, counts as. By default `play` has to cope."""
        return action

    def reward(self, before: State, after: State, agent: int) -> Array:
        """What a round earned the agent: by default, the rise in its seat's score."""
        seat = self.seat_of(agent)
        return self.score(after, seat) - self.score(before, seat)

    def visible(self, state: State, agent: int, random: Array) -> Any:
        """What the agent may know of the state. Players and observations get nothing else."""
        return state

    def render_between(self, before: State, after: State, phase: Array | float, tile_pixels: int) -> Array:
        """The frame at `phase`, from 0 to 1, of the way between two states. By default, that of `after`."""
        return self.render(after, tile_pixels)

    def status(self, state: State) -> dict[str, Array]:
        """Figures that people see beside the score."""
        return {}

    def as_seen_by(self, state: State, agent: int) -> State:
        """What is drawn for a person who plays the agent."""
        return state

    def laid_out_for(self, observation: str) -> Self:
        """The same game, with its state stored as suits this kind of observation."""
        return self

    def seat_of(self, agent: int) -> str:
        return self._seat_names[agent]

    @property
    def num_agents(self) -> int:
        return len(self._seat_names)

    @functools.cached_property
    def board_shape(self) -> tuple[int, ...]:
        """Rows and columns of tiles in a frame."""
        return jax.eval_shape(lambda: self.render(self.start(jnp.uint32(0)), 1)).shape[:2]

    @functools.cached_property
    def _seat_names(self) -> dict[int, str]:
        return {agent: name for name, seat in self.seats.items() for agent in seat.agents}

    def observation(self, seat: str, kind: str, *, mirrored: bool = False) -> Observation:
        turned, way = (self.seats[seat].mirrored, -1) if mirrored else (None, 1)
        pixels = Observation(lambda state, _: self.render(state, self.tile_pixels)[::way, ::way], high=255)
        kinds = {"pixels": pixels, **(turned or self.seats[seat].observations)}
        require_known("observation", kind, kinds)
        return kinds[kind]

    def observed_shape(self, seat: str, kind: str) -> tuple[int, ...]:
        """The shape of one agent's observation."""
        agent = self.seats[seat].agents[0]

        def first_observation(random: Array) -> Array:
            return self.observation(seat, kind).observe(
                self.visible(self.start(random), agent, random), agent
            )

        return jax.eval_shape(first_observation, jax.ShapeDtypeStruct((), jnp.uint32)).shape


class Crowd(Game[State]):
    """A game of one seat with many agents, numbered from 0. In a round they move one after another, each
    seeing what those before it did, and then `settle` runs. Every episode has `max_steps` rounds.

    The agents are handled in compiled loops, so `agent` is a traced number in every method.
    """

    @abc.abstractmethod
    def move(self, state: State, agent: Array, action: Array) -> State: ...

    @abc.abstractmethod
    def settle(self, state: State, random: Array) -> State: ...

    @abc.abstractmethod
    def ranking(self, state: State) -> Array:
        """The agents, best first."""

    def play(self, state: State, actions: Mapping[int, Array], random: Array) -> State:
        def move(state: State, turn: Array) -> tuple[State, None]:
            return self.move(state, turn[0], turn[1]), None

        return self.settle(jax.lax.scan(move, state, jnp.array(sorted(actions.items())))[0], random)

    def seat_of(self, agent: int) -> str:
        return next(iter(self.seats))
