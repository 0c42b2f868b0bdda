"""An environment: a game in which every seat but yours is filled."""

import copy
import dataclasses
from collections.abc import Callable, Mapping
from typing import Any, Self

import jax
import jax.numpy as jnp
import numpy as np
from flax import struct
from jax import Array
from jax.typing import ArrayLike

from pacjax.core import rounds
from pacjax.core.arrays import Tree, once, select, stacked
from pacjax.core.batches import rarely
from pacjax.core.chance import Stream
from pacjax.core.game import Crowd, Game
from pacjax.core.options import Count, Options, require_known
from pacjax.core.player import Player, View, observe_together, seated
from pacjax.core.rounds import Episode


@dataclasses.dataclass(frozen=True)
class EnvOptions(Options):
    """Options of every game."""

    seat: str | None = None
    """The side that you play. Default: the game's first."""
    opponent: str | Player | None = None
    """Who fills the other seat. Default: its first built-in player."""
    observation: str | None = None
    """grid, vector, features, pixels, or a kind of the game's own."""
    max_steps: Count | None = None
    """Rounds after which an episode is cut off. Default: room for any game that is played well."""


class Outcome(struct.PyTreeNode):
    """What a round led to. Batches add a leading axis."""

    reward: Array  # float32[], or [agents] for a team
    terminated: Array  # bool[]: the rules ended the game
    truncated: Array  # bool[]: the time limit did
    score: Array  # float32[]: the game's own running score, from the seat's side
    won: Array  # bool[]
    steps: Array  # int32[]: rounds played in this episode

    @property
    def done(self) -> Array:
        return self.terminated | self.truncated


class TimeStep(Outcome):
    """An outcome, and what the seat sees next. For a team, what it sees has an agent axis."""

    observation: Array
    action_mask: Array  # bool[num_actions]
    final_observation: Array | None = None  # batches only: what the step led to, before any reset


class Env:
    """One game from one seat. `reset`, `step` and `render` are pure, and may be jitted, vmapped and scanned.

    A step is a round that starts at the seat's first turn. A finished game stays as it is, with no reward.
    """

    def __init__(self, game: Game, options: EnvOptions, *, mirror: bool = False) -> None:
        self.mirror = mirror
        self.seat = next(iter(game.seats)) if options.seat is None else options.seat
        require_known("seat", self.seat, game.seats)
        seat = game.seats[self.seat]
        if not seat.agents:
            raise ValueError(f"this game has nobody in the {self.seat} seat")
        if options.opponent is not None and len(game.seats) == 1:
            raise ValueError(f"{game.name} has one seat, so it takes no opponent")

        self.observation = options.observation or next(iter(seat.observations))
        self.game = game.laid_out_for(self.observation)
        self.observation_spec = self.game.observation(self.seat, self.observation)
        self.max_steps = options.max_steps or -(-game.max_steps // game.repeat)
        self.agents, self.num_actions = seat.agents, seat.num_actions
        self.action_shape = (len(seat.agents),) if seat.team else ()
        self.opponents = {
            name: seated(game, name, options.opponent or next(iter(other.players)))
            for name, other in game.seats.items()
            if name != self.seat
        }

        first = next(index for index, turn in enumerate(game.turns) if set(turn) & set(seat.agents))
        self._opening = tuple(game.turns[:first])
        self._round = (*game.turns[first:], *self._opening)
        self._reset, self._step = jax.jit(self._reset_one), jax.jit(self._step_one)
        self._render = jax.jit(self.game.render, static_argnums=1)

    def reset(self, key: Array) -> tuple[Episode, TimeStep]:
        return self._reset(key)

    def step(self, state: Episode, action: ArrayLike) -> tuple[Episode, TimeStep]:
        return self._step(state, self.checked_actions(action))

    def render(self, state: Episode, tile_pixels: int | None = None) -> Array:
        """uint8[height, width, 3]"""
        return self._render(state.game, tile_pixels or self.game.tile_pixels)

    @property
    def observation_shape(self) -> tuple[int, ...]:
        return (*self.action_shape, *self.game.observed_shape(self.seat, self.observation))

    def player(self, player: str | Player) -> Player:
        """The seat's built-in player of that name; or a Player, checked to fit the seat."""
        return seated(self.game, self.seat, player)

    def against(self, opponents: Mapping[str, Player]) -> Self:
        """A copy with these players, maybe traced, in the other seats. Only the pieces below use them."""
        env = copy.copy(self)
        env.opponents = dict(opponents)
        return env

    # The pieces below handle one game. Batches, rollouts and learners are made of them.

    def begin(self, stream: Stream, player: Player) -> Episode:
        """A new episode, up to the first turn of the seat, which `player` fills."""
        players = {self.seat: player, **self.opponents}
        episode = rounds.begin(self.game, players, stream)
        return rounds.play_turns(self.game, players, episode, self._opening)[0]

    def play(self, episode: Episode, player: Player) -> tuple[Episode, Outcome]:
        """A round of an episode that has not yet been reported as done."""
        played = rounds.play_held(
            self.game, {self.seat: player, **self.opponents}, episode, self._round, self.seat
        )
        if self._opening:  # which may have ended the game
            played = played.replace(game=select(self.game.over(episode.game), episode.game, played.game))
        played = played.replace(steps=episode.steps + 1)
        return played, self.outcome(played).replace(reward=self.rewards(episode, played))

    def play_unless_done(self, episode: Episode, player: Player) -> tuple[Episode, Outcome]:
        standing = self.outcome(episode)
        return select(standing.done, (episode, standing), self.play(episode, player))

    def advance(self, episode: Episode, action: Array) -> tuple[Episode, Episode, Outcome]:
        """A round with these actions: the next state, which may be a new episode's; the state before any such
        reset; and the outcome."""
        final, outcome = self.play(episode, self.puppet(action))
        return self.restart_if(outcome.done, final, self.puppet()), final, outcome

    def rewards(self, before: Episode, after: Episode) -> Array:
        rewards = self._by_agent(lambda agent: self.game.reward(before.game, after.game, agent))
        return rewards.astype(jnp.float32)

    def restart_if(self, done: Array, episode: Episode, player: Player) -> Episode:
        if isinstance(self.game, Crowd):  # whose state is too large to pass over in every round

            def begin(old: Episode, memory: Any) -> Episode:
                return self.begin(old.stream, player.replace(memory=memory))

            return rarely(done, begin, episode, player.memory)
        return once(select(once(done), self.begin(episode.stream, player), episode))

    def outcome(self, episode: Episode) -> Outcome:
        """How the episode stands, with no reward."""
        over = self.game.over(episode.game)
        return Outcome(
            reward=jnp.zeros(self.action_shape, jnp.float32),
            terminated=over,
            truncated=~over & (episode.steps >= self.max_steps),
            score=self.game.score(episode.game, self.seat).astype(jnp.float32),
            won=self.game.won(episode.game, self.seat),
            steps=episode.steps,
        )

    def observe(self, episode: Episode) -> tuple[Array, Array]:
        """The seat's observation and action mask."""

        def view_of(agent: int) -> View:
            return self._turned(rounds.view_of(self.game, episode, agent))

        if self.game.seats[self.seat].observes_at_once:
            views = [view_of(agent) for agent in self.agents]
            return observe_together(views, self.observation), stacked([view.action_mask for view in views])

        def seen_by(agent: int) -> tuple[Array, Array]:
            view = view_of(agent)
            return view.observe(self.observation), view.action_mask

        return self._by_agent(seen_by)

    def timestep(self, episode: Episode, outcome: Outcome) -> TimeStep:
        observation, action_mask = self.observe(episode)
        return TimeStep(**vars(outcome), observation=observation, action_mask=action_mask)

    def puppet(self, action: Array | None = None) -> Player:
        """The player who makes the given moves, each at its agent's turn."""
        return Player(self._obey, action)

    def checked_actions(self, actions: Any, batch_shape: tuple[int, ...] = ()) -> Any:
        """Refuses what cannot be actions. Values on a device or under a trace are left to the rules."""
        if isinstance(actions, list | tuple) and any(isinstance(a, Array) for a in jax.tree.leaves(actions)):
            actions = jnp.asarray(actions)
        on_host = not isinstance(actions, Array)
        if on_host:
            actions = np.asarray(actions)
        shape = (*batch_shape, *self.action_shape)
        if actions.shape != shape or actions.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be integers of shape {shape}, not {actions.dtype} {actions.shape}"
            )
        if on_host and not (actions.min() >= 0 and actions.max() < self.num_actions):
            stray = actions.min() if actions.min() < 0 else actions.max()
            raise ValueError(f"action {stray} is outside the range 0 to {self.num_actions - 1}")
        return actions.astype(np.int32) if on_host else actions

    def _obey(self, action: Array, memory: None, view: View, random: Array) -> tuple[Array, None]:
        place = view.agent if isinstance(self.game, Crowd) else self.agents.index(view.agent)
        own = action[place] if self.action_shape else action
        return self._turned(view).true_action(own), memory

    def _turned(self, view: View) -> View:
        return view.mirrored() if self.mirror else view

    def _by_agent(self, value_of: Callable[[Any], Tree]) -> Tree:
        if isinstance(self.game, Crowd):
            return jax.vmap(value_of)(jnp.arange(len(self.agents)))
        values = [value_of(agent) for agent in self.agents]
        return jax.tree.map(lambda *leaves: stacked(leaves), *values) if self.action_shape else values[0]

    def _reset_one(self, key: Array) -> tuple[Episode, TimeStep]:
        episode = self.begin(Stream.from_key(key), self.puppet())
        return episode, self.timestep(episode, self.outcome(episode))

    def _step_one(self, episode: Episode, action: Array) -> tuple[Episode, TimeStep]:
        episode, outcome = self.play_unless_done(episode, self.puppet(action))
        return episode, self.timestep(episode, outcome)
