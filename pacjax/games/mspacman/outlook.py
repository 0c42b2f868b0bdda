"""A defender's `features` of an action that is held for a tile, and how it stands to its teammates."""

import functools

import jax.numpy as jnp
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import added, all_but, once, one_of
from pacjax.core.features import Columns, closeness, where_legal
from pacjax.games.mspacman import features, holding, rules
from pacjax.games.mspacman.board import Board
from pacjax.games.mspacman.rules import State
from pacjax.mazes.graph import NODES_PER_TILE


def of_defender(board: Board, state: State, agent: int) -> Columns:
    me, prey = one_of(state.defenders, agent - 1), state.attacker
    others = all_but(state.defenders, agent - 1)
    ends = holding.ends(board, NODES_PER_TILE, state.maze, me, is_defender=True).spot
    legal = holding.legal(board, NODES_PER_TILE, state.maze, me, is_defender=True)

    def between(spot: Array, other: Array) -> Array:
        return board.between(state.maze, spot, other).astype(jnp.int32)

    def count(flags: list[Array]) -> Array:
        return once(added([flag / len(flags) for flag in flags]))

    own, now = between(prey.spot, ends), between(prey.spot, me.spot)
    theirs = [(between(prey.spot, one.spot), between(one.spot, ends), one.vulnerable == 0) for one in others]
    nodes, are_left = rules.power_pills(board, state)
    to_power = [
        jnp.where(is_left, between(node, ends), board.far)
        for node, is_left in zip(nodes, are_left, strict=True)
    ]
    columns = [
        # Those in front of it, and those behind.
        count([is_keen & (far + apart <= own + NODES_PER_TILE) for far, apart, is_keen in theirs]),
        count([is_keen & (own + apart <= far + NODES_PER_TILE) for far, apart, is_keen in theirs]),
        count([is_keen & (far < now) for far, _, is_keen in theirs]),
        count([one.lair > 0 for one in others]),
        count([one.vulnerable > 0 for one in others]),
        count(are_left),
        jnp.clip(own - between(board.step(state.maze, prey.spot, prey.heading), ends), -1, 1),
        jnp.clip((now - own) / NODES_PER_TILE, -1, 1),
        closeness(functools.reduce(jnp.minimum, to_power) / NODES_PER_TILE),
    ]
    own_columns = features.of_defender(board, NODES_PER_TILE, state, agent)
    return own_columns + where_legal(moves.as_mask(legal, len(ends)), columns)
