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
from jax import Array

from pacjax.core import devices, memory
from pacjax.core.env import Env
from pacjax.core.options import Options
from pacjax.learn import make_learner
from pacjax.learn.learner import Figures, Learner, Tally
from pacjax.learn.networks import Params
from pacjax.learn.policy import Policy
from pacjax.learn.self_play import SelfPlay
from pacjax.runs import hosts
from pacjax.runs.config import OPPONENT_FILE, Config

Row = dict[str, float]  # of the log
Dials = dict[str, Any]
_SIZES = ("num_envs", "buffer_size", "batch_size", "population")  # the options with which memory grows


@dataclasses.dataclass(frozen=True)
class Program:
    """All that a compiled update depends on. The dials are arguments, so turning them compiles nothing."""

    algo: str
    env: Env
    options: Options

    def learner(self, dials: Dials) -> Learner:
        return make_learner(self.algo, self.env, self.options.with_dials(dials))

    def init(self, dials: Dials, seed: Array) -> Any:
        state = self.learner(dials).init(_keys(seed)[0])
        return jax.tree.map(lambda leaf: jnp.asarray(leaf, jnp.result_type(leaf)), state)  # no weak types

    def update(
        self, state: Any, dials: Dials, seed: Array, number: Array, progress: Array
    ) -> tuple[Any, tuple[Tally, Figures, Array]]:
        """Also says whether all is finite."""

        def on_each_device(state: Any, shared: tuple[Dials, Array, Array]) -> Any:
            return self.learner(shared[0]).update(state, *shared[1:])

        learner, key = self.learner(dials), jax.random.fold_in(_keys(seed)[1], number)
        specs = learner.specs, devices.SHARED
        update = devices.on_each(on_each_device, specs, (*specs, devices.SHARED), learner.num_devices)
        state, tally, figures = update(state, (dials, key, progress))
        watched = jax.tree.leaves((figures, learner.weights(state)))
        return state, (tally, figures, jnp.stack([jnp.isfinite(leaf).all() for leaf in watched]).all())


class Trainer:
    state: Any

    def __init__(self, config: Config, env: Env) -> None:
        self._began = time.perf_counter()
        self.config, self.learner = config, config.make_learner(env)
        self.rows: list[Row] = []
        dials = config.learner.dials()
        self.program = Program(config.algo, env, config.learner.with_dials(dict.fromkeys(dials)))
        self.arguments = (
            {name: (np.float32 if type(dial) is float else np.int32)(dial) for name, dial in dials.items()},
            np.uint32(config.run.seed),
        )
        self._init, self._update = _jitted(self.program, self.learner.specs, self.learner.num_devices)
        self._unsaid = dict(self.learner.alerts)

    def start(self) -> None:
        self.require_room()
        self.state = self._init(*self.arguments)
        if source := self.config.run.start_from:
            from pacjax.runs.warm_start import first_policy  # which needs the libraries that read files

            places = jax.tree.map(lambda leaf: leaf.sharding, self.state)
            adopt = jax.jit(self.learner.with_weights, out_shardings=places)
            self.state = adopt(self.state, jax.device_get(first_policy(source, self.learner).params))

    def blank_state(self) -> Any:
        """The shapes, types and places of the state."""
        return self._init.eval_shape(*self.arguments)

    def require_room(self) -> None:
        usage = self._compiled.memory_analysis()
        sizes = {name: size for name, size in vars(self.config.learner).items() if name in _SIZES}
        raised = {
            name: size for name, size in sizes.items() if size > getattr(type(self.config.learner), name)
        }
        needed = usage.argument_size_in_bytes + usage.temp_size_in_bytes
        memory.require_room(needed, self.learner.num_devices, raised or sizes)

    def go_on_from(self, state: Any, rows: list[Row]) -> None:
        self.state, self.rows = state, rows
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
        self.state, results = self._compiled(self.state, *self.arguments, *self._clock)
        tally, figures, is_finite = jax.device_get(results)
        if not is_finite:
            raise FloatingPointError(
                f"the loss or the weights became NaN or infinite in update {len(self.rows) + 1}"
            )
        self.rows.append(_row(self.rows, tally, figures, hosts.highest(time.perf_counter() - self._began)))
        for name in [name for name in self._unsaid if figures[name]]:
            warnings.warn(
                f"from update {len(self.rows)}, {self._unsaid.pop(name)} (see {name} in the log)",
                stacklevel=1,
            )

    def policy(self, weights: Params | None = None) -> Policy:
        """The policy so far, or one like it with other weights."""
        weights = self.learner.weights(self.state) if weights is None else weights
        return self._as_policy(self.learner, weights)

    def rival(self) -> Policy | None:
        """What self-play has learned in the other seat, unless that is a twin."""
        if not isinstance(self.learner, SelfPlay) or len(self.learner.sides) == 1:
            return None
        return self._as_policy(self.learner.sides[1], self.learner.sides[1].weights(self.state.sides[1]))

    @property
    def _clock(self) -> tuple[np.uint32, np.float32]:
        return np.uint32(len(self.rows)), np.float32(self.progress)

    @functools.cached_property
    def _compiled(self) -> Any:
        return self._update.lower(self.blank_state(), *self.arguments, *self._clock).compile()

    def _as_policy(self, learner: Learner, weights: Params) -> Policy:
        options = self.config.env | ({} if learner is self.learner else {"seat": learner.env.seat})
        portable = {name: value for name, value in options.items() if value not in (None, OPPONENT_FILE)}
        return Policy(learner.blueprint, jax.device_get(weights), trained_on=json.dumps(portable))


@functools.lru_cache(16)
def _jitted(program: Program, specs: Any, num_devices: int) -> tuple[Any, Any]:
    own, shared = devices.shardings((specs, devices.SHARED), num_devices)
    return (
        jax.jit(program.init, in_shardings=shared, out_shardings=own),
        jax.jit(
            program.update, in_shardings=(own, *[shared] * 4), out_shardings=(own, shared), donate_argnums=0
        ),
    )


def _keys(seed: Array) -> Array:
    return jax.random.split(jax.random.key(seed))


def _row(earlier: list[Row], tally: Tally, figures: Figures, seconds: float) -> Row:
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
