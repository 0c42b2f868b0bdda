"""pacjax bench"""

import dataclasses
import json
import math
from collections.abc import Sequence

import jax
from rich.console import Console
from rich.table import Table

from pacjax.cli import _flags
from pacjax.core.env import Env
from pacjax.core.options import Count, Options
from pacjax.core.vec import VecEnv
from pacjax.games import GAMES
from pacjax.runs.lineup import make_with_opponent
from pacjax.runs.timing import time_steps

# Batch sizes, and the most numbers that a batch may observe. Powers of two clash in a CPU's cache.
_ON_CPU, _ON_ACCELERATOR = ((1000, 4000), 10**7), ((4096, 65_536, 262_144), 10**9)


@dataclasses.dataclass(frozen=True)
class BenchOptions(Options):
    """Times make_vec(...).step in a compiled loop, with resets, opponents and observations."""

    num_envs: tuple[Count, ...] = ()
    """Batch sizes. Default: a few that suit the device."""
    json: bool = False
    """Print one JSON object."""


def _default_batches(env: Env) -> list[int]:
    batches, room = _ON_CPU if jax.default_backend() == "cpu" else _ON_ACCELERATOR
    count = jax.device_count()
    most = count * max(1, room // math.prod(env.observation_shape) // count)
    return [batch for batch in batches if batch <= most] or [most]


def main(args: Sequence[str]) -> None:
    game, args = _flags.split_game(args)
    options = _flags.parse(f"bench {game or '[GAME]'}", args, [BenchOptions, *_flags.game_groups(game)])
    as_json = options.pop("json", False)
    batches = options.pop("num_envs", ())
    envs = [make_with_opponent(name, options) for name in ([game] if game else GAMES)]
    rows = [
        {
            "game": env.game.name,
            "observation": env.observation,
            **vars(time_steps(VecEnv(env, batch, sharded=True))),
        }
        for env in envs
        for batch in batches or _default_batches(env)
    ]
    device = f"{jax.device_count()} x {jax.devices()[0].device_kind}"
    if as_json:
        print(json.dumps({"device": device, "jax": jax.__version__, "results": rows}))
        return
    headings = ("game", "observation", "bytes", "games", "steps/s", "compile")
    table = Table(*headings, box=None, pad_edge=False, title=f"{device}, JAX {jax.__version__}")
    for row in rows:
        figures = (f"{row[name]:,.0f}" for name in ("observation_bytes", "num_envs", "steps_per_second"))
        table.add_row(row["game"], row["observation"], *figures, f"{row['compile_seconds']:.1f} s")
    Console(highlight=False).print(table)
