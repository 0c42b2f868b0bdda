import functools

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats

import pacjax
from pacjax.core.rollout import streams
from tests.helpers import ACTIONS, KEY, item

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
make = functools.cache(pacjax.make)


def situation(env, body, pellet):
    """Cells are (x, y), and the body is head first."""
    size = env.game.size
    cells = [y * size + x for x, y in body]
    rank = np.argsort(cells + [cell for cell in range(size * size) if cell not in cells])
    heading = next(way for way, step in STEPS.items() if np.array_equal(np.subtract(*body[:2]), step))
    state = env.reset(KEY)[0]
    numbers = {"column": body[0][0], "row": body[0][1], "heading": ACTIONS[heading], "length": len(body)}
    numbers |= {"pellet": rank[pellet[1] * size + pellet[0]], "score": len(body) - 2}
    game = state.game.replace(**{name: jnp.int32(value) for name, value in numbers.items()})
    return state.replace(game=game.replace(rank=jnp.asarray(rank, game.rank.dtype)))


def body_in(grid):
    ages = np.asarray(grid[..., 0], int)
    return [(x, y) for _, x, y in sorted((-ages[y, x], x, y) for y, x in np.argwhere(ages).tolist())]


HOOK = [(1, 1), (1, 2), (2, 2), (2, 1)]


@pytest.mark.parametrize(
    ("body", "pellet", "action", "reward", "dies", "after"),
    [
        ([(2, 2), (2, 3)], (0, 0), "up", -0.4472, False, [(2, 1), (2, 2)]),
        ([(2, 2), (2, 3)], (0, 0), "down", -0.4472, False, [(2, 1), (2, 2)]),
        ([(2, 0), (2, 1)], (0, 0), "up", -3, True, [(2, 0), (2, 1)]),
        ([(1, 4), (0, 4)], (1, 3), "up", 3, False, [(1, 3), (1, 4), (0, 4)]),
        (HOOK, (0, 0), "right", -0.4472, False, [(2, 1), (1, 1), (1, 2), (2, 2)]),
        ([*HOOK, (2, 0)], (0, 0), "right", -3, True, [(2, 1), (1, 1), (1, 2), (2, 2)]),
        ([*HOOK, (2, 0), (3, 0)], (0, 0), "right", -3, True, [(2, 1), (1, 1), (1, 2), (2, 2), (2, 0)]),
    ],
    ids=["moves", "cannot-reverse", "edge", "grows", "follows-tail", "bites-near-tail", "bites"],
)
def test_one_step(body, pellet, action, reward, dies, after):
    env = make("snake", reward="distance")
    _, timestep = env.step(situation(env, body, pellet), ACTIONS[action])
    assert timestep.reward == pytest.approx(reward, abs=1e-4)
    assert (timestep.terminated, body_in(timestep.observation)) == (dies, after)


@pytest.mark.parametrize(("reward", "paid"), [("pellets", 1), ("distance", 10)])
def test_filling_the_board_wins(reward, paid):
    env = make("snake", size=4, reward=reward)
    path = [(x if y % 2 == 0 else 3 - x, y) for y in range(4) for x in range(4)]
    _, timestep = env.step(situation(env, path[1:], path[0]), ACTIONS["left"])
    assert (timestep.terminated, timestep.won, timestep.score, timestep.reward) == (True, True, 14, paid)
    assert not timestep.observation[..., 2].any()


def test_the_flat_and_vector_boards():
    state = situation(make("snake"), [(2, 2), (2, 3)], (4, 0))
    for kind, expected in [("flat", {4: 3, 12: 1, 17: 2}), ("vector", {4: 1, 12: 3, 17: 2})]:
        board = make("snake", observation=kind).observe(state)[0].tolist()
        assert {cell: value for cell, value in enumerate(board) if value} == expected


def test_a_long_body_is_counted_again_from_1_after_255():
    env = make("snake", size=24)
    body = [(x if y % 2 == 0 else 23 - x, y) for y in range(23) for x in range(24)]
    grid = np.asarray(env.observe(situation(env, body, (5, 23)))[0])
    assert [grid[y, x, 0] for x, y in body[::-1]] == [age % 255 + 1 for age in range(len(body))]
    assert not grid[23, :, 0].any() and np.argwhere(grid[..., 1:]).tolist() == [[0, 0, 0], [23, 5, 1]]


@pytest.mark.parametrize("size", [4, 7, 16, 17])
def test_play_agrees_with_a_snake_kept_as_a_list(size):
    env = make("snake", size=size)
    greedy = env.player("greedy")

    def step(episode, _):
        episode, outcome = env.play_unless_done(episode, greedy)
        return episode, (episode.game.heading, env.timestep(episode, outcome))

    first, timestep = env.reset(KEY)
    headings, timesteps = jax.device_get(jax.lax.scan(step, first, length=600)[1])
    body = [(size // 2, size // 2), (size // 2, size // 2 + 1)]
    for index, heading in enumerate(headings):
        [pellet] = [(x, y) for y, x in np.argwhere(timestep.observation[..., 2]).tolist()]
        assert body_in(timestep.observation) == body and pellet not in body
        timestep = item(timesteps, index)
        head = tuple(np.add(body[0], list(STEPS.values())[heading]).tolist())
        dies = head in body[:-1] or not 0 <= min(head) <= max(head) < size
        body = [head, *(body if head == pellet else body[:-1])]
        assert (timestep.reward, timestep.score) == ((head == pellet) - dies, len(body) - 2)
        assert timestep.terminated == (dies or len(body) == size * size)
        if timestep.terminated:
            break
    assert len(body) > 6


def test_a_new_pellet_is_uniform_over_the_free_cells():
    env = make("snake")
    state = situation(env, HOOK, (0, 1))
    step = jax.vmap(lambda stream: env.step(state.replace(stream=stream), ACTIONS["left"])[1].observation)
    grids = np.asarray(step(streams(KEY, 20_000)))
    counts, taken = grids[..., 2].sum(0), grids[0, ..., 0] > 0
    assert counts[taken].sum() == 0
    assert stats.chisquare(counts[~taken]).pvalue > 1e-3


@pytest.mark.parametrize("size", [4, 5, 6, 7, 9, 16, 17])
def test_the_cycle_always_wins_within_the_default_limit(size):
    result = pacjax.evaluate("snake", "cycle", 200 if size < 10 else 4, size=size)
    assert (result.win_rate, result.mean_score) == (1, size * size - 2)


def test_features_do_not_change_when_the_board_is_turned():
    env = make("snake", observation="features")

    def turned(cell):  # a quarter turn clockwise: up becomes right
        return 4 - cell[1], cell[0]

    rows = env.observe(situation(env, HOOK, (4, 3)))[0].reshape(4, -1)
    turned_rows = env.observe(situation(env, [*map(turned, HOOK)], turned((4, 3))))[0].reshape(4, -1)
    np.testing.assert_array_equal(
        rows, turned_rows[np.array([ACTIONS[a] for a in ("right", "left", "up", "down")])]
    )
    assert len(np.unique(rows, axis=0)) == 3  # turning back is going on
