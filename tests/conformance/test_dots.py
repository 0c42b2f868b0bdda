"""Replays episodes recorded from NEAT-Pacman."""

import functools
import gzip
import json

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pacjax
from pacjax.core.chance import below_few, derive
from pacjax.games.dots.rules import NEVER
from tests.helpers import REFERENCE, reference_files

OURS = np.array([3, 2, 0, 1])  # by the traces' numbers: right, left, up, down
MAZE = REFERENCE / "dots" / "maze.lay"


@functools.cache
def word_for_draws():
    """[draw, draw, draw, draw]: a random word on which the four ghosts draw these headings."""
    words = jnp.arange(1 << 13, dtype=jnp.uint32)
    table = np.full((4,) * 4, -1)
    table[tuple(np.asarray(below_few(derive(words, ghost), 4)) for ghost in range(4))] = words
    assert table.min() >= 0
    return table.astype(np.uint32)


@functools.cache
def replayer(**options):
    game = pacjax.make("dots", maze=MAZE, **options).game

    def step(state, move):
        after = game.play(state, {0: move[0]}, move[1])
        inputs = game.observation("pacman", "neat").observe(state, 0)
        return after, (after, inputs, game.reward(state, after, 0))

    return game, jax.jit(lambda moves: jax.lax.scan(step, game.start(jnp.uint32(0)), moves)[1])


def snapshot(state):
    def place(actor):
        return [5 * int(actor.column) - 200, 180 - 5 * int(actor.row)]

    return {
        "pacman": place(state.pacman),
        "ghosts": [[*place(ghost), OURS.tolist().index(ghost.heading)] for ghost in state.ghosts],
        "dots_left": state.dots_left,
        "idle": state.idle,
        "combo": state.combo,
        "visited": state.num_visited,
        "min_ghost_dist": None
        if state.closest_shave == NEVER
        else round(5 * int(state.closest_shave) ** 0.5, 6),
        "done": "caught" if state.caught else None if state.dots_left else "cleared",
    }


@pytest.mark.parametrize("path", reference_files("dots/traces/*.json.gz"))
def test_a_dots_trace_replays_exactly(path):
    trace = json.loads(gzip.decompress(path.read_bytes()))
    steps, options = trace["steps"], trace["options"]
    game, replay = replayer(combo_bonus=options["combo_bonus"], multi_objective=options["multi_objective"])
    moves = np.zeros((2, max(options["step_limit"], 2000)), np.int64)  # one length, to compile once
    for number, step in enumerate(steps):
        draws = tuple(OURS[draw or 0] for draw in step["ghost_draws"])
        moves[:, number] = OURS[step["action"]], word_for_draws()[draws]
    states, inputs, rewards = jax.device_get(replay((moves[0].astype(np.int32), moves[1].astype(np.uint32))))

    before = jax.device_get(game.start(jnp.uint32(0)))
    assert snapshot(before) | {"score": 0} == trace["initial"]
    leaves, tree = jax.tree.flatten(states)
    scores = np.cumsum(states.reward, dtype=np.float64)
    for number, step in enumerate(steps):
        state = tree.unflatten([leaf[number] for leaf in leaves])
        found = snapshot(state) | {"score": pytest.approx(scores[number], abs=2e-3)}
        found["done"] = found["done"] or ("limit" if number + 1 == options["step_limit"] else None)
        assert found == step["after"], number
        eaten = [
            list(divmod(tile, game.board.width))[::-1] for tile in np.flatnonzero(state.tiles != before.tiles)
        ]
        assert eaten == ([step["eaten"]] if step["eaten"] else []), number
        before = state
    played = slice(len(steps))
    np.testing.assert_allclose(inputs[played], [step["obs"] for step in steps], atol=1e-5, rtol=0)
    np.testing.assert_allclose(
        states.reward[played], [step["reward"] for step in steps], atol=1e-5, rtol=1e-7
    )
    np.testing.assert_allclose(rewards[played].sum(dtype=np.float64), trace["fitness"], atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize("maze", reference_files("dots/maze.lay"))
def test_dots_with_uniform_actions_agrees_with_the_reference(maze):
    blind = pacjax.Player(lambda params, memory, view, random: (below_few(random, 4), memory))
    found = pacjax.evaluate("dots", blind, 2000, maze=maze, max_steps=500, combo_bonus=0)
    assert abs(found.mean_score - 7.50) < 4 * np.hypot(0.14, found.stderr)
    assert abs(found.mean_length - 336) < 4 * np.hypot(7, found.length_stderr)
