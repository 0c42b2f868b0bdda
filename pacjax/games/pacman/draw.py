"""Draws Pacman."""

from jax import Array

from pacjax.art import actors
from pacjax.art.scenery import scenery
from pacjax.art.sprites import glide, paste
from pacjax.games.pacman import rules
from pacjax.games.pacman.board import HALVES, Board
from pacjax.games.pacman.rules import Actor, State


def render(board: Board, before: State, state: State, phase: Array | float, pixels: int) -> Array:
    items = rules.items_by_tile(board, state)
    image = scenery(board.floor, state.maze, items, pixels)
    place = _place(before.pacman, state.pacman, phase)
    image = paste(image, actors.pacman(state.pacman.heading, *place, pixels), *place)
    for index, ghost in enumerate(state.ghosts):
        sprite = actors.ghost(ghost.heading, ghost.scared, actors.ghost_colour(index), pixels)
        image = paste(image, sprite * rules.is_present(ghost), *_place(before.ghosts[index], ghost, phase))
    return image


def _place(before: Actor, after: Actor, phase: Array | float) -> tuple[Array, Array]:
    return glide(
        (before.row / HALVES, before.column / HALVES), (after.row / HALVES, after.column / HALVES), phase
    )
