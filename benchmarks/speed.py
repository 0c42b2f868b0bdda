"""Steps per second of make_vec(...).step in a compiled loop, beside Jumanji. Prints a table of docs/speed.md.

python -m benchmarks.speed
"""

import pacjax
from benchmarks.common import classic_mazes, fastest, in_y, jumanji, on_one_core, rate, row, table
from pacjax.runs.timing import time_steps

BATCHES = (500, 1000, 2000, 4000)  # powers of two clash in the cache


def main():
    mazes = classic_mazes(on_one_core(__doc__))
    snake, pacman = {"size": 12}, mazes["pacman"]
    cases = [
        ("Snake 12 x 12", "snake", "grid", snake),
        ("Snake 12 x 12", "snake", "vector", snake),
        ("Pacman", "pacman", "vector", pacman),
        ("Pacman", "pacman", "grid", pacman),
        ("Pacman, 256 generated mazes", "pacman", "vector", {"maze": "random"}),
        ("Dots", "dots", "neat", mazes["dots"]),
        ("Ms. Pac-Man", "mspacman", "vector", mazes["mspacman"]),
        ("Capture against `random`", "capture", "vector", mazes["capture"] | {"opponent": "random"}),
    ]
    table("game", "observation", "its bytes", "state bytes", "batch", "steps/s", "ratio", "compile")

    def report(name, kind, timing, ratio):
        sizes = timing.observation_bytes, timing.state_bytes, timing.num_envs
        row(name, kind, *sizes, rate(timing.steps_per_second), ratio, f"{timing.compile_seconds:.1f} s")

    report("Jumanji Snake 12 x 12", "", jumanji("Snake-v1"), "1 x")
    report("Jumanji PacMan", "", jumanji("PacMan-v1"), "1 Y")
    for name, game, kind, options in cases:
        env = pacjax.make(game, observation=kind, **options)
        timing = fastest(time_steps(pacjax.VecEnv(env, batch), seconds=0.7) for batch in BATCHES)
        speed = timing.steps_per_second
        ratios = {
            "snake": f"{speed / jumanji('Snake-v1').steps_per_second:.3g} x",
            "capture": f"{in_y(4 * speed)} in moves",
        }
        report(name, f"`{kind}`", timing, ratios.get(game, in_y(speed)))


if __name__ == "__main__":
    main()
