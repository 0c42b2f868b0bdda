"""Replays games recorded from Berkeley's contest engine, with its baseline team and the A* team."""

import functools
import gzip
import json

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats

import pacjax
from pacjax.core.player import View
from pacjax.games.capture import astar, baseline, rules
from tests.helpers import REFERENCE, reference_files

NAMES = ["North", "South", "West", "East", "Stop"]  # by our action numbers
LAYOUTS = REFERENCE / "capture" / "layouts"
TRACES = reference_files("capture/traces/*.json.gz")


def pool_of(layout):
    """The generated layouts have one size, and as a pool they share their compilations."""
    return tuple(sorted(LAYOUTS.glob("RANDOM*"))) if layout.startswith("RANDOM") else (LAYOUTS / layout,)


@functools.cache
def game_on(pool):
    return pacjax.make("capture", maze=pool).game


@functools.cache
def compiled(pool, job, agent):
    game = game_on(pool)

    def view(state):
        return View(game, agent, game.visible(state, agent, jnp.uint32(0)), game.legal(state, agent))

    jobs = {
        "move": lambda state, action: game.play(state, {agent: action}, jnp.uint32(0)),
        "see": lambda state: (game.legal(state, agent), [one.cell > 0 for one in view(state).state.agents]),
        "baseline": lambda state: (
            baseline.look_ahead(view(state))[0],
            baseline.baseline(None, None, view(state), jnp.uint32(0))[0],
        ),
        "astar": lambda state, memory: astar.decide(astar.THRESHOLDS, memory, view(state)),
    }
    return jax.jit(jobs[job])


def replayed(path):
    """The trace, and the state before each move and after the last."""
    trace = json.loads(gzip.decompress(path.read_bytes()))
    pool = pool_of(trace["layout"])
    draws_it = jnp.uint32((pool.index(LAYOUTS / trace["layout"]) + 0.5) / len(pool) * 2**32)
    states = [game_on(pool).start(draws_it).replace(time_left=jnp.int32(trace["options"]["length"]))]
    for step in trace["steps"]:
        move = compiled(pool, "move", step["agent"])
        states.append(move(states[-1], np.int32(NAMES.index(step["action"]))))
    return trace, jax.device_get(states)


def dots_of(board, state):
    cells = np.flatnonzero(np.unpackbits(state.dots[None], 0, bitorder="little"))
    return {divmod(int(cell), board.height) for cell in cells}


def snapshot(game, state):
    height, over = game.board.height, bool(state.decided or state.time_left <= 0)
    return {
        "pos": [list(divmod(agent.cell, height)) for agent in state.agents],
        "dir": [NAMES[agent.heading] for agent in state.agents],
        **{
            name: [getattr(one, name) for one in state.agents]
            for name in ("scared", "is_pacman", "carrying", "returned")
        },
        "score": state.score,
        "time_left": state.time_left,
        "food_count": sum(state.dots_left),
        "capsules": sorted(list(divmod(cell, height)) for cell in state.capsules if cell),
        "over": over,
        "winner": ["tie", "red", "blue"][np.sign(state.score)] if over else None,
    }


@pytest.mark.parametrize("path", TRACES)
def test_a_capture_trace_replays_exactly(path):
    trace, states = replayed(path)
    pool = pool_of(trace["layout"])
    game, dots = game_on(pool), set(map(tuple, trace["initial"]["food"]))
    records = [trace["initial"], *(step["after"] for step in trace["steps"])]
    for number, (state, record) in enumerate(zip(states, records, strict=True)):
        dots = dots - set(map(tuple, record.get("food_removed", []))) | set(
            map(tuple, record.get("food_added", []))
        )
        assert dots_of(game.board, state) == dots, number
        found = snapshot(game, state) | {"next": None, "legal": [], "visible": []}
        if not found["over"]:
            agent = (trace["options"]["starter"] + number) % 4
            legal, visible = jax.device_get(compiled(pool, "see", agent)(state))
            legal = [NAMES[action] for action in baseline.BERKELEY_ORDER if legal >> action & 1]
            found |= {"next": agent, "legal": legal, "visible": visible}
        assert found == {
            name: value for name, value in record.items() if name == "food_count" or "food" not in name
        }, number
    for state, step in zip(states, trace["steps"], strict=False):
        places = np.array(snapshot(game, state)["pos"])
        assert (
            "sonar" not in step
            or np.abs(np.abs(places - places[step["agent"]]).sum(1) - step["sonar"]).max()
            <= rules.SONAR_NOISE
        )

    team_of = lambda step: trace["options"][("red", "blue")[step["agent"] % 2]]  # noqa: E731
    memories = [astar.team(game.board, astar.FINAL).memory] * 4
    for number, (state, step) in enumerate(zip(states, trace["steps"], strict=False)):
        agent, action = step["agent"], NAMES.index(step["action"])
        if team_of(step) == "baseline":
            values, choice = jax.device_get(compiled(pool, "baseline", agent)(state))
            assert {name: values[NAMES.index(name)] for name in step["values"]} == step["values"], number
            is_fixed = rules.dots_to_eat(state, agent) <= rules.SPARE_DOTS
            assert choice == action if is_fixed else values[choice] == values[action], number
        elif team_of(step) == "astar":
            # In the mode FOLLOW, the options are the first steps of the shortest paths to its goal.
            options, mode, memories[agent] = compiled(pool, "astar", agent)(state, memories[agent])
            assert int(options) >> action & 1, number
            assert (int(mode) in (astar.WANDER, astar.BREAK_OUT)) == step["drawn"], number


@pytest.mark.parametrize("maze", reference_files("capture/layouts/defaultCapture.lay"))
def test_the_astar_team_does_as_well_against_the_baseline_as_in_the_original(maze):
    wins = round(24 * pacjax.evaluate("capture", "astar", 24, maze=maze).win_rate)
    assert stats.fisher_exact([[wins, 24 - wins], [37, 7]]).pvalue > 0.01
