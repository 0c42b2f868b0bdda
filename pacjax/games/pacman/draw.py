"""Draws Pacman: outlined walls, dots, a Pacman who chomps and ghosts who look where they go."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import lookup, of_maze
from pacjax.core.sprites import Colour, Shape, disc, mosaic, paint, paste
from pacjax.games.pacman import rules
from pacjax.games.pacman.board import HALVES, Board
from pacjax.games.pacman.rules import Actor, State

_YELLOW, _CREAM, _WHITE, _BLUE, _NAVY = (
    (255, 230, 0),
    (255, 200, 170),
    (255, 255, 255),
    (40, 60, 255),
    (8, 10, 50),
)
_GHOST_COLOURS = ((255, 40, 30), (255, 160, 220), (40, 230, 240), (255, 170, 60))
_BLINK_MOVES = 8  # a ghost blinks white for the end of its scare

_AROUND = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
_WALLS = 3  # tiles 0 to 2 are floor with nothing, a dot and a capsule; then a wall for each surrounding
_WALL_INSET, _WALL_LINE, _WALL_ROUNDING = 0.16, 0.11, 0.3
_HEADINGS = range(moves.STOP + 1)


def render(board: Board, state: State, tile_pixels: int) -> Array:
    def put(image: Array, sprite: Array, actor: Actor) -> Array:
        top, left = (axis.astype(jnp.int32) * tile_pixels // HALVES for axis in (actor.row, actor.column))
        return paste(image, sprite, top, left)

    items = lookup(board.items.unpack(state.items), board.item_number) * of_maze(board.kind, state.maze)
    surroundings, walls = _wall_codes(board)
    tiles = of_maze(walls, state.maze) + items.reshape(board.height, board.width)
    image = mosaic(np.stack([_tile(code, tile_pixels) for code in surroundings]), tiles)

    pacman = state.pacman
    chomp = (pacman.row + pacman.column) // HALVES % 2
    image = put(image, lookup(_pacmen(tile_pixels), pacman.heading, chomp), pacman)
    for index, ghost in enumerate(state.ghosts):
        blinks = (ghost.scared <= _BLINK_MOVES) & (ghost.scared % 2 == 0)
        look = jnp.where(ghost.scared > 0, len(_HEADINGS) + blinks, ghost.heading)
        sprites = _ghosts(_GHOST_COLOURS[index % len(_GHOST_COLOURS)], tile_pixels)
        image = put(image, lookup(sprites, look) * rules.is_present(ghost), ghost)
    return image


def _wall_codes(board: Board) -> tuple[list[int], np.ndarray]:
    """The tile codes that this board uses, and for each wall its place among them (0 for floor)."""
    outside_open = np.pad(board.floor, ((0, 0), (1, 1), (1, 1)), constant_values=True)
    open_around = sum(
        np.roll(outside_open, (-down, -right), (1, 2))[:, 1:-1, 1:-1].astype(int) << bit
        for bit, (down, right) in enumerate(_AROUND)
    )
    codes = np.where(board.floor, 0, _WALLS + open_around)
    used = np.union1d(codes, range(_WALLS))
    return used.tolist(), np.searchsorted(used, codes).astype(np.int32)


@functools.cache
def _tile(code: int, pixels: int) -> np.ndarray:
    if code < _WALLS:
        return paint([[], [(disc(0.11), _CREAM)], [(disc(0.3), _CREAM)]][code], pixels)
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

    return paint([(deeper_than(_WALL_INSET), _BLUE), (deeper_than(_WALL_INSET + _WALL_LINE), _NAVY)], pixels)


@functools.cache
def _pacmen(pixels: int) -> np.ndarray:
    """[heading, mouth wide or narrow]"""

    def body(heading: int, gape: float) -> Shape:
        facing = moves.RIGHT if heading == moves.STOP else heading
        down, right = moves.ROW_STEP[facing], moves.COLUMN_STEP[facing]
        return lambda y, x: (
            disc(0.48)(y, x) & (np.abs(y * right + x * down) >= gape * (y * down + x * right + 0.1))
        )

    return np.array(
        [[paint([(body(way, gape), _YELLOW)], pixels) for gape in (0.8, 0.3)] for way in _HEADINGS]
    )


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
            for radius, shift, tint in ((0.15, 0.03, _WHITE), (0.08, 0.1, _BLUE))
        ]

    def scared(body: Colour, face: Colour) -> list[tuple[Shape, Colour]]:
        return [(sheet, body), (grimace, face), *[(disc(0.08, -0.1, side), face) for side in (-0.16, 0.16)]]

    looks = [*map(looking, _HEADINGS), scared(_BLUE, _CREAM), scared(_WHITE, _GHOST_COLOURS[0])]
    return np.stack([paint(layers, pixels) for layers in looks])
