"""Every game, seat and observation kind in a scan, beside its floor. Prints a table of docs/timings.md.

python -m benchmarks.steps
"""

import pacjax
from benchmarks.common import (
    BATCHES,
    batches_that_fit,
    boards,
    by_batch,
    fill_rate,
    on_one_core,
    rate,
    row,
    table,
)
from pacjax.games import default_seats
from pacjax.runs.timing import time_steps

MIN_SPEED = 3e6  # steps/s at 256 games, below which the largest batch would take minutes


def timed(env):
    timings = []
    for batch in batches_that_fit(env):
        if len(timings) < 2 or timings[-1].steps_per_second >= MIN_SPEED:
            timings.append(time_steps(pacjax.VecEnv(env, batch), seconds=0.1))
    return timings


def main():
    arguments = on_one_core(__doc__)
    print(f"Memory fills at {fill_rate() / 1e9:.1f} GB/s.")
    table(
        "game, board, seat", "observation", "bytes", *(f"{batch:,}" for batch in BATCHES), "floor", "compile"
    )
    for game, board, options in boards(arguments):
        seats = default_seats(game)
        for name, seat in seats.items():
            if seat.mirrored:  # the same work as its twin's
                continue
            for kind in [*seat.observations, "pixels"]:
                env = pacjax.make(game, seat=name, observation=kind, **options)
                timings = timed(env)
                size, compiling = timings[0].observation_bytes, max(one.compile_seconds for one in timings)
                speeds = by_batch([timing.steps_per_second for timing in timings])
                label = f"{game}, {board}" + f", {name}" * (len(seats) > 1)
                row(label, f"`{kind}`", size, *speeds, rate(fill_rate() / size), f"{compiling:.1f} s")


if __name__ == "__main__":
    main()
