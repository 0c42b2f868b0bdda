"""Each learner's speed beside its floor, and PQN beside Rejax's. Prints tables of docs/speed.md.

python -m benchmarks.training
"""

import statistics
import time

import jax

import pacjax
from benchmarks.common import matrix_rate, on_one_core, rate, row, table
from benchmarks.rejax_snake import rejax_speed
from pacjax.learn import LEARNERS
from pacjax.runs.config import Config
from pacjax.runs.defaults import default_algo
from pacjax.runs.trainer import Trainer

WIDE = {"size": 12, "observation": "vector", "hidden": (256, 256)}
# Rejax's PQN has two layers of 64 with layer norm.
SHARED = {"num_envs": 256, "rollout_steps": 64, "minibatches": 32}
LIKE_REJAX = SHARED | {"size": 12, "observation": "grid", "network": "mlp", "hidden": (64, 64)}


def measured(game, algo, options):
    """The trainer, its steps a second, and the seconds that it took to trace, compile and start."""
    config = Config.of(game, algo, steps=10**12, **options)
    began, trainer = time.perf_counter(), Trainer(config, pacjax.make(game, **config.env))
    trainer.start()
    compiling, rows = time.perf_counter() - began, trainer.rows
    while len(rows) < 3 or rows[-1]["seconds"] - rows[0]["seconds"] < 1:
        trainer.advance()
    return trainer, statistics.median(one["steps_per_second"] for one in rows[1:]), compiling


def operations(trainer):
    """In the network's matrix products, for a step of the game."""
    algo, options, env = trainer.config.algo, trainer.config.learner, trainer.learner.env
    layers = [leaf.size for leaf in jax.tree.leaves(trainer.policy().params) if leaf.ndim == 2]
    network = trainer.learner.blueprint.network.build(env.game, env.seat, env.observation)
    rows, forward = env.num_actions if network.per_action else 1, 2 * sum(layers)
    learning = 3 * forward - 2 * layers[0]  # no gradient goes into the observation
    if algo == "pqn":
        each = rows * forward + options.epochs * learning
    elif algo == "ppo":
        each = 2 * rows * (forward + options.epochs * learning)
    elif algo == "dqn":
        each = rows * forward + options.batch_size / options.num_envs * (2 * rows * forward + learning)
    else:
        each = rows * forward
    return len(env.agents) * each


def main():
    games = on_one_core(__doc__).games
    print(f"Matrix products run at {matrix_rate() / 1e9:.0f} GFLOP/s.")
    cases = [("Snake 12 x 12, `vector`, 2 x 256", "snake", algo, WIDE) for algo in ("pqn", "ppo")]
    cases += [
        (f"Snake {size} x {size}", "snake", algo, {"size": size}) for size in (5, 30) for algo in LEARNERS
    ]
    cases += [
        (game, game, algo, {})
        for game in games
        if game != "snake"
        for algo in dict.fromkeys(["pqn", default_algo(game)])
    ]
    table("game", "learner", "steps/s", "floor", "share", "set-up")
    for label, game, algo, options in cases:
        trainer, speed, compiling = measured(game, algo, options)
        floor = matrix_rate() / operations(trainer)
        row(label, f"`{algo}`", rate(speed), rate(floor), f"{speed / floor:.0%}", f"{compiling:.1f} s")

    theirs, ours = rejax_speed(**SHARED), measured("snake", "pqn", LIKE_REJAX)[1]
    table("PQN on Snake 12 x 12", "steps/s", "ratio")
    row("Rejax, on Jumanji's", rate(theirs), "1 x")
    row("pacjax, on `grid`", rate(ours), f"{ours / theirs:.1f} x")


if __name__ == "__main__":
    main()
