"""A contest team file, written as a student would: both agents fetch a few dots at a time."""

import random

import distanceCalculator
import util
from captureAgents import CaptureAgent
from game import Actions, Directions


def createTeam(firstIndex, secondIndex, isRed, load="3"):
    return [Forager(firstIndex, int(load)), Forager(secondIndex, int(load))]


class Forager(CaptureAgent):
    def __init__(self, index, load):
        CaptureAgent.__init__(self, index)
        self.load = load

    def registerInitialState(self, gameState):
        CaptureAgent.registerInitialState(self, gameState)
        assert None not in [gameState.getAgentPosition(index) for index in range(4)]
        assert isinstance(self.distancer, distanceCalculator.Distancer)
        self.start = gameState.getAgentPosition(self.index)
        print("chatter that must not reach standard output")

    def chooseAction(self, gameState):
        values = util.Counter()
        me = gameState.getAgentState(self.index)
        food = self.getFood(gameState).asList()
        goals = [self.start] if me.numCarrying >= self.load or len(food) <= 2 else food
        for action in gameState.getLegalActions(self.index):
            there = gameState.generateSuccessor(self.index, action).getAgentState(self.index).getPosition()
            assert there in (Actions.getSuccessor(me.getPosition(), action), self.start)
            features = util.Counter(far=min(self.getMazeDistance(there, goal) for goal in goals))
            features["stop"] += action == Directions.STOP
            values[action] = features * {"far": -1, "stop": -5} + random.random() / 2
        return values.argMax()
