"""Distances round obstacles that differ from game to game, by a flood fill on sets of bits."""

import functools
import operator

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pacjax.core.arrays import once
from pacjax.core.batches import whole_batch
from pacjax.core.bits import BitLayout

NO_WAY = 2**15
_LOW_BITS = 3  # the loop is unrolled over the distances that differ in these


def flood(layout: BitLayout, stride: int, passable: Array, start: Array, goals: Array) -> tuple[Array, Array]:
    """The moves (int32, or NO_WAY) from the cell `start` to each of `goals`, through `passable` cells alone;
    and the set of those that it reaches.

    A cell's neighbours are 1 and `stride` away, and the border is impassable. `start` itself need not be
    passable, but is then no goal.
    """
    fill = whole_batch(functools.partial(_fill, stride, layout.capacity.bit_length()))
    return fill(passable, layout.of([start]), *layout.place(goals))


def shifted(stride: int, cells: Array) -> list[Array]:
    """A set, moved by -stride, stride, -1 and 1. Its bytes are the first axis and the batch the last, so that
    each of these is a shift by whole rows."""
    wrapped = once(jnp.concatenate([cells[-stride:] << 1, cells, cells[:stride] >> 1]))
    return [wrapped[stride - step :][: len(cells)] for step in (-stride, stride, -1, 1)]


def union(sets: list[Array]) -> Array:
    return functools.reduce(operator.or_, sets)


def _fill(
    stride: int, digits: int, passable: Array, front: Array, goal_bytes: Array, goal_bits: Array
) -> tuple[Array, Array]:
    """Distances are counted in binary, with a set for each digit."""
    passable, front = once((passable.T, front.T))
    Flood = tuple[Array, Array, Array, list[Array], Array]

    def advance(flood: Flood) -> Flood:
        laps, front, dry, low, high = flood
        fronts = []
        for _ in range(2**_LOW_BITS):
            fronts.append(front)
            front = once(union(shifted(stride, front)) & dry)
            dry = once(dry ^ front)
        low = [
            digit | union([cells for step, cells in enumerate(fronts) if step >> place & 1])
            for place, digit in enumerate(low)
        ]
        has_digit = -(laps >> np.arange(len(high), dtype=np.int32) & 1).astype(jnp.uint8)
        return laps + 1, front, dry, low, high | once(has_digit)[:, None, None] & once(union(fronts))

    nothing = jnp.zeros_like(front)
    first = (
        jnp.int32(0),
        front,
        passable & ~front,
        [nothing] * _LOW_BITS,
        jnp.stack([nothing] * (digits - _LOW_BITS)),
    )
    _, _, dry, low, high = lax.while_loop(lambda flood: flood[1].any(), advance, first)

    places = once((goal_bytes * front.shape[1] + jnp.arange(front.shape[1])[:, None]).astype(jnp.uint32))

    def at_goals(cells: Array) -> Array:
        return once(once(cells).reshape(-1).at[places].get(mode="promise_in_bounds")) & goal_bits != 0

    distance = sum(at_goals(digit).astype(jnp.int32) << place for place, digit in enumerate([*low, *high]))
    reached = passable & ~dry
    return once(jnp.where(at_goals(reached), distance, NO_WAY)), reached.T
