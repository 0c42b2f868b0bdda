import json
import os
import shlex
import subprocess
import sys

import pytest
from PIL import Image

import pacjax
from pacjax.cli import COMMANDS, main
from pacjax.runs.folder import Run
from tests.helpers import pacjax_process


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert main(shlex.split(line)) == status, capsys.readouterr().err
        return capsys.readouterr()

    return run


def test_list_names_what_can_be_chosen(cli):
    listing = cli("list").out
    assert all(
        word in listing for word in ("snake", "ghosts", "directional", "cycle", "tiny", "dqn", "pixels")
    )


def test_flags_override_a_recipe_and_the_run_can_be_plotted(cli, tmp_path):
    (tmp_path / "mine.toml").write_text('game = "snake"\nminutes = 9\nsize = 4\nnum_envs = 8\nhidden = [4]')
    output = cli("train --recipe mine.toml --steps 1000 --hidden 6 5 --no-layer-norm --out 'my $run$'")
    assert output.out == "my $run$\n" and "score" in output.err and "steps/s" in output.err
    config = Run.open("my $run$").config
    assert (config.run.steps, config.run.minutes, config.env["size"]) == (1000, None, 4)
    assert (config.learner.hidden, config.learner.layer_norm, config.learner.num_envs) == ((6, 5), False, 8)
    cli("plot 'my $run$' 'my $run$' --out both.svg")
    assert "my $run$" in (tmp_path / "both.svg").read_text()


def test_eval_prints_what_the_library_finds(cli):
    found = json.loads(
        cli("eval snake --player cycle --size=4 --episodes 50 --seed 3 --epsilon 0.1 --json").out
    )
    assert found == vars(pacjax.evaluate("snake", "cycle", 50, size=4, seed=3, epsilon=0.1))
    assert 0 < found["mean_score"] < 14 and found["episodes"] == 50


def test_bench_reports_each_batch(cli):
    rows = json.loads(cli("bench snake --num-envs 2 4 --json").out)["results"]
    assert [(row["num_envs"], row["observation_bytes"]) for row in rows] == [(2, 75), (4, 75)]


def test_a_seed_gives_the_same_replay_in_another_process_with_no_display(cli, tmp_path):
    line = "replay pacman --player greedy --maze tiny --epsilon 0.2 --no-smooth"
    cli(f"{line} --seed 4 --out here.gif")
    cli(f"{line} --seed 5 --out other.gif")
    assert (
        pacjax_process(
            *f"{line} --seed 4 --out there.gif".split(), env=os.environ | {"PATH": "", "DISPLAY": ""}
        ).wait()
        == 0
    )
    here, other, there = ((tmp_path / f"{name}.gif").read_bytes() for name in ("here", "other", "there"))
    assert here == there != other
    length = pacjax.evaluate("pacman", "greedy", 1, maze="tiny", epsilon=0.2, seed=4).mean_length
    assert Image.open("here.gif").n_frames == length + 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fly", "list, train"),
        ("train", "snake, pacman"),
        ("train pong", "snake, pacman"),
        ("train snake --algo magic", "pqn, dqn, ppo"),
        ("train snake --sise 4", "--size"),
        ("train snake --size big", "--size"),
        ("train snake --size 3", "from 4 to 128"),
        ("train snake --gamma 2", "from 0 to 1"),
        ("train snake --steps 5 --minutes 5", "not both"),
        ("train --recipe missing.toml", "missing.toml"),
        ("train --resume nowhere", "not a run folder"),
        ("train --resume . --size 6", "--size cannot"),
        ("eval snake", "--player"),
        ("eval snake --player clever", "random, greedy, cycle"),
        ("eval snake --player runs/none", "no policy at runs/none"),
        ("eval snake --player random --episodes 0", "episodes must be"),
        ("eval pacman --player random --maze none.lay", "none.lay"),
        ("replay snake --player random", "--out"),
        ("replay snake --player random --out x.mp4", ".gif"),
        ("plot", "run folder"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(cli, tmp_path, line, message):
    output = cli(line, status=2)
    assert message in output.err and output.err.count("\n") == 1 and not output.out
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("line", [*COMMANDS, "train pacman --algo dqn", "eval pacman"])
def test_every_command_has_help(line, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*line.split(), "--help"])
    assert f"usage: pacjax {line.split()[0]}" in capsys.readouterr().out


def test_importing_starts_no_backend_and_changes_no_setting():
    script = """
import sys, pacjax, pacjax.cli
assert "jax" not in sys.modules
import jax
before = dict(jax.config.values)
[getattr(pacjax, name) for name in pacjax.__all__]
assert not jax._src.xla_bridge.backends_are_initialized()
assert all(jax.config.values[name] == value for name, value in before.items())
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
