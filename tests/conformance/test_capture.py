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
from tests.helpers import REFERENCE, item, reference_files

NAMES = ["North", "South", "West", "East", "Stop"]  # by our action numbers
LAYOUTS = REFERENCE / "capture" / "layouts"
CHUNK = 150
TRACES = reference_files("capture/traces/*.json.gz")


def pool_of(layout):
    """The generated layouts have one size, and as a pool they share their compilations."""
    return tuple(sorted(LAYOUTS.glob("RANDOM*"))) if layout.startswith("RANDOM") else (LAYOUTS / layout,)


@functools.cache
def game_on(pool):
    return pacjax.make("capture", maze=pool).game


def view_of(game, state, agent):
    return View(game, agent, game.visible(state, agent, jnp.uint32(0)), game.legal(state, agent))


def move(game, agent, state, action):
    view = view_of(game, state, agent)
    after = game.play(state, {agent: action}, jnp.uint32(0))
    return after, (after, view.legal, jnp.stack([one.cell > 0 for one in view.state.agents]))


def ask_baseline(game, agent, memories, state):
    view = view_of(game, state, agent)
    return memories, (baseline.look_ahead(view)[0], baseline.baseline(None, None, view, jnp.uint32(0))[0])


def ask_astar(game, agent, memories, state):
    options, mode, memory = astar.decide(astar.THRESHOLDS, memories[agent], view_of(game, state, agent))
    return memories | {agent: memory}, (options, mode)


@functools.cache
def compiled(pool, job, agents):
    branches = [functools.partial(job, game_on(pool), agent) for agent in agents]
    return jax.jit(
        functools.partial(jax.lax.scan, lambda carry, x: jax.lax.switch(x[0], branches, carry, x[1]))
    )


def in_turns(pool, job, agents, carry, movers, inputs):
    """What `job` gives for each mover, who is one of `agents`. Chunks of one length compile once."""
    turns, parts = (np.searchsorted(agents, movers), inputs), []
    for start in range(0, len(movers), CHUNK):
        chunk = np.minimum(np.arange(start, start + CHUNK), len(movers) - 1)
        carry, part = compiled(pool, job, agents)(carry, item(turns, chunk))
        parts.append(part)
    return jax.tree.map(lambda *leaves: np.concatenate(leaves)[: len(movers)], *parts)


def replayed(trace, pool):
    """The states before each move and after the last; and each mover's legal moves, and whom it sees."""
    draws_it = jnp.uint32((pool.index(LAYOUTS / trace["layout"]) + 0.5) / len(pool) * 2**32)
    first = game_on(pool).start(draws_it).replace(time_left=jnp.int32(trace["options"]["length"]))
    movers, actions = np.int32([(step["agent"], NAMES.index(step["action"])) for step in trace["steps"]]).T
    states, legal, visible = in_turns(pool, move, (0, 1, 2, 3), first, movers, actions)
    return (
        jax.tree.map(lambda one, rest: np.insert(rest, 0, one, 0), jax.device_get(first), states),
        legal,
        visible,
    )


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


def check_baseline(pool, agents, states, steps):
    answers = in_turns(pool, ask_baseline, agents, None, [step["agent"] for step in steps], states)
    heads_home = rules.dots_to_eat(states, agents[0]) <= rules.SPARE_DOTS
    for step, values, choice, is_fixed in zip(steps, *answers, heads_home, strict=True):
        action = NAMES.index(step["action"])
        assert {name: values[NAMES.index(name)] for name in step["values"]} == step["values"], step
        assert choice == action if is_fixed else values[choice] == values[action], step


def check_astar(pool, agents, states, steps):
    memories = dict.fromkeys(agents, astar.team(game_on(pool).board, astar.FINAL).memory)
    answers = in_turns(pool, ask_astar, agents, memories, [step["agent"] for step in steps], states)
    for step, options, mode in zip(steps, *answers, strict=True):
        # In the mode FOLLOW, the options are the first steps of the shortest paths to its goal.
        assert options >> NAMES.index(step["action"]) & 1, step
        assert (mode in (astar.WANDER, astar.BREAK_OUT)) == step["drawn"], step


TEAMS = {"baseline": check_baseline, "astar": check_astar}


@pytest.mark.parametrize("path", TRACES)
def test_a_capture_trace_replays_exactly(path):
    trace = json.loads(gzip.decompress(path.read_bytes()))
    pool, steps = pool_of(trace["layout"]), trace["steps"]
    game, dots = game_on(pool), set(map(tuple, trace["initial"]["food"]))
    states, legal, visible = replayed(trace, pool)
    for number, record in enumerate([trace["initial"], *(step["after"] for step in steps)]):
        state = item(states, number)
        dots -= set(map(tuple, record.get("food_removed", [])))
        dots |= set(map(tuple, record.get("food_added", [])))
        assert dots_of(game.board, state) == dots, number
        found = snapshot(game, state) | {"next": None, "legal": [], "visible": []}
        if not found["over"]:
            agent = (trace["options"]["starter"] + number) % 4
            assert steps[number]["agent"] == agent
            names = [NAMES[action] for action in baseline.BERKELEY_ORDER if legal[number] >> action & 1]
            found |= {"next": agent, "legal": names, "visible": visible[number].tolist()}
            distances = np.abs(np.subtract(found["pos"], found["pos"][agent])).sum(1)
            assert np.abs(distances - steps[number].get("sonar", distances)).max() <= rules.SONAR_NOISE
        assert found == {
            name: value for name, value in record.items() if name == "food_count" or "food" not in name
        }, number

    for colour, agents in (("red", (0, 2)), ("blue", (1, 3))):
        if check := TEAMS.get(trace["options"][colour]):
            numbers = [number for number, step in enumerate(steps) if step["agent"] in agents]
            check(pool, agents, item(states, numbers), [steps[number] for number in numbers])


@pytest.mark.parametrize("maze", reference_files("capture/layouts/defaultCapture.lay"))
def test_the_astar_team_does_as_well_against_the_baseline_as_in_the_original(maze):
    wins = round(24 * pacjax.evaluate("capture", "astar", 24, maze=maze).win_rate)
    assert stats.fisher_exact([[wins, 24 - wins], [37, 7]]).pvalue > 0.01
