"""Scores the shipped policies on fresh seeds. Prints the table of docs/trained.md.

python -m benchmarks.trained [--originals FOLDER]
"""

import argparse
import math
from pathlib import Path

import pacjax
from benchmarks.common import row, table
from pacjax.games import GAMES

FRESH_SEED = 12345
UNSEEN = "random:0-99"


def cases(originals):
    """The game, a label, the options and the number of episodes."""
    yield "snake", "5 x 5", {}, 10_000
    yield "snake", "10 x 10", {"size": 10}, 500
    pacman = {"100 generated": UNSEEN}
    if originals:
        pacman["`mediumClassic`"] = originals / "pacman/layouts/mediumClassic.lay"
    for label, maze in pacman.items():
        for ghosts in ("random", "directional"):
            yield "pacman", f"{label}, against `{ghosts}`", {"maze": maze, "opponent": ghosts}, 4000
    yield "pacman", "ghosts, 100 generated, against `greedy`", {"maze": UNSEEN, "seat": "ghosts"}, 2000
    if originals:
        yield "dots", "the original's maze", {"maze": originals / "dots/maze.lay", "max_steps": 2000}, 1000
    yield "dots", "`garden`", {}, 1000
    levels = {"our mazes": {}} | (
        {"the course's mazes": {"maze": originals / "mspacman/mazes"}} if originals else {}
    )
    for label, maze in levels.items():
        yield "mspacman", f"attacker, {label}, against `original`", maze, 100
        yield "mspacman", f"defenders, {label}, against `devastator`", maze | {"seat": "defenders"}, 500
    for seat in ("red", "blue"):
        yield (
            "capture",
            f"{seat}, 100 generated, against `astar`",
            {"maze": UNSEEN, "seat": seat, "opponent": "astar"},
            1000,
        )
    yield "agar", "the default arena", {}, 200


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--originals", type=Path, help="the original games' mazes")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    arguments = parser.parse_args()
    table("game", "board and opponent", "episodes", "score", "wins", "cut off")
    for game, label, options, episodes in cases(arguments.originals):
        if game not in arguments.games:
            continue
        result = pacjax.evaluate(game, "trained", episodes, seed=FRESH_SEED, **options)
        digits = 0 if result.stderr > 2 else 2 if result.stderr < 0.1 else 1
        score = f"{result.mean_score:,.{digits}f} ± {result.stderr:,.{digits}f}"
        wins, error = (
            100 * result.win_rate,
            100 * math.sqrt(result.win_rate * (1 - result.win_rate) / episodes),
        )
        row(f"`{game}`", label, episodes, score, f"{wins:.1f} ± {error:.1f}%", f"{result.truncated_rate:.1%}")


if __name__ == "__main__":
    main()
