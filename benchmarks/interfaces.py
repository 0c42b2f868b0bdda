"""Every game with `vector`, called from Python a step at a time. Prints a table of docs/timings.md.

python -m benchmarks.interfaces
"""

import gymnasium
import jax
import numpy as np

import pacjax
import pacjax.adapters.gymnasium
from benchmarks.common import (
    BATCHES,
    batches_that_fit,
    boards,
    by_batch,
    fill_rate,
    on_one_core,
    rate,
    row,
    seconds_of,
    table,
)
from pacjax.core.memory import size_of
from pacjax.games import GAMES

STEPS = 4


def native(game, batch, options):
    envs = pacjax.make_vec(game, batch, **options)
    state, _ = envs.reset(jax.random.key(0))

    def step(actions):
        nonlocal state
        state, timestep = envs.step(state, actions)
        timestep.observation.block_until_ready()

    return step


def vectorised(game, batch, options):
    envs = gymnasium.make_vec(f"pacjax/{GAMES[game].__name__}-v0", batch, **options)
    envs.reset(seed=0)
    return envs.step


def single(game, batch, options):
    env = gymnasium.make(f"pacjax/{GAMES[game].__name__}-v0", **options)
    env.reset(seed=0)
    return lambda actions: any(env.step(actions[0])[2:4]) and env.reset()


def speed(interface, game, batch, options):
    env, step = pacjax.make(game, **options), interface(game, batch, options)
    shape = (STEPS, batch, *env.action_shape)
    actions = np.random.default_rng(0).integers(0, env.num_actions, shape, np.int32)

    def play():
        for some in actions:
            step(some)

    return batch * STEPS / seconds_of(play, 0.2)


def main():
    arguments = on_one_core(__doc__)
    names = [f"{name} {batch:,}" for name in ("loop", "Gymnasium") for batch in BATCHES]
    table("game, board", *names, "floor")
    for game, both in boards(arguments).items():
        for board, own in both.items():
            options = own | {"observation": "vector"}
            env = pacjax.make(game, **options)
            batches, first = batches_that_fit(env), jax.eval_shape(env.reset, jax.random.key(0))[1]
            loop = [speed(native, game, batch, options) for batch in batches]
            gym = [speed(single if batch == 1 else vectorised, game, batch, options) for batch in batches]
            row(
                f"{game}, {board}",
                *by_batch(loop),
                *by_batch(gym),
                rate(fill_rate() / size_of(first.observation)),
            )


if __name__ == "__main__":
    main()
