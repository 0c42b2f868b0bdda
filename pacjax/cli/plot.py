"""pacjax plot"""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import tyro

from pacjax.cli import _flags
from pacjax.runs.folder import Run
from pacjax.view.curves import plot


@dataclasses.dataclass(frozen=True)
class PlotOptions:
    runs: tyro.conf.Positional[tuple[Path, ...]]
    """Run folders. Runs that differ only in their seed share a line, with a band from worst to best."""
    out: Path | None = None
    """A .png, .svg or .pdf file. Default: curve.png in a single run's folder, or curves.png here."""


def main(args: Sequence[str]) -> None:
    options = _flags.run_tyro(PlotOptions, "plot", args)
    runs = [run for path in options.runs for run in Run(path.expanduser()).seeds]
    if not runs:
        raise ValueError("give at least one run folder")
    out = options.out or (options.runs[0] / "curve.png" if len(options.runs) == 1 else Path("curves.png"))
    plot(runs, out)
    print(out)
