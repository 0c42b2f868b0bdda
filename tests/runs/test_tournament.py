import csv
import json

import numpy as np
import pytest

import pacjax
from pacjax.cli import main
from pacjax.runs import elo


def test_players_of_one_seat_are_ranked_on_the_same_episodes(tmp_path, capsys):
    line = f"tournament snake random cycle greedy cycle --size 4 --episodes 40 --json --csv {tmp_path}/t.csv"
    assert main(line.split()) == 0
    standings = json.loads(capsys.readouterr().out)["standings"]
    assert [(row["player"], row["rank"]) for row in standings] == [
        ("cycle", 1),
        ("cycle (2)", 1),
        ("greedy", 3),
        ("random", 4),
    ]
    assert all(row["wins"] + row["ties"] + row["losses"] == 120 for row in standings)
    assert all(row["elo_low"] <= row["elo"] <= row["elo_high"] for row in standings)
    with (tmp_path / "t.csv").open() as file:
        assert [float(row["elo"]) for row in csv.DictReader(file)] == [row["elo"] for row in standings]


def test_elo_finds_the_gap_that_gave_the_results():
    wins = np.random.default_rng(0).random(4000) < 10 / 11  # 400 points
    points = np.zeros((4000, 2, 2))
    points[:, 0, 1], points[:, 1, 0] = wins, ~wins
    _, low, high = elo.ratings(points)
    assert low[0] < 1700 < high[0] < low[0] + 30


@pytest.mark.parametrize(
    ("game", "players", "options", "message"),
    [
        ("snake", ["random"], {}, "two players"),
        ("capture", ["astar"] * 2, {"opponent": "random"}, "no opponent"),
    ],
)
def test_a_mistake_is_named(game, players, options, message):
    with pytest.raises(ValueError, match=message):
        pacjax.tournament(game, players, **options)
