"""Refuses work that cannot fit, before anything is allocated."""

from collections.abc import Mapping
from typing import Any

import jax
import psutil

_MARGIN = 0.8  # of the size that would just fit


class TooLargeError(ValueError):
    pass


def size_of(tree: Any) -> int:
    """In bytes, of arrays or their shapes."""
    return sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(tree))


def require_room(needed: int, num_devices: int, sizes: Mapping[str, int]) -> None:
    """`needed` is the bytes on each device, and grows in step with the options in `sizes`."""
    if stats := jax.local_devices()[0].memory_stats():
        room = stats["bytes_limit"]
    else:  # the devices of a CPU share its memory
        room, needed = psutil.virtual_memory().total, needed * min(num_devices, jax.local_device_count())
    if needed > room:
        smaller = (max(1, int(size * _MARGIN * room / needed)) for size in sizes.values())
        fitting = [f"{name} {1 << size.bit_length() - 1}" for name, size in zip(sizes, smaller, strict=True)]
        raise TooLargeError(
            f"this needs {needed / 1e9:,.0f} GB of memory, and there are {room / 1e9:,.0f}; "
            f"it would fit with {' and '.join(fitting)}"
        )
