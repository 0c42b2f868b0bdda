"""A pool of mazes as the tables that the rules, players and observations of Dots look up."""

import functools
from collections.abc import Sequence

import numpy as np

from pacjax.core import bits, moves
from pacjax.mazes import Maze, layout, tables
from pacjax.mazes.pool import Pool, padded_starts, subdivided

QUARTERS = 4  # a step is a quarter of a tile, and positions are counted in steps
WALL, EMPTY, DOT = range(3)


class Board(Pool):
    """Arrays over tiles are flat, and padded with wall to a length that suits vector instructions."""

    def __init__(self, mazes: Sequence[Maze]) -> None:
        super().__init__(mazes)
        self.pacman_start = QUARTERS * self.pacman_starts().astype(np.int32)
        ghosts = [maze.find(layout.GHOST + layout.NUMBERED_STARTS) for maze in mazes]
        by_column = padded_starts([sorted(tiles, key=lambda tile: tile[::-1]) for tiles in ghosts])
        self.ghost_starts, self.num_ghosts = QUARTERS * by_column.astype(np.int32), by_column.shape[1]
        self.exits = tables.exits(subdivided(self.floor, QUARTERS)).reshape(len(mazes), -1)

        area = self.height * self.width
        self.tiles = np.arange(bits.padded(area))
        self.start_tiles = np.zeros((len(mazes), len(self.tiles)), np.uint8)
        self.start_tiles[:, :area] = DOT * self.floor.reshape(len(mazes), -1)
        self.num_dots = self.floor.sum((1, 2), dtype=np.int32)

    @functools.cached_property
    def distances(self) -> np.ndarray:
        """[maze, tile, tile], in tiles."""
        return tables.distances(self.floor, np.where(self.tiles < self.height * self.width, self.tiles, 0))

    @functools.cached_property
    def free_run(self) -> np.ndarray:
        """uint8[maze, position, direction]: the steps to the wall, up to 255."""
        exits = self.exits.reshape(len(self.mazes), QUARTERS * self.height, -1)
        runs = np.zeros((*exits.shape, len(moves.DIRECTIONS)), np.uint8)
        for way in moves.DIRECTIONS:
            is_open = going = (exits >> way) & 1
            for _ in range(np.iinfo(np.uint8).max):
                if not going.any():
                    break
                runs[..., way] += going
                going = is_open & np.roll(going, (-moves.ROW_STEP[way], -moves.COLUMN_STEP[way]), (1, 2))
        return runs.reshape(len(self.mazes), -1, len(moves.DIRECTIONS))
