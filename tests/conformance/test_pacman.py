"""Replays games recorded from Berkeley's engine, and compares random play with its published figures."""

import functools
import gzip
import json

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

import pacjax
from pacjax.core import rounds
from pacjax.core.chance import Stream
from pacjax.core.player import Player, View
from tests.helpers import KEY, REFERENCE, item, reference_files

NAMES = ["North", "South", "West", "East", "Stop"]  # by our action numbers
LEGAL_ORDER = ["North", "South", "East", "West", "Stop"]
CONTROLLERS = {"RandomGhost": "random", "DirectionalGhost": "directional"}
LAYOUTS = REFERENCE / "pacman" / "layouts"
ROUNDS = 400  # games are padded to a multiple of this, so that few lengths are compiled
OBEDIENT = Player(lambda action, memory, view, random: (action, memory))


@functools.cache
def replayer(layout, num_ghosts):
    """The game; and from actions by round and agent, facts about the first state and that after each move."""
    game = pacjax.make("pacman", maze=LAYOUTS / layout, num_ghosts=num_ghosts).game
    agents = range(game.num_agents)

    def play_round(episode, actions):
        states = []
        for turn, action in zip(game.turns, actions, strict=True):
            players = dict.fromkeys(game.seats, OBEDIENT.replace(params=action))
            episode = rounds.play_turns(game, players, episode, [turn])[0]
            states.append(episode.game)
        return episode, jax.tree.map(lambda *leaves: jnp.stack(leaves), *states)

    def facts(state):
        teams = {name: game.seats["ghosts"].players[own] for name, own in CONTROLLERS.items()}
        return {
            "state": state,
            "legal": jnp.stack([game.legal(state, agent) for agent in agents]),
            "flags": (game.won(state, "pacman"), game.won(state, "ghosts"), game.over(state)),
            "grid": game.observation("pacman", "grid").observe(state, 0),
            **{
                name: [chances(game, team, state, agent) for agent in agents[1:]]
                for name, team in teams.items()
            },
        }

    def play(actions):
        first = rounds.begin(game, dict.fromkeys(game.seats, OBEDIENT), Stream.from_key(KEY))
        later = lax.scan(play_round, first, actions)[1]
        states = jax.tree.map(
            lambda a, b: jnp.concatenate([a[None], b.reshape(-1, *a.shape)]), first.game, later
        )
        return jax.vmap(facts)(states)

    return game, jax.jit(play)


def chances(game, player, state, agent):
    """The share of all random words on which the player makes each move, by bisection."""
    view = View(game, agent, state, game.legal(state, agent))

    def words_below(action):
        def try_bit(bit, last):
            word = last | jnp.uint32(1 << 31) >> bit.astype(jnp.uint32)
            return jnp.where(player.act(player.params, None, view, word)[0] < action, word, last)

        return lax.fori_loop(0, 32, try_bit, jnp.uint32(0))

    return jax.vmap(words_below)(jnp.arange(5))


def snapshots(game, facts):
    """Each state in the recording's terms."""
    board, legal = game.board, facts["legal"]

    def cells(plane):
        return sorted([x, board.height - 1 - row] for row, x in np.argwhere(plane).tolist())

    for index, grid in enumerate(facts["grid"]):
        state, mover = item(facts["state"], index), index % game.num_agents
        actors = [state.pacman, *state.ghosts]
        win, lose, over = item(facts["flags"], index)
        yield {
            "pos": [[actor.column / 2, board.height - 1 - actor.row / 2] for actor in actors],
            "dir": [NAMES[actor.heading] for actor in actors],
            "scared": [0, *(ghost.scared for ghost in state.ghosts)],
            "score": state.score,
            "food": cells(grid[..., 1]),
            "food_count": state.dots_left,
            "capsules": cells(grid[..., 2]),
            "next": None if over else mover,
            "legal": [] if over else [a for a in LEGAL_ORDER if legal[index, mover] >> NAMES.index(a) & 1],
            "win": win,
            "lose": lose,
            "over": over,
        }


@pytest.mark.parametrize("path", reference_files("pacman/traces/*.json.gz"))
def test_a_recorded_game_replays_exactly(path):
    trace = json.loads(gzip.decompress(path.read_bytes()))
    steps, options = trace["steps"], trace["options"]
    game, replay = replayer(trace["layout"], options["num_ghosts"])
    agents = game.num_agents
    assert [step["agent"] for step in steps] == [index % agents for index in range(len(steps))]
    actions = [NAMES.index(step["action"]) for step in steps]
    actions = np.pad(actions, (0, -len(actions) % (ROUNDS * agents))).reshape(-1, agents)
    facts = item(jax.device_get(replay(actions)), slice(len(steps) + 1))

    initial, *afters = snapshots(game, facts)
    assert initial == trace["initial"] | {"food": sorted(trace["initial"]["food"])}
    food = initial["food"]
    for number, (step, after) in enumerate(zip(steps, afters, strict=True)):
        assert all(cell in food for cell in after["food"])
        after["food_removed"] = [cell for cell in food if cell not in after["food"]]
        food = after.pop("food")
        assert after == step["after"], f"move {number}"

    found = np.diff(np.array(facts[options["ghost"]], np.float64)) / 2**32
    for number, step in enumerate(steps):
        if step["agent"]:
            expected = [step["probs"].get(name, 0) for name in NAMES[:4]]
            np.testing.assert_allclose(found[step["agent"] - 1, number], expected, atol=1e-6, rtol=0)


@pytest.mark.skipif(not LAYOUTS.exists(), reason=f"no {LAYOUTS}")
@pytest.mark.parametrize(
    ("layout", "ghosts", "score", "score_error", "length", "length_error"),
    [
        ("smallGrid", "random", -508.88, 0.34, 10.28, 0.07),
        ("smallGrid", "directional", -507.81, 0.04, 8.10, 0.04),
        ("smallClassic", "random", -450.8, 1.1, 37.02, 0.61),
        ("smallClassic", "directional", -474.10, 0.36, 12.07, 0.09),
        ("mediumClassic", "random", -442.9, 1.3, 64.7, 1.1),
        ("mediumClassic", "directional", -463.94, 0.63, 29.78, 0.34),
    ],
)
def test_random_pacman_scores_as_in_the_original(layout, ghosts, score, score_error, length, length_error):
    result = pacjax.evaluate("pacman", "random", 50_000, maze=LAYOUTS / f"{layout}.lay", opponent=ghosts)
    assert abs(result.mean_score - score) < 4 * np.hypot(score_error, result.stderr)
    assert abs(result.mean_length - length) < 4 * np.hypot(length_error, result.length_stderr)


@pytest.mark.parametrize("path", reference_files("*/layouts/*.lay"))
def test_every_original_layout_parses(path):
    lines = path.read_text().split()
    assert pacjax.mazes.read(path).where(".").sum() == sum(line.count(".") for line in lines)
