"""What the Q-learners share: exploring, and fitting values to targets."""

import abc
import dataclasses
from typing import Annotated, Any, Literal, TypeVar

import jax
import jax.numpy as jnp
import optax
from flax import struct
from jax import Array, lax

from pacjax.core.env import Env, Outcome
from pacjax.core.options import Count, Fraction, Range, Size
from pacjax.core.rounds import Episode
from pacjax.core.vec import VecEnv
from pacjax.learn.learner import Learner, RateOptions, Tally
from pacjax.learn.networks import NetworkOptions, Params, best_action
from pacjax.learn.policy import Blueprint


@dataclasses.dataclass(frozen=True)
class QOptions(RateOptions, NetworkOptions):
    num_envs: Count = 256
    """Games played side by side."""
    cycles: Count = 1
    """Cycles of playing and learning in one update, which is one row of the log."""
    gamma: Fraction = 0.99
    """Discount."""
    reward_scale: Size = 1.0
    """Multiplies every reward."""
    epsilon_start: Fraction = 1.0
    """Chance of a random move at the start."""
    epsilon_end: Fraction = 0.001
    """What that chance falls to."""
    epsilon_span: Annotated[float, Range(1e-9, 1)] = 0.1
    """The share of the run that the fall takes."""
    optimizer: Literal["adam", "rmsprop"] = "adam"
    """rmsprop has PyTorch's settings."""
    loss: Literal["mse", "huber"] = "mse"
    """Of the difference between value and target."""
    max_grad_norm: Size = 10.0
    """Gradients are clipped to this norm; 0 leaves them."""


class Fit(struct.PyTreeNode):
    """A network in training."""

    params: Params
    optimizer_state: optax.OptState


class QState(struct.PyTreeNode):
    fit: Fit
    games: Episode


State = TypeVar("State", bound=QState)

SEARCH_SPACE = {
    "learning_rate": {"low": 1e-4, "high": 1e-2, "log": True},
    "gamma": [0.9, 0.95, 0.98, 0.99, 0.995],
    "epsilon_end": {"low": 1e-4, "high": 0.1, "log": True},
    "epsilon_span": {"low": 0.02, "high": 0.5, "log": True},
}


class QLearner(Learner[State]):
    """The agents of a team share one network, and each of their moves is a sample."""

    options: QOptions

    def __init__(self, env: Env, options: QOptions) -> None:
        super().__init__(env, options)
        self.network = options.build(env.game, env.seat, env.observation)
        self.blueprint = Blueprint.of(env, self.network)
        self.envs = VecEnv(env, options.num_envs)
        self.observe = jax.vmap(env.observe)
        self.optimizer = optax.chain(
            optax.clip_by_global_norm(jnp.where(options.max_grad_norm > 0, options.max_grad_norm, jnp.inf)),
            optax.scale_by_adam()
            if options.optimizer == "adam"
            else optax.scale_by_rms(0.99, eps_in_sqrt=False),
        )

    @abc.abstractmethod
    def cycle(self, state: State, key: Array, progress: Array) -> tuple[State, Outcome, Array]:
        """Plays, then learns. Returns the outcomes of what it played, and the loss."""

    def start(self, key: Array) -> QState:
        network_key, games_key = jax.random.split(key)
        params = self.network.init(network_key)
        return QState(Fit(params, self.optimizer.init(params)), self.envs.reset(games_key)[0])

    def update(self, state: State, key: Array, progress: Array) -> tuple[State, Tally, dict[str, Array]]:
        def cycle(state: State, key: Array) -> tuple[State, Any]:
            state, outcome, loss = self.cycle(state, key, progress)
            return state, (Tally.of(outcome, outcome.done, outcome.done.size), loss)

        state, logs = lax.scan(cycle, state, jax.random.split(key, self.options.cycles))
        tallies, losses = logs
        return (
            state,
            jax.tree.map(jnp.sum, tallies),
            {"loss": losses.mean(), "epsilon": self.epsilon(progress)},
        )

    def weights(self, state: State) -> Params:
        return state.fit.params

    def epsilon(self, progress: Array) -> Array:
        start, end = self.options.epsilon_start, self.options.epsilon_end
        return start + (end - start) * jnp.minimum(progress / self.options.epsilon_span, 1)

    def explore(self, values: Array, mask: Array, key: Array, progress: Array) -> Array:
        """Epsilon-greedy actions."""
        draws = jax.random.uniform(key, (*mask.shape[:-1], 2))
        rank = (draws[..., 0] * mask.sum(-1)).astype(jnp.int32)
        stray = best_action(jnp.cumsum(mask, -1) > rank[..., None], mask)
        return jnp.where(draws[..., 1] < self.epsilon(progress), stray, best_action(values, mask))

    def learn(self, progress: Array, fit: Fit, samples: tuple[Array, Array, Array]) -> tuple[Fit, Array]:
        """One gradient step towards targets that stay fixed."""
        focused, actions, targets = samples
        penalty = optax.squared_error if self.options.loss == "mse" else optax.huber_loss

        def loss_of(params: Params) -> Array:
            return penalty(self.network.value(params, focused, actions), targets).mean()

        loss, gradients = jax.value_and_grad(loss_of)(fit.params)
        direction, optimizer_state = self.optimizer.update(gradients, fit.optimizer_state)
        rate = self.options.rate_at(progress)
        return Fit(jax.tree.map(lambda p, d: p - rate * d, fit.params, direction), optimizer_state), loss

    def for_each_agent(self, flag: Array) -> Array:
        """A flag of each game, repeated along a team's agent axis."""
        agents = self.env.action_shape
        return jnp.broadcast_to(flag.reshape(flag.shape + (1,) * len(agents)), flag.shape + agents)
