"""What comes of making one request for several ticks."""

import dataclasses
import functools
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import select
from pacjax.core.player import Act, Player, View
from pacjax.games.mspacman import rules
from pacjax.games.mspacman.board import Board, exits, node
from pacjax.games.mspacman.rules import Actor

_WAYS = np.array(moves.DIRECTIONS)
_ANY = 2 ** len(_WAYS) - 1


def legal(board: Board, ticks: int, maze: Array, actor: Actor, *, is_defender: bool) -> Array:
    """The set of requests that would be granted within so many ticks. In the lair, any."""
    if ticks == 1:
        ways = rules.onward_moves(actor) if is_defender else exits(actor.spot)
    else:
        ways = board.at(_tables(board, ticks, is_defender)[0], maze, actor.spot, actor.heading)
    return jnp.where(ways == 0, _ANY, ways).astype(jnp.int32)


def ends(board: Board, ticks: int, maze: Array, actor: Actor, *, is_defender: bool) -> Actor:
    """By request: where the actor ends up, at full speed."""
    index = actor.heading * len(_WAYS) + jnp.asarray(_WAYS, jnp.uint8)
    return Actor(
        *(board.at(table, maze, actor.spot, index) for table in _tables(board, ticks, is_defender)[1:])
    )


@dataclasses.dataclass(frozen=True)
class _Held:
    """Its memory is the tick of its last decision, and that decision."""

    act: Act
    ticks: int

    def __call__(
        self, params: Any, memory: tuple[Array, Array], view: View, random: Array
    ) -> tuple[Array, Any]:
        state, now, agent = view.state, view.state.level_time, view.agent
        actor = state.defenders[agent - 1] if agent else state.attacker
        ways = legal(view.game.board, self.ticks, state.maze, actor, is_defender=agent > 0)
        fresh, _ = self.act(params, None, dataclasses.replace(view, legal=ways), random)
        memory = select((now < memory[0]) | (now >= memory[0] + self.ticks), (now, fresh), memory)
        return memory[1], memory


def held(player: Player, ticks: int) -> Player:
    """A player with no memory, who decides as with `repeat=ticks` however often it is asked."""
    return Player(_Held(player.act, ticks), player.params, (np.int16(rules.LEVEL_TICKS), np.int32(0)))


@functools.lru_cache(8)
def _tables(board: Board, ticks: int, is_defender: bool) -> tuple[np.ndarray, ...]:
    """[maze, node, heading] of sets; and [maze, node, heading and request] of spots and of headings."""
    shape = (*board.spots.shape, len(_WAYS), len(_WAYS))
    spots = np.broadcast_to(board.spots[..., None, None], shape)
    heading = np.broadcast_to(_WAYS[:, None], shape)
    was_granted = np.zeros(shape, bool)
    for _ in range(ticks):
        ways = exits(spots)
        onwards = ways & ~(1 << (heading ^ 1))
        if is_defender:
            ways = np.where(onwards == 0, ways, onwards)
            heading = np.where(np.bitwise_count(ways) == 1, np.bitwise_count(ways - 1), heading)
        is_granted = ways >> _WAYS & 1 == 1
        heading, was_granted = np.where(is_granted, _WAYS, heading), was_granted | is_granted
        spots = board.steps[board.mazes[..., None, None], node(spots), heading]
    flat = (*board.spots.shape, -1)
    return (
        (was_granted << _WAYS).sum(-1, dtype=np.uint8),
        spots.reshape(flat),
        heading.astype(np.uint8).reshape(flat),
    )
