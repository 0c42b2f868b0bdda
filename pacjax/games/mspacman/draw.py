"""Draws Ms. Pac-Man. Each level has its colour."""

import jax.numpy as jnp
from jax import Array

from pacjax.art import actors
from pacjax.art.scenery import scenery
from pacjax.art.sprites import glide, paste
from pacjax.games.mspacman import tiles
from pacjax.games.mspacman.board import Board, column, row
from pacjax.games.mspacman.rules import Actor, State
from pacjax.mazes.graph import NODES_PER_TILE

_WALL_COLOURS = ((255, 130, 170), (70, 190, 255), (230, 150, 70), (90, 220, 120))  # by maze
_LAIR_PLACES = (-1, 0, 1, 2)  # tiles to the right of its node
_TICKS_PER_BLINK = 2 * NODES_PER_TILE


def render(board: Board, before: State, state: State, phase: Array | float, pixels: int) -> Array:
    pills, power_pills = map(tiles.layout(board).unpack, tiles.pills(board, state))
    shades = board.mazes[..., None] % len(_WALL_COLOURS)
    image = scenery(tiles.floor(board), state.maze, pills + 2 * power_pills, pixels, _WALL_COLOURS, shades)
    place = glide(_place(before.attacker), _place(state.attacker), phase)
    image = paste(image, actors.pacman(state.attacker.heading, *place, pixels), *place)
    for index, (one, aside) in enumerate(zip(state.defenders, _LAIR_PLACES, strict=True)):
        scared = -(-one.vulnerable.astype(jnp.int32) // _TICKS_PER_BLINK)
        sprite = actors.ghost(one.heading, scared, actors.ghost_colour(index), pixels)
        down, across = glide(_place(before.defenders[index]), _place(one), phase)
        image = paste(image, sprite, down, across + aside * (one.lair > 0))
    return image


def _place(actor: Actor) -> tuple[Array, Array]:
    return row(actor.spot) / NODES_PER_TILE, column(actor.spot) / NODES_PER_TILE
