"""For the few steps of a single game that are quick only when they see the whole batch."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.custom_batching import custom_vmap

from pacjax.core.arrays import Tree, lookup, put

_MIN_RARE = 4  # games that `rarely` takes at a time


def whole_batch(function: Callable[..., Any]) -> Callable[..., Any]:
    """Turns a function of a batch, along a first axis, into one of a single item. However often that is
    vmapped, `function` gets all the items at once."""
    batched = custom_vmap(function)

    @batched.def_vmap
    def merge(size: int, is_batched: Any, *args: Any) -> tuple[Any, Any]:
        def merged(leaf: Array, has_axis: bool) -> Array:
            leaf = leaf if has_axis else jnp.broadcast_to(leaf, (size, *leaf.shape))
            return leaf.reshape(size * leaf.shape[1], *leaf.shape[2:])

        result = batched(*jax.tree.map(merged, list(args), list(is_batched)))
        split = jax.tree.map(lambda leaf: leaf.reshape(size, len(leaf) // size, *leaf.shape[1:]), result)
        return split, jax.tree.map(lambda _: True, split)

    return lambda *args: jax.tree.map(
        lambda leaf: leaf[0], batched(*jax.tree.map(lambda leaf: jnp.asarray(leaf)[None], args))
    )


def rarely(needed: Array, function: Callable[..., Tree], value: Tree, *args: Any, share: int = 64) -> Tree:
    """`function(value, *args) if needed else value`. Unlike a vmapped `cond`, it works only on the games that
    need it, one in `share` at a time, and costs a batch in which none does next to nothing."""

    def in_batch(needed: Array, value: Tree, args: Any) -> Tree:
        count = len(needed)
        width = min(count, max(count // share, _MIN_RARE))

        def serve_some(carry: tuple[Array, Tree]) -> tuple[Array, Tree]:
            waiting, value = carry
            if count == 1:
                return ~waiting, jax.vmap(function)(value, *args)
            is_waiting, games = lax.top_k(waiting.astype(jnp.float32), width)
            games = jnp.where(is_waiting > 0, games, games[0])  # on any other, `function` might never end
            some, their_args = jax.tree.map(lambda leaf: lookup(leaf, games), (value, args))
            served = jax.vmap(function)(some, *their_args)
            return jax.tree.map(lambda old, new: put(old, games, new), carry, (jnp.bool_(False), served))

        return lax.while_loop(lambda carry: carry[0].any(), serve_some, (needed, value))[1]

    return whole_batch(in_batch)(needed, value, args)
