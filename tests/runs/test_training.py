import json
import shutil

import jax
import numpy as np
import pytest
from PIL import Image

import pacjax
from pacjax.runs import job, loop
from pacjax.runs.config import Config, read_recipe
from pacjax.runs.folder import Run
from pacjax.runs.lineup import make_with_opponent
from pacjax.runs.trainer import Trainer
from tests.helpers import KEY, ROOT, TINY, assert_same, walled

QUICK = {"steps": 500, "hidden": (8,), "quiet": True, **TINY["pqn"]}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    (folder / "mine.lay").write_text(walled("P...G", ".%%%."))
    run = pacjax.train("pacman", out=folder / "run", maze=folder / "mine.lay", max_steps=30, **QUICK)
    (folder / "mine.lay").unlink()
    return run


@pytest.fixture
def copied(trained, tmp_path):
    return Run(shutil.copytree(trained, tmp_path / "copy"))


def without_pictures(game, algo, out, quiet, **options):
    run = Run(job.start(Config.of(game, algo, **options), out))
    loop.train(run.path, {run: run.config}, lambda *_: None)
    return run


def untimed(run):
    return [[value for name, value in row.items() if "second" not in name] for row in run.metrics]


def test_a_run_fills_its_folder(trained):
    names = {
        ".lock",
        "config.json",
        "metrics.csv",
        "checkpoints",
        "policy.safetensors",
        "curve.png",
        "replay.gif",
    }
    assert {path.name for path in trained.path.iterdir()} == names
    assert [row["steps"] for row in trained.metrics] == [128, 256, 384, 512]
    assert Image.open(trained.path / "replay.gif").n_frames > 1
    assert json.loads((trained.path / "config.json").read_text())["game_version"] == 1


def test_a_policy_brings_its_maze_and_carries_over_to_others(trained):
    policy = pacjax.load(trained.path / "policy.safetensors")
    assert isinstance(policy, pacjax.Player)
    assert pacjax.evaluate("pacman", policy, 20) == pacjax.evaluate(
        "pacman", trained, 20, maze=walled("P...G", ".%%%."), max_steps=30
    )
    assert pacjax.evaluate("pacman", policy, 20, maze="large").mean_length > 10


def test_a_second_evaluation_compiles_nothing_unless_the_maze_has_changed(tmp_path, caplog):
    def score(row):
        (tmp_path / "mine.lay").write_text(walled(row))
        return pacjax.evaluate("pacman", "greedy", 2, maze=tmp_path / "mine.lay").mean_score

    assert (score("P. "), score("P..")) == (509, 518)
    with caplog.at_level("WARNING"), jax.log_compiles():
        assert score("P. ") == 509
    assert "Compiling" not in caplog.text


def test_a_policy_is_refused_where_it_does_not_fit(trained, tmp_path):
    with pytest.raises(ValueError, match="pacman seat of pacman, not the snake seat of snake"):
        pacjax.evaluate("snake", trained)
    with pytest.raises(ValueError, match="not the ghosts seat"):
        pacjax.evaluate("pacman", trained, seat="ghosts")
    on_grid = without_pictures("snake", "pqn", tmp_path, observation="grid", network="mlp", **QUICK)
    with pytest.raises(ValueError, match=r"\(5, 5, 3\).*\(6, 6, 3\)"):
        pacjax.evaluate("snake", on_grid, size=6)


def test_a_run_keeps_its_own_copy_of_a_trained_opponent(copied, tmp_path):
    run = pacjax.train(
        "pacman", out=tmp_path / "ghosts", seat="ghosts", opponent=copied, maze="tiny", **QUICK
    )
    weights = copied.policy.params
    shutil.rmtree(copied)
    options = job.env_options(run, run.config)
    assert_same(make_with_opponent("pacman", options).opponents["pacman"].params, weights)
    assert pacjax.evaluate("pacman", run, 4) == pacjax.evaluate("pacman", run, 4, opponent="greedy")


@pytest.mark.parametrize("algo", ["dqn", "ppo", "es"])
def test_a_run_starts_from_a_policy_and_keeps_its_own_copy(algo, copied, tmp_path, monkeypatch):
    monkeypatch.setattr(Trainer, "require_room", lambda _: None)  # which compiles an update that is never run
    weights, network = copied.policy.params, vars(copied.policy.act.network)
    config = Config.of("pacman", algo, maze="tiny", start_from=copied, **network | TINY[algo])
    run = Run(job.start(config, tmp_path / "next"))
    shutil.rmtree(copied)
    job.Job(run, run.config, make_with_opponent("pacman", run.config.env))
    assert_same(run.policy.params, weights)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hidden": (3,)}, r"its hidden is \(8,\), and this run's \(3,\)"),
        ({"seat": "ghosts"}, "not the ghosts seat"),
        ({"start_from": "greedy"}, "takes a trained policy"),
        ({"self_play": 2}, "without self-play"),
    ],
)
def test_a_start_that_does_not_fit_is_refused_before_a_folder_is_made(options, message, trained, tmp_path):
    with pytest.raises(ValueError, match=message):
        pacjax.train("pacman", out=tmp_path / "next", **QUICK | {"start_from": trained} | options)
    assert not (tmp_path / "next").exists()


def test_a_run_of_the_first_release_opens_and_resumes(tmp_path):
    run = Run(shutil.copytree(ROOT / "tests" / "runs" / "format-1", tmp_path / "old"))
    assert pacjax.evaluate("pacman", run, 20).mean_score == 1286  # as that release scored it
    before = untimed(run)
    assert len(untimed(pacjax.resume(run, generations=len(before) + 1, quiet=True))) == len(before) + 1


def test_a_player_of_ones_own_is_trained_against_once_it_has_a_name(tmp_path):
    lazy = pacjax.Player(lambda params, memory, view, random: (4, memory))
    options = {
        "out": tmp_path,
        "seat": "ghosts",
        "maze": "tiny",
        "max_steps": 9,
        "observation": "vector",
        **QUICK,
    }
    with pytest.raises(ValueError, match="register_player"):
        pacjax.train("pacman", opponent=lazy, **options)
    pacjax.register_player("pacman", "pacman", "lazy", lazy)
    assert pacjax.evaluate("pacman", pacjax.train("pacman", opponent="lazy", **options), 9).mean_score > 0


def test_a_policy_cannot_name_code_to_run(trained, tmp_path):
    (tmp_path / "trap.py").write_text("raise SystemExit")
    settings = json.loads(trained.policy.trained_on) | {"opponent": f"{tmp_path}/trap.py:name"}
    assert (
        pacjax.evaluate("pacman", trained.policy.replace(trained_on=json.dumps(settings)), 20).episodes == 20
    )


def test_each_of_many_seeds_is_the_run_that_it_would_be_alone(tmp_path):
    options = {"size": 4, "observation": "flat", "max_steps": 9, "tensorboard": True, **QUICK}
    first, second = pacjax.train("snake", out=tmp_path / "many", seed=5, seeds=2, **options).seeds
    alone = pacjax.train("snake", out=tmp_path / "alone", seed=6, **options)
    assert_same(pacjax.load(second).params, alone.policy.params)
    assert untimed(first) != untimed(second) and (tmp_path / "many" / "curve.png").exists()
    assert b"mean_score" in next((second.path / "tensorboard").iterdir()).read_bytes()
    with pytest.raises(ValueError, match="several runs"):
        pacjax.load(tmp_path / "many")


def test_self_play_saves_a_policy_for_either_seat(tmp_path):
    run = without_pictures("pacman", "ppo", tmp_path, self_play=2, maze="tiny", observation="vector", **QUICK)
    assert (run.policy.act.seat, pacjax.load(tmp_path / "rival.safetensors").act.seat) == ("pacman", "ghosts")


def test_a_new_budget_extends_a_finished_run(copied):
    before = untimed(copied)
    np.testing.assert_array_equal(untimed(pacjax.resume(copied, steps=1024, quiet=True))[:4], before)
    assert [row["update"] for row in copied.metrics] == [*range(1, 9)] and copied.config.run.steps == 1024


def test_a_budget_in_minutes_ends_by_the_clock(tmp_path, monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr(
        "pacjax.runs.trainer.time", type("Clock", (), {"perf_counter": staticmethod(lambda: next(ticks))})
    )
    run = without_pictures("snake", "pqn", tmp_path, **QUICK | {"steps": None, "minutes": 0.5})
    assert run.metrics[-2]["seconds"] < 30 <= run.metrics[-1]["seconds"]


def test_a_nan_stops_the_run_and_the_last_good_checkpoint_stays(copied):
    weights = copied.policy.params
    config = Config.of(
        **copied.config.flat() | {"steps": 5000, "reward_scale": 1e38, "checkpoint_seconds": 0}
    )
    with pytest.raises(FloatingPointError, match=r"NaN.*checkpoint of update 4"):
        loop.train(copied.path, {copied: config}, lambda *_: None)
    assert_same(copied.policy.params, weights)
    assert len(copied.metrics) == 4 and (copied.path / "checkpoints" / "4").is_dir()


def test_a_run_is_never_overwritten(trained, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="not empty"):
        pacjax.train("snake", out=trained)
    monkeypatch.chdir(tmp_path)
    assert len({job.start(Config.of("snake"), None) for _ in range(2)}) == 2


@pytest.mark.parametrize(
    "options", [{"minibatches": 7}, {"network": "conv"}, {"observation": "x"}, {"steps": 1, "minutes": 1}]
)
def test_a_mistake_leaves_no_folder(options, tmp_path):
    with pytest.raises(ValueError):
        pacjax.train("snake", out=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "name", ["config.json", "metrics.csv", "policy.safetensors", "checkpoints/4/default"]
)
def test_a_damaged_file_is_named(copied, name):
    damaged = copied.path / name
    for file in [path for path in damaged.rglob("*") if path.is_file()] or [damaged]:
        file.write_bytes(file.read_bytes()[:150])
    with pytest.raises(ValueError, match=name.removesuffix("/default")):
        pacjax.load(copied) if "policy" in name else pacjax.resume(copied, quiet=True)


def test_a_later_format_is_refused(copied):
    file = copied.path / "config.json"
    file.write_text(file.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(ValueError, match=r"format 2.*upgrade"):
        pacjax.resume(copied)


@pytest.mark.parametrize("path", sorted((ROOT / "train").glob("*.toml")), ids=lambda path: path.name)
def test_every_recipe_is_valid(path, tmp_path):
    config = Config.of(**read_recipe(path))
    assert Run(job.start(config, tmp_path)).config == config


def test_the_online_recipe_has_the_originals_network():
    config = Config.of(**read_recipe(ROOT / "train" / "snake-online.toml"))
    network = config.make_learner(pacjax.make("snake", **config.env)).network
    assert sum(leaf.size for leaf in jax.tree.leaves(network.init(KEY))) == 30_724


def test_a_recipe_finds_the_maze_beside_it(tmp_path):
    (tmp_path / "mine.lay").write_text(walled("P."))
    (tmp_path / "mine.toml").write_bytes(b'\xef\xbb\xbfgame = "pacman"\r\nmaze = "mine.lay"\r\nnum-envs = 32')
    config = Config.of(**read_recipe(tmp_path / "mine.toml"))
    assert (config.env["maze"], config.learner.num_envs) == (walled("P."), 32)
