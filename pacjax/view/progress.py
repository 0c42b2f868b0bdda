"""The progress bar of a training run, on standard error."""

import contextlib
import statistics
from collections.abc import Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from pacjax.runs.folder import Row, mean_over_episodes
from pacjax.runs.loop import Report

_RECENT_UPDATES = 10
_LINES = 10  # printed over a run, where there is no terminal to redraw


@contextlib.contextmanager
def progress_bar(*, quiet: bool) -> Iterator[Report]:
    console = Console(stderr=True, quiet=quiet, highlight=False)
    columns = (BarColumn(20), TaskProgressColumn(), TextColumn("{task.description}"), TimeRemainingColumn())
    with Progress(*columns, console=console, disable=not (console.is_terminal or console.is_jupyter)) as bar:
        task = bar.add_task("compiling", total=1)

        def report(progress: float, rows: list[Row]) -> None:
            if bar.disable and int(progress * _LINES) > int(bar.tasks[0].completed * _LINES):
                console.print(f"{progress:4.0%}  {_status(rows)}", soft_wrap=True)
            bar.update(task, completed=progress, description=_status(rows))

        yield report


def _status(rows: list[Row]) -> str:
    recent = rows[-_RECENT_UPDATES:]
    speed = statistics.median(row["steps_per_second"] for row in recent)
    score, wins = (mean_over_episodes(recent, column) for column in ("mean_score", "win_rate"))
    results = f"score {score:.1f}  wins {wins:.0%}" if any(row["episodes"] for row in recent) else "score -"
    if "champion_score" in rows[-1]:
        results = f"generation {len(rows)}  {results}  champion {rows[-1]['champion_score']:.1f}"
    return f"{results}  {speed:,.0f} steps/s"
