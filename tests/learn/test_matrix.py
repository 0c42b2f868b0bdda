"""Every learner on every game, seat and observation kind. That takes long, so without --exhaustive each seat
and each kind meets one learner, in rotation."""

import itertools

import numpy as np

import pacjax
from pacjax.learn import LEARNERS
from pacjax.learn.evolution import Evolution
from tests.games.test_contract import KINDS, SEATS
from tests.helpers import SMALL
from tests.learn.test_learners import flat, learner_for, run


def pytest_generate_tests(metafunc):
    cases = list(itertools.product(LEARNERS, KINDS))
    if not metafunc.config.getoption("exhaustive"):
        kinds = ["outlook", "features", "grid", "pixels", "vector"]
        common = [(*seat, kind) for seat, kind in zip(SEATS, itertools.cycle(kinds), strict=False)]
        own = [case for case in KINDS if case[2] not in kinds]
        cases = list(zip(itertools.cycle(LEARNERS), common + own))
    metafunc.parametrize(("algo", "game", "seat", "kind"), [(algo, *case) for algo, case in cases])


def test_a_learner_takes_a_step(algo, game, seat, kind):
    env = pacjax.make(game, seat=seat, observation=kind, **SMALL[game])
    learner = learner_for(algo, env, population=8, episodes=1, horizon=4, trial_episodes=2, num_envs=2)
    before, after, tally, figures = run(learner, 2)
    assert tally.steps > 0 and np.isfinite(flat((after, figures))).all()
    assert isinstance(learner, Evolution) or (flat(before) != flat(after)).any()  # a champion may stay
