"""Training as users call it: the loop, with its progress bar and its pictures."""

import os
from typing import Any

from pacjax.runs import loop
from pacjax.runs.config import DEFAULT_ALGO, Config, overlaid
from pacjax.runs.folder import Run
from pacjax.view.curves import plot
from pacjax.view.gif import replay
from pacjax.view.progress import progress_bar


def train(
    game: str,
    algo: str = DEFAULT_ALGO,
    *,
    out: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    **options: Any,
) -> Run:
    """Trains a policy into a new run folder. `options` are those of the run, the game and the learner."""
    return resume(loop.start(Config.of(game, algo, **options), out), quiet=quiet)


def resume(
    path: str | os.PathLike[str],
    *,
    steps: int | None = None,
    minutes: float | None = None,
    quiet: bool = False,
) -> Run:
    """Goes on from a run's last checkpoint. A new budget counts from the start of the run."""
    run = Run.open(path)
    config = Config.of(**overlaid(run.config.flat(), {"steps": steps, "minutes": minutes}))
    with progress_bar(quiet=quiet) as report:
        loop.train(run, config, report)
    plot([run], run.path / "curve.png")
    replay(config.game, run, run.path / "replay.gif", seed=config.run.seed, **loop.env_options(run, config))
    return run
