"""Steps per second against batch size, beside Jumanji. Draws the README's plot.

python -m benchmarks.curve
"""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

import pacjax
from benchmarks.common import classic_mazes, jumanji_at, on_one_core, rate
from pacjax.runs.timing import time_steps

BATCHES = (1, 16, 64, 250, 1000, 4000, 16_000, 64_000)
PEER_LIMIT = 4000  # beyond which its timing takes minutes
FILE = Path(__file__).parents[1] / "docs" / "images" / "speed.png"


def main():
    maze = classic_mazes(on_one_core(__doc__))["pacman"]
    figure = Figure((6.4, 3.4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for label, colour, env, peer in [
        ("Snake 12 x 12", "C2", pacjax.make("snake", size=12), "Snake-v1"),
        ("Pacman", "C0", pacjax.make("pacman", observation="vector", **maze), "PacMan-v1"),
    ]:
        ours = [time_steps(pacjax.VecEnv(env, batch), seconds=0.3) for batch in BATCHES]
        theirs = [jumanji_at(peer, batch) for batch in BATCHES if batch <= PEER_LIMIT]
        for name, style, timings in [("pacjax", "o-", ours), ("Jumanji", "o:", theirs)]:
            points = [(timing.num_envs, timing.steps_per_second) for timing in timings]
            axes.loglog(
                *zip(*points, strict=True), style, color=colour, markersize=4, label=f"{name} {label}"
            )
            print(name, label, *(f"{batch}: {rate(speed)}" for batch, speed in points), sep=", ")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: rate(value)))
    axes.set(xlabel="games in the batch", ylabel="steps per second, on one core")
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small", loc="center right")
    figure.savefig(FILE)


if __name__ == "__main__":
    main()
