"""Replays games recorded from GatorRaider's engine, with its two benchmark players."""

import functools
import gzip
import json

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pacjax
from pacjax.core.player import View
from pacjax.games.mspacman import board, rules
from pacjax.games.mspacman.steering import steer
from tests.helpers import REFERENCE, reference_files

OURS = np.array([0, 3, 1, 2, 4, 5, -1])  # by the traces' numbers: up, right, down, left, and no requests
MAZES = REFERENCE / "mspacman" / "mazes"
CHUNK = 1000


@functools.cache
def replayer():
    game = pacjax.make("mspacman", maze=MAZES).game
    players = [
        game.seats["attacker"].players["devastator"],
        *[game.seats["defenders"].players["original"]] * 4,
    ]

    def tick(carry, recorded):
        (state, memories), (requests, random) = carry, recorded
        asked = [
            player.act(player.params, memory, View(game, agent, state, None), random)
            for agent, (player, memory) in enumerate(zip(players, memories, strict=True))
        ]
        wishes = {"benchmark": jnp.stack([action for action, _ in asked])}
        for name, away in (("chase", False), ("flee", True)):
            ways = [
                steer(game.board, state.maze, one, state.attacker.spot, away=away) for one in state.defenders
            ]
            wishes[name] = jnp.stack(ways)
        actions = {agent: game.correct(agent, requests[agent], None) for agent in range(5)}
        wishes["step"] = rules._move_attacker(game.board, state, actions[0]).spot
        after = game.play(state, actions, random)
        return (after, [memory for _, memory in asked]), (after, wishes)

    first = game.start(jnp.uint32(0)), jax.tree.map(jnp.asarray, [player.memory for player in players])
    return game, first, jax.jit(functools.partial(jax.lax.scan, tick))


def snapshots(game, states, stepped_to):
    """A column for each recorded field."""
    items, theirs = np.unpackbits(states.items[:, None], 1, bitorder="little"), np.argsort(OURS[:4])
    items = items.reshape(len(items), -1)[:, : game.board.items.capacity]
    defenders = jax.tree.map(lambda *leaves: np.stack(leaves, 1), *states.defenders)
    # A new level brings new pills, so in that tick the attacker's step has to tell which one went.
    stepped_on = game.board.item_nodes[states.maze[:-1]] == board.node(stepped_to)[:, None]
    gone = items[:-1] & np.where((np.diff(states.level) > 0)[:, None], stepped_on, ~items[1:])
    eaten = np.where(gone.any(1), game.board.item_nodes[states.maze[:-1], gone.argmax(1)], -1)
    return {
        "attacker_node": board.node(states.attacker.spot),
        "attacker_dir": theirs[states.attacker.heading],
        "defender_nodes": board.node(defenders.spot),
        "defender_dirs": theirs[defenders.heading],
        "vulnerable_times": defenders.vulnerable,
        "lair_times": defenders.lair,
        **{name: getattr(states, name) for name in ("score", "lives", "level", "maze", "level_time")},
        "kill_multiplier": states.multiplier,
        "extra_life_given": states.had_extra_life,
        "pill_eaten": np.append(-1, eaten),
        "pills_left": items[:, game.board.num_power :].sum(1),
        "power_pills_left": items[:, : game.board.num_power].sum(1),
        "game_over": states.over,
    }


@pytest.mark.parametrize("path", reference_files("mspacman/traces/*.json.gz"))
def test_a_mspacman_trace_replays_exactly(path):
    trace, (game, carry, scan) = json.loads(gzip.decompress(path.read_bytes())), replayer()
    steps, options = trace["steps"], trace["options"]
    requests = OURS[np.array([[step["attacker"], *step["defenders"]] for step in steps])].astype(np.int32)
    coins = (OURS[np.array([step["forced"] for step in steps])] & 1) @ (1 << np.arange(4))
    randoms = (coins + 2**31 * ~np.array([step["reversal"] for step in steps])).astype(np.uint32)

    parts, first = [], jax.tree.map(lambda leaf: leaf[None], carry[0])
    for start in range(0, len(steps), CHUNK):  # of one length, to compile once
        chunk = np.arange(start, start + CHUNK) % len(steps)
        carry, part = scan(carry, (requests[chunk], randoms[chunk]))
        parts.append(part)
    states, wishes = jax.tree.map(lambda *leaves: np.concatenate(leaves)[: len(steps)], *parts)
    found = snapshots(
        game, jax.tree.map(lambda *leaves: np.concatenate(leaves), first, states), wishes["step"]
    )

    records = [trace["initial"], *(step["after"] for step in steps)]
    for name in records[-1]:
        np.testing.assert_array_equal(found[name], [record[name] for record in records], name)
    if options["attacker"] == "devastator":
        np.testing.assert_array_equal(wishes["benchmark"][:, 0], requests[:, 0])
    if (team := (wishes | {"original": wishes["benchmark"][:, 1:]}).get(options["defenders"])) is not None:
        np.testing.assert_array_equal(team, requests[:, 1:])


@pytest.mark.parametrize("first_maze", reference_files("mspacman/mazes/a"))
def test_mspacman_players_score_as_in_the_original(first_maze):
    def against(team, attacker):
        return pacjax.evaluate("mspacman", attacker, 200, maze=first_maze.parent, opponent=team)

    benchmark, random = against("original", "devastator"), against("random", "random")
    assert abs(benchmark.mean_score - 7618.2) < 4 * np.hypot(108.7, benchmark.stderr)
    assert abs(benchmark.mean_length - 1893.4) < 4 * np.hypot(26.6, benchmark.length_stderr)
    assert abs(random.mean_score - 283.0) < 4 * np.hypot(13.5, random.stderr)
    assert against("guards", "devastator").mean_score < 5600
