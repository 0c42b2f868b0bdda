"""Plots how runs learned."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from pacjax.runs.files import write_atomically
from pacjax.runs.folder import Row, Run, mean_over_episodes

_PANELS = {"mean_score": "score", "win_rate": "share of wins", "mean_length": "episode length"}
_POINTS = 100


def plot(runs: Sequence[Run], out: Path) -> None:
    """The episodes played while training, exploration included. `out`'s suffix picks the file format."""
    figure = Figure(figsize=(12, 3.6), layout="constrained")
    panels = dict(zip(_PANELS, figure.subplots(1, len(_PANELS)), strict=True))
    for run in runs:
        rows = run.metrics
        if not rows:
            raise ValueError(f"{run.path} has logged no update yet")
        for column, axes in panels.items():
            axes.plot(*_pooled(rows, column), marker=".", markersize=3)
    for column, axes in panels.items():
        axes.set(xlabel="steps", title=_PANELS[column])
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.grid(alpha=0.3)
    first = panels["mean_score"]
    for label in first.legend(first.lines, [str(run.path) for run in runs], fontsize="small").get_texts():
        label.set_parse_math(False)
    save(figure, out)


def save(figure: Figure, out: Path) -> None:
    content = io.BytesIO()
    figure.savefig(content, format=out.suffix[1:] or "png", dpi=110)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, content.getvalue())


def _pooled(rows: list[Row], column: str) -> tuple[list[float], list[float]]:
    stretches = np.array_split(np.arange(len(rows)), min(_POINTS, len(rows)))
    groups = [rows[stretch[0] : stretch[-1] + 1] for stretch in stretches]
    points = [(group[-1]["steps"], mean_over_episodes(group, column)) for group in groups]
    points = [point for point in points if not np.isnan(point[1])]
    return [steps for steps, _ in points], [mean for _, mean in points]
