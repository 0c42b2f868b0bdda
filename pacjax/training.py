"""Training as users call it: the loop, with its progress bar and its pictures."""

import os
from typing import Any

from pacjax.runs import loop
from pacjax.runs.config import Config, overlaid
from pacjax.runs.folder import Run
from pacjax.runs.lineup import make_with_opponent
from pacjax.view.curves import plot
from pacjax.view.evolution import plot_evolution
from pacjax.view.gif import replay
from pacjax.view.progress import progress_bar


def train(
    game: str,
    algo: str | None = None,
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
    generations: int | None = None,
    quiet: bool = False,
) -> Run:
    """Goes on from a run's last checkpoint. A new budget counts from the start of the run."""
    run = Run.open(path)
    config = Config.of(
        **overlaid(run.config.flat(), {"steps": steps, "minutes": minutes, "generations": generations})
    )
    options = loop.env_options(run, config)
    with progress_bar(quiet=quiet) as report:
        loop.train(run, config, report)
    plot([run], run.path / "curve.png")
    plot_evolution(run, make_with_opponent(config.game, options))
    replay(config.game, run, run.path / "replay.gif", seed=config.run.seed, **options)
    return run
