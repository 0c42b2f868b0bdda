"""Every game, seat and observation kind in a loop, beside its floor. Prints tables of docs/timings.md.

python -m benchmarks.steps
"""

import itertools
import math

import pacjax
from benchmarks.common import (
    BATCHES,
    batches_that_fit,
    boards,
    by_batch,
    distinct_seats,
    fill_rate,
    on_one_core,
    rate,
    row,
    table,
)
from pacjax.runs.timing import time_steps

MIN_SPEED = 5e5  # steps/s at 256 games, below which the largest batch would take minutes


def timed(env):
    timings = []
    for batch in batches_that_fit(env):
        if len(timings) < 2 or timings[-1].steps_per_second >= MIN_SPEED:
            timings.append(time_steps(pacjax.VecEnv(env, batch), seconds=0.2))
    return timings


def report(game, both):
    table(game, "observation", "bytes", *(f"{batch:,}" for batch in BATCHES), "floor", "growth", "compile")
    seats = distinct_seats(game)
    cases = [(name, kind) for name, seat in seats.items() for kind in [*seat.observations, "pixels"]]
    tile_rates = {}  # on the default board, by batch
    for (board, options), (seat, kind) in itertools.product(both.items(), cases):
        env = pacjax.make(game, seat=seat, observation=kind, **options)
        if not (timings := timed(env)):
            continue
        speeds, size = [timing.steps_per_second for timing in timings], timings[0].observation_bytes
        own = [speed * math.prod(env.game.board_shape) * len(env.agents) for speed in speeds]
        growth = max(a / b for a, b in zip(tile_rates.setdefault((seat, kind), own), own, strict=False))
        row(
            board + f", {seat}" * (len(seats) > 1),
            f"`{kind}`",
            size,
            *by_batch(speeds),
            rate(fill_rate() / size),
            f"{growth:.1f}" if options else "",
            f"{max(timing.compile_seconds for timing in timings):.1f} s",
        )


def main():
    arguments = on_one_core(__doc__)
    print(f"Memory fills at {fill_rate() / 1e9:.1f} GB/s.")
    for game, both in boards(arguments).items():
        report(game, both)


if __name__ == "__main__":
    main()
