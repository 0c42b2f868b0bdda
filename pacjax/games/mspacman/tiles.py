"""The mazes tile by tile, for planes and pictures. A node belongs to the nearest tile."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core.arrays import lookup, of_maze, once
from pacjax.games.mspacman.board import Board, tile
from pacjax.games.mspacman.rules import State


@functools.lru_cache(4)
def floor(board: Board) -> np.ndarray:
    """bool[maze, row, column]"""
    table = np.zeros((len(board.graphs), board.height, board.width), bool)
    for open_tiles, graph in zip(table, board.graphs, strict=True):
        open_tiles[tuple(tile(np.delete(graph.places, graph.lair, 0)).T)] = True
    return table


def items(board: Board, state: State) -> Array:
    """uint8[tile]: 1 for a pill and 2 for a power pill."""
    kinds = once(board.items.unpack(state.items) << jnp.asarray(board.is_power, jnp.uint8))
    return lookup(kinds, of_maze(_item_on(board), state.maze))


@functools.lru_cache(4)
def _item_on(board: Board) -> np.ndarray:
    """[maze, tile]. The last item is always absent."""
    table = np.full((len(board.graphs), board.height * board.width), board.items.capacity - 1, np.uint32)
    maze, item = np.nonzero(board.is_item)
    table[maze, tile(board.places[maze, board.item_nodes[maze, item]]) @ (board.width, 1)] = item
    return table
