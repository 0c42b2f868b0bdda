"""Refuses work that cannot fit, before anything is allocated."""

from collections.abc import Mapping
from typing import Any

import jax
import numpy as np
import psutil

_MARGIN = 0.8  # of the size that would just fit
_LARGEST_KEPT_BLOCK = 31 << 20


class TooLargeError(ValueError):
    pass


def size_of(tree: Any) -> int:
    """In bytes, of arrays or their shapes."""
    return sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(tree))


def keep_freed_pages() -> None:
    """glibc hands large freed blocks back to the system, and faulting them in again can take longer than a
    step. Once it has freed a block of this size, it keeps those that are smaller."""
    np.empty(_LARGEST_KEPT_BLOCK, np.uint8)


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
