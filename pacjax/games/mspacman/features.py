"""A row of numbers for each action, about where holding it leads. No row depends on the maze's size."""

import functools
from collections.abc import Callable

import jax.numpy as jnp
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import added, all_but, least, of_maze, once, one_of, total
from pacjax.core.features import Columns, closeness, is_least, where_legal
from pacjax.games.mspacman import holding, rules
from pacjax.games.mspacman.board import Board, node
from pacjax.games.mspacman.rules import CONTACT_RANGE, Actor, Defender, State
from pacjax.mazes.graph import NODES_PER_TILE

_FAR = 255  # ticks
_ROOMY = 64  # pill sites of free room beyond which more is no safer
_LONGEST_SCARE = int(rules.VULNERABLE_TICKS.max())


def of_attacker(board: Board, repeat: int, state: State, agent: int) -> Columns:
    me, survey = state.attacker, _Survey(board, state)
    ends = holding.ends(board, repeat, state.maze, me, is_defender=False)
    here, there = survey.to_sites(me.spot), survey.to_sites(ends.spot)
    threats = survey.threat_times(survey.to_sites)
    # Sites that lie the action's way, and that the attacker reaches before any threat could.
    room = once((there < here) & (here < once(threats - jnp.minimum(threats, CONTACT_RANGE))))
    to_room = once(jnp.where(room, there, board.far))

    def from_ends(spot: Array) -> Array:
        return board.between(state.maze, spot, ends.spot)

    to_prey, to_threat = [], []
    for one in state.defenders:
        distance = from_ends(one.spot).astype(jnp.int32)
        to_prey.append(jnp.where(one.vulnerable > distance, distance, _FAR))
        to_threat.append(jnp.where(one.vulnerable <= distance // 2, distance, _FAR))
    pill, power = survey.nearest_items(there)
    distances = [
        pill,
        power,
        *survey.nearest_items(to_room),
        functools.reduce(jnp.minimum, to_prey),
        functools.reduce(jnp.minimum, to_threat),
        survey.threat_times(from_ends),
    ]
    legal = moves.as_mask(holding.legal(board, repeat, state.maze, me, is_defender=False), len(ends.spot))
    space = total(room, jnp.int16)
    columns = [
        *[column for distance in distances for column in _compared(distance, legal)],
        jnp.minimum(space / _ROOMY, 1),
        closeness(8 * space),
        jnp.arange(len(legal)) == moves.opposite(me.heading),
        closeness(added([board.between(state.maze, me.spot, one.spot) / 8 for one in state.defenders])),
        added([(one.lair > 0) / 4 for one in state.defenders]),
        functools.reduce(jnp.maximum, [one.vulnerable for one in state.defenders]) / _LONGEST_SCARE,
        closeness(state.worth / 10),
    ]
    return where_legal(legal, [legal, *columns])


def of_defender(board: Board, repeat: int, state: State, agent: int) -> Columns:
    me, survey, prey = one_of(state.defenders, agent - 1), _Survey(board, state), state.attacker.spot
    others = all_but(state.defenders, agent - 1)
    ends = holding.ends(board, repeat, state.maze, me, is_defender=True)
    legal = moves.as_mask(holding.legal(board, repeat, state.maze, me, is_defender=True), len(ends.spot))
    of_prey = survey.to_sites(prey)
    escapes = once(of_prey < survey.threat_times(survey.to_sites, others))
    mine = survey.arrival(ends, survey.to_sites)
    taken = total(escapes & (mine <= of_prey), jnp.int16)
    power = survey.nearest_items(of_prey)[1]
    its_power = jnp.where(of_prey == power, mine, board.far)
    to_others = [board.between(state.maze, one.spot, ends.spot) for one in others]
    distances = [
        board.between(state.maze, prey, ends.spot),
        survey.arrival(ends, lambda spot: board.between(state.maze, prey, spot)),
        survey.nearest_items(its_power)[1],
        least(jnp.where(escapes, mine, board.far)),
        functools.reduce(jnp.minimum, to_others),
    ]
    columns = [
        *[column for distance in distances for column in _compared(distance, legal)],
        taken / (1 + total(escapes, jnp.int16)),
        closeness(power / NODES_PER_TILE),
        1 / (1 + power / NODES_PER_TILE),
        closeness(survey.threat_times(lambda spot: board.between(state.maze, prey, spot), others) / 4),
        me.vulnerable > 0,
        me.vulnerable / _LONGEST_SCARE,
        closeness(state.worth / 10),
    ]
    return where_legal(legal, [legal, *columns])


def _compared(ticks: Array, legal: Array) -> list[Array]:
    """How close a goal is, on a steep and a gentle scale, and whether no move ends nearer."""
    ticks = once(jnp.minimum(ticks.astype(jnp.int32), _FAR))
    exists, tiles = ticks < _FAR, ticks / NODES_PER_TILE
    return [exists / (1 + tiles), exists * closeness(tiles), exists & is_least(ticks, legal)]


class _Survey:
    """Distances are unsigned, and `board.far` means never. The sites are those of the items, eaten or not."""

    def __init__(self, board: Board, state: State) -> None:
        self.board, self.state = board, state

    def to_sites(self, spot: Array) -> Array:
        return self.board.at(self.board.item_distances, self.state.maze, spot)

    def nearest_items(self, distances: Array) -> tuple[Array, Array]:
        """The least of `distances` at a pill that is left, and at a power pill."""
        board = self.board
        left = distances | (board.items.unpack(self.state.items).astype(distances.dtype) - 1)
        return least(left | board.far * board.is_power), once(left[..., : board.num_power].min(-1))

    def arrival(self, actor: Actor, distances_from: Callable[[Array], Array]) -> Array:
        """The moves that it needs if it cannot turn back before the next junction."""
        board, maze = self.board, self.state.maze
        junction, length = (board.at(table, maze, actor.spot, actor.heading) for table in board.corridors)
        direct, beyond = distances_from(actor.spot), distances_from(node(junction))
        length = length.astype(direct.dtype).reshape(length.shape + (1,) * (direct.ndim - length.ndim))
        is_on_the_way = (direct <= length) & (beyond == length - direct)
        return once(
            jnp.minimum(direct | (is_on_the_way.astype(direct.dtype) - 1), self._plus(beyond, length))
        )

    def threat_times(
        self, distances_from: Callable[[Array], Array], defenders: list[Defender] | None = None
    ) -> Array:
        """The ticks until a defender could be there, and not vulnerable."""
        times = []
        for one in defenders or self.state.defenders:
            out = one.replace(
                spot=jnp.where(one.lair > 0, of_maze(self.board.exit, self.state.maze), one.spot)
            )
            ticks = self._plus(self.arrival(out, distances_from), one.lair + (one.vulnerable >> 1))
            times.append(jnp.maximum(ticks, one.vulnerable))
        return once(functools.reduce(jnp.minimum, times))

    def _plus(self, distances: Array, ticks: Array) -> Array:
        return jnp.minimum(distances, self.board.far - ticks) + ticks
