"""Runs that are stopped, killed, crowded or out of room."""

import errno
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import pacjax
from pacjax.runs import job, loop
from pacjax.runs.checkpoints import Checkpoints
from pacjax.runs.config import Config
from pacjax.runs.folder import Run
from tests.helpers import TINY, assert_same

# Trains until the given rename, which is the last step of saving anything, and dies just before it.
DIES = """
import itertools, os, signal, sys, pacjax
renames = itertools.count(1)
def watch(event, arguments):
    if event == "os.rename" and sys.argv[1] in str(arguments[1]) and next(renames) == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
pacjax.resume(sys.argv[1], quiet=True)
"""


def begun(algo, folder):
    config = Config.of("snake", algo, generations=6, max_steps=30, checkpoint_seconds=0, **TINY[algo])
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
    assert subprocess.run([sys.executable, "-c", DIES, broken, str(rename)]).returncode == -signal.SIGKILL
    assert len(broken.metrics) < 6
    train(whole)
    train(broken)
    assert_same(results(broken), results(whole))
    assert not list(broken.path.rglob(".*.tmp"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_stops(number, tmp_path):
    run = Run(job.start(Config.of("snake", generations=6, max_steps=30, **TINY["pqn"]), tmp_path))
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
