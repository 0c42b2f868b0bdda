"""Plays the matches for which the original engines' results are known. Prints tables of docs/games.

python -m benchmarks.originals FOLDER_OF_ORIGINAL_MAZES
"""

import sys
from pathlib import Path

import jax
import numpy as np

import pacjax
from benchmarks.common import ORIGINALS, row, table
from pacjax.core.rollout import play_episodes
from pacjax.runs.evaluate import mean_and_error

KEY = jax.random.key(1)


def with_error(samples, digits):
    return "{:,.{digits}f} ± {:.{digits}f}".format(*mean_and_error(samples), digits=digits)


def mspacman(folder):
    table("attacker", "defenders", "games", "score", "ticks")
    for attacker, team, games in [
        ("devastator", "original", 2000),
        ("devastator", "guards", 2000),
        ("devastator", "random", 200),
        ("random", "random", 2000),
        ("random_forward", "random", 2000),
    ]:
        env = pacjax.make("mspacman", maze=folder / ORIGINALS["mspacman"], opponent=team)
        ends = play_episodes(env, env.player(attacker), KEY, games)
        row(f"`{attacker}`", f"`{team}`", games, with_error(ends.score, 0), with_error(ends.steps, 0))


def capture(folder, games=200):
    default = folder / ORIGINALS["capture"]
    table("Red, against `baseline`", "maze", "win / tie / loss", "score", "moves")
    for name, maze, teams in [
        ("`defaultCapture`", default, ("baseline", "astar", "astar2", "astar3", "astar4", "astar5")),
        ("8 contest mazes", sorted(default.parent.glob("RANDOM*")), ("baseline", "astar")),
    ]:
        env = pacjax.make("capture", maze=maze)
        for team in teams:
            ends = play_episodes(env, env.player(team), KEY, games)
            record = " / ".join(str((np.sign(ends.score) == sign).sum()) for sign in (1, 0, -1))
            row(f"`{team}`", name, record, with_error(ends.score, 1), with_error(4 * ends.steps, 0))


if __name__ == "__main__":
    mspacman(Path(sys.argv[1]))
    capture(Path(sys.argv[1]))
