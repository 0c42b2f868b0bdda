"""The cycle of PQN and PPO: collect fresh rounds, build lambda returns, learn from them, and drop them."""

import abc
import dataclasses
import functools
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from pacjax.core.env import Outcome
from pacjax.core.options import Count, Fraction
from pacjax.core.rounds import Episode
from pacjax.learn.gradient import Fit, GradientLearner, GradientOptions, Training
from pacjax.learn.learner import Figures
from pacjax.learn.networks import Params
from pacjax.learn.returns import lambda_returns


@dataclasses.dataclass(frozen=True)
class OnPolicyOptions(GradientOptions):
    rollout_steps: Count = 64
    """Rounds that each game plays in a cycle."""
    minibatches: Count = 32
    """Gradient steps in a pass over those rounds."""
    epochs: Count = 1
    """Passes in a cycle."""
    trace: Fraction = 0.8
    """The lambda of the returns; 0 looks one step ahead."""

    def __post_init__(self) -> None:
        super().__post_init__()
        rounds = self.num_envs * self.rollout_steps
        if rounds % self.minibatches:
            raise ValueError(
                f"minibatches ({self.minibatches}) must divide num_envs x rollout_steps ({rounds})"
            )

    @property
    def shared_out(self) -> tuple[int, ...]:
        return self.num_envs, self.num_envs * self.rollout_steps // self.minibatches


class Sight(NamedTuple):
    observation: Array
    mask: Array
    scores: Array  # by action
    worth: Array  # of the state


class OnPolicyLearner(GradientLearner[Training]):
    options: OnPolicyOptions

    @abc.abstractmethod
    def judge(self, params: Params, observation: Array, mask: Array) -> Sight: ...

    @abc.abstractmethod
    def choose(self, sight: Sight, words: Array, progress: Array) -> tuple[Array, tuple[Any, ...]]:
        """The actions, and the samples that `loss` gets, less the returns that end them."""

    def cycle(self, state: Training, key: Array, progress: Array) -> tuple[Training, Outcome, Figures]:
        games, (kept, outcome, next_values) = self.collect(state.fit.params, state.games, progress)
        returns = lambda_returns(
            self.rewards(outcome) * self.options.reward_scale,
            next_values,
            self.for_each_agent(outcome.terminated),
            self.for_each_agent(outcome.done),
            gamma=self.options.gamma,
            trace=self.options.trace,
        )

        def epoch(fit: Fit, key: Array) -> tuple[Fit, Array]:
            batches = deal((*kept, returns), key, self.options.minibatches)
            return lax.scan(functools.partial(self.learn, progress), fit, batches)

        fit, losses = lax.scan(epoch, state.fit, jax.random.split(key, self.options.epochs))
        return Training(fit, games), outcome, {"loss": losses.mean()}

    def collect(self, params: Params, games: Episode, progress: Array) -> tuple[Episode, Any]:
        """Also gives, by [time, game], what `choose` kept, the outcomes, and the next states' values."""

        def look(games: Episode) -> Sight:
            return self.judge(params, *self.observe(games))

        def play(carry: tuple[Episode, Sight], _: None) -> tuple[tuple[Episode, Sight], Any]:
            games, sight = carry
            action, kept = self.choose(sight, self.words(games), progress)
            games, final, outcome = self.advance(games, action)
            sight = look(games)
            # Only a time limit needs the value of a state that a reset has replaced, and those are rare.
            next_value = lax.cond(outcome.truncated.any(), lambda: look(final).worth, lambda: sight.worth)
            return (games, sight), (kept, outcome, next_value)

        (games, _), rounds = lax.scan(play, (games, look(games)), length=self.options.rollout_steps)
        return games, rounds


def deal(samples: Any, key: Array, minibatches: int) -> Any:
    """[time, game, ...] to [minibatch, sample, ...]. Games are independent, so only time is shuffled."""
    order = jax.random.permutation(key, len(jax.tree.leaves(samples)[0]))
    return jax.tree.map(
        lambda x: jnp.take(x, order, 0, mode="clip").reshape(minibatches, -1, *x.shape[2:]), samples
    )
