"""The mazes tile by tile, for planes and pictures. A node belongs to the nearest tile."""

import functools

import numpy as np
from jax import Array

from pacjax.core.arrays import of_maze
from pacjax.core.bits import BitLayout
from pacjax.games.mspacman.board import Board, tile
from pacjax.games.mspacman.rules import State


@functools.lru_cache(4)
def floor(board: Board) -> np.ndarray:
    """bool[maze, row, column]"""
    table = np.zeros((len(board.graphs), board.height, board.width), bool)
    for open_tiles, graph in zip(table, board.graphs, strict=True):
        open_tiles[tuple(tile(np.delete(graph.places, graph.lair, 0)).T)] = True
    return table


def layout(board: Board) -> BitLayout:
    return BitLayout.exactly(board.height * board.width)


def pills(board: Board, state: State) -> tuple[Array, Array]:
    """The sets of tiles with a pill, and with a power pill."""
    items = _item_on(board)
    left = board.items.rearranged(state.items, layout(board), items, state.maze)
    power = of_maze(layout(board).pack(items < board.num_power), state.maze)
    return left & ~power, left & power


def _item_on(board: Board) -> np.ndarray:
    """[maze, tile]"""
    table = np.full((len(board.graphs), board.height * board.width), board.items.nobody)
    maze, item = np.nonzero(board.is_item)
    table[maze, tile(board.places[maze, board.item_nodes[maze, item]]) @ (board.width, 1)] = item
    return table
