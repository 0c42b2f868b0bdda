"""Draws Pacman."""

from jax import Array

from pacjax.art import actors
from pacjax.art.scenery import scenery
from pacjax.art.sprites import paste
from pacjax.core.arrays import lookup, of_maze
from pacjax.games.pacman import rules
from pacjax.games.pacman.board import HALVES, Board
from pacjax.games.pacman.rules import State


def render(board: Board, state: State, pixels: int) -> Array:
    items = lookup(board.items.unpack(state.items), board.item_number) * of_maze(board.kind, state.maze)
    image = scenery(board.floor, state.maze, items, pixels)
    place = state.pacman.row / HALVES, state.pacman.column / HALVES
    image = paste(image, actors.pacman(state.pacman.heading, *place, pixels), *place)
    for index, ghost in enumerate(state.ghosts):
        sprite = actors.ghost(ghost.heading, ghost.scared, actors.ghost_colour(index), pixels)
        image = paste(image, sprite * rules.is_present(ghost), ghost.row / HALVES, ghost.column / HALVES)
    return image
