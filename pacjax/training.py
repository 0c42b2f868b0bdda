"""Training as users call it: the loop, with its progress bar and its pictures."""

import os
from pathlib import Path
from typing import Any

from pacjax.core.memory import TooLargeError
from pacjax.core.options import Count, checked
from pacjax.runs import hosts, job, loop
from pacjax.runs.config import Config, overlaid
from pacjax.runs.folder import Run
from pacjax.runs.lineup import make_with_opponent
from pacjax.view.curves import plot
from pacjax.view.evolution import plot_evolution
from pacjax.view.gif import replay
from pacjax.view.progress import progress_bar

_REPLAY_FRAMES = 600


def train(
    game: str,
    algo: str | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    seeds: int = 1,
    quiet: bool = False,
    **options: Any,
) -> Run:
    """Trains a policy into a new run folder. `options` are those of the run, the game and the learner.

    With several `seeds`, counted from `seed`, the folder gets a run for each: see `Run.seeds`.
    """
    folder = Run(job.start(Config.of(game, algo, **options), out, checked("seeds", seeds, Count)))
    try:
        return resume(folder, quiet=quiet)
    except TooLargeError:
        for run in dict.fromkeys([*folder.seeds, folder]) if hosts.is_first() else ():
            run.discard()
        raise


def resume(
    path: str | os.PathLike[str],
    *,
    steps: int | None = None,
    minutes: float | None = None,
    generations: int | None = None,
    quiet: bool = False,
) -> Run:
    """Goes on from the last checkpoint. A new budget counts from the start of the run."""
    folder = Run(Path(path).expanduser())
    budget = {"steps": steps, "minutes": minutes, "generations": generations}
    configs = {run: Config.of(**overlaid(run.config.flat(), budget)) for run in folder.seeds}
    with progress_bar(quiet=quiet or not hosts.is_first()) as report:
        loop.train(folder.path, configs, report)
    for run, config in configs.items() if hosts.is_first() else ():
        options = job.env_options(run, config)
        plot([run], run.path / "curve.png")
        plot_evolution(run, make_with_opponent(config.game, options))
        gif = run.path / "replay.gif"
        replay(
            config.game, run, gif, seed=config.run.seed, max_frames=_REPLAY_FRAMES, smooth=False, **options
        )
    if len(configs) > 1 and hosts.is_first():
        plot(list(configs), folder.path / "curve.png")
    return folder
