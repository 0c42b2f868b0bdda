"""Mazes of one size, as tables with a leading maze axis. Each episode draws one of them."""

import dataclasses
from collections.abc import Sequence

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core.chance import below
from pacjax.core.options import Options
from pacjax.mazes import layout
from pacjax.mazes.layout import Maze
from pacjax.mazes.sources import is_built_in, listed, resolve

NOWHERE = (0, 0)  # inside the corner wall, where a maze with fewer ghosts than its pool keeps the rest


@dataclasses.dataclass(frozen=True)
class MazeOptions(Options):
    maze: str | Maze | tuple[str | Maze, ...] = "medium"
    """A bundled name, a .lay file or random:SEED. Several, random:FIRST-LAST or random make a pool."""

    def self_contained(self) -> str | tuple[str, ...]:
        """`maze` with each file replaced by its text, so that a saved run depends on no other file."""
        texts = tuple(str(one if is_built_in(one) else resolve(one)[0]) for one in listed(self.maze))
        return texts[0] if len(texts) == 1 else texts


class Pool:
    """A tile's index is `row * width + column`."""

    def __init__(self, mazes: Sequence[Maze]) -> None:
        self.mazes = mazes
        self.height, self.width = mazes[0].shape
        self.floor = ~self.where(layout.WALL + layout.TUNNEL)

    def where(self, characters: str) -> np.ndarray:
        """bool[maze, row, column]"""
        return np.stack([maze.where(characters) for maze in self.mazes])

    def draw(self, random: Array) -> Array:
        return below(random, len(self.mazes)) if len(self.mazes) > 1 else jnp.int32(0)

    def pacman_starts(self) -> np.ndarray:
        """[maze, row and column]"""
        starts = [maze.find(layout.PACMAN) for maze in self.mazes]
        for maze, found in zip(self.mazes, starts, strict=True):
            if not found:
                raise maze.error(f"no Pacman; mark his start with {layout.PACMAN}")
            if len(found) > 1:
                raise maze.error(f"a second Pacman; a maze has one {layout.PACMAN}", found[1])
        return np.array(starts)[:, 0]


def padded_starts(starts: Sequence[list[tuple[int, int]]]) -> np.ndarray:
    """[maze, ghost, row and column], filled up with NOWHERE."""
    count = max(map(len, starts))
    return np.array([some + [NOWHERE] * (count - len(some)) for some in starts], int).reshape(
        len(starts), count, 2
    )


def subdivided(floor: np.ndarray, parts: int) -> np.ndarray:
    """The floor at a finer resolution: each tile, and `parts - 1` places between open neighbours."""
    fine = np.zeros((len(floor), parts * floor.shape[1], parts * floor.shape[2]), bool)
    fine[:, ::parts, ::parts] = floor
    for part in range(1, parts):
        fine[:, part::parts, ::parts] = floor & np.roll(floor, -1, 1)
        fine[:, ::parts, part::parts] = floor & np.roll(floor, -1, 2)
    return fine
