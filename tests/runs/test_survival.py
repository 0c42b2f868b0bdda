"""Runs that are stopped, killed, crowded or out of room."""

import errno
import itertools
import multiprocessing
import os
import signal
import sys

import numpy as np
import pytest

import pacjax
from pacjax.runs import job, loop
from pacjax.runs.checkpoints import Checkpoints
from pacjax.runs.config import Config
from pacjax.runs.folder import Run
from tests.helpers import TINY, assert_same

SHORT = {"generations": 6, "max_steps": 30, "observation": "flat"}
PROCESSES = multiprocessing.get_context("forkserver")  # which imports once for all of them
PROCESSES.set_forkserver_preload(["pacjax.training"])  # not JAX's threads, which a fork would lose


def die_at(folder, rename):
    """Trains until that rename, which is the last step of saving anything, and dies just before it."""
    renames = itertools.count(1)

    def watch(event, arguments):
        if event == "os.rename" and str(folder) in str(arguments[1]) and next(renames) == rename:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    pacjax.resume(folder, quiet=True)


def begun(algo, folder):
    config = Config.of("snake", algo, checkpoint_seconds=0, **SHORT, **TINY[algo])
    return Run(job.start(config, folder))


def train(run, report=lambda *_: None):
    loop.train(run.path, {run: run.config}, report)


def results(run):
    log = [[value for name, value in row.items() if "second" not in name] for row in run.metrics]
    return run.policy.params, np.array(log), [file.read_bytes() for file in run.generations]


# Rename 2 is of the first policy, before any checkpoint; the others fall within later saves.
@pytest.mark.parametrize(("algo", "rename"), [*zip(TINY, (2, 9, 10, 13, 14, 15), strict=True)])
def test_a_killed_run_resumes_to_the_end_of_an_unbroken_one(algo, rename, tmp_path):
    whole, broken = (begun(algo, tmp_path / name) for name in ("whole", "broken"))
    process = PROCESSES.Process(target=die_at, args=(broken.path, rename), daemon=True)
    process.start()
    process.join(300)
    assert process.exitcode == -signal.SIGKILL
    assert len(broken.metrics) < 6
    train(whole)
    train(broken)
    assert_same(results(broken), results(whole))
    assert not list(broken.path.rglob(".*.tmp"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_stops(number, tmp_path):
    run = Run(job.start(Config.of("snake", **SHORT, **TINY["pqn"]), tmp_path))
    with pytest.raises(KeyboardInterrupt, match="--resume"):
        train(run, lambda progress, _: progress > 0.4 and signal.raise_signal(number))
    assert len(run.metrics) == Checkpoints(tmp_path / "checkpoints").latest == 3


def test_a_second_process_is_turned_away(tmp_path):
    run = begun("pqn", tmp_path)
    with run.locked(), pytest.raises(ValueError, match="another process"):
        pacjax.resume(run)


def test_a_full_disk_is_named_and_loses_nothing(tmp_path, monkeypatch):
    run, saved = begun("pqn", tmp_path), []

    def refuse(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def fill_disk(progress, rows):
        if len(rows) == 2:
            saved.append(results(run))
            monkeypatch.setattr(os, "fsync", refuse)

    with pytest.raises(OSError, match=r"No space left.*metrics\.csv"):
        train(run, fill_disk)
    assert_same(results(run), saved[0])
    assert Checkpoints(tmp_path / "checkpoints").latest == 2
