"""What games look up about a maze, worked out once on the host."""

import functools

import numpy as np

from pacjax.core.moves import COLUMN_STEP, DIRECTIONS, ROW_STEP

_SOURCES_AT_ONCE = 512  # SciPy answers in float64, which for all pairs of a large maze is gigabytes


def exits(floor: np.ndarray) -> np.ndarray:
    """The set of moves from each tile of `floor` (bool[..., rows, columns], closed all round), as uint8."""
    moves = np.zeros(floor.shape, np.uint8)
    for way in DIRECTIONS:
        is_open = floor & np.roll(floor, (-ROW_STEP[way], -COLUMN_STEP[way]), (-2, -1))
        moves |= is_open.astype(np.uint8) << way
    return moves


def neighbours(number: np.ndarray) -> np.ndarray:
    """[node, direction], from a grid, closed all round, that numbers its nodes in order. -1 is no node."""
    shifted = [np.roll(number, (-ROW_STEP[way], -COLUMN_STEP[way]), (0, 1)) for way in DIRECTIONS]
    return np.stack(shifted, -1)[number >= 0]


def distances(floor: np.ndarray, tiles: np.ndarray) -> np.ndarray:
    """`graph_distances` between `tiles` (flat indices), in each maze of `floor`, bool[maze, row, column]."""
    number = np.arange(floor[0].size).reshape(floor[0].shape)
    is_open = exits(floor).reshape(len(floor), -1, 1) >> np.array(DIRECTIONS) & 1
    return graph_distances(np.where(is_open, neighbours(number), -1), tiles)


def graph_distances(links: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Moves between every two of `nodes`, in each maze of `links`, which is [maze, node, direction].

    The type is uint8 where that is enough, else uint16. Its largest value means that there is no way.
    """
    return _graph_distances(links.astype(np.int32).tobytes(), links.shape, tuple(nodes.tolist()))


@functools.lru_cache(1)  # a command builds its game several times
def _graph_distances(content: bytes, shape: tuple[int, ...], numbers: tuple[int, ...]) -> np.ndarray:
    from scipy.sparse import csgraph, csr_array

    links, nodes = np.frombuffer(content, np.int32).reshape(shape), np.array(numbers)
    far = np.iinfo(np.uint16).max
    table = np.empty((len(links), len(nodes), len(nodes)), np.uint16)
    longest = 0
    for maze, ends in enumerate(links):
        graph = csr_array(
            (np.ones((ends >= 0).sum()), (np.nonzero(ends >= 0)[0], ends[ends >= 0])), (len(ends),) * 2
        )
        for first in range(0, len(nodes), _SOURCES_AT_ONCE):
            chunk = slice(first, first + _SOURCES_AT_ONCE)
            found = csgraph.dijkstra(graph, indices=nodes[chunk], unweighted=True)[:, nodes]
            longest = max(longest, found.max(where=np.isfinite(found), initial=0))
            table[maze, chunk] = np.minimum(found, far)
    return table.astype(np.uint8) if longest < np.iinfo(np.uint8).max else table
