"""Replays generations recorded from Agar.io Learning Bots, as far as its list bugs stay out of them."""

import functools
import gzip
import json

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pacjax
from pacjax.core.rollout import watch
from pacjax.games.agar import observe, rules
from pacjax.learn.ga import GAOptions
from pacjax.learn.networks import best_action
from tests.helpers import KEY, item, reference_files

GAME_OPTIONS = ("width", "height", "bots", "gems", "turns", "max_strength")


@functools.cache
def replayer(**options):
    game = pacjax.make("agar", **options).game

    def move(state, recorded):
        inputs = observe.adjacent(game.options, game.visible(state, recorded[0], jnp.uint32(0)), recorded[0])
        return game.move(state, *recorded), inputs

    def turn(state, actions):
        state, inputs = jax.lax.scan(move, state, (jnp.arange(len(actions)), actions))
        state = game.settle(state, jnp.uint32(0))
        return state, (state, inputs, observe.gems_left(state))

    def replay(gems, actions):
        state, cells = game.start(jnp.uint32(0)), rules.cell_at(game.options, gems[:, 1], gems[:, 0])
        state = state.replace(gem_cells=cells, gems=jnp.zeros_like(state.gems).at[cells].add(1))
        return state, jax.lax.scan(turn, state, actions)[1]

    return game, jax.jit(replay)


def snapshot(game, state, is_left):
    rows, columns = np.divmod(state.cells, game.options.stride)
    return {
        "bots": np.stack([columns - 1, rows - 1, state.strengths, state.alive], 1).tolist(),
        "gems_left": np.flatnonzero(is_left).tolist(),
        "dead": np.argsort(state.deaths)[: (~state.alive).sum()].tolist(),
    }


@pytest.mark.parametrize("path", reference_files("agar/traces/*.json.gz"))
def test_an_agar_trace_replays_exactly(path):
    trace = json.loads(gzip.decompress(path.read_bytes()))
    options, initial = trace["options"], trace["initial"]
    game, replay = replayer(**{name: options[name] for name in GAME_OPTIONS})
    actions = np.array([[action or 0 for action in step["actions"]] for step in trace["steps"]])
    first, (states, inputs, left) = jax.device_get(replay(np.array(initial["gems"]), actions))
    assert snapshot(game, first, first.gems[first.gem_cells]).items() <= initial.items()

    steps = trace["steps"][: options["comparable_turns"]]
    for turn, step in enumerate(steps):
        assert snapshot(game, item(states, turn), left[turn]) == step["after"], turn
        if options["version"] == 1:
            seen = [
                row if action is not None else None
                for row, action in zip(inputs[turn].tolist(), step["actions"], strict=True)
            ]
            assert seen == step["inputs"], turn
    if options["version"] == 1 and options["player"] == "brain":
        network = GAOptions(hidden=()).build(game, "bots", "adjacent")
        brains = {"Dense_0": {"kernel": np.array(initial["weights"], np.float32)[:, 0].swapaxes(1, 2)}}
        choices = best_action(jax.vmap(network.values, (0, 1), 1)(brains, inputs), True)[: len(steps)]
        is_asked = np.array([[action is not None for action in step["actions"]] for step in steps])
        np.testing.assert_array_equal(choices * is_asked, actions[: len(steps)])
    if len(steps) == options["turns"]:
        last = item(states, -1)
        ranking, status = np.asarray(game.ranking(last)), game.status(last)
        assert ranking.tolist() == trace["end"]["ranking"]
        recap = (
            last.strengths[ranking[: options["selected"]]].mean(),
            status["alive %"],
            status["gems eaten %"],
        )
        assert recap == pytest.approx(trace["end"]["recap"], abs=1e-3)


def test_random_agar_bots_do_as_in_the_original():
    env = pacjax.make("agar", observation="adjacent")
    ends = [jax.device_get(list(watch(env, env.player("random"), KEY, n))[-1][0].game) for n in range(100)]
    found = np.array(
        [[np.sort(end.strengths)[-5:].mean(), 100 * end.alive.mean(), end.eaten] for end in ends]
    )
    errors = np.hypot([0.2, 0.7, 0.3], found.std(0) / np.sqrt(len(ends)))
    assert (np.abs(found.mean(0) - [10.3, 68.8, 14.1]) < 4 * errors).all(), found.mean(0)
