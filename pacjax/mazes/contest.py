"""Makes mazes for capture the flag: connected, and the same after a half turn."""

import random
from typing import Annotated

import numpy as np

from pacjax.core.options import Range, checked
from pacjax.mazes.layout import CAPSULE, DOT, FLOOR, WALL, Maze

WIDTH, HEIGHT = 34, 18
_DOTS, _CAPSULES = 30, 2  # in each half
_ENTRY_WALLS = (0, 0, 1, 1, 1, 1, 1, 2, 2, 3)  # drawn from; they make a corridor out of the start
_WALL_SHARE, _MAX_DEAD_ENDS, _MAX_WALL, _TRIES = 0.39, 22, 5, 1500


def generate_contest(seed: int) -> Maze:
    """A maze with the size, the starts and the dots of Berkeley's contest, the same on every machine."""
    chance = random.Random(checked("seed", seed, Annotated[int, Range(0)]))

    def below(count: int) -> int:
        return int(chance.random() * count)  # only `random()` is promised to be the same in every Python

    floor = np.zeros((HEIGHT, WIDTH), bool)
    floor[1:-1, 1:-1] = True
    entries = _ENTRY_WALLS[below(len(_ENTRY_WALLS))]
    for number in range(entries):
        floor[slice(1, -2) if number % 2 else slice(2, -1), 2 + 2 * number] = False
    floor &= floor[::-1, ::-1]
    first_column = 2 * entries + 1 if entries else 2

    for _ in range(_TRIES):
        row, column = 1 + below(HEIGHT - 2), first_column + below(WIDTH // 2 - first_column)
        tall, wide = ((1, 1 + below(_MAX_WALL)), (1 + below(_MAX_WALL), 1))[below(2)]
        walled = floor.copy()
        walled[row : row + tall, column : column + wide] = False
        walled &= walled[::-1, ::-1]
        floor = walled if _is_playable(walled) else floor
        if floor[1:-1, 1:-1].mean() <= 1 - _WALL_SHARE:
            break

    tiles, ways = np.where(floor, FLOOR, WALL), _ways_out(floor)
    sites = [
        (row, column)
        for row, column in np.argwhere(floor).tolist()
        if first_column <= column < WIDTH // 2 - 1
    ]
    sites.sort(key=lambda site: (ways[site] > 1, chance.random()))  # dead ends first
    for number, (row, column) in enumerate(sites[: _DOTS + _CAPSULES]):
        tiles[row, column] = tiles[-1 - row, -1 - column] = DOT if number < _DOTS else CAPSULE
    tiles[-3, 1], tiles[2, -2], tiles[-2, 1], tiles[1, -2] = "1234"
    return Maze(tuple(map("".join, tiles)), f"random:{seed}")


def _ways_out(floor: np.ndarray) -> np.ndarray:
    return floor * sum(np.roll(floor, step, axis).astype(int) for step in (-1, 1) for axis in (0, 1))


def _is_playable(floor: np.ndarray) -> bool:
    """Walls are thin, and never meet at a corner alone."""
    from scipy import ndimage

    a, b, c, d = floor[:-1, :-1], floor[:-1, 1:], floor[1:, :-1], floor[1:, 1:]
    is_ugly = (a == d) & (b == c) & ~(a & b)
    return (
        not is_ugly.any() and (_ways_out(floor) == 1).sum() <= _MAX_DEAD_ENDS and ndimage.label(floor)[1] == 1
    )
