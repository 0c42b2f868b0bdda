"""Turns the `maze` option into a pool of mazes."""

import re
from collections.abc import Sequence
from pathlib import Path

from pacjax.mazes.generator import generate
from pacjax.mazes.layout import Maze, parse, read

Source = str | Maze

MAX_POOL = 4096
_BUNDLED = Path(__file__).with_name("bundled")
_DEFAULT_POOL = "random:1000000-1000255"  # far from the seeds that people type, so those stay unseen
_SEEDS = re.compile(r"random:([0-9]+)(?:-([0-9]+))?")


def bundled() -> list[str]:
    """Names of the mazes that ship with the package, smallest first."""
    return [path.stem for path in sorted(_BUNDLED.glob("*.lay"), key=lambda path: path.stat().st_size)]


def resolve(source: Source | Sequence[Source]) -> tuple[Maze, ...]:
    """The mazes, all of one size, that `source` stands for.

    A source is a bundled name, a path, `random:7`, `random:0-99`, `random`, a maze's text or a Maze.
    """
    pool = tuple(maze for one in _listed(source) for maze in _resolve_one(one))
    _check_count(len(pool))
    for maze in pool:
        if maze.shape != pool[0].shape:
            sizes = [" x ".join(map(str, each.shape[::-1])) for each in (maze, pool[0])]
            raise maze.error(f"mazes of a pool must have one size; this is {sizes[0]}, the first {sizes[1]}")
    return pool


def self_contained(source: Source | Sequence[Source]) -> str | tuple[str, ...]:
    """`source` with each file replaced by its text, so that a saved run depends on no other file."""
    texts = tuple(one if _is_built_in(one) else str(_resolve_one(one)[0]) for one in _listed(source))
    return str(texts[0]) if len(texts) == 1 else tuple(map(str, texts))


def _listed(source: Source | Sequence[Source]) -> Sequence[Source]:
    return source if isinstance(source, list | tuple) else [source]  # type: ignore[list-item]


def _is_built_in(source: Source) -> bool:
    return isinstance(source, str) and bool(source in (*bundled(), "random") or _SEEDS.fullmatch(source))


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_POOL:
        raise ValueError(f"a pool must hold from 1 to {MAX_POOL} mazes, not {max(count, 0)}")


def _resolve_one(source: Source) -> list[Maze]:
    if isinstance(source, Maze):
        return [source]
    if isinstance(source, str):
        if "\n" in source:
            return [parse(source)]
        if source in bundled():
            return [parse((_BUNDLED / f"{source}.lay").read_text(encoding="utf-8"), source)]
        if match := _SEEDS.fullmatch(_DEFAULT_POOL if source == "random" else source):
            first, last = int(match[1]), int(match[2] or match[1])
            _check_count(last + 1 - first)
            return [generate(seed) for seed in range(first, last + 1)]
    path = Path(source).expanduser()
    if path.exists():
        return [read(path)]
    valid = ", ".join([*bundled(), "random", "random:SEED", "random:FIRST-LAST"])
    raise ValueError(f"unknown maze {str(source)!r}: there is no such file; give a path or one of: {valid}")
