"""Evolution strategies, through evosax: OpenES (Salimans et al., 2017), PGPE (Sehnke et al., 2010) and
SNES (Wierstra et al., 2014). An update is a generation, in which the whole population plays at once."""

import dataclasses
from typing import Annotated, Any, Literal

import jax
import jax.numpy as jnp
import optax
from flax import struct
from jax import Array

from pacjax.core.arrays import select
from pacjax.core.env import Env, Outcome
from pacjax.core.options import Count, Range, Size
from pacjax.core.player import Player
from pacjax.core.rollout import play_out, streams
from pacjax.learn.learner import Learner, LearnerOptions, Tally
from pacjax.learn.networks import Params

_TRIAL_ROWS = 8  # the champion and its challenger each play this many times a member's episodes


@dataclasses.dataclass(frozen=True)
class ESOptions(LearnerOptions):
    """Options of evolution strategies."""

    hidden: tuple[Count, ...] = (16,)
    """Widths of the dense layers."""
    layer_norm: bool = False
    """Normalise every hidden layer."""
    learning_rate: Size = 0.03
    """Adam's step size for the mean, at the start of the run."""
    strategy: Literal["openes", "pgpe", "snes"] = "openes"
    """pgpe and snes also adapt the spread of each weight."""
    population: Annotated[int, Range(4)] = 128
    """Members in a generation; an even number."""
    episodes: Count = 8
    """Episodes that each member plays. All members get the same seeds."""
    sigma: Annotated[float, Range(1e-9)] = 0.1
    """The spread of the weights, at the start."""
    horizon: Count = 500
    """Rounds after which such an episode is scored as it stands."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.population % 2:
            raise ValueError(f"population must be even, not {self.population}")


class ESState(struct.PyTreeNode):
    search: Any  # evosax's state
    champion: Params


class ES(Learner[ESState]):
    """Members are ranked by reward. The policy is a champion, which the search's mean challenges in every
    generation: both play the same fresh episodes, and the game's own score decides."""

    options_type = ESOptions
    options: ESOptions

    def __init__(self, env: Env, options: ESOptions) -> None:
        from evosax.algorithms import PGPE, SNES, Open_ES

        super().__init__(env, options)
        solution = jax.tree.map(jnp.zeros_like, jax.eval_shape(self.network.init, jax.random.key(0)))
        common = {"population_size": options.population, "solution": solution}
        common["optimizer"] = optax.inject_hyperparams(optax.adam)(learning_rate=options.learning_rate)
        if options.strategy == "openes":
            self.strategy = Open_ES(**common, std_schedule=lambda _: jnp.float32(options.sigma))
            self.settings = self.strategy.default_params
        else:
            self.strategy = {"pgpe": PGPE, "snes": SNES}[options.strategy](**common)
            self.settings = self.strategy.default_params.replace(std_init=options.sigma)

    def init(self, key: Array) -> ESState:
        params = self.network.init(key)
        return ESState(self.strategy.init(key, params, self.settings), params)

    def update(self, state: ESState, key: Array, progress: Array) -> tuple[ESState, Tally, dict[str, Array]]:
        ask_key, play_key, tell_key = jax.random.split(key, 3)
        members, search = self.strategy.ask(ask_key, state.search, self.settings)
        challenger = self.strategy.get_mean(search)
        outcome, rewards = self._play(members, challenger, state.champion, play_key)

        size = self.options.population
        fitness = rewards[:size].reshape(size, -1).mean(1)
        search.opt_state.hyperparams["learning_rate"] = self.options.rate_at(progress)
        search, _ = self.strategy.tell(tell_key, members, -fitness, search, self.settings)  # evosax minimises

        challenger_score, champion_score = outcome.score[size:].reshape(2, -1).mean(1)
        champion = select(challenger_score >= champion_score, challenger, state.champion)
        played = jax.tree.map(lambda leaf: leaf[:size], outcome)
        tally = Tally.of(played, jnp.ones_like(played.won), outcome.steps.sum())
        # The holder's score is logged, since the winner's would be biased by having won.
        figures = {"fitness": fitness.mean(), "champion_score": champion_score, "sigma": search.std.mean()}
        return ESState(search, champion), tally, figures

    def weights(self, state: ESState) -> Params:
        return state.champion

    def _play(
        self, members: Params, challenger: Params, champion: Params, key: Array
    ) -> tuple[Outcome, Array]:
        """Outcomes and summed rewards, [row, episode]: the members, the challenger, the champion."""

        def lineup(member: Array, *rivals: Array) -> Array:
            return jnp.concatenate([member, jnp.repeat(jnp.stack(rivals), _TRIAL_ROWS, 0)])

        def play_row(params: Params, seeds: Any) -> tuple[Outcome, Array]:
            player = Player(self.blueprint, params)
            return jax.vmap(lambda stream: play_out(self.env, player, stream, self.options.horizon))(seeds)

        seeds = streams(key, (1 + _TRIAL_ROWS) * self.options.episodes)
        seed_row = jnp.array([0] * self.options.population + [*range(1, 1 + _TRIAL_ROWS)] * 2)
        seeds = jax.tree.map(lambda leaf: leaf.reshape(-1, self.options.episodes)[seed_row], seeds)
        return jax.vmap(play_row)(jax.tree.map(lineup, members, challenger, champion), seeds)
