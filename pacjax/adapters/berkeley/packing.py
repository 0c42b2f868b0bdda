"""A sight as one row of integers, which crosses to the host and between processes cheaply."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.games.capture.rules import Sight


def pack(sight: Sight) -> Array:
    """A team's process knows only the game's own maze, with only its own capsules."""
    capsules = jnp.stack(sight.capsules)
    rest = sight.replace(maze=jnp.int32(0), capsules=())
    return jnp.concatenate([*(leaf.astype(jnp.int32).ravel() for leaf in jax.tree.leaves(rest)), capsules])


def unpack(row: Array | np.ndarray, like: Sight) -> Sight:
    """`like` gives the shapes and types."""
    shapes, tree = jax.tree.flatten(like.replace(capsules=()))
    leaves, first = [], 0
    for leaf in shapes:
        leaves.append(row[first : first + leaf.size].astype(leaf.dtype).reshape(leaf.shape))
        first += leaf.size
    return jax.tree.unflatten(tree, leaves).replace(capsules=tuple(row[first : first + len(like.capsules)]))
