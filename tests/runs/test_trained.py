"""The shipped policies."""

import json
import shutil

import pytest

import pacjax
from pacjax.games import GAMES, default_seats
from pacjax.runs import policy, trained
from pacjax.runs.config import Config, read_recipe
from tests.helpers import ROOT

FILES = sorted((ROOT / "pacjax" / "runs" / "trained").glob("*.safetensors"))

FLOORS = [
    ("snake", {}, 200, "win_rate", 0.96),
    ("snake", {"size": 10, "max_steps": 3000}, 8, "mean_score", 80),
    ("pacman", {"maze": "random:0-15", "opponent": "directional"}, 64, "win_rate", 0.75),
    ("pacman", {"seat": "ghosts", "maze": "random:0-15"}, 64, "win_rate", 0.8),
    ("dots", {}, 16, "win_rate", 0.8),
    ("mspacman", {"repeat": 4, "max_steps": 2000}, 8, "mean_score", 10_000),
    ("mspacman", {"seat": "defenders", "repeat": 4}, 16, "mean_score", -6500),
    ("capture", {"seat": "blue", "maze": "random:0-3"}, 8, "mean_score", 15),
    ("agar", {}, 8, "mean_score", 98),
]


@pytest.mark.parametrize(("game", "options", "episodes", "figure", "floor"), FLOORS, ids=str)
def test_a_policy_stays_above_its_floor(game, options, episodes, figure, floor):
    assert getattr(pacjax.evaluate(game, "trained", episodes, **options), figure) >= floor


def test_every_seat_has_one_and_together_they_are_small():
    for game in GAMES:
        for seat in default_seats(game):
            assert pacjax.make(game, seat=seat).player("trained").params
    assert sum(file.stat().st_size for file in FILES) < 2_000_000


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_policy_matches_its_recipe(file):
    recipe = read_recipe(ROOT / "train" / "trained" / f"{file.stem}.toml")
    mazes = {"maze": recipe.pop("maze")} if "maze" in recipe else {}  # which take long to generate
    config, plan = Config.of(**recipe), pacjax.load(file).act
    settings = json.loads(json.dumps(config.env | mazes))
    assert plan.network == type(plan.network).among(vars(config.learner))
    assert policy.read_header(file)["trained_on"].items() <= settings.items()


def test_a_run_called_trained_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / trained.NAME).mkdir()
    shutil.copy(FILES[0].with_stem("snake"), tmp_path / trained.NAME / policy.POLICY_FILE)
    with pytest.raises(ValueError, match="plays the snake seat"):
        pacjax.evaluate("pacman", "trained")
