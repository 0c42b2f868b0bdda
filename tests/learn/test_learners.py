import dataclasses
import functools

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pacjax
from pacjax import Player
from pacjax.core import devices
from pacjax.core.rollout import play_episodes
from pacjax.learn import LEARNERS
from pacjax.learn.networks import NetworkOptions
from pacjax.learn.on_policy import deal
from pacjax.runs.config import Config, RunOptions
from pacjax.runs.trainer import Trainer
from tests.helpers import KEY, TINY, Copycats, Salary, item


def learner_for(algo, env, **options):
    kind = LEARNERS[algo]
    return kind(env, kind.options_type.among({"hidden": (16,), "channels": (2,)} | TINY[algo] | options))


def on_one_device(function):
    return jax.jit(devices.on_each(function, devices.SHARED, devices.SHARED, 1))


def run(learner, updates):
    """The weights before and after, and the last update's tally and figures."""

    def update(state, number):
        state, *log = learner.update(state, jax.random.fold_in(KEY, number), number / updates)
        return state, log

    def train(key):
        first = learner.init(key)
        last, logs = jax.lax.scan(update, first, jnp.arange(updates))
        return learner.weights(first), learner.weights(last), *jax.tree.map(lambda x: x[-1], logs)

    return on_one_device(train)(KEY)


def flat(weights):
    return np.concatenate([leaf.ravel() for leaf in jax.tree.leaves(weights)])


@pytest.mark.parametrize("algo", ["pqn", "dqn"])
@pytest.mark.parametrize("max_steps", [1, 3])
def test_values_look_past_a_time_limit(algo, max_steps):
    learner = learner_for(
        algo, Salary().env(max_steps=max_steps), gamma=0.8, learning_rate=0.03, epsilon_end=0.5
    )
    values = learner.network.values(run(learner, 300)[1], jnp.ones(1))
    np.testing.assert_allclose(values, 1 / (1 - 0.8), rtol=0.02)


def test_ppo_values_look_past_a_time_limit():
    learner = learner_for("ppo", Salary().env(max_steps=3), gamma=0.8, learning_rate=0.03)
    learner.weights = lambda state: state.fit.params
    sight = learner.judge(run(learner, 300)[1], jnp.ones(1), jnp.ones(2, bool))
    np.testing.assert_allclose(sight.worth, 1 / (1 - 0.8), rtol=0.02)


def test_ppo_teaches_each_agent_its_own_cue():
    tally = run(learner_for("ppo", Copycats().env(max_steps=4), gamma=0, learning_rate=0.02), 100)[2]
    assert tally.score / tally.episodes > 0.98 * 4 * (1 + 2 + 3)


@pytest.mark.parametrize("algo", ["pqn", "dqn"])
def test_each_agents_values_are_learned_from_its_own_rewards(algo):
    env = Copycats().env(max_steps=5)
    learner = learner_for(algo, env, gamma=0, learning_rate=0.02, epsilon_end=1)
    _, timestep = env.reset(KEY)
    values = learner.network.values(run(learner, 300)[1], timestep.observation)
    expected = (np.arange(2) == timestep.observation[:, -1:]) * np.arange(1, 4)[:, None]
    np.testing.assert_allclose(values, expected, atol=0.05)


def test_samples_stay_whole_when_they_are_dealt():
    tags = jnp.arange(6 * 4 * 3).reshape(6, 4, 3)  # time, game, agent
    dealt, observations = deal((tags, tags[..., None] + jnp.zeros(5, int)), KEY, 8)
    assert dealt.shape == (8, 3, 3) and (observations == dealt[..., None]).all()
    assert sorted(dealt.ravel().tolist()) == tags.ravel().tolist() != dealt.ravel().tolist()


@pytest.mark.parametrize("kind", ["per_action", "mlp"])
def test_the_value_of_one_action_is_that_among_all(kind):
    envs = pacjax.make_vec("pacman", 5, observation="features", maze="tiny")
    network = NetworkOptions(network=kind).build(envs.env.game, "pacman", "features")
    params, observation, action = network.init(KEY), envs.reset(KEY)[1].observation, jnp.arange(5)
    value = network.value(params, network.focus(observation, action), action)
    np.testing.assert_allclose(value, network.values(params, observation).diagonal(), atol=1e-6)


@functools.cache
def evolved(strategy):
    env = pacjax.make("snake", observation="features", max_steps=40)
    learner = learner_for("es", env, strategy=strategy, population=32, episodes=8, horizon=40, hidden=())
    return learner, *run(learner, 40)


@pytest.mark.parametrize("strategy", ["openes", "pgpe", "snes"])
def test_evolution_improves_and_its_champion_scores_what_was_logged(strategy):
    learner, first, champion, _, figures = evolved(strategy)
    env = evolved("openes")[0].env
    before, after = (
        play_episodes(env, Player(learner.blueprint, w), KEY, 500).score for w in (first, champion)
    )
    assert after.mean() > before.mean() + 3
    assert abs(after.mean() - figures["champion_score"]) < 4 * after.std() / np.sqrt(64)


def test_a_worse_challenger_does_not_replace_the_champion():
    learner, _, champion, *_ = evolved("openes")

    def challenge(key):
        return learner.update(learner.init(key).replace(champion=champion, number=jnp.int32(1)), key, 0.0)[0]

    np.testing.assert_array_equal(flat(on_one_device(challenge)(KEY).champion), flat(champion))


def test_a_trial_may_go_on_for_longer_than_the_members_play():
    _, _, tally, figures = run(learner_for("es", Salary().env(), horizon=5, trial_horizon=30), 1)
    assert (tally.score / tally.episodes, figures["champion_score"]) == (5, 30)


@pytest.mark.parametrize("is_sampled", [False, True])
def test_the_policy_of_ppo_takes_the_likeliest_action_or_draws_one(is_sampled):
    env = Copycats().env(max_steps=1)
    learner = learner_for("ppo", env, hidden=(), sampled_policy=is_sampled)
    copying = {"Dense_0": {"kernel": jnp.zeros((4, 2)).at[3, 1].set(2.0), "bias": jnp.array([1.0, 0])}}
    right = play_episodes(env, Player(learner.blueprint, copying), KEY, 2000).score.mean() / (1 + 2 + 3)
    assert right == pytest.approx(1 / (1 + np.exp(-1)) if is_sampled else 1, abs=0.03)


OTHER_VALUES = {
    "network": "mlp",
    "hidden": (8,),
    "channels": (3,),
    "activation": "tanh",
    "learning_rate": 0.1,
    "learning_rate_decay": 0.0,
    "num_envs": 8,
    "cycles": 2,
    "gamma": 0.5,
    "reward_scale": 2.0,
    "win_reward": 3.0,
    "sigma_decay": 0.9,
    "epsilon_start": 0.2,
    "epsilon_end": 0.9,
    "epsilon_span": 1.0,
    "optimizer": "rmsprop",
    "loss": "huber",
    "max_grad_norm": 0.01,
    "rollout_steps": 4,
    "minibatches": 4,
    "epochs": 2,
    "trace": 0.1,
    "buffer_size": 32,
    "batch_size": 8,
    "target_period": 1,
    "strategy": "snes",
    "population": 8,
    "episodes": 3,
    "sigma": 0.5,
    "horizon": 3,
    "epsilon": 0.5,
    "trial_episodes": 5,
    "dtype": "bfloat16",
    "clip": 0.0,
    "parents": 2,
    "mutation": 0.0,
    "entropy_bonus": 1.0,
}
# A field is tried on the first learner that has it; the step size on each kind that applies it.
FIELDS = {name: algo for algo in reversed(LEARNERS) for name in LEARNERS[algo].options_type.names()}
# And NEAT's own are in test_neat.
TRIED_IN_OTHER_TESTS = (
    *NetworkOptions.names(),
    "script",
    "until_clear",
    "clear_rate",
    "lineups",
    "trial_horizon",
    "sampled_policy",
    "self_play",
    "self_play_period",
)
TRIED = [
    *((algo, name) for name, algo in FIELDS.items() if algo != "neat" and name not in TRIED_IN_OTHER_TESTS),
    ("es", "learning_rate"),
    ("es", "learning_rate_decay"),
]


@functools.cache
def env_for(kind):
    return pacjax.make("snake", size=4, observation=kind) if kind else Copycats().env(max_steps=30)


@functools.partial(jax.jit, static_argnums=0)
def four_updates(program, dials, seed):
    def update(state, number):
        state, (_, figures, _) = program.update(state, dials, seed, number, number / 4)
        return state, figures

    state, figures = jax.lax.scan(update, program.init(dials, seed), jnp.arange(4))
    return program.learner(dials).weights(state), item(figures, -1)


@functools.cache
def result(algo, kind, **options):
    settings = learner_for(algo, env_for(kind), **options).options
    if algo == "dqn":  # the two networks must disagree for `double` to matter
        settings = dataclasses.replace(settings, learning_rate=0.05)
    trainer = Trainer(Config("toy", algo, RunOptions(), {}, settings), env_for(kind))
    weights, figures = jax.device_get(four_updates(trainer.program, *trainer.arguments))
    return flat(weights).tolist(), [figures.get(name) for name in ("loss", "mean_fitness", "champion_score")]


@functools.cache
def first_values(**options):
    env = env_for("grid")
    network = learner_for("pqn", env, **options).network
    return jax.jit(lambda seen: network.values(network.init(KEY), seen))(
        env.reset(KEY)[1].observation
    ).tolist()


def other_value(algo, name):
    default = getattr(LEARNERS[algo].options_type, name)
    return not default if isinstance(default, bool) else OTHER_VALUES[name]


@pytest.mark.parametrize("name", NetworkOptions.names())
def test_every_option_of_the_network_changes_a_learners_values(name):
    assert first_values(**{name: other_value("pqn", name)}) != first_values()


@pytest.mark.parametrize(("algo", "name"), TRIED)
def test_every_option_changes_the_result(algo, name):
    on_snake = algo == "es" or name in ("double", "win_reward")
    kind = "vector" if on_snake else "features" if name == "pooled_critic" else None
    assert result(algo, kind, **{name: other_value(algo, name)}) != result(algo, kind)
