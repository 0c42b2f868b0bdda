"""pacjax train"""

import dataclasses
from collections.abc import Sequence
from typing import Any

from pacjax import training
from pacjax.cli import _flags
from pacjax.core.options import Count, Options
from pacjax.runs import hosts
from pacjax.runs.config import BUDGETS, RunOptions

_WITH_RESUME = (*BUDGETS, "quiet", "coordinator", "processes", "process-id")


@dataclasses.dataclass(frozen=True)
class TrainOptions(Options):
    """Where the run lives."""

    out: str | None = None
    """The run folder. Default: a new one under runs/."""
    resume: str | None = None
    """A run folder to go on with. A budget given here is its new total."""
    seeds: Count = 1
    """Train so many seeds, from --seed up, each into a run of its own within the folder."""


def main(args: Sequence[str]) -> None:
    if _flags.peek(args, "--resume"):
        run = _resume(*_flags.split_game(args))
    else:
        game, options = _flags.parse_training("train", args, TrainOptions, hosts.HostOptions)
        _join_hosts(options)
        run = training.train(game, **options)
    print(run.path)


def _join_hosts(options: dict[str, Any]) -> None:
    hosts.join(hosts.HostOptions(**{name: options.pop(name, None) for name in hosts.HostOptions.names()}))


def _resume(game: str | None, args: list[str]) -> training.Run:
    others = [
        word
        for word in args
        if word.startswith("--")
        and word[2:].partition("=")[0].replace("_", "-") not in (*_WITH_RESUME, "resume", "help")
    ]
    if game or others:
        allowed = ", ".join(f"--{name}" for name in _WITH_RESUME)
        raise ValueError(
            f"a resumed run keeps its settings, so {game or others[0]} cannot be given; only {allowed} can"
        )
    flags = _flags.parse("train", args, [TrainOptions, _flags.SetUpOptions, RunOptions, hosts.HostOptions])
    _join_hosts(flags)
    return training.resume(flags.pop("resume"), **flags)
