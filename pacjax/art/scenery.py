"""A maze's outlined walls, with its dots and capsules."""

import functools
from collections.abc import Sequence

import numpy as np
from jax import Array

from pacjax.art.sprites import BLUE, CREAM, Colour, Shape, disc, mosaic, paint
from pacjax.core.arrays import of_maze

_AROUND = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
_WALLS = 3  # tiles 0 to 2 are floor with nothing, a dot and a capsule; then a wall for each surrounding
_WALL_INSET, _WALL_LINE, _WALL_ROUNDING = 0.16, 0.11, 0.3
_WALL_SHADE = 5  # a wall's inside is this many times darker than its line


def scenery(
    floor: np.ndarray,
    maze: Array,
    items: Array,
    pixels: int,
    colours: Sequence[Colour] = (BLUE,),
    shades: np.ndarray | int = 0,
) -> Array:
    """`floor` is bool[maze, row, column]. `items` has, for each tile, 1 for a dot and 2 for a capsule.
    `shades` broadcasts against `floor`, and picks each wall's colour."""
    outside_open = np.pad(floor, ((0, 0), (1, 1), (1, 1)), constant_values=True)
    open_around = sum(
        np.roll(outside_open, (-down, -right), (1, 2))[:, 1:-1, 1:-1].astype(int) << bit
        for bit, (down, right) in enumerate(_AROUND)
    )
    codes = np.where(floor, 0, _WALLS + open_around)
    used = np.union1d(codes, range(_WALLS))
    walls = of_maze((shades * len(used) + np.searchsorted(used, codes)).astype(np.int32), maze)
    atlas = np.stack([_tile(code, pixels, colour) for colour in colours for code in used.tolist()])
    return mosaic(atlas, walls + items.reshape(walls.shape))


@functools.cache
def _tile(code: int, pixels: int, colour: Colour) -> np.ndarray:
    if code < _WALLS:
        return paint([[], [(disc(0.11), CREAM)], [(disc(0.3), CREAM)]][code], pixels)
    floors = [place for bit, place in enumerate(_AROUND) if (code - _WALLS) >> bit & 1]

    def deeper_than(depth: float) -> Shape:
        def inside(y: np.ndarray, x: np.ndarray) -> np.ndarray:
            # Summing how far a point reaches towards each open side rounds the corners where two meet.
            towards = [
                np.maximum(y * d + x * r - 0.5 + _WALL_INSET + _WALL_ROUNDING, 0)
                for d, r in floors
                if not d * r
            ]
            clear = (
                _WALL_ROUNDING + _WALL_INSET - np.sqrt(sum((side**2 for side in towards), np.zeros_like(y)))
            )
            for down, right in floors:
                if down * right:
                    clear = np.minimum(clear, np.hypot(y - down / 2, x - right / 2))
            return clear >= depth

        return inside

    red, green, blue = (part // _WALL_SHADE for part in colour)
    inside = (deeper_than(_WALL_INSET + _WALL_LINE), (red, green, blue))
    return paint([(deeper_than(_WALL_INSET), colour), inside], pixels)
