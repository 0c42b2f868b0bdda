"""The `features` of an action that is held for a tile, whatever the game's `repeat`, so that a policy plays
alike at any. For a defender there follows how it stands to its teammates."""

import functools

import jax.numpy as jnp
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import added, once
from pacjax.core.features import closeness, widened
from pacjax.games.mspacman import features, holding, rules
from pacjax.games.mspacman.board import Board
from pacjax.games.mspacman.rules import State
from pacjax.mazes.graph import NODES_PER_TILE


def of_attacker(board: Board, state: State, agent: int) -> Array:
    return features.of_attacker(board, NODES_PER_TILE, state, agent)


def of_defender(board: Board, state: State, agent: int) -> Array:
    me, prey = state.defenders[agent - 1], state.attacker
    others = [one for index, one in enumerate(state.defenders, 1) if index != agent]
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
        count(
            [is_keen & (far + apart <= own + NODES_PER_TILE) for far, apart, is_keen in theirs]
        ),  # in front
        count([is_keen & (own + apart <= far + NODES_PER_TILE) for far, apart, is_keen in theirs]),  # behind
        count([is_keen & (far < now) for far, _, is_keen in theirs]),
        count([one.lair > 0 for one in others]),
        count([one.vulnerable > 0 for one in others]),
        count(are_left),
        jnp.clip(own - between(board.step(state.maze, prey.spot, prey.heading), ends), -1, 1),
        jnp.clip((now - own) / NODES_PER_TILE, -1, 1),
        closeness(functools.reduce(jnp.minimum, to_power) / NODES_PER_TILE),
    ]
    rows = features.of_defender(board, NODES_PER_TILE, state, agent)
    return widened(rows, moves.as_mask(legal, len(ends)), columns)
