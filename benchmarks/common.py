"""What the benchmarks share: one core, the yardstick, the originals' mazes and Markdown tables."""

import argparse
import functools
import os
import statistics
import time
from pathlib import Path

import jax

from pacjax.runs.timing import time_scan

PEER_BATCHES = (16, 64, 256, 1024)
# Each game's maze in the original, within the folder that --originals names.
ORIGINALS = {
    "pacman": "pacman/layouts/originalClassic.lay",
    "dots": "dots/maze.lay",
    "mspacman": "mspacman/mazes",
    "capture": "capture/layouts/defaultCapture.lay",
}


def on_one_core(description):
    """Pins this process, and gives the `maze` option of each game. Call it before JAX starts its threads."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--originals", type=Path, help="the original games' mazes; default: the bundled ones")
    folder = parser.parse_args().originals
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    jax.config.update("jax_platforms", "cpu")
    print(f"JAX {jax.__version__}, one core, {'the original' if folder else 'bundled'} mazes")
    if folder is None:
        return {"pacman": {"maze": "large"}, "dots": {}, "mspacman": {}, "capture": {}}
    return {game: {"maze": str(folder / maze)} for game, maze in ORIGINALS.items()}


@functools.cache
def jumanji(name):
    """Its timing with auto-reset, at its best batch size."""
    import jumanji.wrappers

    game = jumanji.make(name)
    env = jumanji.wrappers.AutoResetWrapper(game)

    def at(batch):
        start = jax.jit(jax.vmap(env.reset))(jax.random.split(jax.random.PRNGKey(0), batch))
        return time_scan(jax.vmap(env.step), start, (batch,), int(game.action_spec.num_values), 0.7)

    return fastest(map(at, PEER_BATCHES))


def in_y(speed):
    return f"{speed / jumanji('PacMan-v1').steps_per_second:.3g} Y"


def fastest(timings):
    return max(timings, key=lambda timing: timing.steps_per_second)


def seconds_of(job, total=0.7):
    """The median time of a call, after one that may compile."""
    jax.block_until_ready(job())
    durations = []
    while len(durations) < 3 or sum(durations) < total:
        began = time.perf_counter()
        jax.block_until_ready(job())
        durations.append(time.perf_counter() - began)
    return statistics.median(durations)


def rate(per_second):
    return f"{per_second / 1e6:.3g} M" if per_second >= 1e6 else f"{per_second / 1e3:.3g} k"


def table(*headings):
    print()
    row(*headings)
    print("|---|" + "--:|" * (len(headings) - 1))


def row(*cells):
    print("|", " | ".join(f"{cell:,}" if isinstance(cell, int) else cell for cell in cells), "|", flush=True)
