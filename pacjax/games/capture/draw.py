"""Draws Capture the Flag: each half in its team's colour, and agents as ghosts at home and Pacmen away."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.art import actors
from pacjax.art.scenery import scenery
from pacjax.art.sprites import glide, paste
from pacjax.core.arrays import of_maze
from pacjax.games.capture import astar, rules
from pacjax.games.capture.board import AGENTS, NO_CELL, Board
from pacjax.games.capture.rules import State
from pacjax.games.capture.survey import Survey

_WALL_COLOURS = ((235, 60, 50), (50, 110, 255))  # by team
_AGENT_COLOURS = ((255, 70, 60), (90, 170, 255), (255, 160, 60), (60, 235, 220))
# For no zone, a dead end, its exit, and danger.
_TINTS = np.array([(0, 0, 0), (0, 110, 30), (20, 70, 190), (170, 0, 130)], np.uint8)


def render(
    board: Board, before: State, state: State, phase: Array | float, pixels: int, *, overlay: bool
) -> Array:
    def upright(cells: Array) -> Array:
        return cells[: board.area].reshape(board.width, board.height).T[::-1]

    capsules = board.cells.unpack(board.cells.without(board.cells.of(state.capsules), jnp.int32(NO_CELL)))
    items = upright(board.cells.unpack(state.dots) + 2 * capsules)
    is_blue = np.arange(board.width) >= board.width // 2
    image = scenery(board.floor, state.maze, items, pixels, _WALL_COLOURS, is_blue)
    if overlay:
        image = jnp.maximum(
            image, jnp.asarray(_TINTS)[upright(_zones(board, state))].repeat(pixels, 0).repeat(pixels, 1)
        )

    for earlier, agent, colour in zip(before.agents, state.agents, _AGENT_COLOURS, strict=True):
        x, y = glide(rules.coordinates(board, earlier.cell), rules.coordinates(board, agent.cell), phase)
        place = board.height - 1 - y, x
        ghost = actors.ghost(agent.heading, agent.scared, colour, pixels)
        sprite = jnp.where(agent.is_pacman, actors.pacman(agent.heading, *place, pixels, colour), ghost)
        image = paste(image, sprite * (agent.cell != NO_CELL), *place)
    return image


def _zones(board: Board, state: State) -> Array:
    """By cell, its place among the tints. Danger is what the A* team would avoid, given its sight."""
    is_exit = board.open & ~board.dead_ends & (board.count_around(board.dead_ends) > 0)
    surveys = [Survey(board, rules.sight(board, state, index, jnp.uint32(0)), index) for index in AGENTS]
    danger = functools.reduce(
        jnp.bitwise_or, [survey.danger(astar.THRESHOLDS["threat_timer"]) for survey in surveys]
    )
    is_dangerous = board.cells.unpack(danger) & of_maze(board.open, state.maze)
    return jnp.where(is_dangerous, 3, of_maze((board.dead_ends + 2 * is_exit).astype(np.uint8), state.maze))
