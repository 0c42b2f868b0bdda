"""The training loop: update, log, save."""

import contextlib
import dataclasses
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from pacjax.learn.evolution import Evolution
from pacjax.learn.policy import Policy
from pacjax.runs import policy
from pacjax.runs.checkpoints import Checkpoints
from pacjax.runs.config import Config
from pacjax.runs.folder import OPPONENT_FILE, Row, Run
from pacjax.runs.lineup import found, training_env
from pacjax.runs.trainer import Trainer

Report = Callable[[float, list[Row]], None]  # told the progress, from 0 to 1, and the log so far


def start(config: Config, out: str | os.PathLike[str] | None) -> Run:
    """Makes the run's folder, once everything in `config` is known to be usable."""
    opponent = config.env["opponent"] and found(config.game, config.env["opponent"])
    if not isinstance(opponent, str | Policy | None):
        raise ValueError("a run must be able to save its opponent; give a built-in name or a trained policy")
    config.make_learner(training_env(config.game, config.env))
    run = Run.create(f"{config.game}-{config.algo}", out)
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
    trainer = Trainer(config, training_env(config.game, env_options(run, config)))
    checkpoints = Checkpoints(run.path / "checkpoints")
    if done := checkpoints.latest:
        rows = run.metrics[:done]
        if len(rows) < done:
            raise ValueError(
                f"{run.path}: metrics.csv has {len(rows)} rows, but the checkpoint is of update {done}"
            )
        trainer.go_on_from(checkpoints.restore(trainer.blank_state()), rows)
    else:
        trainer.start()
    for file in run.generations[len(trainer.rows) :]:
        file.unlink()

    def save() -> float:
        # The checkpoint comes last: a resume drops the rows and generations that it does not cover.
        if trainer.rows:
            run.save_metrics(trainer.rows)
        policy.save(trainer.policy(), run.path / policy.POLICY_FILE)
        checkpoints.save(len(trainer.rows), trainer.state)
        return time.perf_counter()

    run.save_config(config)
    saved_at = save()
    with _interrupts_deferred(
        f"stopped and saved; go on with: pacjax train --resume {run.path}"
    ) as interrupted:
        while trainer.progress < 1 and not interrupted:
            try:
                trainer.advance()
            except FloatingPointError as error:
                kept = f"{run.path} keeps the checkpoint of update {checkpoints.latest}"
                raise FloatingPointError(f"{error}; {kept}. Try a lower learning rate") from None
            if isinstance(trainer.learner, Evolution):
                file = policy.generation_file(run.path, len(trainer.rows))
                file.parent.mkdir(exist_ok=True)
                policy.save(
                    trainer.policy(trainer.state.best), file, species=trainer.learner.census(trainer.state)
                )
            report(trainer.progress, trainer.rows)
            if time.perf_counter() - saved_at >= config.run.checkpoint_seconds:
                saved_at = save()
        save()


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
