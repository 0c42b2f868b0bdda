"""The contest's game state, as a view of a sight. Successors come from our own rules."""

import functools
import types
from typing import Any, Self

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.adapters.berkeley.contest.game import ACTIONS, Actions, AgentState, Configuration, Grid, Position
from pacjax.adapters.berkeley.packing import pack, unpack
from pacjax.games.capture import rules
from pacjax.games.capture.board import AGENTS, BLUE, NO_CELL, RED, Board
from pacjax.games.capture.rules import SIGHT_RANGE, SONAR_NOISE, Sight
from pacjax.mazes import parse

__all__ = ["SIGHT_RANGE", "SONAR_NOISE_RANGE", "SONAR_NOISE_VALUES", "GameState"]

SONAR_NOISE_VALUES = list(range(-SONAR_NOISE, SONAR_NOISE + 1))
SONAR_NOISE_RANGE = len(SONAR_NOISE_VALUES)


class Table:
    """What the states on one maze share."""

    def __init__(self, maze: str, length: int) -> None:
        self.board = board = Board([parse(maze)])

        def start() -> Sight:
            return Sight(
                **vars(rules.start(board, length, jnp.uint32(0))), sonar=(jnp.int32(0),) * len(AGENTS)
            )

        def move(row: Array, index: Array, action: Array) -> Array:
            moves = [functools.partial(rules.move, board, index=agent, action=action) for agent in AGENTS]
            return pack(jax.lax.switch(index, moves, unpack(row, self.like)))

        self.like, self.start = jax.eval_shape(start), np.asarray(jax.jit(lambda: pack(start()))())
        self.move = jax.jit(move).lower(self.start, 0, 0).compile()
        self.walls = self.grid(~board.open[0])
        self.layout = types.SimpleNamespace(
            width=board.width, height=board.height, walls=self.walls, totalFood=int(board.total_dots[0])
        )
        self.layout.isWall = lambda position: self.walls[position[0]][position[1]]

    @classmethod
    @functools.lru_cache(256)
    def of(cls, maze: str, length: int) -> Self:
        return cls(maze, length)

    def grid(self, flags: np.ndarray) -> Grid:
        return Grid.of(flags[: self.board.area].reshape(self.board.width, -1).astype(bool).tolist())

    def position(self, cell: Any) -> tuple[int, int]:
        return divmod(int(cell), self.board.height)


class GameState:
    def __init__(self, table: Table, row: np.ndarray) -> None:
        # A pool may pad its mazes with more capsules than this one has.
        self._table, self._row = table, row[: len(table.start)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GameState) and np.array_equal(self._row, other._row)

    def __hash__(self) -> int:
        return hash(self._row.tobytes())

    def __deepcopy__(self, memo: Any = None) -> "GameState":
        return GameState(self._table, self._row)

    deepCopy = __deepcopy__

    def makeObservation(self, index: int) -> "GameState":
        """What the team may not see has never reached this process."""
        return self

    def generateSuccessor(self, agentIndex: int, action: str) -> "GameState":
        if action not in self.getLegalActions(agentIndex):
            raise ValueError(f"illegal action {action!r}")
        return GameState(
            self._table, np.asarray(self._table.move(self._row, int(agentIndex), ACTIONS.index(action)))
        )

    def getLegalActions(self, agentIndex: int = 0) -> list[str]:
        configuration = self.getAgentState(agentIndex).configuration
        if configuration is None:
            raise ValueError(f"agent {agentIndex} is out of sight")
        return Actions.getPossibleActions(configuration, self._table.walls)

    @functools.cached_property
    def data(self) -> Any:
        sight, table = self._sight, self._table
        agents = []
        for agent, start in zip(sight.agents, table.board.starts[0], strict=True):
            x, y = table.position(agent.cell)
            # The contest's positions are floats once an agent has moved.
            here = Configuration(
                (x, y) if ACTIONS[agent.heading] == "Stop" else (float(x), float(y)), ACTIONS[agent.heading]
            )
            counts = map(int, (agent.scared, agent.carrying, agent.returned))
            seen = None if agent.cell == NO_CELL else here
            agents.append(
                AgentState(Configuration(table.position(start), "Stop"), seen, bool(agent.is_pacman), *counts)
            )
        return types.SimpleNamespace(
            agentStates=agents,
            food=table.grid(self._dots),
            capsules=[table.position(cell) for cell in sight.capsules if cell != NO_CELL],
            score=int(sight.score),
            timeleft=int(sight.time_left),
            layout=table.layout,
        )

    def getAgentState(self, index: int) -> AgentState:
        return self.data.agentStates[index]

    def getAgentPosition(self, index: int) -> tuple[int, int] | None:
        cell = self._sight.agents[index].cell
        return None if cell == NO_CELL else self._table.position(cell)

    def getInitialAgentPosition(self, agentIndex: int) -> Position:
        return self.getAgentState(agentIndex).start.pos

    def getAgentDistances(self) -> list[int]:
        return list(map(int, self._sight.sonar))

    def getDistanceProb(self, trueDistance: float, noisyDistance: float) -> float:
        return (noisyDistance - trueDistance in SONAR_NOISE_VALUES) / SONAR_NOISE_RANGE

    def getRedFood(self) -> Grid:
        return self._table.grid(self._dots & self._table.board.halves[RED])

    def getBlueFood(self) -> Grid:
        return self._table.grid(self._dots & self._table.board.halves[BLUE])

    def getCapsules(self) -> list[Position]:
        return self.data.capsules

    def getRedCapsules(self) -> list[Position]:
        return self._capsules_for(BLUE)

    def getBlueCapsules(self) -> list[Position]:
        return self._capsules_for(RED)

    def getWalls(self) -> Grid:
        return self._table.walls

    def hasWall(self, x: int, y: int) -> bool:
        return self._table.walls[x][y]

    def hasFood(self, x: int, y: int) -> bool:
        return self.data.food[x][y]

    def getScore(self) -> int:
        return self.data.score

    def isOver(self) -> bool:
        return bool(rules.is_over(self._sight))

    def getNumAgents(self) -> int:
        return len(AGENTS)

    def getRedTeamIndices(self) -> list[int]:
        return list(AGENTS[RED::2])

    def getBlueTeamIndices(self) -> list[int]:
        return list(AGENTS[BLUE::2])

    def isOnRedTeam(self, agentIndex: int) -> bool:
        return agentIndex % 2 == RED

    def isRed(self, configOrPos: Any) -> bool:
        return getattr(configOrPos, "pos", configOrPos)[0] < self._table.board.width // 2

    @functools.cached_property
    def _sight(self) -> Sight:
        return unpack(self._row, self._table.like)

    @functools.cached_property
    def _dots(self) -> np.ndarray:
        return np.unpackbits(self._sight.dots[None], 0, self._table.board.cells.planes, "little").ravel()

    def _capsules_for(self, eater: int) -> list[Position]:
        board = self._table.board
        return [
            self._table.position(cell)
            for cell in self._sight.capsules
            if rules.may_eat_capsule(board, cell, eater)
        ]
