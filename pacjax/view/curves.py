"""Plots how runs learned."""

import collections
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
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
    groups = collections.defaultdict[str, list[Run]](list)
    for run in runs:
        if not run.metrics:
            raise ValueError(f"{run.path} has logged no update yet")
        groups[str(run.config.flat() | {"seed": None})].append(run)
    for group in groups.values():
        logs = [run.metrics for run in group]
        for column, axes in panels.items():
            _draw_band(axes, [_pooled(rows, column) for rows in logs])
    for column, axes in panels.items():
        axes.set(xlabel="steps", title=_PANELS[column])
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.grid(alpha=0.3)
    first = panels["mean_score"]
    for label in first.legend(
        first.lines, [_label(group) for group in groups.values()], fontsize="small"
    ).get_texts():
        label.set_parse_math(False)
    save(figure, out)


def save(figure: Figure, out: Path) -> None:
    content = io.BytesIO()
    figure.savefig(content, format=out.suffix[1:] or "png", dpi=110)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, content.getvalue())


def _draw_band(axes: Axes, curves: list[tuple[list[float], list[float]]]) -> None:
    """The mean of the curves, as far as all of them go, and their range."""
    curves = [curve for curve in curves if curve[0]]
    steps = min((steps for steps, _ in curves), key=max, default=[])
    values = np.array([np.interp(steps, *curve) for curve in curves], ndmin=2)
    [line] = axes.plot(steps, values.mean(0), marker=".", markersize=3)
    if len(curves) > 1:
        axes.fill_between(
            steps, values.min(0), values.max(0), color=line.get_color(), alpha=0.25, linewidth=0
        )


def _label(group: list[Run]) -> str:
    return f"{group[0].path} and {len(group) - 1} more seeds" if len(group) > 1 else str(group[0].path)


def _pooled(rows: list[Row], column: str) -> tuple[list[float], list[float]]:
    stretches = np.array_split(np.arange(len(rows)), min(_POINTS, len(rows)))
    groups = [rows[stretch[0] : stretch[-1] + 1] for stretch in stretches]
    points = [(group[-1]["steps"], mean_over_episodes(group, column)) for group in groups]
    points = [point for point in points if not np.isnan(point[1])]
    return [steps for steps, _ in points], [mean for _, mean in points]
