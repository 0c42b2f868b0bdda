"""pacjax train"""

import dataclasses
from collections.abc import Sequence

from pacjax import training
from pacjax.cli import _flags
from pacjax.core.options import Options
from pacjax.runs.config import BUDGETS, RunOptions

_WITH_RESUME = (*BUDGETS, "quiet")


@dataclasses.dataclass(frozen=True)
class TrainOptions(Options):
    """Where the run lives."""

    out: str | None = None
    """The run folder. Default: a new one under runs/."""
    resume: str | None = None
    """A run folder to go on with. A budget given here is its new total."""


def main(args: Sequence[str]) -> None:
    if _flags.peek(args, "--resume"):
        run = _resume(*_flags.split_game(args))
    else:
        game, options = _flags.parse_training("train", args, TrainOptions)
        run = training.train(game, **options)
    print(run.path)


def _resume(game: str | None, args: list[str]) -> training.Run:
    others = [
        word
        for word in args
        if word.startswith("--") and word[2:].partition("=")[0] not in (*_WITH_RESUME, "resume", "help")
    ]
    if game or others:
        allowed = ", ".join(f"--{name}" for name in _WITH_RESUME)
        raise ValueError(
            f"a resumed run keeps its settings, so {game or others[0]} cannot be given; only {allowed} can"
        )
    flags = _flags.parse("train", args, [TrainOptions, _flags.SetUpOptions, RunOptions])
    return training.resume(flags.pop("resume"), **flags)
