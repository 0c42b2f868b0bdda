"""Networks that give each action a value."""

import abc
import dataclasses
import math
from typing import Any, ClassVar, Literal

import chex
import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core.chance import derive, uniform
from pacjax.core.game import Game
from pacjax.core.options import Count, Options

Params = Any
_MAX_CONV_SIDE = 32  # a larger image is first cut into patches
_NO_MOVE = -1e30


@dataclasses.dataclass(frozen=True)
class InputOptions(Options, abc.ABC):
    network: Literal["auto", "mlp", "conv", "per_action"] = "auto"
    """per_action is one MLP for every action's row of `features`. auto prefers it, then conv for images."""
    scale_inputs: bool = True
    """Map whole-number observations to [0, 1]."""

    @abc.abstractmethod
    def build(self, game: Game, seat: str, observation: str) -> "Network": ...


@dataclasses.dataclass(frozen=True)
class NetworkOptions(InputOptions):
    """Options of the network."""

    hidden: tuple[Count, ...] = (64, 64)
    """Widths of the dense layers."""
    channels: tuple[Count, ...] = (16, 16)
    """Widths of the 3 x 3 convolutions that come before them in conv."""
    activation: Literal["relu", "leaky_relu", "tanh", "sigmoid"] = "relu"
    """Follows every hidden layer."""
    layer_norm: bool = True
    """Normalise every hidden layer."""
    bias: bool = True
    """Give every neuron a bias."""
    dtype: Literal["float32", "bfloat16"] = "float32"
    """Of the hidden layers' arithmetic. Weights and outputs stay float32."""

    def build(self, game: Game, seat: str, observation: str) -> "Layered":
        return Layered(NetworkOptions.among(vars(self)), game, seat, observation)


class Layers(nn.Module):
    """Optional convolutions, then an MLP."""

    options: NetworkOptions
    outputs: int
    convolve: bool

    @nn.compact
    def __call__(self, x: Array) -> Array:
        bias, dtype = self.options.bias, jnp.dtype(self.options.dtype)
        if self.convolve:
            for width in self.options.channels:
                patch = math.ceil(max(x.shape[1:3]) / _MAX_CONV_SIDE)
                x = self._activate(nn.Conv(width, (max(patch, 3),) * 2, patch, use_bias=bias, dtype=dtype)(x))
        x = x.reshape(len(x), -1)
        for width in self.options.hidden:
            x = self._activate(_dense(x, width, bias, dtype))
        return _dense(x, self.outputs, bias, jnp.float32)

    def _activate(self, x: Array) -> Array:
        x = nn.LayerNorm(dtype=x.dtype)(x) if self.options.layer_norm else x
        return getattr(nn, self.options.activation)(x)


def _dense(x: Array, width: int, bias: bool, dtype: Any) -> Array:
    """Starts as PyTorch's does, uniform within 1 / sqrt(inputs)."""
    bound = x.shape[-1] ** -0.5

    def init(key: Array, shape: Any, dtype: Any = jnp.float32) -> Array:
        return jax.random.uniform(key, shape, dtype, -bound, bound)

    return nn.Dense(width, bias, dtype, kernel_init=init, bias_init=init)(x)


class Network(abc.ABC):
    """Values of actions, from what one agent of a seat observes. The methods take any leading axes."""

    kinds: ClassVar[tuple[str, ...]] = ("per_action", "conv", "mlp")  # as `auto` prefers them

    def __init__(self, options: InputOptions, game: Game, seat: str, observation: str) -> None:
        self.options, self.spec = options, game.observation(seat, observation)
        self.shape, self.num_actions = game.observed_shape(seat, observation), game.seats[seat].num_actions
        suits = {"per_action": self.spec.per_action, "conv": len(self.shape) == 3, "mlp": True}
        suitable = [kind for kind in self.kinds if suits[kind]]
        self.kind = suitable[0] if options.network == "auto" else options.network
        if self.kind not in suitable:
            raise ValueError(
                f"a {self.kind} network cannot read {observation}; choose from: {', '.join(suitable)}"
            )
        self.per_action = self.kind == "per_action"
        self.input_shape = (self.shape[0] // self.num_actions,) if self.per_action else self.shape
        self.num_inputs = math.prod(self.input_shape)
        self.num_outputs = 1 if self.per_action else self.num_actions

    @abc.abstractmethod
    def init(self, key: Array) -> Params: ...

    @abc.abstractmethod
    def outputs(self, params: Params, inputs: Array) -> Array:
        """float32[..., *input_shape] to float32[..., num_outputs]"""

    def values(self, params: Params, observation: Array) -> Array:
        """float32[..., num_actions]"""
        leading = observation.shape[: observation.ndim - len(self.shape)]
        rows = observation.reshape(*leading, self.num_actions, -1) if self.per_action else observation
        return self.outputs(params, self.scaled(rows)).reshape(*leading, self.num_actions)

    def focus(self, observation: Array, action: Array) -> Array:
        """As much of the observation as the value of `action` depends on."""
        if not self.per_action:
            return observation
        rows = observation.reshape(*action.shape, self.num_actions, -1)
        return jnp.take_along_axis(rows, action[..., None, None], -2, mode="clip")[..., 0, :]

    def value(self, params: Params, focused: Array, action: Array) -> Array:
        """The value of `action`, from what `focus` kept."""
        chex.assert_shape(focused, (*action.shape, *self.input_shape))
        outputs = self.outputs(params, self.scaled(focused)).reshape(*action.shape, -1)
        return outputs[..., 0] if self.per_action else value_at(outputs, action)

    def scaled(self, observation: Array) -> Array:
        x = observation.astype(jnp.float32)
        if self.options.scale_inputs and jnp.issubdtype(observation.dtype, jnp.integer):
            # Half of the range says that something is there, so a small heading or timer is not lost.
            x = jnp.where(x > 0, 0.5 + x * (0.5 / np.asarray(self.spec.high, np.float32)), 0)
        return x


class Layered(Network):
    options: NetworkOptions

    def init(self, key: Array) -> Params:
        return self._layers.init(key, jnp.zeros((1, *self.input_shape)))["params"]

    def outputs(self, params: Params, inputs: Array) -> Array:
        outputs = jnp.asarray(self._layers.apply({"params": params}, inputs.reshape(-1, *self.input_shape)))
        return outputs.reshape(*inputs.shape[: -len(self.input_shape)], -1)

    @property
    def _layers(self) -> Layers:
        return Layers(self.options, self.num_outputs, convolve=self.kind == "conv")


def masked(values: Array, mask: Array) -> Array:
    return jnp.where(mask, values, _NO_MOVE)


def best_action(values: Array, mask: Array) -> Array:
    return jnp.argmax(masked(values, mask), -1).astype(jnp.int32)


def sampled_action(logits: Array, mask: Array, random: Array) -> Array:
    """A draw from their softmax, by the Gumbel trick."""
    draws = uniform(derive(random[..., None], jnp.arange(mask.shape[-1]))) + 2.0**-26
    return best_action(logits - jnp.log(-jnp.log(draws)), mask)


def value_at(values: Array, action: Array) -> Array:
    return jnp.where(action[..., None] == jnp.arange(values.shape[-1]), values, 0).sum(-1)
