"""Speed of Pacman with `vector`, called from Python a step at a time. Prints a table of docs/speed.md.

python -m benchmarks.interfaces
"""

import subprocess
import sys
import time

import gymnasium
import jax
import numpy as np

import pacjax
import pacjax.adapters.gymnasium
from benchmarks.common import in_y, on_one_core, rate, row, seconds_of, table

BATCHES, STEPS = (1, 256, 8000, 16_000, 65_536), 20


def native(batch, options):
    envs = pacjax.make_vec("pacman", batch, **options)
    state, _ = envs.reset(jax.random.key(0))

    def step(actions):
        nonlocal state
        state, timestep = envs.step(state, actions)
        timestep.observation.block_until_ready()

    return step


def vectorised(batch, options):
    envs = gymnasium.make_vec("pacjax/Pacman-v0", batch, **options)
    envs.reset(seed=0)
    return envs.step


def single(batch, options):
    env = gymnasium.make("pacjax/Pacman-v0", **options)
    env.reset(seed=0)
    return lambda actions: any(env.step(actions[0])[2:4]) and env.reset()


def speed(step, batch):
    actions = np.random.default_rng(0).integers(0, 5, (STEPS, batch), np.int32)

    def play():
        for some in actions:
            step(some)

    return batch * STEPS / seconds_of(play)


def command_seconds(line):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "pacjax", *line.split()], check=True, capture_output=True)
    return f"{time.perf_counter() - began:.2f} s"


def main():
    options = on_one_core(__doc__)["pacman"] | {"observation": "vector"}
    table("interface", *(f"{batch:,} game" + "s" * (batch > 1) for batch in BATCHES), "best")
    for name, build, batches in [
        ("`make_vec(...).step`", native, BATCHES),
        ("`gymnasium.make_vec`", vectorised, BATCHES),
        ("`gymnasium.make`", single, (1,)),
    ]:
        speeds = [speed(build(batch, options), batch) for batch in batches]
        row(name, *map(rate, speeds), *[""] * (len(BATCHES) - len(batches)), in_y(max(speeds)))

    table("command", "first run", "second run")
    for line in [
        "--help",
        "eval pacman --player greedy --episodes 10000",
        "replay pacman --player greedy --out runs/benchmark.gif",
        "tournament capture astar baseline random",
    ]:
        row(f"`pacjax {line}`", command_seconds(line), command_seconds(line))


if __name__ == "__main__":
    main()
