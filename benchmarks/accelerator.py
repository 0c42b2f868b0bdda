"""Checks that an accelerator plays the CPU's games, then times stepping and training on it. Prints the tables
of docs/scale.md. It needs jax, flax, optax, chex and numpy, and skips what needs a library that is missing.

python -m benchmarks.accelerator
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor

import jax
import numpy as np

import pacjax
from pacjax.runs.config import Config
from pacjax.runs.timing import time_steps
from pacjax.runs.trainer import Trainer

CHECKED = [
    ("snake", {"size": 12}),
    ("pacman", {"maze": "large"}),
    ("pacman", {"maze": "random:0-15", "opponent": "directional", "observation": "features"}),
    ("dots", {"observation": "neat"}),
    ("mspacman", {"observation": "vector"}),
    ("capture", {"observation": "vector"}),
    ("agar", {"observation": "adjacent"}),
]
STEPPED = {
    "Snake 12 x 12, `vector`": ("snake", {"size": 12, "observation": "vector"}),
    "Snake 12 x 12, `grid`": ("snake", {"size": 12}),
    "Pacman 28 x 31, `vector`": ("pacman", {"maze": "large", "observation": "vector"}),
    "Pacman 28 x 31, `grid`": ("pacman", {"maze": "large"}),
    "Ms. Pac-Man, `vector`": ("mspacman", {"observation": "vector"}),
}
STEP_BATCHES = (4096, 65_536, 1_048_576)
MAX_OBSERVATION_BYTES = 2**31
LARGE = {"num_envs": 65_536, "rollout_steps": 32, "minibatches": 16}
TRAINED = [
    ("pqn", LARGE | {"num_envs": 4096}),
    ("pqn", LARGE),
    ("pqn", LARGE | {"dtype": "bfloat16"}),
    ("ppo", LARGE | {"dtype": "bfloat16"}),
    ("dqn", {"num_envs": 16_384, "batch_size": 16_384, "buffer_size": 2**22}),
    ("es", {"population": 4096, "episodes": 16}),
]


def if_installed(job, *arguments):
    try:
        return job(*arguments)
    except ModuleNotFoundError as error:
        return f"needs {error.name}"


def play(device, game, options):
    with jax.default_device(device):
        envs = pacjax.make_vec(game, 128, **options)
        actions = np.random.default_rng(0).integers(0, 4, (200, 128, *envs.env.action_shape))
        return jax.device_get(jax.lax.scan(envs.step, envs.reset(jax.random.key(0))[0], actions))


def compare(game, options):
    here, on_cpu = (play(device, game, options) for device in (jax.devices()[0], jax.devices("cpu")[0]))
    jax.tree.map(
        lambda a, b: np.testing.assert_allclose(a, b, *[1e-5 * (a.dtype.kind == "f")] * 2), here, on_cpu
    )
    return "the same as on the CPU"


def check():
    with ThreadPoolExecutor() as threads:  # nothing is timed, and compiling takes most of it
        for case, verdict in zip(
            CHECKED, threads.map(lambda c: if_installed(compare, *c), CHECKED), strict=True
        ):
            print(*case, verdict, flush=True)


def step_speed(game, options, batch):
    env = pacjax.make(game, **options)
    if batch * np.prod(env.observation_shape) > MAX_OBSERVATION_BYTES:
        return ""
    return f"{time_steps(pacjax.VecEnv(env, batch), seconds=0.3).steps_per_second / 1e6:,.4g} M"


def step():
    print(f"\n| game | {' | '.join(f'{batch:,} games' for batch in STEP_BATCHES)} |")
    print("|---|" + "--:|" * len(STEP_BATCHES))
    for name, case in STEPPED.items():
        cells = [if_installed(step_speed, *case, batch) for batch in STEP_BATCHES]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def training_speed(algo, options):
    config = Config.of("snake", algo, observation="vector", steps=10**12, **options)
    trainer = Trainer(config, pacjax.make("snake", **config.env))
    trainer.start()
    rows = trainer.rows
    while len(rows) < 3 or rows[-1]["seconds"] - rows[1]["seconds"] < 1:
        trainer.advance()
    return (
        f"{(rows[-1]['steps'] - rows[1]['steps']) / (rows[-1]['seconds'] - rows[1]['seconds']) / 1e6:,.4g} M"
    )


def train():
    print("\n| learner | options | steps/s |\n|---|---|--:|")
    for algo, options in TRAINED:
        flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in options.items())
        print(f"| `{algo}` | `{flags}` | {if_installed(training_speed, algo, options)} |", flush=True)


if __name__ == "__main__":
    parts = {"check": check, "step": step, "train": train}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    began, chosen = time.perf_counter(), parser.parse_args().only
    print(f"{jax.devices()[0].device_kind}, JAX {jax.__version__}")
    for part in chosen:
        parts[part]()
        print(f"({time.perf_counter() - began:.0f} s so far)")
