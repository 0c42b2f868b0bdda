"""Maze distances in one state, for scripted players and `features`."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import least, lookup, of_maze, once
from pacjax.games.pacman import rules
from pacjax.games.pacman.board import Board
from pacjax.games.pacman.rules import Actor, State


class Survey:
    """Distances are arrays over the board's spots, of a small unsigned type in which `far` means no way."""

    def __init__(self, board: Board, state: State) -> None:
        self.board, self.state = board, state
        self.far = board.distances.dtype.type(np.iinfo(board.distances.dtype).max)
        left = board.compact.unpack(board.compacted(state.items))
        self._item_spots = min(len(left), len(board.spots))
        kinds = of_maze(board.kind[:, board.spots[: self._item_spots]], state.maze)
        self._items = once(left[: self._item_spots] * kinds)

    def spot(self, actor: Actor, action: Array | int = moves.STOP) -> Array:
        """The spot of the tile next to the actor's, for each `action`."""
        down, right = moves.offset(jnp.asarray(action, jnp.int32))
        tile = rules.tile_of(self.board, actor) + down * self.board.width + right
        return lookup(self.board.spot_of_tile, jnp.maximum(tile, 0))

    def from_spot(self, spot: Array) -> Array:
        return of_maze(self.board.distances, self.state.maze, spot)

    def between(self, spot: Array, other: Array) -> Array:
        return of_maze(self.board.distances, self.state.maze, spot, other).astype(jnp.int32)

    def nearest_item(self, distances: Array, kind: int) -> Array:
        """The least of `distances` at a spot where an item of this kind is left."""
        elsewhere = once(-(self._items != kind).astype(distances.dtype))
        return least(distances[..., : self._item_spots] | elsewhere).astype(jnp.int32)

    def nearest_ghost(self, spot: Array, counts: list[Array]) -> Array:
        """The distance to the nearest of the ghosts for which `counts` is true."""
        nearest = jnp.full(spot.shape, self.far, jnp.int32)
        for ghost, counted in zip(self.state.ghosts, counts, strict=True):
            distance = jnp.minimum(nearest, self.between(self.spot(ghost), spot))
            nearest = jnp.where(counted & rules.is_present(ghost), distance, nearest)
        return nearest
