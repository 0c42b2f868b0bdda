"""A pool of mazes as the tables that Pacman's rules, players and observations look up."""

import functools
from collections.abc import Sequence

import numpy as np
from jax import Array

from pacjax.core import bits
from pacjax.core.arrays import of_maze
from pacjax.core.bits import BitLayout
from pacjax.mazes import Maze, layout, tables
from pacjax.mazes.pool import Pool, padded_starts, subdivided

HALVES = 2  # positions are in half tiles, because scared ghosts move at half speed

DOT, CAPSULE = 1, 2
KIND_BITS = 2
PACMAN_NUMBERS, GHOST_NUMBERS = 3, 4  # `vector` puts these in the room left after the items


class Board(Pool):
    """Dots and capsules are items, and a state holds the set of those that are left. With `by_tile` an item's
    number is its tile, which makes planes quick to fill. Otherwise it is its place in `item_tiles`."""

    def __init__(self, mazes: Sequence[Maze], num_ghosts: int | None, *, by_tile: bool) -> None:
        super().__init__(mazes)
        self.by_tile = by_tile
        self.pacman_start = HALVES * self.pacman_starts().astype(np.uint8)
        ghosts = padded_starts([maze.ghost_starts()[:num_ghosts] for maze in mazes])
        self.ghost_starts, self.num_ghosts = HALVES * ghosts.astype(np.uint8), ghosts.shape[1]

        self.exits = tables.exits(subdivided(self.floor, HALVES)).reshape(len(mazes), -1)
        kinds = DOT * self.where(layout.DOT) + CAPSULE * self.where(layout.CAPSULE)
        self.kind = kinds.reshape(len(mazes), -1).astype(np.uint8)
        self.num_dots = (self.kind == DOT).sum(1, dtype=np.int32)
        if not self.num_dots.all():
            raise mazes[int(self.num_dots.argmin())].error(
                f"no dots ({layout.DOT}), so Pacman could never win"
            )

        tiles = np.arange(self.height * self.width)
        self.item_tiles = np.flatnonzero(self.kind.any(0))
        numbered = tiles if by_tile else self.item_tiles
        spare = PACMAN_NUMBERS + GHOST_NUMBERS * self.num_ghosts
        self.compact = BitLayout.at_least(len(self.item_tiles) + spare, min_width=spare)
        self.items = BitLayout.exactly(len(tiles)) if by_tile else self.compact
        self.start_items = self.items.pack(self.kind[:, numbered] > 0)
        self.item_number = _inverse(numbered, len(tiles))
        self.number_and_kind = self.item_number << KIND_BITS | self.kind  # one look-up answers both

        # Distances are between spots: the tiles with items, then the rest of the floor, then a corner wall.
        bare = np.setdiff1d(np.flatnonzero(self.floor.any(0)), self.item_tiles)
        spots = np.concatenate([self.item_tiles, bare])
        self.spots = np.pad(spots, (0, bits.padded(len(spots) + 1) - len(spots)))
        self.spot_of_tile = _inverse(self.spots, len(tiles), missing=len(spots))

    def compacted(self, items: Array) -> Array:
        """A state's set of items, in the `compact` layout."""
        return self.items.rearranged(items, self.compact, self.item_tiles[None]) if self.by_tile else items

    def on_tiles(self, items: Array, tiles: BitLayout) -> Array:
        """A state's set of items, as a set of tiles. It may also hold tiles that never had one."""
        if self.by_tile and tiles == self.items:
            return items
        return self.items.rearranged(items, tiles, self.item_number[None])

    def dots_and_capsules(self, items: Array, tiles: BitLayout, maze: Array) -> list[Array]:
        """The two sets of tiles on which those of a state lie."""
        left = self.on_tiles(items, tiles)
        return [left & of_maze(tiles.pack(self.kind == kind), maze) for kind in (DOT, CAPSULE)]

    @functools.cached_property
    def distances(self) -> np.ndarray:
        """[maze, spot, spot]"""
        return tables.distances(self.floor, self.spots)


def _inverse(tiles: np.ndarray, num_tiles: int, missing: int = 0) -> np.ndarray:
    position = np.full(num_tiles, missing, np.int32)
    position[tiles] = np.arange(len(tiles))
    return position
