"""The parts of which games build their `grid`. An image is flat here: by tile, and within that by plane."""

import math
from collections.abc import Sequence

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core.arrays import interleave, once
from pacjax.core.bits import BitLayout

Mark = tuple[Array, Array]  # a place in the image, and what to add there


def woven(layout: BitLayout, sets: Sequence[Array], shape: tuple[int, ...]) -> Array:
    """The image whose first planes are these sets of tiles. Weaving them while they are still bits is several
    times less work than after."""
    return layout.unpack(interleave(sets, shape[-1]).ravel())[: math.prod(shape)]


def marked(image: Array, marks: Sequence[Mark]) -> Array:
    places = once(jnp.stack([place.astype(jnp.int32) for place, _ in marks]))
    values = once(jnp.stack([value.astype(image.dtype) for _, value in marks]))
    return once(image.at[places].add(values, mode="promise_in_bounds", wrap_negative_indices=False))


def status_marks(numbers: Sequence[Array], shape: tuple[int, ...], first_plane: int) -> list[Mark]:
    """For numbers that belong to no tile: they run along the planes from `first_plane`."""
    area, planes = shape[0] * shape[1], shape[2]
    return [
        (jnp.int32(n % area * planes + first_plane + n // area), value) for n, value in enumerate(numbers)
    ]


def with_status(
    shape: tuple[int, int], plane_highs: Sequence[int], status_highs: Sequence[int]
) -> np.ndarray:
    """The bounds of a grid of these planes, and then as many as its status needs."""
    area = shape[0] * shape[1]
    status = np.pad(status_highs, (0, -len(status_highs) % area), constant_values=1).reshape(-1, *shape)
    return np.stack([*(np.full(shape, high) for high in plane_highs), *status], -1)
