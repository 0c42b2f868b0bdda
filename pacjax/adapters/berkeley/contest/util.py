"""Containers and helpers."""

import heapq
import itertools
import random as random  # team files reach it through `from util import *`
from collections.abc import Callable, Iterable
from typing import Any, Self


class Stack:
    def __init__(self) -> None:
        self.list: list[Any] = []

    def push(self, item: Any) -> None:
        self.list.append(item)

    def pop(self) -> Any:
        return self.list.pop()

    def isEmpty(self) -> bool:
        return not self.list


class Queue(Stack):
    def push(self, item: Any) -> None:
        self.list.insert(0, item)


class PriorityQueue:
    """Lowest priority first; of equals, the oldest."""

    def __init__(self) -> None:
        self.heap: list[tuple[Any, int, Any]] = []
        self._arrivals = itertools.count()

    def push(self, item: Any, priority: Any) -> None:
        heapq.heappush(self.heap, (priority, next(self._arrivals), item))

    def pop(self) -> Any:
        return heapq.heappop(self.heap)[-1]

    def isEmpty(self) -> bool:
        return not self.heap

    def update(self, item: Any, priority: Any) -> None:
        """Lowers the item's priority, or adds the item."""
        place = next((place for place, entry in enumerate(self.heap) if entry[-1] == item), None)
        if place is None:
            PriorityQueue.push(self, item, priority)
        elif priority < self.heap[place][0]:
            self.heap[place] = (priority, *self.heap[place][1:])
            heapq.heapify(self.heap)


class PriorityQueueWithFunction(PriorityQueue):
    def __init__(self, priorityFunction: Callable[[Any], Any]) -> None:
        super().__init__()
        self.priorityFunction = priorityFunction

    def push(self, item: Any, priority: Any = None) -> None:
        super().push(item, self.priorityFunction(item))


class Counter(dict):
    """A dictionary in which a missing key is 0. `*` is the dot product."""

    def __missing__(self, key: Any) -> Any:
        return self.setdefault(key, 0)

    def incrementAll(self, keys: Iterable[Any], count: Any) -> None:
        for key in keys:
            self[key] += count

    def argMax(self) -> Any:
        return max(self, key=self.__getitem__, default=None)

    def sortedKeys(self) -> list[Any]:
        return sorted(self, key=self.__getitem__, reverse=True)

    def totalCount(self) -> Any:
        return sum(self.values())

    def normalize(self) -> None:
        self.divideAll(self.totalCount() or 1)

    def divideAll(self, divisor: Any) -> None:
        self.update({key: value / divisor for key, value in self.items()})

    def copy(self) -> Self:
        return type(self)(self)

    def __mul__(self, other: dict[Any, Any]) -> Any:
        return sum(value * other[key] for key, value in self.items() if key in other)

    def __add__(self, other: dict[Any, Any]) -> Self:
        return type(self)({key: self.get(key, 0) + other.get(key, 0) for key in {**self, **other}})

    def __sub__(self, other: dict[Any, Any]) -> Self:
        return self + {key: -value for key, value in other.items()}


def manhattanDistance(xy1: Any, xy2: Any) -> Any:
    return abs(xy1[0] - xy2[0]) + abs(xy1[1] - xy2[1])


def nearestPoint(pos: Any) -> tuple[int, int]:
    return int(pos[0] + 0.5), int(pos[1] + 0.5)


def normalize(vectorOrCounter: Any) -> Any:
    if isinstance(vectorOrCounter, dict):
        shares = Counter(vectorOrCounter)
        shares.normalize()
        return shares
    total = sum(vectorOrCounter) or 1
    return [value / total for value in vectorOrCounter]


def sample(distribution: Any, values: Any = None) -> Any:
    if isinstance(distribution, dict):
        values, distribution = list(distribution), list(distribution.values())
    return random.choices(values, distribution)[0]


sampleFromCounter = sample


def flipCoin(p: float) -> bool:
    return random.random() < p


def raiseNotDefined() -> None:
    raise NotImplementedError("this method has not been written")
