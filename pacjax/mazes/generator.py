"""Makes mazes: mirrored left to right, connected, and with no dead ends."""

import random
from typing import Annotated

from pacjax.core.options import Range, checked
from pacjax.mazes.layout import CAPSULE, DOT, GHOST, MAX_SIDE, PACMAN, WALL, Maze

Tile = tuple[int, int]
_EXTRA_DOORS = 0.12  # chance of a door that neither connects the maze nor opens a dead end


def generate(seed: int, *, width: int = 21, height: int = 11, ghosts: int = 2, capsules: int = 2) -> Maze:
    """The same arguments give the same maze on every machine. Both sides must be odd."""
    side, natural = Annotated[int, Range(5, MAX_SIDE)], Annotated[int, Range(0)]
    width, height = checked("width", width, side), checked("height", height, side)
    ghosts, capsules = checked("ghosts", ghosts, natural), checked("capsules", capsules, natural)
    if width % 2 == 0 or height % 2 == 0:
        raise ValueError(f"a generated maze needs an odd width and height, not {width} x {height}")
    # Only `random()` is promised to give the same numbers in every Python.
    chance = random.Random(checked("seed", seed, natural))
    floor = _carve(chance, width, height)
    if 2 + ghosts + capsules > len(floor):
        raise ValueError(f"{ghosts} ghosts and {capsules} capsules do not fit in a {width} x {height} maze")

    tiles = dict.fromkeys(floor, DOT)

    def place(mark: str, row: float, column: float) -> None:
        free = (tile for tile in floor if tiles[tile] == DOT)
        tiles[min(free, key=lambda tile: abs(tile[0] - row) + abs(tile[1] - column))] = mark

    place(PACMAN, height, width // 2)
    for _ in range(ghosts):
        place(GHOST, height // 3, width // 2)
    for number in range(capsules):
        place(CAPSULE, chance.random() * height, width * (number % 2))
    rows = ("".join(tiles.get((row, column), WALL) for column in range(width)) for row in range(height))
    return Maze(tuple(rows), f"random:{seed}")


def _carve(chance: random.Random, width: int, height: int) -> list[Tile]:
    """Rooms stand at odd coordinates. Doors between them open in mirrored pairs, in random order."""
    rooms = [(row, column) for row in range(1, height, 2) for column in range(1, width, 2)]
    doors = [(r, c) for r in range(1, height - 1) for c in range(1, width // 2 + 1) if (r + c) % 2]
    doors.sort(key=lambda _: chance.random())
    floor = set(rooms)
    leader = {room: room for room in rooms}

    def region(room: Tile) -> Tile:
        while leader[room] != room:
            leader[room] = leader[leader[room]]
            room = leader[room]
        return room

    def sides(door: Tile) -> tuple[Tile, Tile]:
        row, column = door
        return ((row, column - 1), (row, column + 1)) if row % 2 else ((row - 1, column), (row + 1, column))

    def is_dead_end(room: Tile) -> bool:
        row, column = room
        return len(floor & {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}) < 2

    def open_pair(door: Tile) -> None:
        for tile in (door, (door[0], width - 1 - door[1])):
            floor.add(tile)
            one, other = map(region, sides(tile))
            leader[one] = other

    for door in doors:
        if len({region(room) for room in sides(door)}) == 2:
            open_pair(door)
    for door in doors:
        if any(map(is_dead_end, sides(door))) or chance.random() < _EXTRA_DOORS:
            open_pair(door)
    return sorted(floor)
