"""pacjax tune"""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from pacjax.cli import _flags
from pacjax.core.options import Count, Options
from pacjax.runs.config import read_toml
from pacjax.runs.tune import DEFAULT_SCORING_EPISODES, DEFAULT_TRIALS, tune


@dataclasses.dataclass(frozen=True)
class TuneOptions(Options):
    """The study. Each trial is a run with the options below, and those that you give stay fixed."""

    trials: Count = DEFAULT_TRIALS
    """Trials in all, earlier ones included."""
    out: str | None = None
    """The study's folder; one that holds a study goes on. Default: a new one under runs/."""
    space: str | None = None
    """A TOML file with a list of values, or a range, for each setting to vary. Default: the learner's own."""
    scoring_episodes: Count = DEFAULT_SCORING_EPISODES
    """Episodes on which a trial's policy is scored."""
    prune: bool = True
    """Stop a trial that is behind the median."""


def main(args: Sequence[str]) -> None:
    game, options = _flags.parse_training("tune", args, TuneOptions)
    if options.get("space"):
        options["space"] = read_toml(Path(options["space"]))
    print(tune(game, **options))
