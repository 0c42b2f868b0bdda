"""The `.lay` format: a line of characters for each row of tiles, top row first."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

WALL, FLOOR, DOT, CAPSULE, PACMAN, GHOST = "% .oPG"
NUMBERED_STARTS = "1234"
TUNNEL = "="  # in the border; a wall in games that have no tunnels
_ALPHABET = "% .oPG=0123456789"  # the digits that are not starts are floor

MAX_SIDE = 128
_MAX_CHARACTERS = 1 << 18  # far more than the largest board with generous blank margins


@dataclasses.dataclass(frozen=True)
class Maze:
    """A rectangle of tiles inside a closed border. Tiles are (row, column), from the top left."""

    rows: tuple[str, ...]
    source: str = dataclasses.field(default="maze", compare=False)
    first_line: int = dataclasses.field(default=1, compare=False)  # where the rows stand in the source
    indents: tuple[int, ...] = dataclasses.field(default=(), compare=False, repr=False)

    def __str__(self) -> str:
        return "".join(f"{row}\n" for row in self.rows)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    def where(self, characters: str) -> np.ndarray:
        """bool[rows, columns]: the tiles that hold one of `characters`."""
        codes = np.frombuffer("".join(self.rows).encode(), np.uint8).reshape(self.shape)
        return np.isin(codes, list(characters.encode()))

    def find(self, characters: str) -> list[tuple[int, int]]:
        return [(row, column) for row, column in np.argwhere(self.where(characters)).tolist()]

    def ghost_starts(self) -> list[tuple[int, int]]:
        """In Berkeley's order: by digit (`G` counts as 1), then from the left, then from the bottom."""

        def order(tile: tuple[int, int]) -> tuple[str, int, int]:
            return self.rows[tile[0]][tile[1]].replace(GHOST, "1"), tile[1], -tile[0]

        return sorted(self.find(GHOST + NUMBERED_STARTS), key=order)

    def error(self, problem: str, tile: Sequence[int] | None = None) -> ValueError:
        """An error that points at the tile's place in the source."""
        if tile is None:
            return ValueError(f"{self.source}: {problem}")
        row, column = tile
        column += self.indents[row] if self.indents else 0
        return ValueError(f"{self.source}, line {self.first_line + row}, column {column + 1}: {problem}")


def read(path: str | os.PathLike[str]) -> Maze:
    return parse(read_text(path), os.fspath(path))


def read_text(path: str | os.PathLike[str]) -> str:
    """No more than `parse` needs to find that a file is too long."""
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            return file.read(_MAX_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise ValueError(f"{path}: not UTF-8 text; save the maze as UTF-8") from None
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None


def parse(text: str, source: str = "maze") -> Maze:
    """Blank margins are ignored. The first row sets the width, and wall beyond it is dropped."""
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"{source}: too long for a maze of at most {MAX_SIDE} x {MAX_SIDE} tiles")
    lines = text.splitlines()
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled:
        raise ValueError(f"{source}: the maze is empty")
    lines = lines[filled[0] : filled[-1] + 1]
    rows, indents = zip(*(_trimmed(line, len(lines[0].strip())) for line in lines), strict=True)
    ragged = Maze(rows, source, filled[0] + 1, indents)
    _check_rows(ragged)
    maze = dataclasses.replace(ragged, rows=tuple(row[: ragged.shape[1]] for row in ragged.rows))

    gaps = ~maze.where(WALL + TUNNEL)
    gaps[1:-1, 1:-1] = False
    if gaps.any():
        raise maze.error(f"the border is open; it must be wall ({WALL})", np.argwhere(gaps)[0].tolist())
    return maze


def _trimmed(line: str, width: int) -> tuple[str, int]:
    """The line's tiles, and their indent. A row that needs its outer spaces to be full has an open border."""
    if 0 < len(line.strip()) < width == len(line) and not line.strip()[0] == line.strip()[-1] == WALL:
        return line, 0
    return line.strip(), len(line) - len(line.lstrip())


def _check_rows(maze: Maze) -> None:
    height, width = maze.shape
    if max(height, width) > MAX_SIDE:
        tile = (0, MAX_SIDE) if width > MAX_SIDE else (MAX_SIDE, 0)
        raise maze.error(f"the maze is {width} x {height}, and the limit is {MAX_SIDE} x {MAX_SIDE}", tile)
    for row, tiles in enumerate(maze.rows):
        for column, character in enumerate(tiles):
            if character not in _ALPHABET:
                problem = f"unknown character {character!r}; use % . o P G =, digits and spaces"
                raise maze.error(problem, (row, column))
        if len(tiles) < width or tiles[width:].strip(WALL):
            problem = "short row" if len(tiles) < width else "long row"
            problem += f": it has {len(tiles)} tiles, and the first row has {width}"
            raise maze.error(problem, (row, min(len(tiles), width)))
