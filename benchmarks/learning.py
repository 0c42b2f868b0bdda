"""Trains recipes through the command line and scores them. Prints the table of docs/learners.md.

python -m benchmarks.learning train/snake-*.toml
python -m benchmarks.learning train/pacman-*.toml -- --maze mediumClassic.lay
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pacjax.runs.folder import Run

EPISODES, AGAR_EPISODES, FRESH_SEED = 2000, 200, 12345


def pacjax(*args):
    command = [sys.executable, "-m", "pacjax", *map(str, args)]
    uncached = os.environ | {"JAX_COMPILATION_CACHE_DIR": ""}
    return subprocess.check_output(command, text=True, env=uncached)


def main():
    words = [*sys.argv[1:], "--"]
    own, flags = words[: words.index("--")], words[words.index("--") + 1 : -1]
    parser = argparse.ArgumentParser(description=__doc__, epilog="Flags after -- go to pacjax train.")
    parser.add_argument("recipes", nargs="+", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the runs")
    args = parser.parse_args(own)
    print("| recipe | seed | steps | whole command | score | wins |\n|---|--:|--:|--:|--:|--:|")
    for recipe in args.recipes:
        for seed in args.seeds:
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(args.keep or scratch, f"{recipe.stem}-{seed}")
                began = time.perf_counter()
                pacjax("train", "--recipe", recipe, "--seed", seed, "--out", folder, "--quiet", *flags)
                seconds, run = time.perf_counter() - began, Run.open(folder)
                episodes = AGAR_EPISODES if run.config.game == "agar" else EPISODES
                scoring = ("--player", folder, "--episodes", episodes, "--seed", FRESH_SEED, "--json")
                result = json.loads(pacjax("eval", run.config.game, *scoring))
                cost = f"{run.metrics[-1]['steps'] / 1e6:,.4g} M | {seconds:.0f} s"
            figures = f"{result['mean_score']:.1f} ± {result['stderr']:.2f} | {result['win_rate']:.1%}"
            print(f"| `{recipe.stem}` | {seed} | {cost} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
