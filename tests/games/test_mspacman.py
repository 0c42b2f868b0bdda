import jax
import numpy as np
import pytest

import pacjax
from pacjax import mazes
from pacjax.games.mspacman import board
from pacjax.mazes import graph
from tests.helpers import ACTIONS, KEY, assert_same

TUNNEL = "%%%%%\n=P.o=\n%%%%%\n%%G%%\n%%%%%\n"
# A row of three nodes, with a pill on the last, and the lair.
NODES = """0 3 1 4 1 0 0 0 0
0 4 4 -1 1 -1 -1 -1 -1
1 5 4 -1 2 -1 0 -1 -1
2 6 4 -1 -1 -1 1 0 -1
3 5 8 -1 -1 -1 -1 -1 -1
"""


def test_a_held_action_is_that_action_in_each_tick_and_a_tunnel_leads_round():
    held, plain = (pacjax.make("mspacman", maze=TUNNEL, observation="vector", repeat=n) for n in (5, 1))
    state, timestep = held.step(held.reset(KEY)[0], ACTIONS["left"])
    ticks = jax.lax.scan(plain.step, plain.reset(KEY)[0], np.full(5, ACTIONS["left"]))[0]
    assert_same(state.game, ticks.game)
    assert board.column(state.game.attacker.spot) == 4 * graph.NODES_PER_TILE and timestep.steps == 1


@pytest.mark.parametrize("name", mazes.bundled("mspacman"))
def test_a_bundled_maze_has_tunnels_and_four_power_pills(name):
    [found] = graph.resolve(name)
    jumps = np.abs(found.places[found.neighbours] - found.places[:, None]).sum(-1)[found.neighbours >= 0]
    assert len(found.power_pills) == 4 and (jumps > 1).any()


def test_a_node_file_as_people_save_it_reads_like_a_clean_one(tmp_path):
    (tmp_path / "a").write_bytes(
        b"\xef\xbb\xbf\r\n" + NODES.replace("\n", " \r\n").replace(" ", "\t").encode()
    )
    [found] = graph.resolve(str(tmp_path))
    assert found.pills.tolist() == [2]
    assert_same(found.neighbours, graph.parse(NODES).neighbours)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0 3 1 4", "0 3 1 5", "line 1: it names 5 nodes"),
        ("-1 2 -1 0", "-1 9 -1 0", "line 3: there is no such neighbour"),
        ("-1 2 -1 0", "-1 -1 -1 0", "line 4: a link must lead both ways"),
        ("2 6 4", "2 six 4", "line 4: a node file has 9 whole numbers"),
    ],
)
def test_a_faulty_node_file_is_refused_with_its_line(old, new, message):
    with pytest.raises(ValueError, match=message):
        graph.parse(NODES.replace(old, new))


def test_a_life_is_worth_its_reward_to_either_side():
    game = pacjax.make("mspacman", maze=TUNNEL, life_reward=100).game
    before = game.start(np.uint32(0))
    after = before.replace(lives=before.lives - 1, score=before.score + 10)
    assert [game.reward(before, after, agent) for agent in (0, 3)] == [-90, 90]
