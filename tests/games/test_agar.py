import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pacjax
from pacjax.games.agar import rules
from pacjax.learn import ga
from pacjax.runs.config import Config
from tests.helpers import KEY

BOTS = 5
GAME = pacjax.make("agar", width=10, height=2, bots=BOTS, gems=1, max_strength=12).game


@jax.jit
def gathered(columns, strengths):
    """After a turn in which the bots step up onto these columns, and find no gem."""
    state = GAME.start(jnp.uint32(0))
    cells = rules.cell_at(GAME.options, 1, columns)
    state = state.replace(cells=cells, strengths=strengths.astype(jnp.uint8), gems=state.gems * 0)
    return GAME.play(state, dict.fromkeys(range(BOTS), 0), jnp.uint32(0))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.tuples(st.integers(0, 1), st.sampled_from([0, 1, 5, 6, 12])), min_size=BOTS, max_size=BOTS)
)
def test_fights_go_as_two_nested_walks_over_the_living(bots):
    columns, strengths = map(list, zip(*bots, strict=True))
    state, dead = gathered(np.array(columns), np.array(strengths)), []
    for one in range(BOTS):
        for other in range(BOTS):
            if (
                columns[one] == columns[other]
                and strengths[one] != strengths[other]
                and not {one, other} & {*dead}
            ):
                loser, winner = sorted((one, other), key=strengths.__getitem__)
                strengths[winner] = min(strengths[winner] + 5, 12)
                dead.append(loser)
    assert state.strengths.tolist() == strengths
    assert np.argsort(state.deaths)[: (~state.alive).sum()].tolist() == dead


def test_a_limit_before_the_last_turn_truncates_and_what_is_no_action_stays_put():
    env = pacjax.make("agar", observation="adjacent", width=8, height=4, bots=4, max_steps=1)
    before, _ = env.reset(KEY)
    after, timestep = env.step(before, jnp.array([4, -1, 99, 0]))
    assert timestep.truncated and not timestep.terminated
    assert (after.game.cells == before.game.cells).tolist() == [True, True, True, False]


def test_the_random_input_is_new_for_each_bot_and_turn():
    env = pacjax.make("agar", observation="adjacent", random_input=True, width=8, height=4, bots=4)
    state, first = env.reset(KEY)
    noise = np.stack([first.observation, env.step(state, [0] * 4)[1].observation])[..., 8]
    assert len(np.unique(noise)) == 8 and np.abs(noise).max() <= 1


def test_too_many_bots_or_parents_are_refused():
    with pytest.raises(ValueError, match="31 bots do not fit on the start line"):
        pacjax.make("agar", bots=31)
    config = Config.of("agar", bots=4, parents=5)
    with pytest.raises(ValueError, match="5 parents cannot be chosen from 4 bots"):
        config.make_learner(pacjax.make("agar", **config.env))


def test_a_child_has_half_of_its_neurons_from_each_of_two_of_the_fittest():
    members = {"layer": {"kernel": jnp.arange(2.0, 32)[:, None, None] * jnp.ones((8, 4))}}
    ranking = jnp.arange(30)[::-1]
    children = np.asarray(ga.bred(ga.GAOptions(mutation=0), members, ranking, KEY)["layer"]["kernel"])
    assert (children == children[:, :1]).all() and set(children.ravel()) == {27, 28, 29, 30, 31}
    assert all(np.unique(child[0], return_counts=True)[1].tolist() == [2, 2] for child in children)
    mutants = ga.bred(ga.GAOptions(), members, ranking, KEY)["layer"]["kernel"]
    assert (mutants < 1).mean() == pytest.approx(1 / 8, abs=0.04)
