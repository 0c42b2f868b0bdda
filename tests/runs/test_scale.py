"""Many devices, many processes, and programs for accelerators."""

import json
import os
import socket
import subprocess
import sys

import jax
import numpy as np
import pytest

import pacjax
from pacjax.core.memory import TooLargeError
from pacjax.games import GAMES
from pacjax.learn import LEARNERS
from pacjax.runs.config import Config
from pacjax.runs.folder import Run
from pacjax.runs.lineup import training_env
from pacjax.runs.trainer import Trainer
from tests.helpers import KEY, SMALL, TINY, finished, flags, pacjax_process
from tests.learn.test_learners import flat

PLAYS = """
import json, jax, pacjax
from pacjax.core.rollout import play_episodes
env, key = pacjax.make("snake", size=4, observation="vector"), jax.random.key(3)
envs = pacjax.VecEnv(env, 16, sharded=True)
state, _ = envs.reset(key)
step = jax.jit(envs.step).lower(state, state.steps).compile()
assert len(state.steps.devices()) == jax.device_count()
assert not any(word in step.as_text() for word in ("all-gather", "all-reduce", "all-to-all", "collective"))
print(json.dumps([
    step(state, state.steps)[1].observation.tolist(),
    pacjax.rollout(env, "random", key, num_envs=16, num_steps=20).score.tolist(),
    play_episodes(env, env.player("random"), key, 21).steps.tolist(),
]))
"""


def devices(count):
    return os.environ | {"JAX_NUM_CPU_DEVICES": str(count)}


def test_a_seed_gives_the_same_episodes_on_any_number_of_devices_which_never_talk():
    one, two, eight = (
        json.loads(subprocess.check_output([sys.executable, "-c", PLAYS], env=devices(count)))
        for count in (1, 2, 8)
    )
    assert one == two == eight and len(set(one[2])) > 3


def test_two_processes_train_as_one_with_two_devices_does_and_one_device_resumes_it(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    job = [
        "train",
        "snake",
        *flags(generations=4, hidden=8, max_steps=20, observation="flat", **TINY["dqn"]),
        "--algo",
        "dqn",
    ]
    hosts = [
        pacjax_process(*job, *flags(out=tmp_path / "hosts", coordinator=address, processes=2, process_id=n))
        for n in range(2)
    ]
    for process in hosts:
        finished(process)
    finished(pacjax_process(*job, "--out", tmp_path / "alone", env=devices(2)))
    together, alone = Run(tmp_path / "hosts"), Run(tmp_path / "alone")
    np.testing.assert_array_equal(flat(together.policy.params), flat(alone.policy.params))

    longer = pacjax.resume(together, generations=5, quiet=True)
    assert [row["loss"] for row in longer.metrics[:-1]] == [row["loss"] for row in alone.metrics]


def assert_lowers(function, *arguments):
    text = jax.export.export(function, platforms=["cuda", "tpu"])(*arguments).mlir_module()
    assert "callback" not in text


@pytest.mark.parametrize("game", GAMES)
def test_a_step_lowers_for_accelerators(game):
    envs = pacjax.make_vec(game, 4, **SMALL[game])
    state, _ = jax.eval_shape(envs.reset, KEY)
    leaves, tree = jax.tree.flatten(state)
    step = jax.jit(lambda leaves, actions: jax.tree.leaves(envs.step(tree.unflatten(leaves), actions)))
    assert_lowers(step, leaves, np.zeros((4, *envs.env.action_shape), np.int32))


@pytest.mark.parametrize("algo", LEARNERS)
def test_an_update_lowers_for_accelerators(algo):
    config = Config.of("snake", algo, observation="flat", **TINY[algo])
    trainer = Trainer(config, training_env("snake", config.env))
    leaves, tree = jax.tree.flatten(trainer.blank_state())

    def update(leaves):
        return jax.tree.leaves(trainer.program.update(tree.unflatten(leaves), *trainer.arguments, 0, 0.0))

    assert_lowers(jax.jit(update), leaves)


def test_what_cannot_fit_is_refused_with_a_size_that_would(tmp_path):
    with pytest.raises(TooLargeError, match=r"would fit with num_envs \d+"):
        pacjax.make_vec("snake", 2**30, size=128)
    with pytest.raises(TooLargeError, match=r"would fit with buffer_size \d+"):
        pacjax.train("snake", "dqn", out=tmp_path / "run", size=64, buffer_size=2**30)
    assert not any(tmp_path.iterdir())
