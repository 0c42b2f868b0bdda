"""What the evolving learners share: rating a population and choosing a champion, a generation an update."""

import abc
import dataclasses
from typing import Annotated, Any, Generic, TypeVar

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array
from jax.typing import ArrayLike

from pacjax.core.arrays import select
from pacjax.core.env import Outcome
from pacjax.core.options import DIAL, Count, Fraction, Options, Range
from pacjax.core.player import Player, with_epsilon
from pacjax.core.rollout import play_out, streams
from pacjax.learn.learner import Figures, Learner, Tally
from pacjax.learn.networks import Params

Search = TypeVar("Search")


@dataclasses.dataclass(frozen=True)
class EvolutionOptions(Options):
    population: Annotated[int, Range(4, 2**20)] = 128
    """Members in a generation."""
    episodes: Count = 8
    """Episodes that each member plays. All members get the same seeds."""
    horizon: Annotated[Count, DIAL] = 2**31 - 1
    """Rounds after which an episode is scored as it stands, if the time limit has not come first."""
    epsilon: Fraction = 0.0
    """Chance of a random move in a member's episodes."""
    trial_episodes: Annotated[int, Range(2, 2**20)] = 64
    """Fresh episodes on which the champion is challenged in each generation."""
    trial_horizon: Annotated[int, Range(0, 2**31 - 1), DIAL] = 0
    """A longer horizon for those, where stalling until the members' one would look like good play."""
    until_clear: bool = False
    """Stop early, once the champion wins clear_rate of those episodes."""
    clear_rate: Annotated[float, Range(1e-6, 1)] = 0.5
    """See until_clear."""


class Generation(struct.PyTreeNode):
    search: Any  # the algorithm's own state
    best: Params  # the fittest member of the last generation
    champion: Params
    number: Array  # int32[], generations done


class Evolution(Learner[Generation], Generic[Search]):
    """Members are ranked by reward. The policy is a champion, who meets a challenger in every generation.
    Both play the same fresh episodes, and the challenger must be ahead on score by a standard error."""

    options: EvolutionOptions

    @abc.abstractmethod
    def begin(self, key: Array) -> Search: ...

    @abc.abstractmethod
    def ask(self, search: Search, key: Array) -> tuple[Search, Params]:
        """The members' weights, along a first axis."""

    @abc.abstractmethod
    def tell(
        self, search: Search, members: Params, fitness: Array, key: Array, progress: Array
    ) -> tuple[Search, Figures]: ...

    def challenger(self, search: Search, best: Params) -> Params:
        return best

    def census(self, state: Generation) -> dict[int, int]:
        """On the host: the size of each species in the last generation."""
        return {}

    def init(self, key: Array) -> Generation:
        search = self.begin(key)
        first = jax.tree.map(lambda leaf: leaf[0], self.ask(search, key)[1])
        return Generation(search, first, first, jnp.int32(0))

    def update(self, state: Generation, key: Array, progress: Array) -> tuple[Generation, Tally, Figures]:
        ask_key, play_key, tell_key, trial_key = jax.random.split(key, 4)
        search, members = self.ask(state.search, ask_key)
        fitness, outcome, seen = self.rate(members, play_key)
        best = jax.tree.map(lambda leaf: leaf[fitness.argmax()], members)
        search, own = self.tell(search, members, fitness, tell_key, progress)

        challenger = self.challenger(search, best)
        rivals = jax.tree.map(lambda *leaves: jnp.stack(leaves), state.champion, challenger)
        horizon = jnp.maximum(self.options.horizon, self.options.trial_horizon)
        trial = self.play(self._player, rivals, trial_key, self.options.trial_episodes, horizon)
        lead = trial.score[1] - trial.score[0]
        is_better = (lead.mean() > lead.std() / jnp.sqrt(len(lead) - 1)) | (state.number == 0)
        is_clear = trial.won.mean(1)[is_better.astype(jnp.int32)] >= self.options.clear_rate
        figures = {
            "best_fitness": fitness.max(),
            "mean_fitness": fitness.mean(),
            # The holder's score is logged, since the winner's would be biased by having won.
            "champion_score": trial.score[0].mean(),
            **seen,
            **own,
            "solved": self.options.until_clear & is_clear | own.get("solved", False),
        }
        tally = Tally.of(outcome, jnp.ones_like(outcome.won), outcome.steps.sum(dtype=jnp.float32))
        return (
            Generation(search, best, select(is_better, challenger, state.champion), state.number + 1),
            tally,
            figures,
        )

    def weights(self, state: Generation) -> Params:
        return state.champion

    def rate(self, members: Params, key: Array) -> tuple[Array, Outcome, Figures]:
        """Each member's fitness, the outcomes of the episodes that gave it, and figures about them."""
        player = with_epsilon(self._player, self.options.epsilon)
        outcome = self.play(player, members, key, self.options.episodes, self.options.horizon)
        return outcome.reward.reshape(self.options.population, -1).mean(1), outcome, {}

    def play(self, player: Player, members: Params, key: Array, episodes: int, horizon: ArrayLike) -> Outcome:
        """[member, episode]"""
        count = len(jax.tree.leaves(members)[0])
        rows = jax.tree.map(lambda leaf: jnp.broadcast_to(leaf, (count, episodes)), streams(key, episodes))
        return play_out(self.env, player, members, rows, horizon)

    @property
    def _player(self) -> Player:
        return self.blueprint.model(self.env.game).replace(params=None)
