"""What the Q-learners share: exploring, and fitting values to targets."""

import dataclasses
from typing import Annotated, Literal

import jax.numpy as jnp
import optax
from jax import Array

from pacjax.core.chance import derive, uniform
from pacjax.core.options import Fraction, Range
from pacjax.learn import gradient
from pacjax.learn.gradient import GradientLearner, GradientOptions, State
from pacjax.learn.learner import Figures, Tally
from pacjax.learn.networks import Params, best_action

SEARCH_SPACE = gradient.SEARCH_SPACE | {
    "epsilon_end": {"low": 1e-4, "high": 0.1, "log": True},
    "epsilon_span": {"low": 0.02, "high": 0.5, "log": True},
}


@dataclasses.dataclass(frozen=True)
class QOptions(GradientOptions):
    epsilon_start: Fraction = 1.0
    """Chance of a random move at the start."""
    epsilon_end: Fraction = 0.001
    """What that chance falls to."""
    epsilon_span: Annotated[float, Range(1e-9, 1)] = 0.1
    """The share of the run that the fall takes."""
    loss: Literal["mse", "huber"] = "mse"
    """Of the difference between value and target."""


class QLearner(GradientLearner[State]):
    options: QOptions

    def update(self, state: State, key: Array, progress: Array) -> tuple[State, Tally, Figures]:
        state, tally, figures = super().update(state, key, progress)
        return state, tally, figures | {"epsilon": self.epsilon(progress)}

    def epsilon(self, progress: Array) -> Array:
        start, end = self.options.epsilon_start, self.options.epsilon_end
        return start + (end - start) * jnp.minimum(progress / self.options.epsilon_span, 1)

    def explore(self, values: Array, mask: Array, words: Array, progress: Array) -> Array:
        """Epsilon-greedy actions."""
        rank = (uniform(derive(words, 0)) * mask.sum(-1)).astype(jnp.int32)
        stray = best_action(jnp.cumsum(mask, -1) > rank[..., None], mask)
        return jnp.where(uniform(words) < self.epsilon(progress), stray, best_action(values, mask))

    def loss(self, params: Params, samples: tuple[Array, Array, Array]) -> Array:
        focused, actions, targets = samples
        penalty = optax.squared_error if self.options.loss == "mse" else optax.huber_loss
        return penalty(self.network.value(params, focused, actions), targets).mean()
