"""What the learners that follow gradients share. Each device plays some of the games, and keeps a copy of the
network; their gradients are averaged."""

import abc
import dataclasses
import math
from typing import Annotated, Any, Literal, TypeVar

import jax
import jax.numpy as jnp
import optax
from flax import struct
from jax import Array, lax
from jax.flatten_util import ravel_pytree

from pacjax.core import devices
from pacjax.core.chance import derive
from pacjax.core.env import Env, Outcome
from pacjax.core.options import DIAL, Count, Fraction, Range, Size
from pacjax.core.rollout import streams
from pacjax.core.rounds import Episode
from pacjax.learn.learner import Figures, Learner, RateOptions, Tally
from pacjax.learn.networks import NetworkOptions, Params
from pacjax.learn.policy import Blueprint

_OWN_WORDS = 1 << 30  # of a game's stream, far from those that the rules and the players use


@dataclasses.dataclass(frozen=True)
class GradientOptions(RateOptions, NetworkOptions):
    num_envs: Count = 256
    """Games played side by side, on all devices together."""
    cycles: Count = 1
    """Cycles of playing and learning in one update, which is one row of the log."""
    gamma: Fraction = 0.99
    """Discount."""
    reward_scale: Size = 1.0
    """Multiplies every reward."""
    win_reward: Size = 0.0
    """Added to the game's reward for a win, and taken from it when the rules end the game otherwise."""
    optimizer: Literal["adam", "rmsprop"] = "adam"
    """rmsprop has PyTorch's settings."""
    max_grad_norm: Size = 10.0
    """Gradients are clipped to this norm; 0 leaves them."""
    self_play: Annotated[int, Range(0, 1024)] = 0
    """Play against a pool of so many past policies of the other seat, which learns too."""
    self_play_period: Annotated[Count, DIAL] = 20
    """Updates between additions to that pool."""

    @property
    def shared_out(self) -> tuple[int, ...]:
        """The counts of which each device takes an equal part."""
        return (self.num_envs,)


class Fit(struct.PyTreeNode):
    """A network in training."""

    params: Params
    optimizer_state: optax.OptState


class Training(struct.PyTreeNode):
    fit: Fit
    games: Episode


State = TypeVar("State", bound=Training)

SEARCH_SPACE = {
    "learning_rate": {"low": 1e-4, "high": 1e-2, "log": True},
    "gamma": [0.9, 0.95, 0.98, 0.99, 0.995],
}


class GradientLearner(Learner[State]):
    """The agents of a team share one network, and each of their moves is a sample."""

    takes_weights = True
    options: GradientOptions

    def __init__(self, env: Env, options: GradientOptions) -> None:
        super().__init__(env, options)
        self.network = options.build(env.game, env.seat, env.observation)
        self.blueprint = Blueprint.of(env, self.network)
        self.num_devices = devices.sharing(options.shared_out)
        self.advance = jax.vmap(env.advance)
        self.observe = jax.vmap(env.observe)
        self.optimizer = optax.chain(
            optax.clip_by_global_norm(jnp.where(options.max_grad_norm > 0, options.max_grad_norm, jnp.inf)),
            optax.scale_by_adam()
            if options.optimizer == "adam"
            else optax.scale_by_rms(0.99, eps_in_sqrt=False),
        )

    @property
    def specs(self) -> Any:
        parts: tuple[Any, ...] = devices.SHARED, devices.SPLIT
        return Training(*parts)

    @abc.abstractmethod
    def cycle(self, state: State, key: Array, progress: Array) -> tuple[State, Outcome, Figures]:
        """Plays this device's games, then learns. `key` is the same on every device."""

    @abc.abstractmethod
    def loss(self, params: Params, samples: Any) -> Array: ...

    def start(self, params: Params, key: Array) -> Training:
        begin = jax.vmap(lambda stream: self.env.begin(stream, self.env.puppet()))
        return Training(Fit(params, self.optimizer.init(params)), begin(streams(key, self.options.num_envs)))

    def update(self, state: State, key: Array, progress: Array) -> tuple[State, Tally, Figures]:
        def cycle(state: State, key: Array) -> tuple[State, Any]:
            state, outcome, figures = self.cycle(state, key, progress)
            return state, (Tally.of(outcome, outcome.done, outcome.done.size), figures)

        state, (tallies, figures) = lax.scan(cycle, state, jax.random.split(key, self.options.cycles))
        tally = lax.psum(jax.tree.map(jnp.sum, tallies), devices.AXIS)
        return state, tally, lax.pmean(jax.tree.map(jnp.mean, figures), devices.AXIS)

    def with_weights(self, state: State, weights: Params) -> State:
        return state.replace(fit=state.fit.replace(params=weights))

    def weights(self, state: State) -> Params:
        return state.fit.params

    def learn(self, progress: Array, fit: Fit, samples: Any) -> tuple[Fit, Array]:
        """One gradient step."""
        loss, gradients = jax.value_and_grad(self.loss)(fit.params, samples)
        if self.num_devices > 1:
            flat, unflatten = ravel_pytree(gradients)  # one exchange, and not one for each layer
            gradients = unflatten(lax.pmean(flat, devices.AXIS))
        direction, optimizer_state = self.optimizer.update(gradients, fit.optimizer_state)
        rate = self.options.rate_at(progress)
        return Fit(jax.tree.map(lambda p, d: p - rate * d, fit.params, direction), optimizer_state), loss

    def rewards(self, outcome: Outcome) -> Array:
        """Before they are scaled."""
        verdict = self.for_each_agent(outcome.terminated * jnp.where(outcome.won, 1, -1))
        return outcome.reward + verdict * self.options.win_reward

    def words(self, games: Episode) -> Array:
        """uint32[game, agents...]. They come from each game's stream, and so are the same on any device."""
        agents = self.env.action_shape
        numbers = _OWN_WORDS + jnp.arange(math.prod(agents)).reshape(agents)
        return derive(self.for_each_agent(games.stream.word), numbers)

    def for_each_agent(self, flag: Array) -> Array:
        """A value of each game, repeated along a team's agent axis."""
        agents = self.env.action_shape
        return jnp.broadcast_to(flag.reshape(flag.shape + (1,) * len(agents)), flag.shape + agents)
