"""What the benchmarks share: one core, the yardstick, the originals' mazes and Markdown tables."""

import argparse
import functools
import os
import statistics
import time
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np

from pacjax import mazes
from pacjax.core.memory import size_of
from pacjax.games import GAMES, default_seats
from pacjax.runs.timing import time_loop

BATCHES = (1, 256, 65_536)
MAX_BATCH_BYTES = 1 << 30  # of its observations and states; a larger batch is left out
PEER_BATCHES = (16, 64, 256, 1024)
_UNITS = ((1e9, " G"), (1e6, " M"), (1e3, " k"), (1, ""))
# Each game's maze in the original, within the folder that --originals names.
ORIGINALS = {
    "pacman": "pacman/layouts/originalClassic.lay",
    "dots": "dots/maze.lay",
    "mspacman": "mspacman/mazes",
    "capture": "capture/layouts/defaultCapture.lay",
}


def on_one_core(description):
    """Pins this process, and gives its arguments. Call it before JAX starts its threads."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--originals", type=Path, help="the original games' mazes; default: our own")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES), help="of the wide tables")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    jax.config.update("jax_platforms", "cpu")
    print(f"JAX {jax.__version__}, one core, {'the original' if arguments.originals else 'our own'} mazes")
    return arguments


def classic_mazes(arguments):
    """The `maze` option of each game."""
    if arguments.originals is None:
        return {"pacman": {"maze": "large"}, "dots": {}, "mspacman": {}, "capture": {}}
    return {game: {"maze": str(arguments.originals / maze)} for game, maze in ORIGINALS.items()}


def boards(arguments):
    """By game and label: the options of its default board, and of a large, untuned one."""

    def generated(side):
        return {"maze": str(mazes.generate(3, width=side, height=side, ghosts=4, capsules=4))}

    jumbo = arguments.originals and str(arguments.originals / "capture/layouts/jumboCapture.lay")
    large = {
        "snake": ("30 x 30", {"size": 30}),
        "pacman": ("101 x 101", generated(101)),
        "dots": ("101 x 101", generated(101)),
        "mspacman": ("39 x 39", generated(39)),
        "capture": ("jumbo", {"maze": jumbo}) if jumbo else ("generated", {"maze": "random:3"}),
        "agar": ("300 bots", {"bots": 300, "gems": 1000, "width": 600}),
    }
    return {game: dict([("default", {}), large[game]]) for game in arguments.games}


def distinct_seats(game):
    """A mirrored seat does the same work as its twin."""
    return {name: seat for name, seat in default_seats(game).items() if not seat.mirrored}


@functools.cache
def fill_rate():
    """Bytes a second, into memory that is far larger than the cache."""
    block = np.empty(1 << 29, np.uint8)
    return block.size / seconds_of(lambda: block.fill(1))


@functools.cache
def matrix_rate():
    """Floating-point operations a second, in products of the size that suits XLA best."""

    def rate_of(rows, side):
        repeats = 10**10 // (2 * rows * side * side)
        chain = jax.jit(lambda x, w: jax.lax.fori_loop(0, repeats, lambda _, x: x @ w, x))
        x, w = jnp.ones((rows, side)), jnp.eye(side)
        return 2 * rows * side * side * repeats / seconds_of(lambda: chain(x, w))

    return max(rate_of(rows, side) for rows, side in [(512, 256), (2048, 256), (1024, 1024)])


@functools.cache
def jumanji_at(name, batch):
    """Its timing with auto-reset."""
    import jumanji.wrappers

    game = jumanji.make(name)
    env = jumanji.wrappers.AutoResetWrapper(game)
    start = jax.jit(jax.vmap(env.reset))(jax.random.split(jax.random.PRNGKey(0), batch))
    return time_loop(jax.vmap(env.step), start, (batch,), int(game.action_spec.num_values), 0.7)


def jumanji(name):
    return fastest(jumanji_at(name, batch) for batch in PEER_BATCHES)


def batches_that_fit(env):
    each = size_of(jax.eval_shape(env.reset, jax.random.key(0)))
    return [batch for batch in BATCHES if batch * each <= MAX_BATCH_BYTES]


def by_batch(speeds):
    return [*map(rate, speeds), *[""] * (len(BATCHES) - len(speeds))]


def in_y(speed):
    return f"{speed / jumanji('PacMan-v1').steps_per_second:.3g} Y"


def fastest(timings):
    return max(timings, key=lambda timing: timing.steps_per_second)


def seconds_of(job, total=0.7):
    """The median time of a call, after one that may compile. A slow one may be timed only once."""
    jax.block_until_ready(job())
    durations = []
    while sum(durations) < total * (1 if len(durations) >= 3 else 4):
        began = time.perf_counter()
        jax.block_until_ready(job())
        durations.append(time.perf_counter() - began)
    return statistics.median(durations)


def rate(per_second):
    size, unit = next((size, unit) for size, unit in _UNITS if per_second >= 0.9995 * size or size == 1)
    return f"{per_second / size:.3g}{unit}"


def table(*headings):
    print()
    row(*headings)
    print("|---|" + "--:|" * (len(headings) - 1))


def row(*cells):
    print("|", " | ".join(f"{cell:,}" if isinstance(cell, int) else cell for cell in cells), "|", flush=True)
