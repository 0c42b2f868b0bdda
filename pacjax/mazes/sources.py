"""Turns the `maze` option into a pool of mazes."""

import functools
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from pacjax.mazes.contest import generate_contest
from pacjax.mazes.generator import generate
from pacjax.mazes.layout import Maze, parse, read

Source = str | Maze

MAX_POOL = 4096
_BUNDLED = Path(__file__).with_name("bundled")
_SEEDS = re.compile(r"random:([0-9]+)(?:-([0-9]+))?")
_FIRST_POOL_SEED = 1_000_000  # far from the seeds that people type, so those stay unseen


class Family(NamedTuple):
    """Mazes that suit the same games."""

    used_by: str
    generate: Callable[[int], Maze]
    pool_size: int  # of `random`


FAMILIES = {
    "pacman": Family("pacman and dots", generate, 256),
    "capture": Family("capture", generate_contest, 64),
    "mspacman": Family("mspacman", functools.partial(generate, width=27, height=21, ghosts=1, capsules=4), 4),
}


def bundled(family: str = "pacman") -> list[str]:
    """Names of the mazes that ship with the package, smallest first."""
    files = (_BUNDLED / family).glob("*.lay")
    return [path.stem for path in sorted(files, key=lambda path: (path.stat().st_size, path.name))]


def resolve(source: Source | Sequence[Source], family: str = "pacman") -> tuple[Maze, ...]:
    """The mazes, all of one size, that `source` stands for.

    A source is a bundled name, a path, `random:7`, `random:0-99`, `random`, a maze's text or a Maze.
    """
    pool = tuple(maze for one in listed(source) for maze in _resolve_one(one, family))
    _check_count(len(pool))
    for maze in pool:
        if maze.shape != pool[0].shape:
            sizes = [" x ".join(map(str, each.shape[::-1])) for each in (maze, pool[0])]
            raise maze.error(f"mazes of a pool must have one size; this is {sizes[0]}, the first {sizes[1]}")
    return pool


def listed(source: Source | Sequence[Source]) -> Sequence[Source]:
    return source if isinstance(source, list | tuple) else [source]  # type: ignore[list-item]


def is_built_in(source: Source) -> bool:
    names = ["random", *(name for family in FAMILIES for name in bundled(family))]
    return isinstance(source, str) and bool(source in names or _SEEDS.fullmatch(source))


@functools.lru_cache(MAX_POOL)
def _generated(family: str, seed: int) -> Maze:
    return FAMILIES[family].generate(seed)


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_POOL:
        raise ValueError(f"a pool must hold from 1 to {MAX_POOL} mazes, not {max(count, 0)}")


def _resolve_one(source: Source, family: str) -> list[Maze]:
    if isinstance(source, Maze):
        return [source]
    if isinstance(source, str):
        if "\n" in source:
            return [parse(source)]
        if source in bundled(family):
            return [parse((_BUNDLED / family / f"{source}.lay").read_text(encoding="utf-8"), source)]
        if source == "random":
            source = f"random:{_FIRST_POOL_SEED}-{_FIRST_POOL_SEED + FAMILIES[family].pool_size - 1}"
        if match := _SEEDS.fullmatch(source):
            first, last = int(match[1]), int(match[2] or match[1])
            _check_count(last + 1 - first)
            return [_generated(family, seed) for seed in range(first, last + 1)]
    path = Path(source).expanduser()
    if path.exists():
        return [read(path)]
    valid = ", ".join([*bundled(family), "random", "random:SEED", "random:FIRST-LAST"])
    raise ValueError(f"unknown maze {str(source)!r}: there is no such file; give a path or one of: {valid}")
