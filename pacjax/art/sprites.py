"""Drawing: sprites are painted once on the host from shapes, and frames are put together on the device."""

import math
from collections.abc import Callable, Sequence

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pacjax.core.arrays import lookup, once

Colour = tuple[int, int, int]
Shape = Callable[[np.ndarray, np.ndarray], np.ndarray]  # (y, x) in tiles from the centre -> inside or not
YELLOW, CREAM, WHITE, BLUE = (255, 230, 0), (255, 200, 170), (255, 255, 255), (40, 60, 255)
_SAMPLES = 128  # along a tile's side, but from 2 to 4 a pixel
_LONGEST_MOVE = 1.5  # tiles


def paint(layers: Sequence[tuple[Shape, Colour]], pixels: int) -> np.ndarray:
    """An anti-aliased tile, later layers on top: uint8[pixels, pixels, 4], with premultiplied alpha."""
    per_pixel = min(max(_SAMPLES // pixels, 2), 4)
    samples = pixels * per_pixel
    y, x = np.meshgrid(*[(np.arange(samples) + 0.5) / samples - 0.5] * 2, indexing="ij")
    image = np.zeros((samples, samples, 4), np.float32)
    for shape, colour in layers:
        image[shape(y, x)] = (*colour, 255)
    return image.reshape(pixels, per_pixel, pixels, per_pixel, 4).mean((1, 3)).round().astype(np.uint8)


def disc(radius: float, centre_y: float = 0, centre_x: float = 0) -> Shape:
    return lambda y, x: np.hypot(y - centre_y, x - centre_x) <= radius


def mosaic(atlas: np.ndarray, codes: Array) -> Array:
    """The picture whose tile [row, column] is `atlas[codes[row, column]]`, on black."""
    rows, columns = codes.shape
    pixels = atlas.shape[1]
    # Looking up each line of each tile writes them in the picture's own order.
    lines = once(once(codes)[:, None] * pixels + np.arange(pixels, dtype=np.int32)[:, None])
    # A line is too short for vector instructions, so it is copied in the widest words that it divides into.
    words = np.ascontiguousarray(atlas[..., :3]).reshape(-1, pixels * 3).view(f"u{math.gcd(pixels, 4)}")
    picture = once(lax.bitcast_convert_type(lookup(words, lines).ravel(), jnp.uint8))
    return picture.reshape(rows * pixels, columns * pixels, 3)


def glide(start: Sequence[Array], end: Sequence[Array], phase: Array | float) -> tuple[Array, Array]:
    """The row and column at `phase` of a move, in tiles. Whoever jumps is already there."""
    down, right = (b.astype(jnp.float32) - a for a, b in zip(start, end, strict=True))
    behind = (1 - phase) * (jnp.abs(down) + jnp.abs(right) <= _LONGEST_MOVE)
    return end[0] - behind * down, end[1] - behind * right


def paste(image: Array, sprite: Array, row: Array, column: Array) -> Array:
    """Row and column are in tiles, which are the size of the sprite, and need not be whole."""
    corner = [jnp.round(axis * len(sprite)).astype(jnp.int32) for axis in (row, column, 0)]
    behind = lax.dynamic_slice(image, corner, (*sprite.shape[:2], 3)).astype(jnp.int32)
    blended = sprite[..., :3] + behind * (255 - sprite[..., 3:]) // 255
    return lax.dynamic_update_slice(image, blended.astype(jnp.uint8), corner)
