"""The A* team's searches. One flood fill finds the lengths of its paths to all goals at once, and a second,
back from the goal that it chooses, the first step. With nothing to avoid, the table of distances serves."""

import functools
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pacjax.core import moves
from pacjax.core.arrays import indices, least, of_maze, once
from pacjax.core.batches import rarely
from pacjax.games.capture import rules
from pacjax.games.capture.board import NO_CELL, TEAMS
from pacjax.games.capture.survey import Survey
from pacjax.mazes.flood import NO_WAY, flood

SHORTLIST = 15  # dots that an agent weighs
PLAIN, WARY, APART = range(3)  # a path avoids danger; also dead ends; or also the teammate
_MATES = 3  # the teammate's search
_SEARCH_SHARE = 4  # about one game in so many has something to avoid


class Path(NamedTuple):
    goal: Array
    length: Array  # NO_WAY if there is none
    kind: Array  # PLAIN, WARY or APART

    @property
    def exists(self) -> Array:
        return self.length < NO_WAY

    @property
    def leads_on(self) -> Array:
        return self.exists & (self.length > 0)


class Routes:
    """Paths from an agent, and those of its teammate to dots."""

    def __init__(
        self, survey: Survey, danger: Array, shuns_dead_ends: Array, may_flee: Array, spots: list[Array]
    ) -> None:
        board, maze, mate = survey.board, survey.state.maze, survey.mate.cell
        self.survey = survey
        floor = of_maze(board.cells.pack(board.open), maze)
        safe, self._must_search = floor & ~danger, once(may_flee | (least(~(floor & danger)) != 0xFF))
        dead_ends = of_maze(board.cells.pack(board.dead_ends & board.halves[1 - survey.team]), maze)
        column = rules.coordinates(board, mate)[0]
        is_at_border = functools.reduce(
            jnp.logical_or, [column == board.border_column(team) for team in TEAMS]
        )
        wary = safe & ~(dead_ends * shuns_dead_ends)
        self._passable = once(jnp.stack([safe, wary, board.cells.without(safe, mate * ~is_at_border), safe]))

        groups = {
            "line": survey.line,
            "capsules": jnp.stack(survey.capsules_to_eat),
            "invaders": jnp.stack(survey.invaders),
            "spots": jnp.stack(spots),
        }
        starts = jnp.stack([survey.me.cell] * _MATES + [mate])
        shortlists = jax.vmap(self._shortlist)(starts[_MATES - 1 :])[np.array([0] * _MATES + [1])]
        others = jnp.concatenate(list(groups.values()))
        self._goals = once(jnp.concatenate([shortlists, jnp.tile(others, (len(starts), 1))], 1))
        self._lengths = self._search(self._passable, starts, self._goals)
        ends = np.cumsum([SHORTLIST, *map(len, groups.values())])
        self._places = dict(zip(groups, map(slice, ends[:-1], ends[1:]), strict=True))

    def to_each(self, group: str, kind: int = PLAIN) -> Path:
        goals, lengths = (table[kind, self._places[group]] for table in (self._goals, self._lengths))
        return Path(goals, lengths, jnp.full(len(goals), kind, jnp.int32))

    def to_nearest(self, group: str, kind: int = PLAIN) -> Path:
        paths = self.to_each(group, kind)
        return nth(paths, paths.length.argmin())

    def to_dots(self, kind: Array) -> tuple[Path, Path]:
        """The agent's paths to its shortlist, shortest first; and its teammate's."""

        def ranked(search: Array | int) -> Path:
            goals, lengths = (table[search, :SHORTLIST] for table in (self._goals, self._lengths))
            keys = once(lengths * SHORTLIST + np.arange(SHORTLIST, dtype=np.int32))
            rank = once(sum((keys[rival] < keys).astype(jnp.int32) for rival in range(SHORTLIST)))
            goals, lengths = (
                once(jnp.zeros_like(row).at[rank].set(row, unique_indices=True)) for row in (goals, lengths)
            )
            return Path(goals, lengths, jnp.full(SHORTLIST, kind, jnp.int32))

        return ranked(kind), ranked(_MATES)

    def first_steps(self, path: Path) -> Array:
        """The set of moves with which a shortest path of this kind starts."""
        neighbours = self.survey.me.cell + np.array(self.survey.board.steps[: moves.STOP], np.int32)
        [back] = self._search(self._passable[path.kind][None], path.goal[None], neighbours[None])
        return moves.from_flags(list(back == path.length - 1))

    def _search(self, passable: Array, starts: Array, goals: Array) -> Array:
        """[start, goal]"""
        board = self.survey.board

        def flooded(_: Array, *searches: Array) -> Array:
            return jax.vmap(functools.partial(flood, board.cells, board.height))(*searches)[0]

        unhindered = self.survey.between(starts[:, None], goals)
        return rarely(self._must_search, flooded, unhindered, passable, starts, goals, share=_SEARCH_SHARE)

    def _shortlist(self, cell: Array) -> Array:
        """The nearest dots by maze distance, or all of them by cell if they are few; then NO_CELL."""
        survey, cells = self.survey, self.survey.board.cells.capacity
        are_many = rules.dots_to_eat(survey.state, survey.index) > SHORTLIST
        keys = survey.from_cell(cell).astype(jnp.uint32) * once(np.uint32(cells) * are_many) + indices(
            cells, np.uint32
        )
        none = np.uint32(2**31)
        keys = once(jnp.where(survey.dots_to_eat, keys, none))

        def next_key(floor: Array, _: None) -> tuple[Array, Array]:
            key = jnp.minimum(least(keys - floor), none - floor) + floor  # those below the floor wrap round
            return jnp.minimum(key + 1, none), key

        nearest = lax.scan(next_key, jnp.uint32(0), length=SHORTLIST)[1]
        return once(jnp.where(nearest < none, nearest % cells, NO_CELL).astype(jnp.int32))


def nth(paths: Path, index: Array | int) -> Path:
    return once(Path(*(field[index] for field in paths)))
