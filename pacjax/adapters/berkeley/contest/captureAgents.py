"""The base class of a team's agents."""

from typing import Any

from pacjax.adapters.berkeley.contest.capture import GameState
from pacjax.adapters.berkeley.contest.distanceCalculator import Distancer
from pacjax.adapters.berkeley.contest.game import Agent, Grid, Position


class CaptureAgent(Agent):
    def __init__(self, index: int, timeForComputing: float = 0.1) -> None:
        self.index, self.timeForComputing = index, timeForComputing
        self.red: Any = None
        self.distancer: Any = None
        self.agentsOnTeam: Any = None
        self.display = None
        self.observationHistory: list[GameState] = []

    def registerInitialState(self, gameState: GameState) -> None:
        self.red, self.distancer = gameState.isOnRedTeam(self.index), Distancer(gameState.data.layout)
        self.registerTeam(self.getTeam(gameState))

    def registerTeam(self, agentsOnTeam: list[int]) -> None:
        self.agentsOnTeam = agentsOnTeam

    def observationFunction(self, gameState: GameState) -> GameState:
        return gameState.makeObservation(self.index)

    def getAction(self, state: GameState) -> str:
        self.observationHistory.append(state)
        return self.chooseAction(state)

    def chooseAction(self, gameState: GameState) -> str:
        raise NotImplementedError(f"{type(self).__name__} has no chooseAction")

    def final(self, gameState: GameState) -> None:
        self.observationHistory = []

    def getFood(self, gameState: GameState) -> Grid:
        return gameState.getBlueFood() if self.red else gameState.getRedFood()

    def getFoodYouAreDefending(self, gameState: GameState) -> Grid:
        return gameState.getRedFood() if self.red else gameState.getBlueFood()

    def getCapsules(self, gameState: GameState) -> list[Position]:
        return gameState.getBlueCapsules() if self.red else gameState.getRedCapsules()

    def getCapsulesYouAreDefending(self, gameState: GameState) -> list[Position]:
        return gameState.getRedCapsules() if self.red else gameState.getBlueCapsules()

    def getTeam(self, gameState: GameState) -> list[int]:
        return gameState.getRedTeamIndices() if self.red else gameState.getBlueTeamIndices()

    def getOpponents(self, gameState: GameState) -> list[int]:
        return gameState.getBlueTeamIndices() if self.red else gameState.getRedTeamIndices()

    def getScore(self, gameState: GameState) -> int:
        return gameState.getScore() if self.red else -gameState.getScore()

    def getMazeDistance(self, pos1: Position, pos2: Position) -> int:
        return self.distancer.getDistance(pos1, pos2)

    def getCurrentObservation(self) -> GameState:
        return self.observationHistory[-1]

    def getPreviousObservation(self) -> GameState | None:
        return self.observationHistory[-2] if len(self.observationHistory) > 1 else None

    def debugDraw(self, *args: Any, **options: Any) -> None:
        """There is no display to draw on."""

    debugClear = displayDistributionsOverPositions = debugDraw
