"""What an agent can work out from its sight: roles, maze distances and the cells that it should avoid."""

import functools
from typing import Any, Self

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core.arrays import least, of_maze, one_of
from pacjax.games.capture import rules
from pacjax.games.capture.board import NO_CELL, Board
from pacjax.games.capture.rules import Sight, State
from pacjax.mazes.flood import NO_WAY


class OwnSight(Sight):
    """A sight in which the agent stands in the place of its team's first, whose index is the team's."""

    is_second: Array  # int32[]

    @classmethod
    def of(cls, sight: Sight, team: int, index: int) -> Self:
        def traded(four: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(
                one_of([one, four[rules.teammate(n)]], index // 2) if n % 2 == team else one
                for n, one in enumerate(four)
            )

        own = sight.replace(agents=traded(sight.agents), sonar=traded(sight.sonar))
        return cls(**vars(own), is_second=jnp.int32(index // 2))


class Survey:
    def __init__(self, board: Board, state: State, index: int) -> None:
        self.board, self.state, self.index, self.team = board, state, index, index % 2
        self.me, self.mate = state.agents[index], state.agents[rules.teammate(index)]
        self.opponents = [state.agents[other] for other in rules.opponents(index)]

    def between(self, cell: Array, other: Array) -> Array:
        """int32; NO_WAY also if either is a wall."""
        return self._widened(of_maze(self.board.distances, self.state.maze, cell, other))

    def nearest(self, cell: Array, others: list[Array]) -> Array:
        return functools.reduce(jnp.minimum, [self.between(cell, other) for other in others])

    def from_cell(self, cell: Array) -> Array:
        """To every cell, in the table's own unsigned type."""
        return of_maze(self.board.distances, self.state.maze, cell)

    def nearest_dot(self, cell: Array) -> Array:
        return self.least_at(self.from_cell(cell), self.dots_to_eat)

    def least_at(self, distances: Array, flags: Array) -> Array:
        """The least of `distances`, from `from_cell`, on a cell whose flag is 1."""
        return self._widened(least(distances | (flags.astype(distances.dtype) - 1)))

    @functools.cached_property
    def dots_to_eat(self) -> Array:
        """uint8[cell]"""
        return self.board.cells.unpack(
            self.state.dots & self.board.cells.pack(self.board.halves[1 - self.team])
        )

    @property
    def capsules_to_eat(self) -> list[Array]:
        return [cell * rules.may_eat_capsule(self.board, cell, self.index) for cell in self.state.capsules]

    @property
    def line(self) -> Array:
        return of_maze(self.board.lines[self.team], self.state.maze)

    @property
    def invaders(self) -> list[Array]:
        """By opponent: its cell if it is a Pacman in sight, else NO_CELL."""
        return [opponent.cell * opponent.is_pacman for opponent in self.opponents]

    def ghosts(self, most_scared: Array | float) -> list[Array]:
        """Likewise, if it is a ghost whose scare ends within so many moves."""
        return [
            opponent.cell * (~opponent.is_pacman & (opponent.scared <= most_scared))
            for opponent in self.opponents
        ]

    def danger(self, most_scared: Array | float) -> Array:
        """The set of cells on which an opponent in sight could kill this agent."""
        board, is_scared, cells = self.board, self.me.scared > 0, []
        across = board.height * (board.border_column(1 - self.team) - board.border_column(self.team))
        for ghost, invader in zip(self.ghosts(most_scared), self.invaders, strict=True):
            killer = ghost + invader * is_scared
            for step in board.steps:
                is_home = (killer + step >= board.half) == self.team
                cells.append(jnp.where((killer != NO_CELL) & (is_scared | ~is_home), killer + step, NO_CELL))
            is_on_line = rules.coordinates(board, invader)[0] == board.border_column(self.team)
            cells.append((invader + across) * is_on_line)
        return board.cells.of(cells)

    def _widened(self, distance: Array) -> Array:
        return jnp.where(distance == np.iinfo(distance.dtype).max, NO_WAY, distance.astype(jnp.int32))
