import jax
import numpy as np
import pytest

import pacjax
from tests.helpers import ACTIONS, KEY, walled


def play(rows, moves, **options):
    env = pacjax.make("dots", maze=walled(*rows), **options)
    state, _ = env.reset(KEY)
    timesteps = []
    for move in moves.split():
        state, timestep = env.step(state, ACTIONS[move])
        timesteps.append(timestep)
    return state.game, timesteps


def test_a_dot_is_eaten_on_the_first_step_left_but_on_the_fourth_step_right():
    assert [step.score for step in play([".P."], "up left")[1]] == [1, 2]
    assert [step.score for step in play([".P."], "right right right right")[1]] == [1, 1, 1, 2]


def test_the_last_dot_wins_and_pays_the_clear_bonus():
    last = play([".P"], "up left", clear_bonus=1000, combo_bonus=0)[1][-1]
    assert last.won and last.terminated and last.reward == 1000 + 15 + 2


@pytest.mark.parametrize(("memory", "probes", "count"), [(2, 3, 56), (0, 1, 28), (3, 5, 82)])
def test_the_options_size_the_neat_inputs(memory, probes, count):
    env = pacjax.make("dots", observation="neat", memory_size=memory, local_grid_size=probes)
    assert env.observation_shape == (count,)


def test_a_pool_pads_its_ghosts_with_harmless_ones():
    envs = pacjax.make_vec("dots", 16, maze=[walled("P...."), walled("P...G")], observation="vector")
    state, _ = envs.reset(KEY)
    actions = np.full((200, 16), ACTIONS["up"])
    _, timesteps = jax.lax.scan(envs.step, state, actions)
    is_haunted = np.asarray(state.game.maze) == 1
    assert 0 < is_haunted.sum() < 16 and (timesteps.terminated.any(0) == is_haunted).all()


def test_greedy_does_far_better_than_random():
    greedy, random = (pacjax.evaluate("dots", one, 100, max_steps=500) for one in ("greedy", "random"))
    assert greedy.mean_score > 4 * random.mean_score
