"""A team's own process. It answers the referee, a line of JSON at a time."""

import importlib
import json
import os
import random
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

import numpy as np

from pacjax.adapters.berkeley.contest.capture import GameState, Table
from pacjax.adapters.berkeley.contest.game import ACTIONS

_CONTEST_MODULES = ("capture", "captureAgents", "distanceCalculator", "game", "util")


class Session:
    def prepare(self, maze: str, length: int) -> None:
        self.table = Table.of(maze, length)

    def create(self, file: str, colour: int, options: dict[str, Any], seed: int) -> None:
        random.seed(seed)
        np.random.seed(seed)
        if (folder := str(Path(file).parent)) not in sys.path:
            sys.path.insert(0, folder)
        self.module = runpy.run_path(file, run_name=Path(file).stem)
        if "createTeam" not in self.module:
            raise ImportError("the file defines no createTeam")
        indices = colour, colour + 2
        self.agents = dict(
            zip(indices, self.module["createTeam"](*indices, colour == 0, **options), strict=True)
        )

    def register(self, agent: int) -> None:
        self._tell(agent, "registerInitialState", GameState(self.table, self.table.start))

    def move(self, agent: int, sight: list[int]) -> int | str:
        state = GameState(self.table, np.array(sight, np.int32))
        action = self.agents[agent].getAction(self._tell(agent, "observationFunction", state) or state)
        return ACTIONS.index(action) if isinstance(action, str) and action in ACTIONS else repr(action)

    def finish(self, sight: list[int]) -> None:
        for agent in self.agents:
            self._tell(agent, "final", GameState(self.table, np.array(sight, np.int32)))

    def _tell(self, agent: int, method: str, state: GameState) -> Any:
        """An agent need not have these methods."""
        return getattr(self.agents[agent], method, lambda _: None)(state)


def main() -> None:
    # What the team prints goes to standard error, and it finds nothing to read.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    for name in _CONTEST_MODULES:
        sys.modules[name] = importlib.import_module(f"pacjax.adapters.berkeley.contest.{name}")
    session = Session()
    for line in requests:
        job, *arguments = json.loads(line)
        try:
            reply = getattr(session, job)(*arguments), ""
        except (Exception, SystemExit) as error:
            reply = None, _describe(error)
        print(json.dumps(reply), file=replies, flush=True)


def _describe(error: BaseException) -> str:
    """With the last line of the team's own code that led to it."""
    ours = (str(Path(__file__).parents[2]), sys.prefix, sys.base_prefix, "<")
    theirs = [
        frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(ours)
    ]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}{place}"


if __name__ == "__main__":
    main()
