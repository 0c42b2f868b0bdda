"""Turn-taking teams, hidden information and simultaneous moves, on toy games."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pacjax
from pacjax import Player
from pacjax.core.player import with_epsilon
from pacjax.core.rollout import play_episodes
from tests.helpers import KEY, Copycats, Toy, assert_same, item, toy_seat


class Digits(NamedTuple):
    written: jax.Array  # a leading 1, then every move in binary
    secret: jax.Array | None  # red's


class Relay(Toy):
    """Red (0 and 2) and blue (1 and 3) write a bit each. Only red sees the secret."""

    def __init__(self, turns=((0,), (1,), (2,), (3,))):
        super().__init__()
        self.turns = turns
        observe = lambda state, agent: jnp.stack(jax.tree.leaves(state))  # noqa: E731
        self.seats = {
            "red": toy_seat((0, 2), observe, team=True),
            "blue": toy_seat((1, 3), observe, team=True),
        }

    def start(self, random):
        return Digits(jnp.int32(1), jnp.int32(7))

    def visible(self, state, agent, random):
        return state._replace(secret=None) if agent % 2 else state

    def play(self, state, actions, random):
        for agent in sorted(actions):
            state = state._replace(written=2 * state.written + actions[agent])
        return state

    def over(self, state):
        return state.written >= 2**7

    def score(self, state, seat):
        return state.written


ECHO = Player(lambda params, memory, view, random: (view.state.written % 2, memory))
CONTRARY = Player(lambda params, memory, view, random: (1 - view.state.written % 2, memory))


def bits(state):
    return f"{int(state.game.written):b}"[1:]


def test_each_action_of_a_step_is_played_at_its_agents_turn():
    env = Relay().env(opponent=ECHO)
    assert bits(env.step(env.reset(KEY)[0], [0, 1])[0]) == "0011"


def test_reset_plays_the_opponent_who_moves_first():
    env = Relay().env(seat="blue", opponent=CONTRARY)
    state, _ = env.reset(KEY)
    assert bits(state) == "0"
    assert bits(env.step(state, [0, 1])[0]) == "00110"


def test_agents_of_one_turn_choose_from_the_same_state():
    env = Relay(turns=[(0, 1, 2, 3)]).env(opponent=ECHO)
    assert bits(env.step(env.reset(KEY)[0], [0, 0])[0]) == "0101"


def test_a_rollout_asks_at_each_turn_and_stops_in_mid_round():
    outcome = pacjax.rollout(Relay().env(opponent=ECHO), CONTRARY, KEY, num_envs=1, num_steps=3)
    assert [f"{int(score):b}"[1:] for score in outcome.score[:, 0]] == ["0011", "0011001", "0011"]


def test_what_a_seat_may_not_see_reaches_neither_its_player_nor_its_observation():
    secrets = {}

    def spy(params, memory, view, random):
        secrets[view.agent] = view.state.secret is not None
        return 0, memory

    pacjax.rollout(Relay().env(opponent=Player(spy)), Player(spy), KEY, num_envs=1, num_steps=1)
    assert secrets == {0: True, 1: False, 2: True, 3: False}
    assert Relay().env(seat="red").reset(KEY)[1].observation.tolist() == [[1, 7]] * 2
    assert Relay().env(seat="blue", opponent=ECHO).reset(KEY)[1].observation.tolist() == [[3]] * 2


def test_each_agent_has_its_own_memory_which_a_new_episode_clears():
    alternate = Player(lambda params, memory, view, random: (memory % 2, memory + 1), memory=0)
    outcome = pacjax.rollout(Relay().env(opponent=alternate), ECHO, KEY, num_envs=1, num_steps=4)
    assert [f"{int(score):b}"[1:] for score in outcome.score[1::2, 0]] == ["1000011"] * 2


def test_params_and_rewards_may_differ_by_agent():
    copy = Player(
        lambda flip, memory, view, random: (view.state.shown[view.agent] ^ flip[view.agent], memory)
    )
    outcome = pacjax.rollout(
        Copycats().env(), copy.replace(params=jnp.array([0, 1, 0])), KEY, num_envs=4, num_steps=5
    )
    assert (outcome.reward == np.array([1, 0, 3])).all()


def test_epsilon_is_the_chance_of_a_random_move():
    copy = Player(lambda params, memory, view, random: (view.state.shown[view.agent], memory))
    outcome = pacjax.rollout(Copycats().env(), with_epsilon(copy, 0.3), KEY, num_envs=200, num_steps=100)
    assert (outcome.reward == 0).mean() == pytest.approx(0.15, abs=0.01)


def test_an_episode_is_the_same_however_many_are_played(monkeypatch):
    env = pacjax.make("snake")
    few = play_episodes(env, env.player("greedy"), KEY, 40)
    monkeypatch.setattr("pacjax.core.rollout._CPU_LANES", (3, 3))
    many = play_episodes(env, env.player("greedy"), KEY, 41)
    assert_same(few, item(many, slice(40)))
    assert many.done.all() and len(set(few.steps.tolist())) > 10


@pytest.mark.parametrize("actions", [0, [0.0, 1.0], [[0, 1]], [True, False], None])
def test_actions_of_the_wrong_shape_or_type_are_refused(actions):
    envs = pacjax.make_vec("snake", 2)
    with pytest.raises(ValueError, match=r"integers of shape \(2,\)"):
        envs.step(envs.reset(KEY)[0], actions)
