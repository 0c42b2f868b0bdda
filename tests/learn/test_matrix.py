"""Every learner on every game, seat and observation kind. That takes long, so without --exhaustive each of
them is tried once."""

import itertools

import numpy as np

import pacjax
from pacjax.learn import LEARNERS
from pacjax.learn.evolution import Evolution
from tests.games.test_contract import KINDS
from tests.helpers import SMALL
from tests.learn.test_learners import flat, learner_for, run

SAMPLE = [
    ("neat", "snake", "snake", "flat"),
    ("es", "pacman", "pacman", "vector"),
    ("dqn", "pacman", "ghosts", "grid"),
    ("ga", "dots", "pacman", "neat"),
    ("ppo", "mspacman", "attacker", "pixels"),
    ("pqn", "mspacman", "defenders", "outlook"),
    ("ppo", "capture", "red", "vector"),
    ("pqn", "capture", "blue", "features"),
    ("ga", "agar", "bots", "adjacent"),
    ("dqn", "agar", "bots", "offsets"),
]
EVERY = [(algo, *case) for algo, case in itertools.product(LEARNERS, KINDS)]


def pytest_generate_tests(metafunc):
    if "algo" in metafunc.fixturenames:
        metafunc.parametrize(
            ("algo", "game", "seat", "kind"), EVERY if metafunc.config.getoption("exhaustive") else SAMPLE
        )


def test_the_sample_has_every_learner_seat_and_kind():
    for part in (slice(1), slice(1, 3), slice(3, 4)):
        assert {case[part] for case in SAMPLE} == {case[part] for case in EVERY}


def test_a_learner_takes_a_step(algo, game, seat, kind):
    env = pacjax.make(game, seat=seat, observation=kind, **SMALL[game])
    learner = learner_for(algo, env, population=8, episodes=1, horizon=4, trial_episodes=2, num_envs=2)
    before, after, tally, figures = run(learner, 2)
    assert tally.steps > 0 and np.isfinite(flat((after, figures))).all()
    assert isinstance(learner, Evolution) or (flat(before) != flat(after)).any()  # a champion may stay
