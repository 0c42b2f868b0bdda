"""Mazes as graphs of nodes, four to a tile: read from GatorRaider's node files, or expanded from tiles."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pacjax.core import moves
from pacjax.mazes import layout, sources, tables
from pacjax.mazes.layout import Maze
from pacjax.mazes.pool import Pool, subdivided

NODES_PER_TILE = 4
MAX_NODES, MAX_COORDINATE, MAX_MAZES = 4095, 255, 16
NONE = -1
FILE_ORDER = (moves.UP, moves.RIGHT, moves.DOWN, moves.LEFT)  # of a node's neighbours in a file
_FILE_NAMES = "abcd"
_COLUMNS = 9


@dataclasses.dataclass(frozen=True, eq=False)
class Graph:
    source: str
    text: str  # from which `resolve` makes it again
    places: np.ndarray  # [node, row and column], in quarter tiles from the top left
    neighbours: np.ndarray  # [node, direction], or NONE
    pills: np.ndarray  # nodes, rising
    power_pills: np.ndarray
    start: int
    lair: int  # it has no neighbours
    exit: int


def resolve(source: sources.Source | Sequence[sources.Source]) -> list[Graph]:
    """A source is whatever `mazes.resolve` takes, a node file, its text, or the folder of files a to d."""
    graphs = [graph for one in sources.listed(source) for graph in _resolve_one(one)]
    if not 1 <= len(graphs) <= MAX_MAZES:
        raise ValueError(f"the levels can use from 1 to {MAX_MAZES} mazes, not {len(graphs)}")
    return graphs


def parse(text: str, source: str = "maze") -> Graph:
    lines = [(number, line.split()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]

    def numbers(number: int, words: list[str]) -> list[int]:
        if len(words) != _COLUMNS or not all(w.removeprefix("-").isdecimal() and len(w) < 9 for w in words):
            raise ValueError(f"{source}, line {number}: a node file has {_COLUMNS} whole numbers on a line")
        return [int(word) for word in words]

    start, lair, lair_exit, count, *_ = numbers(lines[0][0], lines[0][1][-_COLUMNS:])
    if not 2 <= count <= MAX_NODES or count != len(lines) - 1:
        problem = f"it names {count} nodes and has {len(lines) - 1}; the limit is {MAX_NODES}"
        raise ValueError(f"{source}, line {lines[0][0]}: {problem}")
    table, nodes = np.array([numbers(*line) for line in lines[1:]]), np.arange(count)
    places, neighbours = table[:, [2, 1]], table[:, 3:7][:, np.argsort(FILE_ORDER)]

    def refuse(faulty: np.ndarray, problem: str) -> None:
        if faulty.any():
            raise ValueError(f"{source}, line {lines[1 + np.argwhere(faulty)[0, 0]][0]}: {problem}")

    refuse(table[:, 0] != nodes, "the nodes must be numbered in order, from 0")
    refuse((places < 0) | (places > MAX_COORDINATE), f"x and y must be from 0 to {MAX_COORDINATE}")
    refuse((neighbours < NONE) | (neighbours >= count), "there is no such neighbour")
    way_back = neighbours[neighbours, np.array(moves.DIRECTIONS) ^ 1]
    refuse((neighbours != NONE) & (way_back != nodes[:, None]), "a link must lead both ways")
    refuse((neighbours != NONE).any(1) == (nodes == lair), "the lair alone must have no neighbours")
    if not all(0 <= node < count for node in (start, lair, lair_exit)) or lair in (start, lair_exit):
        raise ValueError(f"{source}, line {lines[0][0]}: no such start, lair or exit")
    is_power = table[:, 8] != NONE
    pills, power_pills = np.flatnonzero((table[:, 7] != NONE) & ~is_power), np.flatnonzero(is_power)
    return Graph(source, text, places, neighbours, pills, power_pills, start, lair, lair_exit)


def expand(maze: Maze) -> Graph:
    """Of the floor that can be reached from P. The first ghost marks the lair, and the nearest such tile is
    its exit. Tunnel marks at both ends of a row or a column are neighbours."""
    from scipy import ndimage

    [start], ghosts = Pool([maze]).pacman_starts(), maze.find(layout.GHOST + layout.NUMBERED_STARTS)
    if not ghosts:
        raise maze.error(f"no lair; mark it with {layout.GHOST}")
    regions = ndimage.label(~maze.where(layout.WALL))[0]
    floor, tunnels = regions == regions[tuple(start)], maze.where(layout.TUNNEL)
    margin = NODES_PER_TILE  # beyond the last tile, so that nothing wraps round unasked
    fine = subdivided(np.pad(floor, ((0, 1), (0, 1)))[None], NODES_PER_TILE)[0]
    places = np.argwhere(fine)
    if not 2 <= len(places) < MAX_NODES or max(fine.shape) - 2 * margin > MAX_COORDINATE:
        limits = f"2 to {MAX_NODES - 1} nodes (four to a tile) within 64 x 64 tiles"
        raise maze.error(f"mspacman takes {limits}, and this maze has {len(places)}")
    number = np.full(fine.shape, NONE)
    number[fine] = np.arange(len(places))
    neighbours = tables.neighbours(number)

    def node(tile: np.ndarray) -> int:
        return int(number[tuple(NODES_PER_TILE * tile)])

    last = np.array(maze.shape) - 1
    for tile in np.argwhere(tunnels & floor):
        is_across = (tile == 0) | (tile == last)
        other = np.where(is_across, last - tile, tile)
        if is_across.sum() != 1 or not (tunnels & floor)[tuple(other)]:
            raise maze.error(f"a tunnel ({layout.TUNNEL}) needs another in the opposite wall", tile.tolist())
        axis = int(is_across.argmax())
        neighbours[node(tile), 2 * axis + (tile[axis] > 0)] = node(other)

    tiles = np.argwhere(floor)
    pills, power_pills = (
        np.array([node(tile) for tile in np.argwhere(maze.where(mark) & floor)], int)
        for mark in (layout.DOT, layout.CAPSULE)
    )
    return Graph(
        maze.source,
        str(maze),
        places=np.vstack([places, NODES_PER_TILE * np.array(ghosts[0])]),
        neighbours=np.vstack([neighbours, np.full(len(moves.DIRECTIONS), NONE)]),
        pills=pills,
        power_pills=power_pills,
        start=node(start),
        lair=len(places),
        exit=node(tiles[np.abs(tiles - ghosts[0]).sum(1).argmin()]),
    )


def _resolve_one(source: sources.Source) -> list[Graph]:
    if not isinstance(source, Maze) and not sources.is_built_in(source):
        name, path = "maze", Path(source).expanduser()
        if "\n" not in str(source) and path.is_dir():
            if not (files := [path / name for name in _FILE_NAMES if (path / name).is_file()]):
                raise ValueError(f"the folder {source} has none of the node files a, b, c and d")
            return resolve([str(file) for file in files])
        if "\n" not in str(source) and path.is_file():
            name, source = str(source), layout.read_text(path)
        if "\n" in source or name != "maze":
            is_tiles = source.lstrip()[:1] in ("", layout.WALL, layout.TUNNEL)
            return [expand(layout.parse(source, name)) if is_tiles else parse(source, name)]
    return [expand(maze) for maze in sources.resolve(source, "mspacman")]
