"""Situations and toy games that several test files share."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from pacjax import Env, Game, Observation, Seat
from pacjax.core.env import EnvOptions
from pacjax.core.options import Options
from pacjax.core.player import RANDOM

ROOT = Path(__file__).parents[1]
REFERENCE = Path(os.environ.get("PACJAX_REFERENCE", ROOT.parent / "shared" / "reference"))
ACTIONS = {"up": 0, "down": 1, "left": 2, "right": 3, "stop": 4}
KEY = jax.random.key(0)


def reference_files(pattern):
    """Parameters for a test, or one that skips it."""
    files = [
        pytest.param(path, id=str(path.relative_to(REFERENCE))) for path in sorted(REFERENCE.glob(pattern))
    ]
    return files or [pytest.param(None, marks=pytest.mark.skip(reason=f"no {pattern} under {REFERENCE}"))]


def walled(*rows):
    """The text of a maze with these rows inside a border."""
    border = "%" * (len(rows[0]) + 2)
    return "\n".join([border, *(f"%{row}%" for row in rows), border]) + "\n"


# Options for each game, and for each learner, that compile and run quickly.
SMALL = {
    "snake": {"size": 4},
    "pacman": {"maze": walled("P. G..", "o% %%.", "..G...")},
    "dots": {"maze": walled("P..G", ".%%.", "....")},
    "mspacman": {"maze": walled("oG..", ".%%P", "...."), "repeat": 16, "opponent": "random"},
    "capture": {"maze": walled("o1.2o%", "%.3.4%"), "length": 120, "opponent": "random"},
    "agar": {"width": 8, "height": 4, "bots": 4, "gems": 9, "turns": 12},
}
TINY = {
    "pqn": {"num_envs": 16, "rollout_steps": 8, "minibatches": 2},
    "dqn": {"num_envs": 16, "cycles": 8, "buffer_size": 256, "batch_size": 32, "target_period": 4},
    "ppo": {"num_envs": 16, "rollout_steps": 8, "minibatches": 2},
    "es": {"population": 16, "episodes": 2, "horizon": 20},
    "ga": {"population": 16, "episodes": 2, "horizon": 20, "parents": 3, "lineups": 2},
    "neat": {"population": 16, "episodes": 2, "horizon": 20, "max_species": 4},
}


def assert_same(one, other):
    jax.tree.map(np.testing.assert_array_equal, one, other)


def item(tree, index):
    return jax.tree.map(lambda leaf: leaf[index], tree)


def wander(envs, steps, key=KEY):
    """The states and timesteps, [time, game], of uniformly random legal play."""

    def step(carry, key):
        state, timestep = carry
        action = jax.random.categorical(key, jnp.where(timestep.action_mask, 0.0, -1e9))
        return (envs.step(state, action),) * 2

    scan = jax.jit(lambda start: jax.lax.scan(step, start, jax.random.split(key, steps))[1])
    return jax.device_get(scan(envs.reset(key)))


def pacjax_process(*args, **options):
    command = [sys.executable, "-m", "pacjax", *map(str, args)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def finished(process):
    errors = process.communicate(timeout=300)[1]
    assert process.returncode == 0, errors


def flags(**options):
    return [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", value)]


class Toy(Game):
    """A game that never ends and has no score, until a subclass says otherwise."""

    name, version, max_steps = "toy", 1, 100

    def __init__(self):
        super().__init__(Options())

    def env(self, **options):
        return Env(self, EnvOptions(**options))

    def legal(self, state, agent):
        return jnp.int32(0b11)

    def over(self, state):
        return jnp.bool_(False)

    def score(self, state, seat):
        return jnp.int32(0)

    def won(self, state, seat):
        return jnp.bool_(False)

    def render(self, state, tile_pixels):
        return jnp.zeros((tile_pixels, tile_pixels, 3), jnp.uint8)


def toy_seat(agents, observe, team=False):
    return Seat(agents, 2, {"random": RANDOM}, {"vector": Observation(observe)}, team)


class Salary(Toy):
    """Pays 1 a round, for ever."""

    def __init__(self):
        super().__init__()
        self.turns = [(0,)]
        self.seats = {"worker": toy_seat((0,), lambda state, agent: jnp.ones(1))}

    def start(self, random):
        return jnp.int32(0)

    def play(self, state, actions, random):
        return state + 1

    def score(self, state, seat):
        return state


class Cues(NamedTuple):
    shown: jax.Array
    earned: jax.Array


class Copycats(Toy):
    """Three agents move at once. Each sees a bit of its own, and earns its number + 1 for repeating it."""

    def __init__(self):
        super().__init__()
        self.turns = [(0, 1, 2)]
        observe = lambda state, agent: jnp.append(jnp.eye(3)[agent], state.shown[agent])  # noqa: E731
        self.seats = {"cats": toy_seat((0, 1, 2), observe, team=True)}

    def start(self, random):
        return Cues(
            ((random >> jnp.arange(3, dtype=jnp.uint32)) & 1).astype(jnp.int32), jnp.zeros(3, jnp.int32)
        )

    def play(self, state, actions, random):
        right = jnp.stack([actions[agent] for agent in range(3)]) == state.shown
        return Cues(self.start(random).shown, state.earned + right * jnp.arange(1, 4))

    def reward(self, before, after, agent):
        return after.earned[agent] - before.earned[agent]

    def score(self, state, seat):
        return state.earned.sum()
