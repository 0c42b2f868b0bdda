"""Runs one team in its process, and holds it to the contest's rules and clock."""

import atexit
import contextlib
import dataclasses
import json
import os
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Any

from pacjax.core.options import Options, Size
from pacjax.games.capture.rules import FORFEIT

_MAX_PROCESSES = 8  # each holds a JAX of its own, so the one that has been idle longest makes room
_MAX_WARNINGS = 2
_OWN_SECONDS = 600  # for the work that is ours and not the team's

_running: list["Referee"] = []


@dataclasses.dataclass(frozen=True)
class Clock(Options):
    """An agent's limits, in seconds."""

    set_up: Size = 15.0
    warning: Size = 1.0  # its third move that takes longer forfeits
    move: Size = 3.0
    game: Size = 900.0


class _Foul(Exception):
    pass


class Referee:
    def __init__(self, file: Path, colour: int, clock: Clock, options: dict[str, Any]) -> None:
        self.file, self.colour, self.clock, self.options = file, colour, clock, options
        self.offence = ""  # in this game
        self._process: subprocess.Popen[str] | None = None

    def start(self, maze: str, length: int, seed: int) -> None:
        self.offence, self._spent, self._warnings = "", [0.0] * 4, [0] * 4
        self._wake()
        with self._judged():
            self._call(_OWN_SECONDS, "prepare", maze, length)
            self._call(self.clock.set_up, "create", str(self.file), self.colour, self.options, seed)
            for agent in (self.colour, self.colour + 2):
                self._spent[agent] += self._call(self.clock.set_up, "register", agent)[1]

    def move(self, agent: int, sight: list[int], legal: int) -> int:
        if not self.offence:
            with self._judged():
                action, seconds = self._call(self.clock.move, "move", agent, sight)
                self._spent[agent] += seconds
                self._warnings[agent] += seconds > self.clock.warning
                if not (isinstance(action, int) and legal >> action & 1):
                    raise _Foul(f"agent {agent} made the illegal move {action}")
                if self._warnings[agent] > _MAX_WARNINGS:
                    raise _Foul(f"agent {agent} took over {self.clock.warning:g} s for a third time")
                if self._spent[agent] > self.clock.game:
                    raise _Foul(f"agent {agent} took over {self.clock.game:g} s in all")
                return action
        return FORFEIT

    def finish(self, sight: Any) -> None:
        """The result stands, whatever the team does now."""
        if self._process is not None and not self.offence:
            with contextlib.suppress(_Foul):
                self._call(self.clock.set_up, "finish", sight.tolist())

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            self._process = None
            _running.remove(self)

    @contextlib.contextmanager
    def _judged(self) -> Any:
        try:
            yield
        except _Foul as foul:
            self.offence = str(foul)

    def _wake(self) -> None:
        if self._process is None:
            if len(_running) == _MAX_PROCESSES:
                _running[0].close()
            # A fixed hash seed makes a team that walks through a set play the same way each time.
            settings = {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": "1", "PYTHONHASHSEED": "0"}
            command = [sys.executable, "-P", "-m", "pacjax.adapters.berkeley.worker"]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | settings
            )
            self._replies: queue.SimpleQueue[str] = queue.SimpleQueue()
            threading.Thread(target=_forward, args=(self._process.stdout, self._replies), daemon=True).start()
        else:
            _running.remove(self)
        _running.append(self)

    def _call(self, limit: float, *request: Any) -> tuple[Any, float]:
        """The answer, and the seconds that it took."""
        assert self._process is not None and self._process.stdin is not None
        began = time.perf_counter()
        try:
            print(json.dumps(request), file=self._process.stdin, flush=True)
            line = self._replies.get(timeout=limit)
        except queue.Empty:
            self.close()
            raise _Foul(f"it took over {limit:g} s to {request[0]}") from None
        except BrokenPipeError:
            line = ""
        if not line:
            self.close()
            raise _Foul("its process ended")
        answer, error = json.loads(line)
        if error:
            raise _Foul(error)
        return answer, time.perf_counter() - began


def _forward(lines: IO[str], replies: "queue.SimpleQueue[str]") -> None:
    """A pipe cannot be read with a time limit on every system, but a queue can."""
    with lines:
        for line in lines:
            replies.put(line)
    replies.put("")


@atexit.register
def _close_all() -> None:
    for referee in list(_running):
        referee.close()
