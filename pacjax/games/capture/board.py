"""A pool of contest mazes as tables. A cell is `x * height + y`, with y counted from the bottom, so Red's
half is the cells below `Board.half`."""

import collections
import functools
import itertools
from collections.abc import Sequence

import numpy as np

from pacjax.core import moves
from pacjax.core.bits import BitLayout
from pacjax.mazes import Maze, layout, tables
from pacjax.mazes.pool import Pool

RED, BLUE = TEAMS = (0, 1)  # an agent's team is its index modulo 2
AGENTS = range(4)
NO_CELL = 0  # a corner wall: where hidden agents and eaten capsules are


class Board(Pool):
    def __init__(self, mazes: Sequence[Maze]) -> None:
        super().__init__(mazes)
        self.area, self.half = self.width * self.height, self.width // 2 * self.height
        self.steps = (1, -1, -self.height, self.height, 0)  # by action
        self.cells = BitLayout.at_least(self.area, min_width=self.height)
        self.open = self.by_cell(self.floor)
        self.exits = self.by_cell(tables.exits(self.floor))
        self.starts = np.array([self._starts(maze) for maze in mazes], np.int32)

        dots = self.by_cell(self.where(layout.DOT))
        self.start_dots = self.cells.pack(dots)
        self.dots_by_half = np.stack([dots[:, : self.half].sum(1), dots[:, self.half :].sum(1)], 1).astype(
            np.int32
        )
        self.total_dots = dots.sum(1, dtype=np.int32)
        capsules = [[self.cell(*tile) for tile in maze.find(layout.CAPSULE)] for maze in mazes]
        self.start_capsules = _padded(
            [sorted(cells, key=lambda cell: cell % self.height) for cells in map(sorted, capsules)]
        )

    def cell(self, row: int, column: int) -> int:
        return column * self.height + self.height - 1 - row

    def by_cell(self, tiles: np.ndarray) -> np.ndarray:
        """[maze, row, column] to [maze, cell], padded to the capacity of a set of cells."""
        flat = tiles[:, ::-1].transpose(0, 2, 1).reshape(len(tiles), -1)
        return np.pad(flat, ((0, 0), (0, self.cells.capacity - self.area)))

    def border_column(self, team: int) -> int:
        return self.width // 2 - (team == RED)

    @functools.cached_property
    def halves(self) -> np.ndarray:
        """bool[team, cell]"""
        is_red = np.arange(self.cells.capacity) < self.half
        return np.stack([is_red, ~is_red])

    @functools.cached_property
    def lines(self) -> list[np.ndarray]:
        """By team, [maze, n]: the open cells of its border column, from the bottom; then NO_CELL."""
        firsts = [self.border_column(team) * self.height for team in TEAMS]
        return [
            _padded([(first + np.flatnonzero(row[first:][: self.height])).tolist() for row in self.open])
            for first in firsts
        ]

    @functools.cached_property
    def distances(self) -> np.ndarray:
        """[maze, cell, cell]"""
        cells = np.arange(self.cells.capacity)
        return tables.distances(
            self.open[:, : self.area].reshape(-1, self.width, self.height), cells * (cells < self.area)
        )

    @functools.cached_property
    def dead_ends(self) -> np.ndarray:
        """bool[maze, cell]: those from which a half's only way on is the way back."""
        dead = np.zeros_like(self.open)
        for half in self.halves:
            left = self.open.copy()
            while (ends := left & half & (self.count_around(left) <= 1)).any():
                left &= ~ends
            dead |= self.open & ~left
        return dead

    @functools.cached_property
    def dump_order(self) -> np.ndarray:
        """uint16[x, y], centred on a death: the order in which cells get the victim's dots. It is that of a
        breadth-first search over all eight neighbours, through walls."""
        order = {(0, 0): 0}
        queue = collections.deque(order)
        while queue:
            x, y = queue.popleft()
            for cell in itertools.product((x - 1, x, x + 1), (y - 1, y, y + 1)):
                if cell not in order and max(map(abs, cell)) < max(self.width, self.height):
                    order[cell] = len(order)
                    queue.append(cell)
        spans = range(1 - self.width, self.width), range(1 - self.height, self.height)
        return np.array([[order[x, y] for y in spans[1]] for x in spans[0]], np.uint16)

    def count_around(self, flags: np.ndarray) -> np.ndarray:
        return np.sum([np.roll(flags, self.steps[way], 1) for way in moves.DIRECTIONS], 0)

    def _starts(self, maze: Maze) -> list[int]:
        """By agent. A start's half decides its team, and its digit the order within that."""
        for digit in layout.NUMBERED_STARTS:
            if len(found := maze.find(digit)) != 1:
                problem = f"a second start {digit}" if found else f"no start {digit}"
                raise maze.error(
                    f"{problem}; a capture maze has four, marked 1, 2, 3 and 4", found[1] if found else None
                )
        cells = [self.cell(*maze.find(digit)[0]) for digit in layout.NUMBERED_STARTS]
        red, blue = ([cell for cell in cells if (cell >= self.half) == team] for team in TEAMS)
        if len(red) != len(blue):
            raise maze.error(
                f"each half needs two starts, but the left has {len(red)} and the right {len(blue)}"
            )
        return [red[0], blue[0], red[1], blue[1]]


def _padded(lists: Sequence[list[int]]) -> np.ndarray:
    length = max(1, *map(len, lists))
    return np.array([cells + [NO_CELL] * (length - len(cells)) for cells in lists], np.int32)
