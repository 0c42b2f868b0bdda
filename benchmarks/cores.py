"""One core against two, through the command line; and peak memory. Prints a table of docs/scale.md.

python -m benchmarks.cores
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile

from benchmarks.common import rate, row, table
from pacjax.runs.folder import Run

MILLION_GAMES = """
import resource, jax, pacjax
envs = pacjax.make_vec("snake", 1_000_000, size=12)
state, step = envs.reset(jax.random.key(0))
for _ in range(5):
    del step
    state, step = jax.block_until_ready(envs.step(state, state.steps % 4))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)
"""


def pacjax(cores, line):
    pinned = ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))]
    return subprocess.check_output([*pinned, sys.executable, "-m", "pacjax", *line.split()], text=True)


def speed(cores, line):
    if line.startswith("bench"):
        return json.loads(pacjax(cores, f"{line} --json"))["results"][0]["steps_per_second"]
    with tempfile.TemporaryDirectory() as folder:
        pacjax(cores, f"{line} --generations 40 --quiet --out {folder}")
        return statistics.median(one["steps_per_second"] for one in Run.open(folder).metrics)


def main():
    table("command", "one core", "two cores", "gain")
    for line in [
        "bench snake --size 12 --num-envs 4000",
        "bench pacman --maze large --observation vector --num-envs 4000",
        "train snake --algo es",
        "train pacman --algo es",
        "train snake --algo pqn",
    ]:
        one, two = speed(1, line), speed(2, line)
        row(f"`pacjax {line}`", rate(one), rate(two), f"{two / one:.2f} x")
    peak = int(subprocess.check_output([sys.executable, "-c", MILLION_GAMES]))
    print(f"\nA million games of Snake 12 x 12 peak at {peak / 1e9:.2f} GB.")


if __name__ == "__main__":
    main()
