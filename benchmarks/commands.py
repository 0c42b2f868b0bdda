"""Whole commands, from start-up to exit, and their peak memory. Prints a table of docs/timings.md.

python -m benchmarks.commands
"""

import os
import subprocess
import sys
import tempfile

from benchmarks.common import boards, on_one_core, row, table

EPISODES, FRAMES, STEP_LIMIT = 64, 300, 1000
# A child's peak memory starts at its parent's, so the parent is a process that has imported nothing.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run([sys.executable, "-m", "pacjax", *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


def run(folder, *words):
    """Seconds, and peak bytes. Compiled programs are cached in `folder`."""
    command = [sys.executable, "-c", LAUNCHER, *map(str, words)]
    settings = os.environ | {"JAX_COMPILATION_CACHE_DIR": folder}
    return map(float, subprocess.check_output(command, cwd=folder, env=settings).split())


def cells(*words):
    with tempfile.TemporaryDirectory() as folder:
        (first, peak), (second, _) = run(folder, *words), run(folder, *words)
    return f"{first:.1f} s", f"{second:.1f} s", f"{peak / 1e9:.2f} GB"


def main():
    arguments = on_one_core(__doc__)
    table("`--player trained` in", "`eval`", "again", "memory", "`replay`", "again", "memory")
    for game, both in boards(arguments).items():
        for board, options in both.items():
            flags = [game, "--player", "trained", "--max-steps", STEP_LIMIT]
            flags += [word for name, value in options.items() for word in (f"--{name}", value)]
            replay = cells("replay", *flags, "--max-frames", FRAMES, "--out", "replay.gif")
            row(f"{game}, {board}", *cells("eval", *flags, "--episodes", EPISODES), *replay)
    table("command", "first run", "again", "memory")
    for line in [
        "--help",
        "list",
        "train snake --steps 1000000 --quiet",
        "train pacman --steps 1000000 --quiet",
        "tournament capture astar baseline random",
    ]:
        row(f"`pacjax {line}`", *cells(*line.split()))


if __name__ == "__main__":
    main()
