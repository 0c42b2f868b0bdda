"""The mazes of the levels as tables.

A spot is a uint32 that says all about a node that the rules need: from the low bits up, its number (12 bits),
its set of exits (4), its row (8) and its column (8). So a move is one look-up.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import lookup, once
from pacjax.core.bits import BitLayout
from pacjax.mazes import tables
from pacjax.mazes.graph import FILE_ORDER, NODES_PER_TILE, NONE, Graph

PILL_POINTS, POWER_POINTS = 10, 50
TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT = CORNERS = range(4)
VECTOR_NUMBERS = 30  # `vector` puts these in the room left after the items
_WAYS = np.array(moves.DIRECTIONS)


def node(spot: Any) -> Any:
    return spot & 0xFFF


def exits(spot: Any) -> Any:
    return (spot >> 12 & 0xF).astype(np.uint8)


def row(spot: Any) -> Any:
    return spot >> 16 & 0xFF


def column(spot: Any) -> Any:
    return spot >> 24


def tile(coordinate: Any) -> Any:
    """The nearest."""
    return (coordinate + NODES_PER_TILE // 2) // NODES_PER_TILE


class Board:
    """Tables are [maze, node, ...], padded with nodes that have no neighbours. The items are the power pills
    and then the pills, each in the order of their nodes."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        self.graphs, self.num_nodes = graphs, max(len(graph.places) for graph in graphs)
        self.mazes, nodes = np.arange(len(graphs))[:, None], np.arange(self.num_nodes)
        self.places = self._stacked([graph.places for graph in graphs], self.num_nodes, 0)
        self.neighbours = self._stacked([graph.neighbours for graph in graphs], self.num_nodes, NONE)
        is_open = self.neighbours != NONE
        self.spots = (
            nodes | (is_open << _WAYS).sum(-1) << 12 | self.places[..., 0] << 16 | self.places[..., 1] << 24
        ).astype(np.uint32)
        self.steps = self.spots[self.mazes[..., None], np.where(is_open, self.neighbours, nodes[:, None])]
        self.start, self.lair, self.exit = (
            self.spots[self.mazes[:, 0], [getattr(graph, name) for graph in graphs]]
            for name in ("start", "lair", "exit")
        )
        tiles = tile(np.concatenate([graph.places for graph in graphs]))
        self.height, self.width = (tiles.max(0) + 1 + (tiles.min(0) > 0)).tolist()

        self.num_power = max(1, *(len(graph.power_pills) for graph in graphs))
        count = self.num_power + max(len(graph.pills) for graph in graphs)
        self.items = BitLayout.at_least(count + VECTOR_NUMBERS, min_width=VECTOR_NUMBERS)
        power = self._stacked([graph.power_pills for graph in graphs], self.num_power, NONE)
        pills = self._stacked([graph.pills for graph in graphs], self.items.capacity - self.num_power, NONE)
        self.item_nodes = np.concatenate([power, pills], 1)
        self.is_item = self.item_nodes != NONE
        self.is_power = np.arange(self.items.capacity) < self.num_power
        self.start_items = self.items.pack(self.is_item)
        self.worth = (self.is_item * np.where(self.is_power, POWER_POINTS, PILL_POINTS)).sum(
            1, dtype=np.int32
        )
        if not self.worth.all():
            raise ValueError(f"{graphs[self.worth.argmin()].source}: no pills within reach of the start")
        self.item_at = np.full(self.spots.shape, self.items.nobody, np.int32)
        maze, item = np.nonzero(self.is_item)
        self.item_at[maze, self.item_nodes[maze, item]] = item
        self.corner_items, self.corner_nodes = np.stack([self._corners(graph) for graph in graphs], 1)

    def at(self, table: np.ndarray, maze: Array, spot: Array, *index: Any) -> Array:
        """`table[maze, node of the spot, *index]`"""
        place = maze.astype(np.uint32) * self.num_nodes + node(spot)
        if not index:
            return lookup(table.reshape(-1, *table.shape[2:]), once(place))
        return lookup(table.reshape(-1), once(place * table.shape[2] + index[0].astype(np.uint32)))

    def step(self, maze: Array, spot: Array, way: Array) -> Array:
        """The neighbour, or the spot itself if there is none that way."""
        return self.at(self.steps, maze, spot, way)

    def between(self, maze: Array, spot: Array, other: Array) -> Array:
        """Unsigned; `far` if there is no way."""
        return self.at(self.distances, maze, spot, node(other))

    @functools.cached_property
    def distances(self) -> np.ndarray:
        """[maze, node, node]"""
        return tables.graph_distances(self.neighbours, np.arange(self.num_nodes))

    @property
    def far(self) -> Any:
        return self.distances.dtype.type(np.iinfo(self.distances.dtype).max)

    @functools.cached_property
    def advice(self) -> np.ndarray:
        """uint8[maze, target, node], two bits each: the best and the second best way towards the target, and
        likewise away from it. Ties go by the order up, right, down, left."""
        table = np.zeros(self.distances.shape, np.uint8)
        for maze, (distances, neighbours) in enumerate(zip(self.distances, self.neighbours, strict=True)):
            # A move changes a distance by one at most. A key is that change, the tie order and the way.
            changes = [(distances[neighbours[:, way]] - distances + 1).astype(np.uint8) for way in FILE_ORDER]
            for shift, costs in ((0, changes), (4, [2 - change for change in changes])):
                keys = [
                    np.where(neighbours[:, way, None] == NONE, np.uint8(0xFF), cost << 4 | rank << 2 | way)
                    for rank, (way, cost) in enumerate(zip(FILE_ORDER, costs, strict=True))
                ]
                best = functools.reduce(np.minimum, keys)
                second = functools.reduce(np.minimum, [key | np.uint8(0xFF) * (key == best) for key in keys])
                table[maze] |= (best & 3 | np.where(second == 0xFF, best, second) % 4 << 2).T << shift
        return table

    @functools.cached_property
    def item_distances(self) -> np.ndarray:
        """[maze, node, item]"""
        found = np.take_along_axis(self.distances, self.item_nodes[:, None] % self.num_nodes, 2)
        return np.where(self.is_item[:, None], found, self.far)

    @functools.cached_property
    def corridors(self) -> tuple[np.ndarray, np.ndarray]:
        """[maze, node, heading]: the first spot at which a defender has a choice, and the moves to there."""
        spots = np.repeat(self.spots[..., None], len(_WAYS), -1)
        heading, length = np.broadcast_to(_WAYS, spots.shape), np.zeros(spots.shape, np.uint8)
        for _ in range(np.iinfo(np.uint8).max):
            onwards = exits(spots) & ~(1 << (heading ^ 1))
            if not (goes := np.bitwise_count(onwards) == 1).any():
                break
            heading = np.where(goes, np.bitwise_count(onwards - 1), heading)
            spots = np.where(goes, self.steps[self.mazes[..., None], node(spots), heading], spots)
            length += goes
        return spots, length

    def _corners(self, graph: Graph) -> np.ndarray:
        """The power pill nearest to each corner, as an item and as a node. The start stands in for none."""
        sites = graph.power_pills if len(graph.power_pills) else np.array([graph.start])
        corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * graph.places.max(0)
        nearest = np.abs(graph.places[sites] - corners[:, None]).sum(-1).argmin(1)
        return np.stack([nearest, sites[nearest]]).astype(np.uint32)

    @staticmethod
    def _stacked(arrays: Sequence[np.ndarray], length: int, filling: int) -> np.ndarray:
        table = np.full((len(arrays), length, *arrays[0].shape[1:]), filling)
        for target, array in zip(table, arrays, strict=True):
            target[: len(array)] = array
        return table
