import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import ndimage

import pacjax
from pacjax import mazes
from pacjax.core import moves, rounds
from pacjax.games.capture import rules
from tests.helpers import ACTIONS, KEY, assert_same, walled


def placed(game, state, **changes):
    """`state`, with `agent1={"cell": (row, column)}` and the like."""
    agents = list(state.agents)
    for name, fields in changes.items():
        fields = fields | ({"cell": game.board.cell(*fields["cell"])} if "cell" in fields else {})
        agent = agents[int(name[-1])]
        typed = {key: jnp.asarray(value, getattr(agent, key).dtype) for key, value in fields.items()}
        agents[int(name[-1])] = agent.replace(**typed)
    return state.replace(agents=tuple(agents))


def test_a_dump_with_too_few_free_cells_ends():
    game = pacjax.make("capture", maze=walled("13..  24")).game
    loaded = {"cell": (1, 5), "is_pacman": True, "carrying": 9}
    state = placed(game, game.start(jnp.uint32(0)), agent0=loaded, agent1={"cell": (1, 6)})
    state = jax.jit(game.play)(state, {0: jnp.int32(ACTIONS["right"])}, jnp.uint32(0))
    assert state.agents[0].carrying == 0 and state.dots_left == (2, 2)


def test_a_hidden_opponents_position_shows_only_in_the_sonar():
    env = pacjax.make("capture")
    game, (episode, _) = env.game, env.reset(KEY)
    far = [tile for tile in game.board.mazes[0].find(" ") if tile[1] > 20]

    @jax.jit
    def given(state):
        view = rounds.view_of(game, episode.replace(game=state), 0)
        quiet = view.state.replace(sonar=(jnp.int32(0),) * 4)
        kinds = [*game.seats["red"].observations, "pixels"]
        return quiet, view.legal, [game.observation("red", kind).observe(quiet, 0) for kind in kinds]

    one, other = (placed(game, episode.game, agent1={"cell": far[n], "heading": n}) for n in (0, 3))
    assert_same(given(one), given(other))
    near = episode.game.agents[1].replace(cell=episode.game.agents[0].cell)
    seen = given(episode.game.replace(agents=(one.agents[0], near, *one.agents[2:])))
    assert all((a != b).any() for a, b in zip(seen[2], given(one)[2], strict=True))


def test_mirrored_blue_sees_what_red_would():
    env = pacjax.make("capture", maze="random:3", seat="blue", mirror=True)
    game, state = env.game, env.game.start(jnp.uint32(0))
    state = rules.Sight(**vars(state), sonar=(jnp.int32(0),) * 4)
    red_step = jnp.int32(moves.first(game.legal(state, 0)))
    state = rules.move(game.board, rules.move(game.board, state, 0, red_step), 1, moves.opposite(red_step))
    for kind in game.seats["red"].observations:
        red = jax.jit(game.observation("red", kind).observe, static_argnums=1)(state, 0)
        blue = jax.jit(game.observation("blue", kind, mirrored=True).observe, static_argnums=1)(state, 1)
        np.testing.assert_array_equal(red, blue)


@pytest.mark.parametrize("seed", range(3))
def test_a_generated_maze_is_connected_and_fair(seed):
    maze = mazes.generate_contest(seed)
    assert ndimage.label(~maze.where("%"))[1] == 1 and len(maze.find(".")) == 60
    for marks, twins in [("%", "%"), (".", "."), ("o", "o"), ("1", "2"), ("3", "4")]:
        assert_same(maze.where(marks), maze.where(twins)[::-1, ::-1])


def test_an_uneven_maze_of_odd_width_plays():
    maze = walled("1..%..2", "3.... 4")
    result = pacjax.evaluate("capture", "random", 50, maze=maze, opponent="random", length=400)
    assert 0 < result.win_rate < 1


@pytest.mark.parametrize(
    ("row", "message"), [("13..2 ", "no start 4"), ("13.224", "a second start 2"), ("132..4", "two starts")]
)
def test_a_maze_without_four_starts_is_refused(row, message):
    with pytest.raises(ValueError, match=message):
        pacjax.make("capture", maze=walled(row))


def test_loads_shape_the_reward_of_an_agent_and_of_its_team():
    game = pacjax.make("capture", maze="duel", carry_reward=10, load_reward=100).game
    before = game.start(jnp.uint32(0))
    after = placed(game, before, agent0={"carrying": 1}, agent1={"carrying": 3})
    assert [game.reward(before, after, agent) for agent in range(4)] == [-190, 230, -200, 200]
