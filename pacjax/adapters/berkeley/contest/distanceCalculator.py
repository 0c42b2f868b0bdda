"""Maze distances."""

import functools
from typing import Any

import numpy as np

from pacjax.adapters.berkeley.contest.util import manhattanDistance as manhattanDistance
from pacjax.mazes import tables


class Distancer:
    def __init__(self, layout: Any, default: int = 10_000) -> None:
        self.default = default
        self._places, self._table = _all_pairs(tuple(map(tuple, layout.walls.data)))

    def getMazeDistances(self) -> None:
        """They are ready from the start."""

    def isReadyForMazeDistance(self) -> bool:
        return True

    def getDistance(self, pos1: Any, pos2: Any) -> int:
        try:
            distance = self._table.item(self._places[pos1], self._places[pos2])
        except KeyError:
            raise ValueError(f"positions not in the maze: {pos1}, {pos2}") from None
        return self.default if distance < 0 else distance

    getDistanceOnGrid = getDistance


@functools.lru_cache(4)
def _all_pairs(walls: tuple[tuple[bool, ...], ...]) -> tuple[dict[tuple[int, ...], int], np.ndarray]:
    floor = ~np.array(walls)
    table = tables.distances(floor[None], np.flatnonzero(floor))[0]
    places = {tuple(cell): place for place, cell in enumerate(np.argwhere(floor).tolist())}
    return places, np.where(table == np.iinfo(table.dtype).max, -1, table.astype(np.int16))
