"""Draws Dots."""

from jax import Array

from pacjax.art import actors
from pacjax.art.scenery import scenery
from pacjax.art.sprites import paste
from pacjax.games.dots import rules
from pacjax.games.dots.board import DOT, QUARTERS, Board
from pacjax.games.dots.rules import State


def render(board: Board, state: State, pixels: int) -> Array:
    image = scenery(board.floor, state.maze, state.tiles[: board.height * board.width] == DOT, pixels)
    place = state.pacman.row / QUARTERS, state.pacman.column / QUARTERS
    image = paste(image, actors.pacman(state.pacman.heading, *place, pixels), *place)
    for index, ghost in enumerate(state.ghosts):
        sprite = actors.ghost(ghost.heading, 0, actors.ghost_colour(index), pixels) * rules.is_present(ghost)
        image = paste(image, sprite, ghost.row / QUARTERS, ghost.column / QUARTERS)
    return image
