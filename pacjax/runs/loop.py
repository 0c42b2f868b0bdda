"""The training loop: update, log, save."""

import contextlib
import dataclasses
import json
import math
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.learn.learner import Learner, Tally
from pacjax.learn.policy import Policy
from pacjax.runs import policy
from pacjax.runs.checkpoints import Checkpoints
from pacjax.runs.config import Config, RunOptions
from pacjax.runs.folder import OPPONENT_FILE, Row, Run
from pacjax.runs.lineup import found, make_with_opponent

Report = Callable[[float, list[Row]], None]  # told the progress, from 0 to 1, and the log so far


def start(config: Config, out: str | os.PathLike[str] | None) -> Run:
    """Makes the run's folder, once everything in `config` is known to be usable."""
    config.make_learner(make_with_opponent(config.game, config.env))
    opponent = config.env["opponent"] and found(config.game, config.env["opponent"])
    if not isinstance(opponent, str | Policy | None):
        raise ValueError("a run must be able to save its opponent; give a built-in name or a trained policy")
    run = Run.create(config, out)
    if isinstance(opponent, Policy):
        policy.save(opponent, run.path / OPPONENT_FILE)
        config = dataclasses.replace(config, env=config.env | {"opponent": OPPONENT_FILE})
    run.save_config(config)
    return run


def env_options(run: Run, config: Config) -> dict[str, Any]:
    has_own_opponent = config.env["opponent"] == OPPONENT_FILE
    return config.env | ({"opponent": str(run.path / OPPONENT_FILE)} if has_own_opponent else {})


def train(run: Run, config: Config, report: Report) -> None:
    """Trains from the last checkpoint, or from scratch, until the budget is spent."""
    began = time.perf_counter()
    learner = config.make_learner(make_with_opponent(config.game, env_options(run, config)))
    checkpoints = Checkpoints(run.path / "checkpoints")
    init_key, update_key = jax.random.split(jax.random.key(config.run.seed))
    done = checkpoints.latest or 0
    rows = run.metrics[:done]
    if len(rows) < done:
        raise ValueError(
            f"{run.path}: metrics.csv has {len(rows)} rows, but the checkpoint is of update {done}"
        )
    if done:
        began -= rows[-1]["seconds"]
        state = checkpoints.restore(jax.eval_shape(learner.init, init_key))
    else:
        state = jax.jit(lambda key: jax.tree.map(_strongly_typed, learner.init(key)))(init_key)
    update = jax.jit(_checked_update(learner, update_key), donate_argnums=0)
    portable = {name: value for name, value in config.env.items() if value not in (None, OPPONENT_FILE)}

    def save() -> float:
        # The checkpoint comes last: a resume drops the rows that it does not cover.
        if rows:
            run.save_metrics(rows)
        trained = Policy(learner.blueprint, learner.weights(state), trained_on=json.dumps(portable))
        policy.save(trained, run.path / policy.POLICY_FILE)
        checkpoints.save(len(rows), state)
        return time.perf_counter()

    run.save_config(config)
    saved_at = save()
    with _interrupts_deferred(
        f"stopped and saved; go on with: pacjax train --resume {run.path}"
    ) as interrupted:
        while (progress := _progress(config.run, rows)) < 1 and not interrupted:
            state, results = update(state, np.uint32(len(rows)), np.float32(progress))
            tally, figures, is_finite = jax.device_get(results)
            if not is_finite:
                raise FloatingPointError(
                    f"the loss or the weights became NaN or infinite in update {len(rows) + 1}; {run.path} "
                    f"keeps the checkpoint of update {checkpoints.latest}. Try a lower learning rate"
                )
            rows.append(_row(rows, tally, figures, time.perf_counter() - began))
            report(min(_progress(config.run, rows), 1), rows)
            if time.perf_counter() - saved_at >= config.run.checkpoint_seconds:
                saved_at = save()
        save()


def _strongly_typed(leaf: Any) -> Array:
    """As after an update or a restore, so that `update` compiles once."""
    return jnp.asarray(leaf, jnp.result_type(leaf))


def _checked_update(learner: Learner, key: Array) -> Callable[[Any, Array, Array], tuple[Any, Any]]:
    def update(state: Any, number: Array, progress: Array) -> tuple[Any, Any]:
        state, tally, figures = learner.update(state, jax.random.fold_in(key, number), progress)
        watched = jax.tree.leaves((figures, learner.weights(state)))
        return state, (tally, figures, jnp.stack([jnp.isfinite(leaf).all() for leaf in watched]).all())

    return update


def _progress(budget: RunOptions, rows: list[Row]) -> float:
    if not rows:
        return 0
    return (
        rows[-1]["steps"] / budget.steps if budget.steps else rows[-1]["seconds"] / 60 / (budget.minutes or 1)
    )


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


@contextlib.contextmanager
def _interrupts_deferred(message: str) -> Iterator[list[int]]:
    """Holds back the first Ctrl-C or SIGTERM until the block ends, so that the update and a save finish."""
    caught: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM) if is_main}

    def restore() -> None:
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def note(number: int, _: Any) -> None:
        caught.append(number)
        restore()

    for number in handlers:
        signal.signal(number, note)
    try:
        yield caught
    finally:
        restore()
    if caught:
        raise KeyboardInterrupt(message)
