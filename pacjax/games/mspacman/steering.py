"""The engine's help for its players: the way towards a spot, or away from it."""

import jax.numpy as jnp
from jax import Array

from pacjax.core import moves
from pacjax.games.mspacman.board import Board, node
from pacjax.games.mspacman.rules import Actor, Defender

NO_REQUEST = -1


def steer(board: Board, maze: Array, actor: Actor, target: Array, *, away: Array | bool = False) -> Array:
    """int32. `target` is a spot or a node outside the lair. A defender does not turn back, and in the lair it
    requests nothing."""
    advice = board.at(board.advice, maze, target, node(actor.spot))
    advice = jnp.where(away, advice >> 4, advice)
    if not isinstance(actor, Defender):
        return (advice & 3).astype(jnp.int32)
    way = jnp.where(advice & 3 == moves.opposite(actor.heading), advice >> 2, advice) & 3
    return jnp.where(actor.lair > 0, NO_REQUEST, way.astype(jnp.int32))
