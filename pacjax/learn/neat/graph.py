"""The network that a genome expresses. A node gives `activation(bias + weighted sum)`, as in neat-python."""

import dataclasses
from collections.abc import Callable
from typing import Annotated, ClassVar

import jax
import jax.numpy as jnp
from jax import Array, lax

from pacjax.core.arrays import added, once
from pacjax.core.game import Game
from pacjax.core.options import Range, require_known
from pacjax.learn.networks import InputOptions, Network, Params

_MAX_UNROLLED = 64  # up to here, a sum written out beats a matrix product of one row

ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": jax.nn.relu,
    "tanh": lambda z: jnp.tanh(2.5 * z),
    "sigmoid": lambda z: 0.5 + 0.5 * jnp.tanh(2.5 * z),  # 1 / (1 + exp(-5z)), sharing its work with tanh
    "identity": lambda z: z,
    "clamped": lambda z: jnp.clip(z, -1, 1),
    "abs": jnp.abs,
    "hat": lambda z: jnp.maximum(1 - jnp.abs(z), 0),
    "lelu": lambda z: jax.nn.leaky_relu(z, 0.005),
    "elu": jax.nn.elu,
    "selu": jax.nn.selu,
    "softplus": lambda z: 0.2 * jax.nn.softplus(jnp.clip(5 * z, -60, 60)),
    "sin": lambda z: jnp.sin(jnp.clip(5 * z, -60, 60)),
    "gauss": lambda z: jnp.exp(-5 * jnp.clip(z, -3.4, 3.4) ** 2),
}


@dataclasses.dataclass(frozen=True)
class GraphOptions(InputOptions):
    max_nodes: Annotated[int, Range(1, 1024)] = 16
    """The size cap: outputs and hidden nodes together. There is room for every link among them."""
    activation_options: tuple[str, ...] = ("relu", "tanh", "sigmoid")
    """Any of relu, tanh, sigmoid, identity, clamped, abs, hat, lelu, elu, selu, softplus, sin and gauss."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.activation_options or [""]:
            require_known("activation", name, ACTIVATIONS)

    def build(self, game: Game, seat: str, observation: str) -> "Graph":
        return Graph(GraphOptions.among(vars(self)), game, seat, observation)


class Graph(Network):
    """Its weights are `from_inputs` [input, node], `from_nodes` [node, node], `bias` [node], `activation`
    [node] and `depth`, the most hidden nodes on a path. The first nodes are the outputs."""

    kinds: ClassVar = ("per_action", "mlp")
    options: GraphOptions

    def init(self, key: Array) -> Params:
        nodes = self.options.max_nodes
        return {
            "from_inputs": jnp.zeros((self.num_inputs, nodes)),
            "from_nodes": jnp.zeros((nodes, nodes)),
            "bias": jnp.zeros(nodes),
            "activation": jnp.zeros(nodes, jnp.int32),
            "depth": jnp.int32(0),
        }

    def outputs(self, params: Params, inputs: Array) -> Array:
        flat = inputs.reshape(*inputs.shape[: -len(self.input_shape)], -1)
        return propagate(self.options, params, flat)[..., : self.num_outputs]


def propagate(options: GraphOptions, params: Params, inputs: Array) -> Array:
    """The value of every node. All are updated at once, and each pass settles one more layer."""

    flags = once(
        [
            (params["activation"] == number).astype(jnp.float32)
            for number in range(len(options.activation_options))
        ]
    )

    def activate(total: Array) -> Array:
        names = options.activation_options
        return added([is_its * ACTIVATIONS[name](total) for is_its, name in zip(flags, names, strict=True)])

    def weighted(values: Array, weights: Array) -> Array:
        if len(weights) > _MAX_UNROLLED or values.ndim > 1:
            return values @ weights
        return added([values[..., source, None] * weights[source] for source in range(len(weights))])

    direct = once(params["bias"] + weighted(inputs, params["from_inputs"]))
    return lax.fori_loop(
        0,
        params["depth"],
        lambda _, values: activate(once(direct + weighted(values, params["from_nodes"]))),
        activate(direct),
    )
