"""Scripted defenders. Defender `i` is agent `i + 1`."""

import functools
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import of_maze, once
from pacjax.core.player import Player, View
from pacjax.games.mspacman import rules
from pacjax.games.mspacman.board import BOTTOM_LEFT, BOTTOM_RIGHT, TOP_LEFT, TOP_RIGHT, Board
from pacjax.games.mspacman.steering import steer
from pacjax.mazes.graph import NONE

LAIR, SCATTER, CHASE = range(3)
_HOMES = (TOP_RIGHT, TOP_LEFT, BOTTOM_LEFT, BOTTOM_RIGHT)
_LOOK_AHEAD = {1: 4, 3: 2}  # nodes, by defender
_SHY, _SHY_RANGE = 2, 40  # the defender who goes home when the attacker is this near
_LONG_SCATTERS, _LONG_SCATTER_TICKS, _SHORT_SCATTER_TICKS = 2, 100, 50
_TIMED_CHASES, _CHASE_TICKS = 3, 500


class Schedule(NamedTuple):
    mode: Any  # a fright interrupts it
    is_frightened: Any
    timer: Any  # ticks in this mode
    scatters: Any  # ended so far, counted up to _LONG_SCATTERS
    chases: Any


def original(params: None, schedule: Schedule, view: View, random: Array) -> tuple[Array, Schedule]:
    """The course's benchmark: the arcade's ghosts, who scatter to their corners and chase by turns."""
    board, state, index = view.game.board, view.state, view.agent - 1
    me, prey = state.defenders[index], state.attacker.spot
    schedule = once(_advanced(schedule, me))
    chases = schedule.mode == CHASE
    if index == 0:
        chases |= schedule.scatters == _LONG_SCATTERS
    elif index == _SHY:
        chases &= board.between(state.maze, prey, me.spot) > _SHY_RANGE
    else:
        prey = board.at(_ahead(board, _LOOK_AHEAD[index]), state.maze, prey, state.attacker.heading)
    home = of_maze(board.corner_nodes[:, _HOMES[index]], state.maze)
    return steer(board, state.maze, me, jnp.where(chases & ~schedule.is_frightened, prey, home)), schedule


def random_move(params: None, memory: None, view: View, random: Array) -> tuple[Array, None]:
    ways = rules.onward_moves(view.state.defenders[view.agent - 1]).astype(jnp.int32)
    return moves.any_of(ways, view.num_actions, random), memory


def _advanced(old: Schedule, me: rules.Defender) -> Schedule:
    """At most one change a tick."""
    is_running = ~old.is_frightened & (old.mode != LAIR)
    timer, is_calm = jnp.minimum(old.timer + is_running, _CHASE_TICKS), is_running & (me.vulnerable == 0)
    scatter_ticks = jnp.where(old.scatters < _LONG_SCATTERS, _LONG_SCATTER_TICKS, _SHORT_SCATTER_TICKS)
    ends_scatter = once(is_calm & (old.mode == SCATTER) & (timer >= scatter_ticks))
    ends_chase = once(is_calm & (old.mode == CHASE) & (old.chases < _TIMED_CHASES) & (timer >= _CHASE_TICKS))
    scatters = ends_chase | (old.mode == LAIR) & (me.lair == 0)
    mode = jnp.where(scatters, SCATTER, jnp.where(ends_scatter, CHASE, old.mode))
    return Schedule(
        mode=jnp.where(old.is_frightened & (me.lair > 0), LAIR, mode),
        is_frightened=(old.mode != LAIR) & (me.vulnerable > 0),
        timer=jnp.where(scatters | ends_scatter, 0, timer),
        scatters=jnp.minimum(old.scatters + ends_scatter, _LONG_SCATTERS),
        chases=old.chases + ends_chase,
    )


@functools.lru_cache(8)
def _ahead(board: Board, links: int) -> np.ndarray:
    """uint32[maze, node, heading]: the node so many links on, and after going up as many to the left, as in
    the arcade. Where a link is missing, the node itself."""
    here = np.broadcast_to(np.arange(board.num_nodes), board.spots.shape)
    columns = []
    for heading in moves.DIRECTIONS:
        there = here
        for way in [heading] * links + [moves.LEFT] * links * (heading == moves.UP):
            there = np.where(there == NONE, NONE, board.neighbours[board.mazes, there, way])
        columns.append(np.where(there == NONE, here, there))
    return np.stack(columns, -1).astype(np.uint32)


ORIGINAL = Player(original, None, Schedule(np.uint8(LAIR), np.False_, np.int16(0), np.uint8(0), np.uint8(0)))
RANDOM = Player(random_move)
