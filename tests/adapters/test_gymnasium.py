import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from pettingzoo.test import parallel_api_test

import pacjax.adapters.gymnasium  # noqa: F401
from pacjax.adapters.pettingzoo import parallel_env
from pacjax.games import GAMES
from tests.helpers import SMALL

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize("game", GAMES)
def test_check_env_passes(game):
    env = gymnasium.make(f"pacjax/{GAMES[game].__name__}-v0", **SMALL[game])
    check_env(env.unwrapped, skip_render_check=game != "snake", skip_close_check=game != "snake")


def test_a_limit_truncates_and_a_death_terminates():
    def ends(max_steps):
        env = gymnasium.make("pacjax/Snake-v0", max_steps=max_steps)
        env.reset(seed=0)
        return [env.step(0)[2:4] for _ in range(3)]

    assert ends(2)[:2] == [(False, False), (False, True)]
    assert ends(3) == [(False, False), (False, False), (True, False)]


def test_recorded_statistics_of_a_batch_agree_with_our_own():
    envs = gymnasium.make_vec("pacjax/Pacman-v0", 16, max_steps=9, **SMALL["pacman"])
    assert envs.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.NEXT_STEP
    recorded, random, seen = RecordEpisodeStatistics(envs), np.random.default_rng(0), set()
    recorded.reset(seed=0)
    for _ in range(60):
        observation, _, terminated, truncated, info = recorded.step(random.integers(0, 5, 16))
        assert observation in envs.observation_space and info["action_mask"].shape == (16, 5)
        seen |= set(zip(terminated.tolist(), truncated.tolist(), strict=True))
        if (done := terminated | truncated).any():
            np.testing.assert_array_equal(info["episode"]["r"][done], info["score"][done])
            np.testing.assert_array_equal(info["episode"]["l"][done], np.asarray(envs._state.steps)[done])
    assert seen == {(False, False), (True, False), (False, True)}
    with pytest.raises(ValueError, match="action 5 is outside"):
        envs.step(np.full(16, 5))


@pytest.mark.parametrize(("game", "agents"), [("pacman", 3), ("mspacman", 5), ("capture", 4), ("agar", 4)])
def test_parallel_api_test_passes(game, agents):
    options = {name: value for name, value in SMALL[game].items() if name != "opponent"}
    env = parallel_env(game, observation="vector", max_steps=20, **options)
    assert len(env.possible_agents) == agents
    parallel_api_test(env, 50)


def test_each_side_of_a_parallel_game_gets_its_own_reward_and_end():
    env = parallel_env("pacman", max_steps=1, **SMALL["pacman"])
    env.reset(seed=0)
    _, rewards, terminated, truncated, _ = env.step(dict.fromkeys(env.agents, 3))
    assert rewards == {"pacman_0": 9, "ghosts_0": -9, "ghosts_1": -9}
    assert all(truncated.values()) and not any(terminated.values()) and not env.agents
