"""The students' team of the GatorRaider course: two chasers, and two guards of the power pills."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import lookup, of_maze
from pacjax.core.player import Player, View
from pacjax.games.mspacman.board import CORNERS, row
from pacjax.games.mspacman.steering import steer
from pacjax.mazes.graph import NODES_PER_TILE

CHASER, WARY_CHASER, TOP_GUARD, BOTTOM_GUARD = range(4)

RANGES = {
    "flee_range": 120.0,  # a vulnerable defender runs from an attacker this near
    "power_range": 30.0,  # with the attacker this near a power pill, the wary chaser and its guards back off
    "retreat_range": 60.0,  # a guard, to this far from the pill
    "cut_off_range": 10.0,  # from further than this, the wary chaser makes for the attacker's next junction
    "attack_range": 10.0,  # a guard leaves its post for an attacker this near
}

# The power pills left, and the posts of the top and the bottom guard: with the attacker in the top half, and
# with it in the bottom half. Corners are Top or Bottom, Left or Right.
_POSTS = {
    "TL TR BL BR": ("TL BL", "TR BR"),
    "TL TR BL": ("TL BL", "TR TR"),
    "TL TR BR": ("TL TL", "TR BR"),
    "TL BL BR": ("TL BL", "BR BR"),
    "TR BL BR": ("BL BL", "TR BR"),
    "TL BL": ("TL BL", "TL BL"),
    "TR BR": ("TR BR", "TR BR"),
    "TL TR": ("TL TL", "TL TL"),
    "TL BR": ("TL TL", "TL TL"),
    "BL BR": ("BR BR", "BL BL"),
    "TR BL": ("TR TR", "BL BL"),
    **{corner: (f"{corner} {corner}",) * 2 for corner in ("TL", "TR", "BL", "BR")},
}


def guards(params: dict[str, Array], memory: None, view: View, random: Array) -> tuple[Array, None]:
    board, state, role = view.game.board, view.state, view.agent - 1
    me, attacker = state.defenders[role], state.attacker.spot
    distance = board.between(state.maze, attacker, me.spot)
    flees = (me.vulnerable > 0) & (distance <= params["flee_range"])
    is_left = [
        board.items.contains(state.items, of_maze(board.corner_items[:, c], state.maze)) for c in CORNERS
    ]
    target = attacker
    if role == WARY_CHASER:
        for corner in CORNERS:
            to_pill = board.between(state.maze, attacker, of_maze(board.corner_nodes[:, corner], state.maze))
            flees |= is_left[corner] & (to_pill <= params["power_range"])
        junction = board.at(board.corridors[0], state.maze, attacker, state.attacker.heading)
        target = jnp.where(flees | (distance <= params["cut_off_range"]), attacker, junction)
    elif role != CHASER:
        left, is_low = moves.from_flags(is_left), 2 * row(attacker) > NODES_PER_TILE * (board.height - 1)
        post = of_maze(board.corner_nodes, state.maze, lookup(_posts()[..., role - TOP_GUARD], left, is_low))
        is_on_duty = ~flees & (left != 0) & (distance > params["attack_range"])
        is_alarmed = board.between(state.maze, post, attacker) <= params["power_range"]
        flees |= (
            is_on_duty & is_alarmed & (board.between(state.maze, post, me.spot) < params["retreat_range"])
        )
        target = jnp.where(is_on_duty, post, attacker)
    return steer(board, state.maze, me, target, away=flees), memory


@functools.cache
def _posts() -> np.ndarray:
    """[set of power pills, the attacker's half, guard]: a corner."""

    def corners(names: str) -> list[int]:
        return [["TL", "TR", "BL", "BR"].index(name) for name in names.split()]

    table = np.zeros((2 ** len(CORNERS), 2, 2), np.uint8)
    for left, halves in _POSTS.items():
        table[sum(1 << corner for corner in corners(left))] = [corners(posts) for posts in halves]
    return table


GUARDS = Player(guards, RANGES)
