"""The rules of Agar.io Learning Bots. The bots move one by one; then they eat gems, and fight.

Bots find each other through a mark on each cell, so a move costs the same however many bots there are.
A mark holds, from the top bits down, a time, a rank and a strength, and a higher mark replaces a lower one.
Old marks are never wiped, since their time shows that they are old.
"""

import functools

import jax.numpy as jnp
import numpy as np
from flax import struct
from jax import Array, lax

from pacjax.core import moves
from pacjax.core.arrays import lookup, once
from pacjax.core.batches import rarely
from pacjax.core.chance import below, derive, words
from pacjax.games.agar.options import AgarOptions

KILL_STRENGTH = 5
ALIVE = np.uint32(2**32 - 1)  # in place of a time of death
_STRENGTH_BITS, _RANKS = 8, 1024
_FIGHT_SHARE = 8  # about one arena in so many has a fight in a turn


class State(struct.PyTreeNode):
    cells: Array  # int32[bot]
    strengths: Array  # uint8[bot]
    deaths: Array  # uint32[bot], which rise with the time of death; or ALIVE
    gem_cells: Array  # int32[gem], eaten or not
    gems: Array  # uint16[cell], how many lie there
    marks: Array  # uint32[cell]
    eaten: Array  # int32[], gems
    turn: Array  # int32[], turns played

    @property
    def alive(self) -> Array:
        return self.deaths == ALIVE


def start(options: AgarOptions, random: Array) -> State:
    rows, columns = (
        below(words(derive(random, axis), (options.gems,)), size)
        for axis, size in enumerate((options.height, options.width))
    )
    gem_cells, area = cell_at(options, rows, columns), (options.height + 2) * options.stride
    state = State(
        cells=cell_at(options, options.height - 1, 2 * jnp.arange(options.bots, dtype=jnp.int32)),
        strengths=jnp.zeros(options.bots, jnp.uint8),
        deaths=jnp.full(options.bots, ALIVE),
        gem_cells=gem_cells,
        gems=jnp.zeros(area, jnp.uint16).at[gem_cells].add(1),
        marks=jnp.zeros(area, jnp.uint32),
        eaten=jnp.int32(0),
        turn=jnp.int32(0),
    )
    return _settled(state)


def cell_at(options: AgarOptions, row: Array | int, column: Array) -> Array:
    return (row + 1) * options.stride + column + 1


def coordinates(options: AgarOptions, cell: Array) -> tuple[Array, Array]:
    row, column = (axis.astype(jnp.int32) for axis in jnp.divmod(cell.astype(jnp.uint32), options.stride))
    return row - 1, column - 1


def target(options: AgarOptions, cell: Array, action: Array) -> Array:
    """A move off the board, like an action that is none, leaves a bot where it is."""
    (row, column), (down, right) = once(coordinates(options, cell)), moves.offset(action)
    return cell_at(
        options, (row + down).clip(0, options.height - 1), (column + right).clip(0, options.width - 1)
    )


def neighbour(state: State, bot: Array, cell: Array) -> tuple[Array, Array]:
    """At the turn of `bot`: whether another bot is on the cell, and the strength of the first there."""
    mark = lookup(state.marks, cell)
    return mark >= _mark(2 * state.turn, bot + 2, jnp.uint8(0)), mark.astype(jnp.uint8)


def move(options: AgarOptions, state: State, bot: Array, action: Array) -> State:
    cell, strength, is_alive = once((state.cells[bot], state.strengths[bot], state.deaths[bot] == ALIVE))
    cell = once(jnp.where(is_alive, target(options, cell, action), cell))
    arrival = once(is_alive * _mark(2 * state.turn + 1, _RANKS - 1 - bot, strength))
    return state.replace(
        cells=lax.dynamic_update_index_in_dim(state.cells, cell, bot, 0),
        marks=state.marks.at[cell].max(arrival, mode="promise_in_bounds", wrap_negative_indices=False),
    )


def meet(options: AgarOptions, state: State) -> State:
    """The first bot on a cell takes its gems. Then the bots of each cell fight."""
    marks, alive = lookup(state.marks, state.cells), state.alive
    first = once(_RANKS - 1 - (marks >> _STRENGTH_BITS).astype(jnp.int32) % _RANKS)
    is_first, lying = alive & (first == np.arange(options.bots)), lookup(state.gems, state.cells)
    strengths = once(_fed(options, state.strengths, is_first * lying))
    is_rival = once(alive & (strengths != _fed(options, marks.astype(jnp.uint8), lying)))
    fight = functools.partial(_fight, options)
    strengths, deaths = rarely(
        is_rival.any(),
        fight,
        (strengths, state.deaths),
        state.cells,
        is_rival,
        state.turn,
        share=_FIGHT_SHARE,
    )
    fed = state.replace(
        strengths=strengths,
        deaths=deaths,
        # Where a dead bot lies, the gems are gone already.
        gems=state.gems.at[state.cells].set(0, mode="promise_in_bounds", wrap_negative_indices=False),
        eaten=state.eaten + (is_first * lying).sum(dtype=jnp.int32),
        turn=state.turn + 1,
    )
    return _settled(fed)


def ranking(state: State) -> Array:
    """The bots, strongest first. Of equals, the living come first, and then the dead as they died."""
    return jnp.lexsort((state.deaths + 1, ~state.strengths))


def _mark(time: Array, rank: Array, strength: Array) -> Array:
    return (time * _RANKS + rank).astype(jnp.uint32) << _STRENGTH_BITS | strength


def _settled(state: State) -> State:
    """Those who survive on one cell are equally strong, so the last of them to leave can stand for all."""
    marks = state.alive * _mark(2 * state.turn, jnp.arange(1, len(state.cells) + 1), state.strengths)
    spots = state.marks.at[state.cells]
    return state.replace(marks=spots.max(once(marks), mode="promise_in_bounds", wrap_negative_indices=False))


def _fed(options: AgarOptions, strength: Array, gain: Array) -> Array:
    return jnp.minimum(strength + gain.astype(jnp.int32), options.max_strength).astype(jnp.uint8)


def _fight(
    options: AgarOptions, bots: tuple[Array, Array], cells: Array, is_rival: Array, turn: Array
) -> tuple[Array, Array]:
    """Settles each cell that holds a rival. Its bots in turn each take on the others, in order."""
    ids, nobody = jnp.arange(options.bots, dtype=jnp.int32), options.bots
    Brawl = tuple[Array, Array, Array, Array, Array]

    def first_of(flags: Array) -> Array:
        return jnp.where(flags, ids, nobody).min()

    def bout(brawl: Brawl) -> Brawl:
        strengths, deaths, is_rival, attacker, last = brawl
        is_here = (cells == cells[first_of(is_rival)]) & (deaths == ALIVE)
        attacker = first_of(is_here & (ids >= attacker))
        other = first_of(is_here & (ids > last) & (strengths != strengths[attacker]))
        happens, loses = (attacker < nobody) & (other < nobody), strengths[attacker] < strengths[other]
        winner, loser = jnp.where(loses, other, attacker), jnp.where(loses, attacker, other)
        strengths = _fed(options, strengths, KILL_STRENGTH * (happens & (ids == winner)))
        time = (jnp.uint32(turn) * nobody + jnp.uint32(attacker)) * nobody + jnp.uint32(other)
        deaths = jnp.where(happens & (ids == loser), time, deaths)

        is_calm = ~(is_here & (deaths == ALIVE) & (strengths != strengths[winner])).any()
        goes_on = happens & ~loses & ~is_calm
        is_rival &= ~(is_calm & (cells == cells[winner]))
        attacker = jnp.where(is_calm, 0, attacker + ~goes_on)
        return strengths, deaths, is_rival, attacker, jnp.where(goes_on, other, -1)

    first = *bots, is_rival, jnp.int32(0), jnp.int32(-1)
    return lax.while_loop(lambda brawl: brawl[2].any(), bout, first)[:2]
