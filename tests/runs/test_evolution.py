"""Runs of the evolving learners, and tuning."""

import jax
import numpy as np
import pytest

import pacjax
from pacjax.cli import main
from pacjax.runs import trainer
from pacjax.runs.config import Config, read_recipe
from pacjax.runs.lineup import training_env
from tests.helpers import assert_same, walled

NEAT = {"size": 4, "max_steps": 60, "population": 32, "max_species": 4, "trial_episodes": 256, "max_nodes": 6}


@pytest.fixture(scope="module")
def evolved(tmp_path_factory):
    with pytest.warns(UserWarning, match="reached max_nodes"):
        return pacjax.train("snake", "neat", out=tmp_path_factory.mktemp("neat"), generations=20, **NEAT)


def test_a_neat_run_keeps_its_pictures_and_every_generations_best(evolved, tmp_path):
    assert {"fitness.png", "species.png", "network.png"} <= {path.name for path in evolved.path.iterdir()}
    assert len(evolved.generations) == 20
    replay = ["replay", "snake", "--player", str(evolved.path), "--out", str(tmp_path / "one.gif")]
    assert main([*replay, "--generation", "7"]) == 0 and main([*replay, "--generation", "21"]) == 2
    assert_same(pacjax.load(evolved, 7).params, pacjax.load(evolved.generations[6]).params)


def test_the_champion_improves_and_scores_what_was_logged(evolved):
    found, log = pacjax.evaluate("snake", evolved, 2000, seed=9), evolved.metrics
    assert found.mean_score > log[0]["mean_score"] + 3
    error = found.stderr * np.sqrt(2000 / 256)
    assert abs(found.mean_score - np.mean([row["champion_score"] for row in log[-2:]])) < 4 * error


def test_a_run_ends_early_at_a_clear_or_a_fitness():
    options = {"maze": walled("P.", ".."), "observation": "features", "population": 16, "generations": 3}
    env = training_env("dots", Config.of("dots", **options).env)

    def log(**changes):
        training = trainer.Trainer(Config.of("dots", **options, **changes), env)
        training.start()
        while training.progress < 1:
            training.advance()
        return training.rows

    assert len(log()) == 1  # until_clear is the default for dots
    assert len(log(horizon=3)) == 3 and len(log(horizon=3, fitness_threshold=0)) == 1
    assert log(epsilon=1)[0]["mean_fitness"] != log()[0]["mean_fitness"]


def test_es_tunes_a_script_which_then_loads_like_a_policy(tmp_path):
    game = {"maze": "tiny", "seat": "ghosts", "opponent": "random", "max_steps": 40}
    run = pacjax.train(
        "pacman", "es", out=tmp_path, script="directional", generations=15, population=32, **game
    )
    assert run.policy.params["attack"] > 0.85
    tuned, plain = (pacjax.evaluate("pacman", one, 4000, **game) for one in (run, "directional"))
    assert tuned.mean_length < plain.mean_length


def test_a_study_resumes_compiles_once_and_writes_a_recipe(tmp_path, capsys, caplog):
    options = {"out": tmp_path, "generations": 4, "num_envs": 8, "hidden": [4], "scoring_episodes": 20}
    with caplog.at_level("WARNING"), jax.log_compiles():
        pacjax.tune("snake", "pqn", 3, **options)
    assert caplog.text.count("Finished XLA compilation of jit(update)") == 1
    recipe = read_recipe(pacjax.tune("snake", "pqn", 5, **options))
    trials = [line for line in capsys.readouterr().err.splitlines() if line.startswith("trial")]
    assert [line.partition(":")[0] for line in trials] == [f"trial {number}" for number in range(5)]
    assert len({line.partition("  ")[2] for line in trials}) == 5
    assert f"learning_rate={Config.of(**recipe).learner.learning_rate:.4g}" in "".join(trials)
    with pytest.raises(ValueError, match="a study with another num_envs"):
        pacjax.tune("snake", "pqn", 6, **options | {"num_envs": 16})


@pytest.mark.parametrize(
    ("space", "message"),
    [({"gama": [0.9]}, "did you mean 'gamma'"), ({"gamma": [2]}, "from 0 to 1"), ({"gamma": 1}, "a list")],
)
def test_a_faulty_space_is_refused_and_leaves_no_folder(space, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        pacjax.tune("snake", out=tmp_path / "study", space=space)
    assert not any(tmp_path.iterdir())
