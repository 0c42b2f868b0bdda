from pathlib import Path

import pytest

import pacjax
from pacjax.adapters import berkeley

FORAGER = Path(__file__).with_name("forager_team.py")
OFFENDER = """
import sys, time
from captureAgents import CaptureAgent

sys.games = getattr(sys, "games", -1) + 1  # outlives the file, which is run afresh for each game

class Offender(CaptureAgent):
    def chooseAction(self, gameState):
        return [lambda: 1 / 0, lambda: "Up", lambda: time.sleep(60)][sys.games % 3]()

def createTeam(first, second, isRed):
    return [Offender(first), Offender(second)]
"""


def test_team_files_play_and_one_that_offends_forfeits_without_ending_the_tournament(tmp_path):
    (tmp_path / "offender.py").write_text(OFFENDER)
    offender = berkeley.team(tmp_path / "offender.py", clock=berkeley.Clock(move=2))
    players = {"forager": FORAGER, "offender": offender, "random": "random"}
    with pytest.warns(UserWarning) as caught:
        result = pacjax.tournament("capture", players, 2, maze="duel", length=200)
    assert [row.player for row in result.standings] == ["forager", "random", "offender"]
    assert (result.standings[-1].losses, result.standings[-1].margin) == (8, -1)
    assert result.standings[0].margin > 1
    said = " ".join(str(warning.message) for warning in caught)
    assert all(words in said for words in ("ZeroDivisionError", "illegal move 'Up'", "over 2 s to move"))


def test_a_team_file_is_refused_where_it_cannot_play():
    with pytest.raises(ValueError, match="plays capture, not snake"):
        pacjax.evaluate("snake", FORAGER)
    with pytest.raises(ValueError, match="cannot play in a batch"):
        pacjax.make_vec("capture", 2, opponent=berkeley.team(FORAGER))
    with pytest.raises(ValueError, match="no team file"):
        pacjax.evaluate("capture", "missing.py")
