import itertools

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pacjax
from pacjax.core.chance import Stream
from pacjax.core.player import RANDOM
from pacjax.games.pacman.observe import CAPSULES, DOTS, GHOST_CODES, GHOSTS, PACMAN, SCARED_GHOSTS, WALLS
from tests.helpers import ACTIONS, KEY, assert_same, item, walled, wander


def play(maze, moves, ghosts="left", **options):
    """The ghosts always ask for one direction."""
    opponent = pacjax.Player(lambda params, memory, view, random: (ACTIONS[ghosts], memory))
    env = pacjax.make("pacman", maze=maze, opponent=opponent, **options)
    state, timestep = env.reset(KEY)
    for move in moves.split():
        state, timestep = env.step(state, ACTIONS[move])
    return state.game, timestep


def tile(actor):
    return int(actor.row) / 2, int(actor.column) / 2


def test_a_scared_ghost_is_eaten_and_goes_home():
    game, timestep = play(walled("Po   G ."), "right right right")
    assert timestep.score == 200 - 3
    assert (tile(game.ghosts[0]), game.ghosts[0].scared) == ((1, 6), 0)


def test_the_game_ends_in_the_middle_of_a_round():
    game, timestep = play(walled("PG  G."), "stop")
    assert (timestep.terminated, timestep.won, timestep.score) == (True, False, -501)
    assert [tile(ghost) for ghost in game.ghosts] == [(1, 1), (1, 5)]


def test_the_last_dot_wins_before_the_ghosts_move():
    _, timestep = play(walled("P.G"), "right")
    assert (timestep.terminated, timestep.won, timestep.score) == (True, True, 509)


@pytest.mark.parametrize(
    "rows", [(".       ", "  P     ", "        "), (".  ", "   ", " P ", "   ", "   ", "   ")]
)
@pytest.mark.parametrize(
    ("move", "step"), [("up", (-1, 0)), ("down", (1, 0)), ("left", (0, -1)), ("right", (0, 1))]
)
def test_actions_move_as_named_on_wide_and_tall_mazes(rows, move, step):
    [start] = pacjax.mazes.parse(walled(*rows)).find("P")
    _, timestep = play(walled(*rows), move)
    assert timestep.observation.shape == (len(rows) + 2, len(rows[0]) + 2, 6)
    assert np.argwhere(timestep.observation[..., PACMAN]).tolist() == [np.add(start, step).tolist()]


def test_an_illegal_move_stops_pacman_and_sends_a_ghost_its_first_legal_way():
    game, _ = play(walled("P   G .", "%%%% %%"), "up", ghosts="up")
    assert (tile(game.pacman), tile(game.ghosts[0])) == ((1, 1), (2, 5))


@pytest.mark.parametrize(("ghosts", "capsules"), [(0, 0), (1, 0), (0, 3), (7, 9), (18, 1)])
def test_any_number_of_ghosts_and_capsules(ghosts, capsules):
    maze = pacjax.mazes.generate(1, ghosts=ghosts, capsules=capsules)
    states, timesteps = wander(pacjax.make_vec("pacman", 4, maze=maze, observation="vector"), 20)
    assert len(states.game.ghosts) == ghosts and timesteps.score.max() > 0
    grid = pacjax.make("pacman", maze=maze).reset(KEY)[1].observation
    assert ((grid[..., GHOSTS] > 0).sum(), grid[..., CAPSULES].sum()) == (ghosts, capsules)


def test_num_ghosts_keeps_the_first_in_berkeleys_order():
    game, _ = play(walled("2G G", "PG.."), "", num_ghosts=3)
    assert [tile(ghost) for ghost in game.ghosts] == [(2, 2), (1, 2), (1, 4)]


@pytest.mark.parametrize("opponent", ["random", "directional"])
def test_walled_off_parts_load_and_a_walled_in_ghost_stays(opponent):
    options = {"maze": walled("P.%G%."), "opponent": opponent, "max_steps": 9}
    states, timesteps = wander(pacjax.make_vec("pacman", 2, observation="features", **options), 12)
    assert (states.game.ghosts[0].column == 8).all() and np.isfinite(timesteps.observation).all()
    assert pacjax.evaluate("pacman", "greedy", 2, **options).mean_score == 10 - 9


@pytest.mark.parametrize(
    ("maze", "message"),
    [
        (walled(" .G"), "no Pacman"),
        (walled("P.P"), "line 2, column 4: a second Pacman"),
        (walled("PoG"), "no dots"),
    ],
)
def test_a_maze_that_pacman_cannot_play_is_named(tmp_path, maze, message):
    (tmp_path / "mine.lay").write_text(maze)
    with pytest.raises(ValueError, match=f"mine.lay.*{message}"):
        pacjax.make("pacman", maze=tmp_path / "mine.lay")


def test_the_ghosts_seat_moves_after_pacman_and_gets_his_score_negated():
    env = pacjax.make("pacman", maze=walled("P..  G G."), seat="ghosts", opponent="greedy")
    state, timestep = env.reset(KEY)
    assert (tile(state.game.pacman), timestep.score) == ((1, 2), -9)
    assert timestep.action_mask.tolist() == [[False, False, True, True]] * 2
    assert not np.array_equal(*timestep.observation)  # each knows which one it is
    state, timestep = env.step(state, [ACTIONS["left"], ACTIONS["right"]])
    assert [tile(ghost) for ghost in state.game.ghosts] == [(1, 5), (1, 9)]
    assert timestep.reward.tolist() == [-9, -9]


def test_a_game_that_pacman_wins_with_his_first_move_counts_for_the_ghosts():
    result = pacjax.evaluate("pacman", "random", 3, maze=walled("P. G"), seat="ghosts")
    assert (result.mean_score, result.win_rate) == (-509, 0)


def test_each_episode_draws_its_maze_from_the_pool():
    pool = [walled("P.. G", "%%%.%"), walled(".o%GG", "P....")]
    for kind in ("vector", "grid"):
        states, timesteps = wander(
            pacjax.make_vec("pacman", 64, maze=pool, max_steps=3, observation=kind), 12
        )
        fresh = states.steps == 0
        assert 0.4 < states.game.maze[fresh].mean() < 0.6 and len(set(states.game.maze[:, 0])) == 2
    for index, maze in enumerate(pool):
        alone = pacjax.make("pacman", maze=maze).reset(KEY)[1].observation
        assert (timesteps.observation[fresh & (states.game.maze == index)] == alone).all()


def test_vector_tells_apart_mazes_that_differ_only_in_a_wall():
    pool = [walled("P. ", "%% "), walled("P. ", "%%%")]
    _, timestep = pacjax.make_vec("pacman", 16, maze=pool, observation="vector").reset(KEY)
    assert len(np.unique(timestep.observation, axis=0)) == 2


def test_the_grid_shows_the_maze():
    maze = pacjax.mazes.resolve("large")[0]
    grid = pacjax.make("pacman", maze=maze).reset(KEY)[1].observation
    for plane, marks in [
        (WALLS, "%"),
        (DOTS, "."),
        (CAPSULES, "o"),
        (PACMAN, "P"),
        (GHOSTS, "G"),
        (SCARED_GHOSTS, ""),
    ]:
        np.testing.assert_array_equal(grid[..., plane] > 0, maze.where(marks))


def test_any_two_ghosts_on_a_tile_can_be_told_from_their_sum():
    sums = [sum(pair) for pair in itertools.combinations_with_replacement((0, *GHOST_CODES), 2)]
    assert len(set(sums)) == len(sums)


@pytest.mark.parametrize("kind", ["grid", "vector"])
def test_states_that_differ_look_different(kind):
    envs = pacjax.make_vec("pacman", 256, maze=walled("o.P.o", " % % ", "G   G"), observation=kind)
    states, timesteps = wander(envs, 60)
    game = item(states.game, states.steps >= 0)
    ghosts = np.stack([np.stack(jax.tree.leaves(ghost), 1) for ghost in game.ghosts], 1).view(np.uint32)[
        ..., 0
    ]
    ghosts = np.sort(ghosts, 1) if kind == "grid" else ghosts  # planes do not say which ghost is which
    known = np.column_stack([*jax.tree.leaves(game.pacman), game.items, ghosts])
    seen = timesteps.observation.reshape(len(known), -1)
    assert (game.ghosts[0].column % 2).any()  # some are scared, and between tiles
    assert len({row.tobytes() for row in seen}) == len({row.tobytes() for row in known}) > 1000


def test_both_layouts_of_the_state_give_the_same_observations():
    def sights(kind, key):
        env = pacjax.make("pacman", maze="random:1-3", observation=kind)
        first = env.begin(Stream.from_key(key), RANDOM)
        state = jax.lax.fori_loop(
            0, 30, lambda _, episode: env.play_unless_done(episode, RANDOM)[0], first
        ).game
        return [
            env.game.observation(seat, each).observe(state, agent)
            for seat, agent in (("pacman", 0), ("ghosts", 2))
            for each in ("grid", "vector", "features", "pixels")
        ]

    both = jax.jit(jax.vmap(lambda key: [sights(kind, key) for kind in ("grid", "vector")]))
    assert_same(*both(jax.random.split(KEY, 8)))


def test_features_measure_round_walls():
    _, timestep = play(walled("P%.", "   "), "", observation="features")
    rows = timestep.observation.reshape(5, -1)
    assert rows[:, 0].tolist() == timestep.action_mask.tolist() == [0, 1, 0, 0, 1]
    assert (rows[ACTIONS["down"], 1], rows[ACTIONS["stop"], 1]) == (1 / 4, jnp.float32(1 / 5))


def test_greedy_finds_dots_more_than_255_moves_away():
    rows = ["P" + " " * 99, "%" * 99 + " ", " " * 100, " " + "%" * 99, " " * 99 + "."]
    assert pacjax.evaluate("pacman", "greedy", 1, maze=walled(*rows)).mean_length == 301


@pytest.mark.parametrize("maze", pacjax.mazes.bundled())
def test_greedy_clears_every_bundled_maze_without_ghosts(maze):
    assert pacjax.evaluate("pacman", "greedy", 4, maze=maze, num_ghosts=0).win_rate == 1


def test_better_players_do_better():
    greedy, hunted = (
        pacjax.evaluate("pacman", "greedy", 500, opponent=who) for who in ("random", "directional")
    )
    assert greedy.win_rate > hunted.win_rate > pacjax.evaluate("pacman", "random", 500).win_rate
