"""Whole commands, from start-up to exit, and their peak memory. Prints a table of docs/timings.md.

python -m benchmarks.commands
"""

import os
import subprocess
import sys
import tempfile
import time

from benchmarks.common import boards, on_one_core, row, table

EPISODES, FRAMES, STEP_LIMIT = 256, 300, 1000


def run(folder, *words):
    """Seconds, and peak bytes. Compiled programs are cached in `folder`."""
    began, settings = time.perf_counter(), os.environ | {"JAX_COMPILATION_CACHE_DIR": folder}
    command = [sys.executable, "-m", "pacjax", *map(str, words)]
    with subprocess.Popen(command, cwd=folder, env=settings, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"pacjax {words[0]} failed")
    return time.perf_counter() - began, usage.ru_maxrss * 1024


def cells(*words):
    with tempfile.TemporaryDirectory() as folder:
        (first, peak), (second, _) = run(folder, *words), run(folder, *words)
    return f"{first:.1f} s", f"{second:.1f} s", f"{peak / 1e9:.2f} GB"


def main():
    arguments = on_one_core(__doc__)
    table("`--player trained` in", "`eval`", "again", "memory", "`replay`", "again", "memory")
    for game, board, options in boards(arguments):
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
