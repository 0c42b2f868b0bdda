"""Scripted attackers."""

import functools
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import least, once, select
from pacjax.core.player import Player, View
from pacjax.games.mspacman import rules
from pacjax.games.mspacman.board import Board, exits
from pacjax.games.mspacman.rules import State
from pacjax.games.mspacman.steering import steer
from pacjax.mazes.graph import FILE_ORDER

FREE, SEEK, HOLD = range(3)
_NOTHING = 2**16  # the distance of what is missing

RANGES = {
    "safe_range": 4.0,  # a step is safe if it ends further than this from every threat
    "prey_range": 50.0,
    "commit_range": 10.0,  # a threat this near makes it eat the power pill beside which it waits
}


class Mind(NamedTuple):
    mode: Any
    held: Any  # the node of the power pill beside which it waits
    commits: Any
    inward: Any


class Target(NamedTuple):
    spot: Array
    distance: Array
    way: Array

    @property
    def exists(self) -> Array:
        return self.distance < _NOTHING


def devastator(params: dict[str, Array], mind: Mind, view: View, random: Array) -> tuple[Array, Mind]:
    """The course's benchmark. It hunts prey, or waits beside a power pill for a threat, or eats pills."""
    board, state = view.game.board, view.state
    is_threat = [(one.lair == 0) & (one.vulnerable == 0) for one in state.defenders]
    safe = _safe_moves(board, state, is_threat, params["safe_range"])

    def nearest(spots: list[Array], counts: list[Array], ways: Array) -> Target:
        found = Target(state.attacker.spot, jnp.int32(_NOTHING), jnp.int32(0))
        for spot, counted in zip(spots, counts, strict=True):
            distance = board.between(state.maze, state.attacker.spot, spot).astype(jnp.int32)
            way = steer(board, state.maze, state.attacker, spot)
            is_nearer = counted & moves.allows(ways, way) & (distance < found.distance)
            found = once(select(is_nearer, Target(spot, distance, way), found))
        return found

    spots = [one.spot for one in state.defenders]
    prey = nearest(spots, [one.vulnerable > 0 for one in state.defenders], safe)
    threat = nearest(spots, is_threat, jnp.int32(~0))
    power = nearest(*rules.power_pills(board, state), safe)

    mode = jnp.where(~power.exists | (mind.mode == HOLD) & (power.spot != mind.held), FREE, mind.mode)
    hunts = (mode == FREE) & (prey.distance <= params["prey_range"])
    all_threaten = functools.reduce(jnp.logical_and, is_threat)
    mode = once(jnp.where((mode == FREE) & ~hunts & power.exists & all_threaten, SEEK, mode))
    arrives = (mode == SEEK) & (power.distance <= 1)
    mode = jnp.where(arrives, HOLD, mode)
    commits = mind.commits & ~arrives | (threat.distance <= params["commit_range"])
    inward = mind.inward & ~arrives

    to_pill = _nearest_pill_move(board, state, safe)
    retreat = steer(
        board, state.maze, state.attacker, jnp.where(mode == HOLD, power.spot, threat.spot), away=True
    )
    action = jnp.select(
        [hunts, (mode == SEEK) | (mode == HOLD) & (commits | inward), (mode == FREE) & (to_pill != 0)],
        [prey.way, power.way, moves.first(to_pill)],
        retreat,
    )
    return action, Mind(mode, power.spot, commits, ~inward)


def random_move(params: None, memory: None, view: View, random: Array) -> tuple[Array, None]:
    return moves.any_of(exits(view.state.attacker.spot).astype(jnp.int32), view.num_actions, random), memory


def random_forward(params: None, memory: None, view: View, random: Array) -> tuple[Array, None]:
    """Never turns back."""
    ways = rules.onward_moves(view.state.attacker).astype(jnp.int32)
    return moves.any_of(ways, view.num_actions, random), memory


def _safe_moves(board: Board, state: State, is_threat: list[Array], safe_range: Array) -> Array:
    """It guesses that each threat takes the first of its moves."""
    guesses = [
        board.step(
            state.maze, one.spot, moves.first_in(FILE_ORDER, rules.onward_moves(one).astype(jnp.int32))
        )
        for one in state.defenders
    ]
    flags = []
    for way in moves.DIRECTIONS:
        there = board.step(state.maze, state.attacker.spot, jnp.uint8(way))
        is_clear = [
            ~threatens | (board.between(state.maze, there, guess) > safe_range)
            for guess, threatens in zip(guesses, is_threat, strict=True)
        ]
        flags.append(functools.reduce(jnp.logical_and, is_clear))
    return once(moves.from_flags(flags))


def _nearest_pill_move(board: Board, state: State, safe: Array) -> Array:
    """The set of the one move towards the nearest pill to which a safe move leads; or the empty set."""
    keys = board.at(_pill_keys(board), state.maze, state.attacker.spot)
    wanted = board.items.unpack(state.items).astype(jnp.uint16) * once(safe.astype(jnp.uint16))
    best = least(jnp.where(keys & wanted != 0, keys, np.uint16(0xFFF0)))
    return (best & 0xF).astype(jnp.int32)


@functools.lru_cache(4)
def _pill_keys(board: Board) -> np.ndarray:
    """uint16[maze, node, item]: its rank by distance, above four bits with the set of the move towards it."""
    ranks = board.item_distances.argsort(-1, stable=True).argsort(-1)
    ways = board.advice[board.mazes, board.item_nodes].swapaxes(1, 2) & 3
    return (ranks << 4 | ~board.is_power * (1 << ways)).astype(np.uint16)


PLAYERS = {
    "devastator": Player(devastator, RANGES, Mind(np.uint8(FREE), np.uint32(0), np.False_, np.False_)),
    "random": Player(random_move),
    "random_forward": Player(random_forward),
}
