"""Steps per second on one core, beside Jumanji. Prints the table of docs/speed.md.

pip install ".[peers]"
python benchmarks/speed.py --maze originalClassic.lay
"""

import argparse
import os

import jax

import pacjax
from pacjax.runs.timing import time_scan, time_steps

PEER_BATCHES, OUR_BATCHES = (16, 64, 256, 1024), (256, 1024, 4096)
SECONDS = 0.7


def time_jumanji(name, batch):
    import jumanji.wrappers  # which starts JAX's backend, so not before this process is pinned

    game = jumanji.make(name)
    env = jumanji.wrappers.AutoResetWrapper(game)
    start = jax.jit(jax.vmap(env.reset))(jax.random.split(jax.random.PRNGKey(0), batch))
    return time_scan(jax.vmap(env.step), start, (batch,), int(game.action_spec.num_values), SECONDS)


def fastest(timings):
    return max(timings, key=lambda timing: timing.steps_per_second)


def print_row(name, timing, ratio):
    figures = f"{timing.observation_bytes:,} | {timing.state_bytes:,} | {timing.num_envs:,}"
    speed = f"{timing.steps_per_second / 1e6:.2f} M | {ratio} | {timing.compile_seconds:.1f} s"
    print(f"| {name} | {figures} | {speed} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maze", default="large", help="Pacman's maze")
    maze = parser.parse_args().maze
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # before JAX starts its threads
    jax.config.update("jax_platforms", "cpu")
    print(f"JAX {jax.__version__}, Pacman on {maze}\n")
    print("| game | observation bytes | state bytes | best batch | steps/s | against Jumanji | compile |")
    print("|---|--:|--:|--:|--:|--:|--:|")

    peers = {}
    for game, name, peer in [("snake", "Snake 12 x 12", "Snake-v1"), ("pacman", "PacMan (1 Y)", "PacMan-v1")]:
        peers[game] = fastest(time_jumanji(peer, batch) for batch in PEER_BATCHES)
        print_row(f"Jumanji {name}", peers[game], "1")

    cases = [
        ("Snake 12 x 12, `grid`", "snake", {"size": 12}),
        ("Snake 12 x 12, `vector`", "snake", {"size": 12, "observation": "vector"}),
        ("Snake 12 x 12, `features`", "snake", {"size": 12, "observation": "features"}),
        ("Snake 31 x 31, `grid`", "snake", {"size": 31}),
        ("Pacman, `vector`", "pacman", {"maze": maze, "observation": "vector"}),
        ("Pacman, `grid`", "pacman", {"maze": maze}),
        ("Pacman, `grid` and `final_observation`", "pacman", {"maze": maze}),
        ("Pacman, `features`", "pacman", {"maze": maze, "observation": "features"}),
        (
            "Pacman, `vector`, `directional`",
            "pacman",
            {"maze": maze, "observation": "vector", "opponent": "directional"},
        ),
        ("Pacman, `vector`, 256 generated mazes", "pacman", {"maze": "random", "observation": "vector"}),
    ]
    for name, game, options in cases:
        env, final = pacjax.make(game, **options), "final_observation" in name
        timing = fastest(
            time_steps(pacjax.VecEnv(env, batch), seconds=SECONDS, final_observation=final)
            for batch in OUR_BATCHES
        )
        print_row(name, timing, f"{timing.steps_per_second / peers[game].steps_per_second:.1f}")


if __name__ == "__main__":
    main()
