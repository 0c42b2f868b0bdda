"""Mazes as data: read from `.lay` text, bundled, or generated from a seed."""

from pacjax.mazes.contest import generate_contest
from pacjax.mazes.generator import generate
from pacjax.mazes.layout import Maze, parse, read
from pacjax.mazes.sources import bundled, resolve

__all__ = ["Maze", "bundled", "generate", "generate_contest", "parse", "read", "resolve"]
