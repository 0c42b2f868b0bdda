"""Lets genomes work on inputs that are centred, uncorrelated and of one scale (ZCA whitening).

What matters is often a small difference of two large inputs, such as a position and the one before it.
Mutation almost never finds the pair of weights that brings that out. After whitening it takes one link.
"""

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array, lax

from pacjax.core.env import Env
from pacjax.core.player import RANDOM
from pacjax.core.rollout import streams
from pacjax.core.rounds import Episode
from pacjax.learn.networks import Network, Params

MAX_INPUTS = 1024
_GAMES, _STEPS = 64, 256
_LEAST_VARIANCE = 1e-4  # so that what never varies is not blown up


class Whitening(struct.PyTreeNode):
    centre: Array  # float32[input]
    matrix: Array  # float32[input, input]

    def folded_into(self, graph: Params) -> Params:
        """The weights of a `Graph` that does the same on the inputs as they come."""
        weights = jnp.matmul(self.matrix, graph["from_inputs"], precision="highest")
        return graph | {
            "from_inputs": weights,
            "bias": graph["bias"] - jnp.matmul(self.centre, weights, precision="highest"),
        }


def from_random_play(env: Env, network: Network, key: Array) -> Whitening:
    def play(episode: Episode, _: None) -> tuple[Episode, Array]:
        episode, outcome = env.play(episode, RANDOM)
        return env.restart_if(outcome.done, episode, RANDOM), env.observe(episode)[0]

    games = jax.vmap(lambda stream: env.begin(stream, RANDOM))(streams(key, _GAMES))
    seen = network.scaled(lax.scan(jax.vmap(play), games, length=_STEPS)[1]).reshape(-1, network.num_inputs)
    with jax.default_matmul_precision("highest"):
        variances, axes = jnp.linalg.eigh(jnp.atleast_2d(jnp.cov(seen.T)))
        return Whitening(seen.mean(0), axes / jnp.sqrt(jnp.abs(variances) + _LEAST_VARIANCE) @ axes.T)
