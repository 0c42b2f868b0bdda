"""Draws Snake: a green body with a red head, and a white pellet."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.art.sprites import Colour, Shape, disc, mosaic, paint
from pacjax.core import moves
from pacjax.games.snake import rules
from pacjax.games.snake.rules import State

_SQUARES = ((16, 20, 26), (24, 29, 37))
_GREEN, _RED, _WHITE, _BLACK = (70, 200, 90), (230, 60, 55), (250, 250, 250), (10, 10, 10)
_GIRTH = 0.36

# Sprites 1 to 15 are body segments, numbered by the set of directions in which they join another.
_FREE, _PELLET, _HEADS, _SPRITES = 0, 16, 17, 21


def render(size: int, state: State, tile_pixels: int) -> Array:
    rank = state.rank.reshape(size, size).astype(jnp.int32)
    around = jnp.pad(rank, 1, constant_values=size * size)
    joins = []
    for way in moves.DIRECTIONS:
        neighbour = around[1 + moves.ROW_STEP[way] :, 1 + moves.COLUMN_STEP[way] :][:size, :size]
        joins.append((jnp.abs(neighbour - rank) == 1) & (neighbour < state.length))
    sprite = jnp.select(
        [rank == 0, rank < state.length, rules.has_pellet(state, rank)],
        [_HEADS + state.heading, moves.from_flags(joins), _PELLET],
        _FREE,
    )
    return mosaic(_atlas(tile_pixels), sprite + np.indices((size, size)).sum(0) % 2 * _SPRITES)


@functools.cache
def _atlas(pixels: int) -> np.ndarray:
    segments = [_segment([way for way in moves.DIRECTIONS if joins >> way & 1]) for joins in range(1, 16)]
    sprites = [[], *segments, [(disc(0.24), _WHITE)], *map(_head, moves.DIRECTIONS)]
    return np.stack(
        [paint([(disc(1), square), *layers], pixels) for square in _SQUARES for layers in sprites]
    )


def _segment(ways: list[int]) -> list[tuple[Shape, Colour]]:
    def arm(down: int, right: int) -> Shape:
        return lambda y, x: (y * down + x * right >= 0) & (np.abs(y * right + x * down) <= _GIRTH)

    arms = [arm(moves.ROW_STEP[way], moves.COLUMN_STEP[way]) for way in ways]
    return [(shape, _GREEN) for shape in (disc(_GIRTH), *arms)]


def _head(heading: int) -> list[tuple[Shape, Colour]]:
    down, right = moves.ROW_STEP[heading], moves.COLUMN_STEP[heading]
    eyes = [
        (disc(radius, ahead * down + side * right, ahead * right + side * down), colour)
        for side in (-0.19, 0.19)
        for radius, ahead, colour in ((0.13, 0.12, _WHITE), (0.07, 0.17, _BLACK))
    ]
    return [*_segment([heading ^ 1]), (disc(0.45), _RED), *eyes]
