"""The room that a runner has among ghosts, whichever ways they take: both spread over the maze, a tile a
round, and the runner gives up each tile on which a ghost could meet him."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from pacjax.core import moves
from pacjax.core.arrays import of_maze, once
from pacjax.core.batches import whole_batch
from pacjax.core.bits import BitLayout
from pacjax.core.features import is_least
from pacjax.mazes.flood import shifted, union
from pacjax.mazes.pool import Pool

_HORIZON, _STAGE = 16, 4  # rounds; the room is counted after each stage


class Pursuer(NamedTuple):
    tile: Array
    heading: Array  # STOP stands for any
    counts: Array


class Race(NamedTuple):
    """Sets are [byte, game] for the ghosts, and [byte, start, game] for the runner."""

    ghosts: list[Array]  # by heading
    runner: Array
    ahead: Array  # where he could go next
    lasts: Array  # like `waits`, this is by byte until the end, which saves a reduction in each round
    waits: list[Array]  # by goal


def layout_of(pool: Pool) -> BitLayout:
    return BitLayout.for_floods(pool.height * pool.width, pool.width)


def columns(
    pool: Pool,
    maze: Array,
    starts: Array,
    legal: Array,
    ghosts: Sequence[Pursuer],
    goals: Sequence[Array],
    *,
    blind: bool,
) -> list[Array]:
    """For each of `starts` as the runner's next tile: his room, how long he has any, and how soon it holds a
    tile of each of `goals`, which are sets in the `layout_of` the pool.

    A ghost turns back only in a dead end; or if it is `blind`, it turns only at a wall, and then any way.
    """
    layout = layout_of(pool)
    floor = of_maze(layout.pack(pool.floor.reshape(len(pool.mazes), -1)), maze)
    by_heading = [
        [
            jnp.where(
                ghost.counts & ((ghost.heading == way) | (ghost.heading == moves.STOP)),
                ghost.tile,
                layout.nobody,
            )
            for ghost in ghosts
        ]
        for way in moves.DIRECTIONS
    ]
    race = whole_batch(functools.partial(_race, layout, pool.width, blind))
    room, lasts, *waits = race(floor, list(goals), by_heading, starts)
    return [
        *[tiles / (tiles + 4) for tiles in room],
        lasts / _HORIZON,
        1 / (1 + lasts),
        is_least(-lasts, legal),
        *[1 - rounds / _HORIZON for rounds in waits],
        *[(rounds < _HORIZON) & is_least(rounds, legal) for rounds in waits],
    ]


def _race(
    layout: BitLayout,
    stride: int,
    blind: bool,
    floor: Array,
    goals: list[Array],
    by_heading: list[list[Array]],
    starts: Array,
) -> tuple[Array, ...]:
    floor, *goals = once([cells.T for cells in (floor, *goals)])

    def only(tiles: Array) -> Array:
        byte, bit = layout.place(tiles)
        return jnp.where(lax.broadcasted_iota(jnp.int32, (layout.width, *byte.shape), 0) == byte, bit, 0)

    walls = [~cells for cells in shifted(stride, floor)]
    blocked = once([walls[way ^ 1] for way in moves.DIRECTIONS])
    dead_ends = once([blocked[way] & blocked[way ^ 2] & blocked[way ^ 3] for way in moves.DIRECTIONS])

    def moved(ghosts: list[Array], way: int) -> Array:
        if blind:
            waiting = union([cells & wall for cells, wall in zip(ghosts, blocked, strict=True)])
            return shifted(stride, ghosts[way] | waiting)[way] & floor | ghosts[way] & blocked[way]
        going = ghosts[way] | ghosts[way ^ 2] | ghosts[way ^ 3] | ghosts[way ^ 1] & dead_ends[way ^ 1]
        return shifted(stride, going)[way] & floor

    def advance(number: Array, race: Race) -> Race:
        ghosts = once([moved(race.ghosts, way) for way in moves.DIRECTIONS])
        safe = once(floor & ~union([*race.ghosts, *ghosts]))
        runner, count = once(race.ahead & safe[:, None]), once(number.astype(jnp.uint8))
        waits = [
            jnp.where(runner & goal[:, None] != 0, jnp.minimum(rounds, count), rounds)
            for goal, rounds in zip(goals, race.waits, strict=True)
        ]
        lasts = jnp.where(runner != 0, count + 1, race.lasts)
        return Race(ghosts, runner, union([runner, *shifted(stride, runner)]), lasts, waits)

    def stage(race: Race, first: Array) -> tuple[Race, Array]:
        race = lax.fori_loop(0, _STAGE, lambda number, race: advance(first + number, race), race)
        return race, lax.population_count(race.runner).sum(0, dtype=jnp.int16)

    ghosts, runner = once(
        ([union([jnp.zeros_like(floor), *map(only, tiles)]) for tiles in by_heading], only(starts.T))
    )
    start = Race(
        ghosts, runner, runner, jnp.zeros_like(runner), [jnp.full_like(runner, _HORIZON)] * len(goals)
    )
    end, room = lax.scan(stage, start, jnp.arange(0, _HORIZON, _STAGE))
    times = [end.lasts.max(0), *(rounds.min(0) for rounds in end.waits)]
    return once((jnp.moveaxis(room, -1, 0), *(rounds.T.astype(jnp.int32) for rounds in times)))
