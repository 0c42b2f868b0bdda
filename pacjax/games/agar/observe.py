"""What a bot sees. `bot` may be traced."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pacjax.core import moves
from pacjax.core.arrays import interleave, joined, least, lookup, once, stacked, total
from pacjax.core.features import Columns, bearing, by_action, closeness, where_legal
from pacjax.core.game import Observation
from pacjax.core.planes import marked, status_marks
from pacjax.games.agar import rules
from pacjax.games.agar.options import AgarOptions
from pacjax.games.agar.rules import State

FAR = 2**16 - 1
_OWN, _PLANES = 3, 5  # of `grid`
_BYTE = 255


class Sight(State):
    noise: Array  # float32[], from -1 to 1


def observations(options: AgarOptions) -> dict[str, Observation]:
    place, reach = [options.height - 1, options.width - 1], options.width + options.height
    highs = [*place, 1] * options.gems + [*place, options.max_strength, 1] * options.bots
    highs += [max(options.bots - 1, 1), options.turns]
    return {
        "grid": Observation(
            functools.partial(grid, options),
            high=np.array(
                [min(options.gems, _BYTE), min(options.bots, _BYTE), *[options.max_strength + 1] * 2, _BYTE]
            ),
        ),
        "vector": Observation(
            functools.partial(vector, options, np.min_scalar_type(max(highs))), high=np.array(highs)
        ),
        "features": by_action(features, options),
        "adjacent": Observation(functools.partial(adjacent, options), low=-1),
        "offsets": Observation(functools.partial(offsets, options), low=-reach, high=reach),
    }


def grid(options: AgarOptions, state: Sight, bot: Array) -> Array:
    """uint8[height, width, 5]: the gems on a cell, its bots, 1 + the strength of the strongest, and the same
    of this bot alone. The last plane starts with the turns left, in two digits of base 256."""
    blank, shown = (
        jnp.zeros(len(state.gems), jnp.int32),
        state.alive * (1 + state.strengths.astype(jnp.int32)),
    )
    crowding, strongest = blank.at[state.cells].add(state.alive), blank.at[state.cells].max(shown)
    shared = [
        once(jnp.minimum(plane, _BYTE).astype(jnp.uint8).reshape(-1, options.stride)[1:-1, 1:-1]).reshape(-1)
        for plane in (state.gems, crowding, strongest)
    ]
    shape = options.height, options.width, _PLANES
    row, column = rules.coordinates(options, state.cells[bot])
    marks = [((row * options.width + column) * _PLANES + _OWN, jnp.minimum(shown[bot], _BYTE))]
    marks += status_marks(divmod(options.turns - state.turn, _BYTE + 1), shape, _OWN + 1)
    return marked(interleave(shared, _PLANES).reshape(-1), marks).reshape(shape)


def vector(options: AgarOptions, dtype: np.dtype, state: Sight, bot: Array) -> Array:
    """Each gem's row, column and 1, or zeros once it is eaten. Each bot's row, column, strength and whether
    it lives, starting with this one. Its number, and the turns left."""
    is_left = gems_left(state)
    gems = [*(axis * is_left for axis in rules.coordinates(options, state.gem_cells)), is_left]
    bots = [*rules.coordinates(options, state.cells), state.strengths, state.alive]
    by_gem, by_bot = (interleave(fields, len(fields), dtype).ravel() for fields in (gems, bots))
    own_first = once(lax.dynamic_slice_in_dim(joined([by_bot, by_bot]), len(bots) * bot, len(by_bot)))
    rest = stacked([jnp.asarray(number, dtype) for number in (bot, options.turns - state.turn)])
    return joined([by_gem, own_first, rest])


def adjacent(options: AgarOptions, state: Sight, bot: Array) -> Array:
    """Version 1's inputs. By direction, 1 for a gem; and again, 1 for a weaker bot and -1 for any other."""
    gems, foes = around(options, state, bot)
    return stacked([n.astype(jnp.float32) for n in [*gems, *foes, *[state.noise] * options.random_input]])


def offsets(options: AgarOptions, state: Sight, bot: Array) -> Array:
    """Version 2's inputs. For each gem and each other bot: how far right it is, how far down, and its
    distance rounded down, which is negative for a stronger bot. Zeros for what is gone."""

    def of_others(gems: Array, bots: Array) -> Array:
        values = joined([gems, bots])
        return jnp.where(np.arange(len(values) - 1) < options.gems + bot, values[:-1], values[1:])

    row, column = once(rules.coordinates(options, state.cells[bot]))
    gems, bots = (rules.coordinates(options, cells) for cells in (state.gem_cells, state.cells))
    rows, columns = map(of_others, gems, bots)
    is_there = of_others(gems_left(state), state.alive)
    down, right = once([jnp.where(is_there, apart, 0) for apart in (rows - row, columns - column)])
    is_stronger = of_others(jnp.zeros(options.gems, jnp.uint8), state.strengths) > once(state.strengths[bot])
    distance = once(jnp.where(is_stronger, -1, 1) * jnp.floor(jnp.sqrt(down**2 + right**2 + 0.5)))
    triples = interleave([right, down, distance], 3, np.float32).ravel()
    return joined([triples, state.noise[None]]) if options.random_input else triples


def features(options: AgarOptions, state: Sight, bot: Array) -> Columns:
    """What lies next to the bot that way, how the move bears on the nearest gem, on the nearest gem in its
    lane and on the nearest bots, and how far the edge is."""
    ways = jnp.array(moves.DIRECTIONS, jnp.int32)
    gems, foes = (jnp.stack(values) for values in around(options, state, bot))
    is_other, is_left = state.alive & (np.arange(options.bots) != bot), gems_left(state)
    is_weaker = state.strengths < state.strengths[bot]
    row, column = rules.coordinates(options, state.cells[bot])
    to_gems, to_bots = (from_bot(options, state, bot, cells) for cells in (state.gem_cells, state.cells))
    down, right = to_gems
    goals = [
        distances_to(to_gems, is_left),
        distances_to(to_gems, is_left & (jnp.abs(right) <= 2)),
        distances_to(to_bots, is_other & is_weaker),
        distances_to(to_bots, is_other & ~is_weaker),
    ]
    to_edge = jnp.stack([row, options.height - 1 - row, column, options.width - 1 - column])
    lying = stacked([total(is_left & (side > 0), jnp.int16) for side in (-down, down, -right, right)])
    columns = [
        gems,
        foes,
        *[column for goal in goals for column in bearing(goal[: moves.STOP], goal[moves.STOP], FAR)],
        closeness(to_edge),
        lying / jnp.maximum(total(is_left, jnp.int16), 1),
        ways == moves.UP,
        state.strengths[bot] / options.max_strength,
        1 - state.turn / options.turns,
    ]
    legal = jnp.broadcast_to(state.alive[bot], ways.shape)
    return where_legal(legal, [legal, *columns])


def around(options: AgarOptions, state: State, bot: Array) -> tuple[list[Array], list[Array]]:
    """By direction: whether a gem lies there; and 1 for a weaker bot, -1 for any other."""
    here, strength = once((state.cells[bot], state.strengths[bot]))
    cells = [here + step for step in (-options.stride, options.stride, -1, 1)]
    foes = [rules.neighbour(state, bot, cell) for cell in cells]
    return (
        [lookup(state.gems, cell) > 0 for cell in cells],
        [is_there * jnp.where(theirs < strength, 1, -1) for is_there, theirs in foes],
    )


def gems_left(state: State) -> Array:
    return lookup(state.gems, state.gem_cells) > 0


def distances_to(offsets: list[Array], counts: Array) -> Array:
    """int32, after each move and after none: the moves to the nearest of those that count, or FAR."""
    down, right = offsets
    rows, columns = (np.array(steps, np.int16)[:, None] for steps in (moves.ROW_STEP, moves.COLUMN_STEP))
    distances = (jnp.abs(down - rows) + jnp.abs(right - columns)).astype(jnp.uint16)
    return least(jnp.where(once(counts), distances, FAR)).astype(jnp.int32)


def from_bot(options: AgarOptions, state: State, bot: Array, cells: Array) -> list[Array]:
    """int16: how far down they are, and how far right."""

    def place(cells: Array) -> list[Array]:
        return once([axis.astype(jnp.int16) for axis in rules.coordinates(options, cells)])

    return [there - here for here, there in zip(place(state.cells[bot]), place(cells), strict=True)]
