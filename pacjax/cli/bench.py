"""pacjax bench"""

import dataclasses
import json
from collections.abc import Sequence

import jax
from rich.console import Console
from rich.table import Table

from pacjax.cli import _flags
from pacjax.core.options import Count, Options
from pacjax.core.vec import VecEnv
from pacjax.games import GAMES
from pacjax.runs.lineup import make_with_opponent
from pacjax.runs.timing import time_steps

_CPU_BATCHES, _ACCELERATOR_BATCHES = (256, 1024, 4096), (4096, 65_536, 262_144)


@dataclasses.dataclass(frozen=True)
class BenchOptions(Options):
    """Times make_vec(...).step in a scan, with resets, opponents and observations."""

    num_envs: tuple[Count, ...] = ()
    """Batch sizes. Default: three that suit the device."""
    json: bool = False
    """Print one JSON object."""


def main(args: Sequence[str]) -> None:
    game, args = _flags.split_game(args)
    options = _flags.parse(f"bench {game or '[GAME]'}", args, [BenchOptions, *_flags.game_groups(game)])
    as_json = options.pop("json", False)
    batches = options.pop("num_envs", ()) or (
        _CPU_BATCHES if jax.default_backend() == "cpu" else _ACCELERATOR_BATCHES
    )
    envs = [make_with_opponent(name, options) for name in ([game] if game else GAMES)]
    rows = [
        {
            "game": env.game.name,
            "observation": env.observation,
            **vars(time_steps(VecEnv(env, batch, sharded=True))),
        }
        for env in envs
        for batch in batches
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
