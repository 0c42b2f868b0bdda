"""A learner under way: its state on the devices, and its log on the host. No files."""

import dataclasses
import functools
import json
import math
import time
import warnings
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pacjax.core import devices
from pacjax.core.env import Env
from pacjax.core.options import Options
from pacjax.learn.learner import Learner, Tally
from pacjax.learn.networks import Params
from pacjax.learn.policy import Policy
from pacjax.runs.config import Config
from pacjax.runs.folder import OPPONENT_FILE, Row


@dataclasses.dataclass(frozen=True)
class _Program:
    """All that a compiled update depends on. The dials are arguments, so turning them compiles nothing."""

    kind: type[Learner]
    env: Env
    options: Options

    def learner(self, dials: dict[str, Array]) -> Learner:
        return self.kind(self.env, self.options.with_dials(dials))


class Trainer:
    state: Any

    def __init__(self, config: Config, env: Env) -> None:
        self.config, self.learner = config, config.make_learner(env)
        self.rows: list[Row] = []
        dials = config.learner.dials()
        self._program = _Program(type(self.learner), env, config.learner.with_dials(dict.fromkeys(dials)))
        self._init_key, key = jax.random.split(jax.random.key(config.run.seed))
        self._dials, self._key = jax.device_put(
            (jax.tree.map(lambda dial: np.asarray(dial, jnp.result_type(dial)), dials), key),
            devices.shardings(devices.SHARED, self.learner.num_devices),
        )
        self._began = time.perf_counter()
        self._unsaid = dict(self.learner.alerts)

    def start(self) -> None:
        self.state = _init(self._program, self._dials, self._init_key)

    def blank_state(self) -> Any:
        """The shapes and types of the state."""
        return jax.eval_shape(functools.partial(_init, self._program), self._dials, self._init_key)

    def go_on_from(self, state: Any, rows: list[Row]) -> None:
        self.state, self.rows = jax.device_put(state, _layout(self.learner)), rows
        self._began -= rows[-1]["seconds"]

    @property
    def progress(self) -> float:
        """From 0 to 1, which is the end of the run."""
        if not self.rows:
            return 0
        last, budget = self.rows[-1], self.config.run
        spent = [
            (last["steps"], budget.steps),
            (last["seconds"] / 60, budget.minutes),
            (last["update"], budget.generations),
        ]
        return 1 if last.get("solved") else min(1, *(used / limit for used, limit in spent if limit))

    def advance(self) -> None:
        """One update. Raises FloatingPointError if it went NaN, and the state is then of no use."""
        clock = np.uint32(len(self.rows)), np.float32(self.progress)
        self.state, results = _update(self._program, self._dials, self.state, self._key, *clock)
        tally, figures, is_finite = jax.device_get(results)
        if not is_finite:
            raise FloatingPointError(
                f"the loss or the weights became NaN or infinite in update {len(self.rows) + 1}"
            )
        self.rows.append(_row(self.rows, tally, figures, time.perf_counter() - self._began))
        for name in [name for name in self._unsaid if figures[name]]:
            warnings.warn(
                f"from update {len(self.rows)}, {self._unsaid.pop(name)} (see {name} in the log)",
                stacklevel=1,
            )

    def policy(self, weights: Params | None = None) -> Policy:
        """The policy so far, or one like it with other weights."""
        portable = {
            name: value for name, value in self.config.env.items() if value not in (None, OPPONENT_FILE)
        }
        weights = self.learner.weights(self.state) if weights is None else weights
        return Policy(self.learner.blueprint, jax.device_get(weights), trained_on=json.dumps(portable))


@functools.partial(jax.jit, static_argnums=0)
def _init(program: _Program, dials: dict[str, Array], key: Array) -> Any:
    # Strongly typed, as after an update or a restore, so that `_update` compiles once.
    learner = program.learner(dials)
    state = jax.tree.map(lambda leaf: jnp.asarray(leaf, jnp.result_type(leaf)), learner.init(key))
    return lax.with_sharding_constraint(state, _layout(learner))


def _layout(learner: Learner) -> Any:
    return devices.shardings(learner.specs, learner.num_devices)


@functools.partial(jax.jit, static_argnums=0, donate_argnums=2)
def _update(
    program: _Program, dials: dict[str, Array], state: Any, key: Array, number: Array, progress: Array
) -> tuple[Any, tuple[Tally, dict[str, Array], Array]]:
    def on_each_device(state: Any, shared: tuple[dict[str, Array], Array, Array]) -> Any:
        dials, key, progress = shared
        return program.learner(dials).update(state, key, progress)

    learner = program.learner(dials)
    specs = learner.specs, devices.SHARED
    update = devices.on_each(on_each_device, specs, (*specs, devices.SHARED), learner.num_devices)
    state, tally, figures = update(state, (dials, jax.random.fold_in(key, number), progress))
    watched = jax.tree.leaves((figures, learner.weights(state)))
    return state, (tally, figures, jnp.stack([jnp.isfinite(leaf).all() for leaf in watched]).all())


def _row(earlier: list[Row], tally: Tally, figures: dict[str, Array], seconds: float) -> Row:
    last = earlier[-1] if earlier else {"steps": 0, "seconds": 0}
    episodes = float(tally.episodes)
    sums = {"mean_score": tally.score, "win_rate": tally.wins, "mean_length": tally.length}
    means = {name: float(total) / episodes if episodes else math.nan for name, total in sums.items()}
    return {
        "update": len(earlier) + 1,
        "steps": last["steps"] + int(tally.steps),
        "episodes": episodes,
        **{name: float(f"{value:.7g}") for name, value in (means | figures).items()},
        "seconds": round(seconds, 4),
        "steps_per_second": round(int(tally.steps) / max(seconds - last["seconds"], 1e-4)),
    }
