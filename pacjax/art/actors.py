"""A Pacman who chomps, and ghosts who look where they go."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike

from pacjax.art.sprites import BLUE, CREAM, WHITE, YELLOW, Colour, Shape, disc, paint
from pacjax.core import moves
from pacjax.core.arrays import lookup

GHOST_COLOURS = ((255, 40, 30), (255, 160, 220), (40, 230, 240), (255, 170, 60))
_HEADINGS = range(moves.STOP + 1)
_GAPES = (0.9, 0.5, 0.1, 0.5)  # of the mouth, over a chomp
_BLINK_MOVES = 8  # a ghost blinks white for the end of its scare


def pacman(heading: Array, row: Array, column: Array, pixels: int, colour: Colour = YELLOW) -> Array:
    """His sprite. Row and column are in tiles, and he chomps once in two."""
    gape = ((row + column) * len(_GAPES) / 2).astype(jnp.int32) % len(_GAPES)
    return lookup(_pacmen(colour, pixels), heading, gape)


def ghost(heading: Array, scared: ArrayLike, colour: Colour, pixels: int) -> Array:
    """Its sprite. `scared` is in moves of a tile."""
    scared = jnp.asarray(scared)
    blinks = (scared <= _BLINK_MOVES) & (scared % 2 == 0)
    return lookup(_ghosts(colour, pixels), jnp.where(scared > 0, len(_HEADINGS) + blinks, heading))


def ghost_colour(index: int) -> Colour:
    return GHOST_COLOURS[index % len(GHOST_COLOURS)]


@functools.cache
def _pacmen(colour: Colour, pixels: int) -> np.ndarray:
    """[heading, gape]"""

    def body(heading: int, gape: float) -> Shape:
        facing = moves.RIGHT if heading == moves.STOP else heading
        down, right = moves.ROW_STEP[facing], moves.COLUMN_STEP[facing]
        return lambda y, x: (
            disc(0.48)(y, x) & (np.abs(y * right + x * down) >= gape * (y * down + x * right + 0.1))
        )

    return np.array([[paint([(body(way, gape), colour)], pixels) for gape in _GAPES] for way in _HEADINGS])


@functools.cache
def _ghosts(colour: Colour, pixels: int) -> np.ndarray:
    """One for each heading, then scared, then blinking."""

    def sheet(y: np.ndarray, x: np.ndarray) -> np.ndarray:
        hem = 0.42 + 0.07 * np.cos(x * 2 * np.pi / 0.3)
        return np.where(y < 0, disc(0.46)(y, x), (np.abs(x) <= 0.46) & (y <= hem))

    def grimace(y: np.ndarray, x: np.ndarray) -> np.ndarray:
        return (np.abs(x) < 0.32) & (np.abs(y - 0.18 - 0.04 * np.cos(x * 2 * np.pi / 0.21)) < 0.04)

    def looking(heading: int) -> list[tuple[Shape, Colour]]:
        down, right = moves.ROW_STEP[heading], moves.COLUMN_STEP[heading]
        return [(sheet, colour)] + [
            (disc(radius, -0.1 + shift * down, side + shift * right), tint)
            for side in (-0.19, 0.19)
            for radius, shift, tint in ((0.15, 0.03, WHITE), (0.08, 0.1, BLUE))
        ]

    def scared(body: Colour, face: Colour) -> list[tuple[Shape, Colour]]:
        return [(sheet, body), (grimace, face), *[(disc(0.08, -0.1, side), face) for side in (-0.16, 0.16)]]

    looks = [*map(looking, _HEADINGS), scared(BLUE, CREAM), scared(WHITE, GHOST_COLOURS[0])]
    return np.stack([paint(layers, pixels) for layers in looks])
