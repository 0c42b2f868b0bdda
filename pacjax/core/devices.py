"""Spreads a batch over every device that JAX can see, on this host and on others."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.sharding import Mesh, NamedSharding, PartitionSpec

AXIS = "devices"
SHARED, SPLIT = PartitionSpec(), PartitionSpec(AXIS)


def mesh() -> Mesh:
    return Mesh(np.array(jax.devices()), (AXIS,))


def shardings(specs: Any) -> Any:
    return jax.tree.map(lambda spec: NamedSharding(mesh(), spec), specs)


def spread(function: Callable[[Any, Any], Any], shared: Any, batch: Any) -> Any:
    """`function(shared, batch)`, which treats each item along the first axis on its own. Every device takes
    some of the items, and all get the whole result."""
    count, size = jax.device_count(), len(jax.tree.leaves(batch)[0])
    if count == 1:
        return function(shared, batch)
    if size % count:
        batch = jax.tree.map(lambda leaf: leaf[jnp.arange(size + -size % count) % size], batch)

    def share_of_the_work(shared: Any, items: Any) -> Any:
        return lax.all_gather(function(shared, items), AXIS, tiled=True)

    split = jax.shard_map(
        share_of_the_work, mesh=mesh(), in_specs=(SHARED, SPLIT), out_specs=SHARED, check_vma=False
    )
    return jax.tree.map(lambda leaf: leaf[:size], split(shared, batch))
