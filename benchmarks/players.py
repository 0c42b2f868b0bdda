"""Every built-in player in the loop, through pacjax.rollout. Prints a table of docs/timings.md.

python -m benchmarks.players
"""

import functools

import jax

import pacjax
import pacjax.runs.trained
from benchmarks.common import boards, distinct_seats, on_one_core, rate, row, seconds_of, table
from pacjax.core.player import named_players

BATCH, STEPS = 256, 100
STAGES = {f"astar{stage}" for stage in range(1, 6)}  # the same program as astar


def speed(game, seat, player, options):
    env = pacjax.make(game, seat=seat, observation="vector", **options)
    play = functools.partial(pacjax.rollout, env, player, jax.random.key(0), num_envs=BATCH, num_steps=STEPS)
    return BATCH * STEPS / seconds_of(play, 0.2)


def main():
    arguments = on_one_core(__doc__)
    table("game", "seat", "player", "default board", "large board")
    for game, both in boards(arguments).items():
        for name, seat in distinct_seats(game).items():
            for player in named_players(game, name, seat):
                if player not in STAGES:
                    speeds = [speed(game, name, player, options) for options in both.values()]
                    row(game, name, f"`{player}`", *map(rate, speeds))


if __name__ == "__main__":
    main()
