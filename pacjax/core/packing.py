"""A tree of arrays as one flat array, which is cheaper to hand to a compiled function."""

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax


class Packing:
    def __init__(self, like: Any) -> None:
        self._leaves, self._tree = jax.tree.flatten(like)

    def pack(self, tree: Any) -> Array:
        """uint32[], a number for each element. No type is wider, and floats keep their bits."""
        leaves = [jnp.asarray(leaf).ravel() for leaf in jax.tree.leaves(tree)]
        return jnp.concatenate(
            [leaf.view(jnp.uint32) if leaf.itemsize == 4 else leaf.astype(jnp.uint32) for leaf in leaves]
        )

    def unpack(self, row: Array) -> Any:
        leaves = []
        for part, like in zip(
            lax.split(row, [leaf.size for leaf in self._leaves]), self._leaves, strict=True
        ):
            part = part.view(like.dtype) if like.dtype.itemsize == 4 else part.astype(like.dtype)
            leaves.append(part.reshape(like.shape))
        return jax.tree.unflatten(self._tree, leaves)
