"""Spreads work over every device that JAX can see, on this host and on others."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.sharding import Mesh, NamedSharding, PartitionSpec

AXIS = "devices"
SHARED, SPLIT, SPLIT_SECOND = PartitionSpec(), PartitionSpec(AXIS), PartitionSpec(None, AXIS)


def sharing(sizes: Sequence[int]) -> int:
    """The most devices among which each of `sizes` divides evenly."""
    available = jax.device_count()
    count = max(count for count in range(1, available + 1) if math.gcd(*sizes) % count == 0)
    if count < available and jax.process_count() > 1:
        raise ValueError(f"the batch sizes, {list(sizes)}, must be multiples of the {available} devices")
    return count


def mesh(count: int | None = None) -> Mesh:
    return Mesh(np.array(jax.devices()[:count]), (AXIS,))


def shardings(specs: Any, count: int | None = None) -> Any:
    return jax.tree.map(lambda spec: NamedSharding(mesh(count), spec), specs)


def on_each(function: Callable[..., Any], inputs: Any, results: Any, count: int | None = None) -> Any:
    """`function`, run by each device on its part of the arguments. The specs say which those are."""
    return jax.shard_map(function, mesh=mesh(count), in_specs=inputs, out_specs=results, check_vma=False)


def spread(function: Callable[[Any], Any], batch: Any) -> Any:
    """Within `on_each`: `function(batch)`, which treats each item along the first axis on its own. Every
    device takes some of the items, and all get the whole result."""
    count, size = lax.axis_size(AXIS), len(jax.tree.leaves(batch)[0])
    if count == 1:
        return function(batch)
    share = -(-size // count)
    own = (lax.axis_index(AXIS) * share + jnp.arange(share)) % size
    whole = lax.all_gather(function(jax.tree.map(lambda leaf: leaf[own], batch)), AXIS, tiled=True)
    return jax.tree.map(lambda leaf: leaf[:size], whole)
