"""Directions, grids and agents."""

import dataclasses
from collections.abc import Sequence
from typing import Any, ClassVar, Self

Position = tuple[Any, Any]

ACTIONS = ("North", "South", "West", "East", "Stop")  # by our action numbers
_CLOCKWISE = ("North", "East", "South", "West")
_VECTORS = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0), "Stop": (0, 0)}


def _turned(quarters: int) -> dict[str, str]:
    return {way: _CLOCKWISE[(place + quarters) % 4] for place, way in enumerate(_CLOCKWISE)} | {
        "Stop": "Stop"
    }


class Directions:
    NORTH, SOUTH, WEST, EAST, STOP = ACTIONS
    RIGHT: ClassVar = _turned(1)
    REVERSE: ClassVar = _turned(2)
    LEFT: ClassVar = _turned(3)


class Agent:
    def __init__(self, index: int = 0) -> None:
        self.index = index

    def getAction(self, state: Any) -> str:
        raise NotImplementedError(f"{type(self).__name__} has no getAction")


@dataclasses.dataclass(unsafe_hash=True)
class Configuration:
    pos: Position
    direction: str

    def getPosition(self) -> Position:
        return self.pos

    def getDirection(self) -> str:
        return self.direction


@dataclasses.dataclass(unsafe_hash=True)
class AgentState:
    start: Configuration
    configuration: Configuration | None  # None while it is hidden
    isPacman: bool
    scaredTimer: int
    numCarrying: int
    numReturned: int

    def getPosition(self) -> Position | None:
        return self.configuration.pos if self.configuration else None

    def getDirection(self) -> str | None:
        return self.configuration.direction if self.configuration else None

    def copy(self) -> Self:
        return dataclasses.replace(self)


class Grid:
    """`grid[x][y]`, with y counted from the bottom."""

    def __init__(self, width: int, height: int, initialValue: Any = False) -> None:
        self.width, self.height = width, height
        self.data = [[initialValue] * height for _ in range(width)]

    @classmethod
    def of(cls, columns: Sequence[Sequence[Any]]) -> Self:
        grid = cls(len(columns), len(columns[0]))
        grid.data = [list(column) for column in columns]
        return grid

    def __getitem__(self, x: int) -> list[Any]:
        return self.data[x]

    def __setitem__(self, x: int, column: list[Any]) -> None:
        self.data[x] = column

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and self.data == other.data

    def __hash__(self) -> int:
        return hash(tuple(map(tuple, self.data)))

    def __str__(self) -> str:
        return "\n".join(
            "".join(str(cell)[0] for cell in row) for row in reversed([*zip(*self.data, strict=True)])
        )

    def copy(self) -> Self:
        return self.of(self.data)

    deepCopy = shallowCopy = copy

    def count(self, item: Any = True) -> int:
        return sum(column.count(item) for column in self.data)

    def asList(self, key: Any = True) -> list[tuple[int, int]]:
        return [
            (x, y)
            for x, column in enumerate(self.data)
            if key in column
            for y, cell in enumerate(column)
            if cell == key
        ]


class Actions:
    _directions: ClassVar = _VECTORS
    _directionsAsList: ClassVar = list(_VECTORS.items())

    @staticmethod
    def reverseDirection(action: str) -> str:
        return Directions.REVERSE.get(action, action)

    @staticmethod
    def directionToVector(direction: str, speed: float = 1.0) -> tuple[float, float]:
        right, up = _VECTORS[direction]
        return right * speed, up * speed

    @staticmethod
    def vectorToDirection(vector: Position) -> str:
        return next(
            (way for way, (right, up) in _VECTORS.items() if right * vector[0] + up * vector[1] > 0), "Stop"
        )

    @staticmethod
    def getSuccessor(position: Position, action: str) -> Position:
        right, up = Actions.directionToVector(action)
        return position[0] + right, position[1] + up

    @staticmethod
    def getPossibleActions(config: Configuration, walls: Grid) -> list[str]:
        return list(_open_ways(config.pos, walls))

    @staticmethod
    def getLegalNeighbors(position: Position, walls: Grid) -> list[tuple[int, int]]:
        """The position itself is the last of them."""
        return list(_open_ways(position, walls).values())


def _open_ways(position: Position, walls: Grid) -> dict[str, tuple[int, int]]:
    cells = {
        way: (int(position[0] + 0.5) + right, int(position[1] + 0.5) + up)
        for way, (right, up) in _VECTORS.items()
    }
    return {
        way: (x, y)
        for way, (x, y) in cells.items()
        if 0 <= x < walls.width and 0 <= y < walls.height and not walls[x][y]
    }
