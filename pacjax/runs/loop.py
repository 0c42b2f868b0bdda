"""The training loop: update, log, save."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pacjax.runs import hosts
from pacjax.runs.config import Config
from pacjax.runs.folder import Row, Run
from pacjax.runs.job import Job, env_options
from pacjax.runs.lineup import training_env

Report = Callable[[float, list[Row]], None]  # told the progress, from 0 to 1, and the log so far


def train(folder: Path, configs: Mapping[Run, Config], report: Report) -> None:
    """Trains the runs of `folder` until their budgets are spent. They differ only in their seeds, and take
    turns on one compiled program."""
    with contextlib.ExitStack() as locks:
        for run in configs if hosts.is_first() else ():
            locks.enter_context(run.locked())
        run, config = next(iter(configs.items()))
        env = training_env(config.game, env_options(run, config))
        with _interrupts_deferred() as caught:
            jobs = [Job(run, config, env) for run, config in configs.items()]
            behind = min(jobs, key=_progress)
            while _progress(behind) < 1 and not hosts.highest(len(caught)):
                behind.advance()
                report(sum(map(_progress, jobs)) / len(jobs), behind.trainer.rows)
                behind = min(jobs, key=_progress)
            for job in jobs:
                job.save()
        if _progress(behind) < 1:
            raise KeyboardInterrupt(f"stopped and saved; go on with: pacjax train --resume {folder}")


def _progress(job: Job) -> float:
    return job.trainer.progress


@contextlib.contextmanager
def _interrupts_deferred() -> Iterator[list[int]]:
    """Holds back the first Ctrl-C or SIGTERM until the block ends, so that the update and a save finish."""
    caught: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM) if is_main}

    def restore() -> None:
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def note(number: int, _: Any) -> None:
        caught.append(number)
        restore()

    for number in handlers:
        signal.signal(number, note)
    try:
        yield caught
    finally:
        restore()
