"""Speed of the originals' matches, through pacjax.rollout. Prints a table of docs/speed.md.

python -m benchmarks.matches
"""

import functools

import jax

import pacjax
from benchmarks.common import classic_mazes, in_y, on_one_core, rate, row, seconds_of, table
from pacjax.core.player import with_params_by_agent
from pacjax.learn import ga
from pacjax.learn.policy import Blueprint

KEY = jax.random.key


def speed(env, player, batches, steps):
    play = functools.partial(pacjax.rollout, env, player, KEY(0), num_steps=steps)
    return max(batch * steps / seconds_of(functools.partial(play, num_envs=batch), 0.4) for batch in batches)


def brains(env):
    """A version 1 brain of its own for each bot."""
    network = ga.GAOptions(hidden=()).build(env.game, "bots", "adjacent")
    members = ga.first_members(network, len(env.agents), KEY(1))
    return with_params_by_agent(pacjax.Player(Blueprint.of(env, network), members))


def main():
    mazes = classic_mazes(on_one_core(__doc__)) | {"snake": {"size": 12}}
    table("game", "player", "opponent", "steps/s", "ratio")
    for game, player, opponent in [
        ("snake", "greedy", None),
        ("pacman", "greedy", "directional"),
        ("dots", "greedy", None),
        ("mspacman", "devastator", "original"),
        ("capture", "baseline", "baseline"),
        ("capture", "astar", "baseline"),
    ]:
        env = pacjax.make(game, observation="vector", opponent=opponent, **mazes[game])
        found = speed(env, player, (250,) if player == "astar" else (250, 1000), 300)
        ratio = f"{in_y(4 * found)} in moves" if game == "capture" else in_y(found)
        row(game, f"`{player}`", f"`{opponent}`" if opponent else "", rate(found), ratio)

    table("Agar with version 1 brains", "turns/s", "ratio", "ns per bot and turn")
    for bots, gems, side in [(30, 100, 60), (100, 333, 200), (300, 1000, 600)]:
        env = pacjax.make("agar", observation="adjacent", bots=bots, gems=gems, width=side)
        found = speed(env, brains(env), (24, 120), 91)
        row(f"{bots} bots, {gems} gems, {side} x 60", rate(found), in_y(found), f"{1e9 / found / bots:.0f}")


if __name__ == "__main__":
    main()
