"""What goes on in the game window, apart from drawing and keys: episodes, pauses, speed and generations."""

import collections
import dataclasses
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.game import Crowd
from pacjax.core.player import RANDOM, Player, View, with_params_by_agent
from pacjax.core.rollout import begin_one, play_one
from pacjax.learn import ga
from pacjax.learn.networks import NetworkOptions
from pacjax.learn.policy import Blueprint, Policy
from pacjax.runs import policy
from pacjax.runs.lineup import PlayerSource, found, lineup, playing_env

_SPEEDS = (1 / 8, 64)
_TYPE_AHEAD = 2  # key presses, so that two within one step both count
_MAX_LAG = 0.25  # seconds of play that are made up for after a stall


class Sitting:
    """With no `player`, a person steers one agent of the seat, and `teammate` the others."""

    def __init__(
        self,
        game: str,
        player: PlayerSource | None = None,
        *,
        teammate: PlayerSource | None = None,
        generation: int | None = None,
        seed: int = 0,
        epsilon: float = 0.0,
        **options: Any,
    ) -> None:
        self.is_steered, self.speed, self.generation = player is None, 1.0, generation
        self._key, self._episodes, self._agent = jax.random.key(seed), 0, 0
        self._generations = policy.generation_files(Path(player)) if isinstance(player, str | Path) else []
        if generation is not None:
            player = policy.load(player if isinstance(player, str | Path) else ".", generation)
        if player is None:
            self.env = playing_env(game, options)
            teams = self.env.game.seats[self.env.seat].players
            self._player = self.env.player(found(game, teammate or next(iter(teams), RANDOM)))
            if isinstance(self.env.game, Crowd) and teammate is None:
                self._player = self._first_brains()
        else:
            self.env, self._player = lineup(game, player, epsilon, options)

        plan = self._player.act
        is_layered = isinstance(plan, Blueprint) and isinstance(plan.network, NetworkOptions)
        self.can_breed = is_layered and isinstance(self.env.game, Crowd) and len(self.env.agents) > 1
        self._use(self._player.params, is_shared=isinstance(self._player, Policy))
        self._player = with_params_by_agent(self._player) if self.can_breed else self._player
        self._person = _Person(self._player.act)
        self.restart()

    @property
    def agent(self) -> int | None:
        """The one that the person steers."""
        return self.env.agents[self._agent] if self.is_steered else None

    @property
    def has_generations(self) -> bool:
        return bool(self._generations)

    def restart(self) -> None:
        """The next episode. A person's starts with the first key."""
        self._keys: collections.deque[int] = collections.deque(maxlen=_TYPE_AHEAD)
        self._wish = moves.STOP
        self.episode, outcome = begin_one(
            self.env, self._seated(), self.env.opponents, self._key, self._episodes
        )
        self.before, self.outcome, self.phase = self.episode, jax.device_get(outcome), 1.0
        self.is_paused, self._episodes = self.is_steered, self._episodes + 1

    def advance(self, seconds: float) -> None:
        if not self.is_paused:
            game = self.env.game
            self.phase += min(seconds, _MAX_LAG) * self.speed * game.rounds_per_second / game.repeat
        while self.phase > 1 and not self.outcome.done:
            self._wish = self._keys.popleft() if self._keys else self._wish
            self.before, self.phase = self.episode, self.phase - 1
            self.episode, outcome = play_one(self.env, self._seated(), self.env.opponents, self.episode)
            self.outcome = jax.device_get(outcome)
        self.phase = min(self.phase, 1)

    def steer(self, direction: int) -> None:
        if self.is_steered and not self.outcome.done:
            self._keys.append(direction)
            self.is_paused = False

    def pause_or_restart(self) -> None:
        if self.outcome.done:
            self.restart()
        else:
            self.is_paused = not self.is_paused

    def next_agent(self) -> None:
        self._agent = (self._agent + 1) % len(self.env.agents)

    def hasten(self, factor: float) -> None:
        self.speed = float(np.clip(self.speed * factor, *_SPEEDS))

    def skip_generations(self, count: int) -> None:
        """From the champion, the next is the first and the one before is the last."""
        if self._generations:
            now = self.generation or int(count < 0)
            self.generation = (now + count - 1) % len(self._generations) + 1
            self._use(policy.load(self._generations[self.generation - 1]).params, is_shared=True)
            self.restart()

    def breed(self) -> None:
        """Ends the generation as it stands, and plays its children."""
        if self.can_breed and isinstance(self.env.game, Crowd):
            options = ga.GAOptions(parents=min(ga.GAOptions.parents, len(self.env.agents)))
            ranking = self.env.game.ranking(self.episode.game)
            key = jax.random.fold_in(self._key, self._episodes)
            self._use(ga.bred(options, self._player.params, ranking, key), is_shared=False)
            self.generation = (self.generation or len(self._generations) or 1) + 1
            self.restart()
            self.is_paused = False

    def _first_brains(self) -> Player:
        """Untrained, on the game's smallest observation."""
        game, seat = self.env.game, self.env.seat
        kind = min(game.seats[seat].observations, key=lambda kind: np.prod(game.observed_shape(seat, kind)))
        network = ga.GAOptions(hidden=()).build(game, seat, kind)
        plan = Blueprint(game.name, seat, kind, network.shape, network.options)
        return Player(plan, ga.first_members(network, len(self.env.agents), self._key))

    def _use(self, params: Any, *, is_shared: bool) -> None:
        if self.can_breed and is_shared:
            params = jax.tree.map(
                lambda leaf: jnp.broadcast_to(leaf, (len(self.env.agents), *leaf.shape)), params
            )
        self._player = self._player.replace(params=params)

    def _seated(self) -> Player:
        if self.agent is None:
            return self._player
        params = np.int32(self.agent), np.int32(self._wish), self._player.params
        return Player(self._person, params, (np.int32(moves.STOP), self._player.memory))


@dataclasses.dataclass(frozen=True)
class _Person:
    """As in the arcade, a turn that cannot be made yet waits, and the agent goes on as before."""

    teammate: Any

    def __call__(self, params: Any, memory: Any, view: View, random: Array) -> tuple[Array, Any]:
        (agent, wish, team_params), (last, team_memory) = params, memory
        scripted, team_memory = self.teammate(team_params, team_memory, view, random)
        action = jnp.where(
            view.agent == agent, jnp.where(moves.allows(view.legal, wish), wish, last), scripted
        )
        return action, (action.astype(jnp.int32), team_memory)
