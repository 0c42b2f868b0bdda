"""The rules of GatorRaider. In a tick, the attacker and the four defenders each move one node."""

from collections.abc import Sequence

import jax.numpy as jnp
import numpy as np
from flax import struct
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import lookup, of_maze, once, select
from pacjax.core.moves import DOWN, LEFT, RIGHT, UP
from pacjax.games.mspacman.board import PILL_POINTS, POWER_POINTS, Board, exits

KILL_POINTS, CONTACT_RANGE = 200, 2
LIVES, EXTRA_LIFE_SCORE = 3, 10_000
LEVELS, LEVEL_TICKS = 16, 3000
REVERSAL_CHANCE = 0.0015
DEFENDERS = range(4)

# The original's factor is a float32, which makes 179 of 200 * 0.9.
_HASTE = float(np.float32(0.9)) ** np.arange(LEVELS)
VULNERABLE_TICKS = (200 * _HASTE).astype(np.uint8)
LAIR_TICKS = (np.array([40, 60, 80, 100]) * _HASTE[:, None]).astype(np.uint8)  # [level, defender]
_FIRST_HEADINGS = (LEFT, RIGHT, LEFT, RIGHT)


class Actor(struct.PyTreeNode):
    spot: Array  # uint32[], see `board`
    heading: Array  # uint8[]


class Defender(Actor):
    vulnerable: Array  # uint8[], ticks left
    lair: Array  # uint8[], ticks left


class State(struct.PyTreeNode):
    attacker: Actor
    defenders: tuple[Defender, ...]
    items: Array  # uint8[], the set of pills and power pills left
    worth: Array  # int32[], of those
    score: Array  # int32[]
    level_time: Array  # int16[]
    level: Array  # uint8[]
    maze: Array  # uint8[]
    lives: Array  # uint8[]
    multiplier: Array  # uint8[], of the next kill
    had_extra_life: Array  # bool[]
    over: Array  # bool[]


def start(board: Board) -> State:
    zero, no = jnp.uint8(0), jnp.bool_(False)
    attacker, defenders = _placed(board, zero, zero)
    return State(
        attacker=attacker,
        defenders=defenders,
        items=jnp.asarray(board.start_items[0]),
        worth=jnp.int32(board.worth[0]),
        score=jnp.int32(0),
        level_time=jnp.int16(0),
        level=zero,
        maze=zero,
        lives=jnp.uint8(LIVES),
        multiplier=jnp.uint8(1),
        had_extra_life=no,
        over=no,
    )


def onward_moves(defender: Actor) -> Array:
    """uint8, a set of moves. A defender turns back by choice only in a dead end."""
    ways = exits(defender.spot)
    onwards = ways & ~(1 << moves.opposite(defender.heading))
    return jnp.where(onwards == 0, ways, onwards)


def power_pills(board: Board, state: State) -> tuple[list[Array], list[Array]]:
    """Their nodes, and whether each is left."""
    numbers = range(board.num_power)
    nodes = [of_maze(board.item_nodes[:, n].clip(0).astype(np.uint32), state.maze) for n in numbers]
    return nodes, [board.items.contains(state.items, jnp.int32(n)) for n in numbers]


def tick(board: Board, state: State, requests: Sequence[Array], random: Array) -> State:
    """`requests` are uint8, the attacker's first. Bit `i` of `random` settles a forced move of defender `i`,
    and all its bits a random reversal."""
    state, ate_power = _eat(board, state.replace(attacker=_move_attacker(board, state, requests[0])))
    reverses = once(ate_power | (state.level_time > 1) & (random < np.uint32(REVERSAL_CHANCE * 2**32)))
    coins = once(random.astype(jnp.uint8))
    defenders = tuple(
        _move_defender(board, state.maze, defender, request, reverses, coins >> index & 1)
        for index, (defender, request) in enumerate(zip(state.defenders, requests[1:], strict=True))
    )
    state, is_caught = _meet(board, state.replace(defenders=defenders))
    lives = state.lives - is_caught
    is_lost = once(lives == 0)
    earns_life = ~state.had_extra_life & (state.score >= EXTRA_LIFE_SCORE)
    state = state.replace(
        defenders=tuple(_count_down(board, state.maze, defender, is_lost) for defender in state.defenders),
        lives=lives + earns_life,
        had_extra_life=state.had_extra_life | earns_life,
        level_time=state.level_time + 1,
        over=is_lost,
    )
    state, is_new_level = _end_level(board, state)

    attacker, defenders = _placed(board, state.maze, state.level)
    defenders = tuple(one.replace(lair=one.lair - ~is_new_level) for one in defenders)  # this tick counts
    placed = state.replace(attacker=attacker, defenders=defenders, multiplier=jnp.uint8(1))
    return once(select(once(is_new_level | is_caught & ~is_lost), placed, state))


def _has(ways: Array, way: Array) -> Array:
    return ways >> way & 1 == 1


def _move_attacker(board: Board, state: State, request: Array) -> Actor:
    attacker = state.attacker
    heading = once(jnp.where(_has(exits(attacker.spot), request), request, attacker.heading))
    return Actor(board.step(state.maze, attacker.spot, heading), heading)


def _eat(board: Board, state: State) -> tuple[State, Array]:
    item = board.at(board.item_at, state.maze, state.attacker.spot)
    ate = board.items.contains(state.items, item)
    ate_power = once(ate & (item < board.num_power))
    points = once(jnp.where(ate_power, jnp.uint8(POWER_POINTS), jnp.uint8(PILL_POINTS) * ate))
    ticks = lookup(VULNERABLE_TICKS, state.level)
    return state.replace(
        items=board.items.without(state.items, item),
        worth=state.worth - points,
        score=state.score + points,
        multiplier=jnp.where(ate_power, 1, state.multiplier),
        defenders=tuple(
            one.replace(vulnerable=once(jnp.where(ate_power & (one.lair == 0), ticks, one.vulnerable)))
            for one in state.defenders
        ),
    ), ate_power


def _move_defender(
    board: Board, maze: Array, defender: Defender, request: Array, reverses: Array, coin: Array
) -> Defender:
    ways, heading = once(onward_moves(defender)), defender.heading
    # With the way ahead blocked, the two to the sides are left; or in a dead end, the way back.
    side = jnp.where(heading <= DOWN, jnp.uint8(LEFT), jnp.uint8(UP)) + coin
    forced = jnp.where(_has(ways, side), side, jnp.where(_has(ways, side ^ 1), side ^ 1, heading ^ 1))
    chosen = jnp.where(_has(ways, request), request, jnp.where(_has(ways, heading), heading, forced))
    rests = (defender.vulnerable > 0) & (defender.vulnerable & 1 == 0)
    goes = once((defender.lair == 0) & (reverses | ~rests))
    heading = once(jnp.where(goes, jnp.where(reverses, moves.opposite(heading), chosen), heading))
    spot = jnp.where(goes, board.step(maze, defender.spot, heading), defender.spot)
    return defender.replace(spot=once(spot), heading=heading)


def _meet(board: Board, state: State) -> tuple[State, Array]:
    """Also says whether the attacker is caught. Later defenders then meet nobody."""
    defenders, is_caught, multiplier = [], jnp.bool_(False), state.multiplier
    lair, ticks = of_maze(board.lair, state.maze), lookup(LAIR_TICKS[:, 0], state.level)
    for defender, heading in zip(state.defenders, _FIRST_HEADINGS, strict=True):
        meets = ~is_caught & (board.between(state.maze, state.attacker.spot, defender.spot) <= CONTACT_RANGE)
        dies = once(meets & (defender.vulnerable > 0))
        is_caught, multiplier = once(is_caught | meets & ~dies), multiplier << dies.astype(jnp.uint8)
        defenders.append(
            once(select(dies, Defender(lair, jnp.uint8(heading), jnp.uint8(0), ticks), defender))
        )
    # Each kill pays the multiplier and doubles it, so together they pay its rise.
    score = state.score + KILL_POINTS * once(multiplier - state.multiplier).astype(jnp.int32)
    return state.replace(defenders=tuple(defenders), score=once(score), multiplier=multiplier), is_caught


def _count_down(board: Board, maze: Array, defender: Defender, is_lost: Array) -> Defender:
    return defender.replace(
        spot=jnp.where(defender.lair == 1, of_maze(board.exit, maze), defender.spot),
        vulnerable=defender.vulnerable - ((defender.vulnerable > 0) & ~is_lost),
        lair=defender.lair - (defender.lair > 0),
    )


def _end_level(board: Board, state: State) -> tuple[State, Array]:
    """Running out the clock pays for all that is left. Also says whether another level begins."""
    ends = once((state.worth == 0) | (state.level_time >= LEVEL_TICKS))
    goes_on = once(ends & (state.level < LEVELS - 1))
    maze = once(jnp.where(state.maze + goes_on == len(board.graphs), 0, state.maze + goes_on))
    state = state.replace(
        score=state.score + ends * state.worth, over=state.over | ends & ~goes_on, maze=maze
    )
    fresh = state.replace(
        items=of_maze(board.start_items, maze),
        worth=of_maze(board.worth, maze),
        level_time=jnp.int16(0),
        level=state.level + 1,
    )
    return select(goes_on, fresh, state), goes_on


def _placed(board: Board, maze: Array, level: Array) -> tuple[Actor, tuple[Defender, ...]]:
    lair, ticks = of_maze(board.lair, maze), lookup(LAIR_TICKS.view("<u4")[:, 0], level)  # all four at once
    return Actor(of_maze(board.start, maze), jnp.uint8(LEFT)), tuple(
        Defender(lair, jnp.uint8(heading), jnp.uint8(0), (ticks >> 8 * index).astype(jnp.uint8))
        for index, heading in enumerate(_FIRST_HEADINGS)
    )
