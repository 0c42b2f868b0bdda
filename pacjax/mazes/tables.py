"""What games look up about a maze, worked out once on the host."""

import numpy as np
from scipy.sparse import csgraph, csr_array

from pacjax.core.moves import COLUMN_STEP, DIRECTIONS, ROW_STEP

_SOURCES_AT_ONCE = 512  # SciPy answers in float64, which for all pairs of a large maze is gigabytes


def exits(floor: np.ndarray) -> np.ndarray:
    """The set of moves from each tile of `floor` (bool[..., rows, columns], closed all round), as uint8."""
    moves = np.zeros(floor.shape, np.uint8)
    for way in DIRECTIONS:
        is_open = floor & np.roll(floor, (-ROW_STEP[way], -COLUMN_STEP[way]), (-2, -1))
        moves |= is_open.astype(np.uint8) << way
    return moves


def distances(floor: np.ndarray, tiles: np.ndarray) -> np.ndarray:
    """Moves between every two of `tiles` (flat indices), in each maze of `floor` (bool[maze, row, column]).

    The type is uint8 where that is enough, else uint16. Its largest value means that there is no way.
    """
    far = np.iinfo(np.uint16).max
    table = np.empty((len(floor), len(tiles), len(tiles)), np.uint16)
    longest = 0
    for maze, graph in enumerate(map(_graph, floor)):
        for first in range(0, len(tiles), _SOURCES_AT_ONCE):
            chunk = slice(first, first + _SOURCES_AT_ONCE)
            found = csgraph.dijkstra(graph, indices=tiles[chunk], unweighted=True)[:, tiles]
            longest = max(longest, found.max(where=np.isfinite(found), initial=0))
            table[maze, chunk] = np.minimum(found, far)
    return table.astype(np.uint8) if longest < np.iinfo(np.uint8).max else table


def _graph(floor: np.ndarray) -> csr_array:
    moves = exits(floor).ravel()
    tile, way = np.nonzero(moves[:, None] >> np.array(DIRECTIONS) & 1)
    neighbour = tile + np.take(ROW_STEP, way) * floor.shape[1] + np.take(COLUMN_STEP, way)
    return csr_array((np.ones(len(tile)), (tile, neighbour)), shape=(floor.size, floor.size))
