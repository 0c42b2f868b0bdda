"""A trainer and its run folder."""

import dataclasses
import math
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pacjax.core.env import Env
from pacjax.core.extras import import_extra
from pacjax.learn.evolution import Evolution
from pacjax.learn.policy import Policy
from pacjax.runs import hosts, policy
from pacjax.runs.checkpoints import Checkpoints
from pacjax.runs.config import OPPONENT_FILE, START_FILE, Config
from pacjax.runs.files import remove_drafts
from pacjax.runs.folder import RIVAL_FILE, SEED_PREFIX, Run
from pacjax.runs.lineup import found, training_env
from pacjax.runs.trainer import Trainer
from pacjax.runs.warm_start import first_policy


def start(config: Config, out: str | os.PathLike[str] | None, seeds: int = 1) -> Path:
    """Makes the folder of a run, or of a run for each seed, once all in `config` is known to be usable."""
    opponent = config.env["opponent"] and found(config.game, config.env["opponent"])
    if not isinstance(opponent, str | Policy | None):
        raise ValueError(
            "a run must be able to save its opponent: give a built-in name, a trained policy, "
            "or a name from pacjax.register_player"
        )
    learner = config.make_learner(training_env(config.game, config.env | {"opponent": opponent}))
    if config.run.tensorboard:
        import_extra("tensorboardX", "tensorboard")
    copies = {}
    if isinstance(opponent, Policy):
        copies[OPPONENT_FILE] = opponent
        config = dataclasses.replace(config, env=config.env | {"opponent": OPPONENT_FILE})
    if config.run.start_from:
        copies[START_FILE] = first_policy(config.run.start_from, learner)
        config = config.with_run(start_from=START_FILE)
    configs = [config.with_run(seed=config.run.seed + number) for number in range(seeds)]

    folder = ""
    try:
        if hosts.is_first():
            with Run.create(f"{config.game}-{config.algo}", out) as top:
                for own in configs:
                    run = top if seeds == 1 else Run(top.path / f"{SEED_PREFIX}{own.run.seed}")
                    run.path.mkdir(exist_ok=True)
                    for name, copy in copies.items():
                        policy.save(copy, run.path / name)
                    run.save_config(own)
            folder = str(top.path)
    finally:
        folder = hosts.from_first(folder)
    if not folder:
        raise ValueError("process 0 could not make the run's folder")
    return Path(folder)


def env_options(run: Run, config: Config) -> dict[str, Any]:
    """A run may come from anywhere, so its opponent is a name or its own policy file, and never code."""
    if ".py" in str(config.env["opponent"]):
        raise ValueError(f"{run.path}: a run's opponent cannot be a Python file")
    has_own_opponent = config.env["opponent"] == OPPONENT_FILE
    return config.env | ({"opponent": str(run.path / OPPONENT_FILE)} if has_own_opponent else {})


class Job:
    """It starts from the last checkpoint, or from scratch."""

    def __init__(self, run: Run, config: Config, env: Env) -> None:
        own_start = config.run.start_from and str(run.path / START_FILE)
        self.run, self.trainer = run, Trainer(config.with_run(start_from=own_start), env)
        self.checkpoints = Checkpoints(run.path / "checkpoints")
        if done := self.checkpoints.latest:
            if len(rows := run.metrics[:done]) < done:
                raise ValueError(
                    f"{run.path}: metrics.csv has {len(rows)} rows, but the checkpoint is of update {done}"
                )
            self.trainer.require_room()
            self.trainer.go_on_from(self.checkpoints.restore(self.trainer.blank_state()), rows)
        else:
            self.trainer.start()
        self._saved_rows = len(self.trainer.rows)
        if hosts.is_first():
            for file in run.generations[self._saved_rows :]:
                file.unlink()
            remove_drafts(run.path)
            run.save_config(config)
        self.save()

    def advance(self) -> None:
        trainer = self.trainer
        try:
            trainer.advance()
        except FloatingPointError as error:
            kept = f"{self.run.path} keeps the checkpoint of update {self.checkpoints.latest}"
            raise FloatingPointError(f"{error}; {kept}. Try a lower learning rate") from None
        if isinstance(trainer.learner, Evolution) and hosts.is_first():
            file = policy.generation_file(self.run.path, len(trainer.rows))
            file.parent.mkdir(exist_ok=True)
            policy.save(
                trainer.policy(trainer.state.best), file, species=trainer.learner.census(trainer.state)
            )
        if hosts.highest(time.perf_counter() - self._saved_at) >= trainer.config.run.checkpoint_seconds:
            self.save()

    def save(self) -> None:
        """The checkpoint comes last: a resume drops the rows and generations that it does not cover."""
        trainer = self.trainer
        if hosts.is_first():
            if trainer.rows:
                self.run.save_metrics(trainer.rows)
            if trainer.config.run.tensorboard:
                self._save_events(trainer.rows[self._saved_rows :])
            policy.save(trainer.policy(), self.run.path / policy.POLICY_FILE)
            if rival := trainer.rival():
                policy.save(rival, self.run.path / RIVAL_FILE)
        self.checkpoints.save(len(trainer.rows), trainer.state)
        self._saved_rows, self._saved_at = len(trainer.rows), time.perf_counter()

    def _save_events(self, rows: Sequence[dict[str, float]]) -> None:
        if not rows:
            return
        folder = self.run.path / "tensorboard"
        writer_type = import_extra("tensorboardX", "tensorboard").SummaryWriter
        first = int(rows[0]["steps"])
        with writer_type(str(folder), purge_step=first, filename_suffix=f".{first:015}") as writer:
            for row in rows:
                for name, value in row.items():
                    if not math.isnan(value):
                        writer.add_scalar(name, value, int(row["steps"]))
