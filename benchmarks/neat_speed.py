"""NEAT on Dots with NEAT-Pacman's settings, beside neat-python. Prints a table of docs/speed.md.

python -m benchmarks.neat_speed
"""

import functools
import random
import resource
import statistics
import tempfile
import time
from pathlib import Path

import jax
import neat

import pacjax
from benchmarks.common import classic_mazes, in_y, on_one_core, rate, row, seconds_of, table
from pacjax.core import devices
from pacjax.runs.config import Config
from pacjax.runs.trainer import Trainer

GENERATIONS = 6


def evolved(maze, population):
    config = Config.of("dots", population=population, max_steps=500, until_clear=False, **maze)
    trainer = Trainer(config, pacjax.make("dots", **config.env))
    trainer.start()
    for _ in range(GENERATIONS):
        trainer.advance()
    return trainer


def neat_python_seconds(options, inputs):
    """For a generation with our settings, on a fitness that costs nothing."""
    fixed = {
        "pop_size": options.population,
        "fitness_criterion": "max",
        "reset_on_extinction": True,
        "no_fitness_termination": True,
        "num_inputs": inputs,
        "num_outputs": 4,
        "feed_forward": True,
        "initial_connection": f"partial_direct {options.initial_links}",
        "activation_options": " ".join(options.activation_options),
        **dict.fromkeys(["aggregation_default", "aggregation_options"], "sum"),
        **dict.fromkeys(
            ["aggregation_mutate_rate", "enabled_rate_to_true_add", "enabled_rate_to_false_add"], 0
        ),
        **dict.fromkeys(["single_structural_mutation", "structural_mutation_surer"], False),
        **{f"{trait}_init_type": "gaussian" for trait in ("weight", "bias", "response")},
        "enabled_default": True,
    }
    settings = vars(options) | fixed
    starts = {
        "NEAT": ("pop_size", "fitness", "reset", "no_fitness"),
        "DefaultSpeciesSet": ("compatibility_threshold",),
        "DefaultStagnation": ("species", "max_stagnation"),
        "DefaultReproduction": ("elitism", "survival", "min_species"),
        "DefaultGenome": ("",),
    }
    sections = [
        f"[{section}]\n"
        + "".join(f"{name} = {settings[name]}\n" for name in settings if name.startswith(own))
        for section, own in starts.items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "config")).write_text("".join(sections))
        parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        population = neat.Population(neat.Config(*parts, str(file)))

    def judge(genomes, _):
        for _, genome in genomes:
            genome.fitness = random.random()

    began = time.perf_counter()
    population.run(judge, GENERATIONS)
    return (time.perf_counter() - began) / GENERATIONS


def main():
    maze = classic_mazes(on_one_core(__doc__))["dots"]
    trainer, key = evolved(maze, 750), jax.random.key(0)
    learner, search = trainer.learner, trainer.state.search
    members = jax.jit(learner.ask)(search, key)[1]
    play = functools.partial(
        jax.jit(devices.on_each(learner.rate, devices.SHARED, devices.SHARED)), members, key
    )
    fitness, outcome, _ = play()
    playing = int(outcome.steps.sum()) / seconds_of(play)
    ours = seconds_of(functools.partial(jax.jit(learner.tell), search, members, fitness, key, 0.0))
    theirs = neat_python_seconds(learner.options, learner.graph.num_inputs)
    whole = statistics.median(one["steps_per_second"] for one in trainer.rows)
    evolved(maze, 10_000)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024

    table("NEAT, population 750", "figure", "ratio")
    row("live steps/s, networks in the loop", rate(playing), in_y(playing))
    row("the same over whole generations", rate(whole), in_y(whole))
    row("reproduction and speciation", f"{ours * 1e3:.0f} ms", f"{theirs / ours:.0f} x")
    row("the same in neat-python", f"{theirs * 1e3:.0f} ms", "1 x")
    row("peak memory at population 10,000", f"{peak / 1e9:.2f} GB", "")


if __name__ == "__main__":
    main()
