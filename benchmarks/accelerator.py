"""Checks that an accelerator plays the CPU's games, then times stepping and training on it.

python benchmarks/accelerator.py
"""

import argparse
import importlib.util

import jax
import numpy as np

import pacjax
from pacjax.runs.config import Config
from pacjax.runs.lineup import training_env
from pacjax.runs.timing import time_steps
from pacjax.runs.trainer import Trainer

GAMES = {
    "Snake 12 x 12": ("snake", {"size": 12}),
    "Pacman 28 x 31": ("pacman", {"maze": "large"}),
}
CHECKED = [
    *GAMES.values(),
    ("pacman", {"maze": "random:0-15", "opponent": "directional", "observation": "features"}),
    ("pacman", {"seat": "ghosts", "observation": "vector"}),
    ("dots", {"observation": "neat"}),
    ("capture", {"observation": "vector", "opponent": "astar"}),
]
STEP_BATCHES = (4096, 65_536, 1_048_576)
MAX_OBSERVATION_BYTES = 2**31
TRAINING = [
    ("pqn", {"num_envs": 4096, "rollout_steps": 32, "minibatches": 16}),
    ("pqn", {"num_envs": 65_536, "rollout_steps": 32, "minibatches": 16}),
    ("dqn", {"num_envs": 16_384, "batch_size": 16_384, "buffer_size": 2**22}),
    ("es", {"population": 4096, "episodes": 16}),
]


def play(device, game, options):
    with jax.default_device(device):
        envs = pacjax.make_vec(game, 128, **options)
        actions = np.random.default_rng(0).integers(0, 4, (200, 128, *envs.env.action_shape))
        return jax.device_get(jax.lax.scan(envs.step, envs.reset(jax.random.key(0))[0], actions))


def check():
    for game, options in CHECKED:
        here, on_cpu = (play(device, game, options) for device in (jax.devices()[0], jax.devices("cpu")[0]))
        jax.tree.map(
            lambda a, b: np.testing.assert_allclose(a, b, *[1e-5 * (a.dtype.kind == "f")] * 2), here, on_cpu
        )
        print(f"same as on the CPU: {game} {options}", flush=True)


def step():
    print(f"\n| game | observation | bytes | {' | '.join(f'{batch:,} games' for batch in STEP_BATCHES)} |")
    print("|---|---|--:|" + "--:|" * len(STEP_BATCHES))
    for name, (game, options) in GAMES.items():
        for kind in ("vector", "grid"):
            env = pacjax.make(game, observation=kind, **options)
            size = int(np.prod(env.observation_shape))
            cells = [
                f"{time_steps(pacjax.VecEnv(env, batch)).steps_per_second / 1e6:,.0f} M"
                if batch * size < MAX_OBSERVATION_BYTES
                else ""
                for batch in STEP_BATCHES
            ]
            print(f"| {name} | `{kind}` | {size:,} | {' | '.join(cells)} |", flush=True)


def training_speed(game, algo, options):
    config = Config.of(game, algo, **options)
    trainer = Trainer(config, training_env(game, config.env))
    trainer.start()
    rows = trainer.rows
    while len(rows) < 3 or rows[-1]["seconds"] - rows[1]["seconds"] < 1:  # the first update compiles
        trainer.advance()
    return (rows[-1]["steps"] - rows[1]["steps"]) / (rows[-1]["seconds"] - rows[1]["seconds"])


def train():
    print("\n| learner | options | Snake 5 x 5 | Pacman `medium` |\n|---|---|--:|--:|")
    for algo, options in TRAINING:
        if algo != "es" or importlib.util.find_spec("evosax"):
            speeds = [f"{training_speed(game, algo, options) / 1e6:.1f} M" for game in ("snake", "pacman")]
            flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in options.items())
            print(f"| `{algo}` | `{flags}` | {' | '.join(speeds)} |", flush=True)


if __name__ == "__main__":
    parts = {"check": check, "step": step, "train": train}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    chosen = parser.parse_args().only
    print(f"{jax.devices()[0].device_kind}, JAX {jax.__version__}")
    for part in chosen:
        parts[part]()
