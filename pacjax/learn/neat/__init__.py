"""NEAT: Stanley and Miikkulainen, "Evolving Neural Networks through Augmenting Topologies" (2002), in the
form that neat-python 2.0 gives it. The challenger is the fittest genome of the generation."""

from typing import ClassVar

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array

from pacjax.core.env import Env
from pacjax.learn.evolution import Evolution, Generation
from pacjax.learn.learner import Figures
from pacjax.learn.neat import genome, population, whitening
from pacjax.learn.neat.options import NEATOptions
from pacjax.learn.neat.population import Population
from pacjax.learn.neat.whitening import Whitening
from pacjax.learn.networks import Params
from pacjax.learn.policy import Blueprint


class Search(struct.PyTreeNode):
    population: Population
    last_species: Array  # int32[slot, number and size], of the generation before
    whitening: Whitening | None


class NEAT(Evolution[Search]):
    options_type = NEATOptions
    alerts: ClassVar = {
        "node_cap_hits": "genomes have reached max_nodes, and can add no node until they lose one",
        "species_cap_hits": "there is no room for more species, so stray genomes join the nearest; "
        "raise max_species or compatibility_threshold",
    }
    search_space: ClassVar = {
        "population": {"low": 50, "high": 200, "step": 25},
        "conn_add_prob": {"low": 0.3, "high": 0.8, "step": 0.05},
        "conn_delete_prob": {"low": 0.1, "high": 0.8, "step": 0.05},
        "node_add_prob": {"low": 0.1, "high": 0.8, "step": 0.05},
        "node_delete_prob": {"low": 0.05, "high": 0.5, "step": 0.05},
        "weight_mutate_rate": {"low": 0.5, "high": 1.0, "step": 0.05},
        "compatibility_threshold": {"low": 2.0, "high": 5.0, "step": 0.5},
    }
    options: NEATOptions

    def __init__(self, env: Env, options: NEATOptions) -> None:
        super().__init__(env, options)
        self.graph = options.build(env.game, env.seat, env.observation)
        self.blueprint = Blueprint.of(env, self.graph)
        needed = self.graph.num_outputs + options.num_hidden
        if isinstance(needed, int) and needed > options.max_nodes:
            raise ValueError(f"max_nodes must be at least {needed}, for the outputs and num_hidden")
        if options.whiten_inputs and self.graph.num_inputs > whitening.MAX_INPUTS:
            raise ValueError(
                f"at most {whitening.MAX_INPUTS} inputs can be whitened, not {self.graph.num_inputs}"
            )

    def begin(self, key: Array) -> Search:
        first = population.first_generation(self.options, self.graph.num_inputs, self.graph.num_outputs, key)
        white = whitening.from_random_play(self.env, self.graph, key) if self.options.whiten_inputs else None
        return Search(first, jnp.zeros((self.options.max_species, 2), jnp.int32), white)

    def ask(self, search: Search, key: Array) -> tuple[Search, Params]:
        graphs = jax.vmap(lambda one: genome.expressed(one, self.graph.num_outputs))(
            search.population.genomes
        )
        return search, graphs if search.whitening is None else jax.vmap(search.whitening.folded_into)(graphs)

    def tell(
        self, search: Search, members: Params, fitness: Array, key: Array, progress: Array
    ) -> tuple[Search, Figures]:
        old = search.population
        new = population.next_generation(self.options, old, self.graph.num_outputs, fitness, key)
        nodes, links = jax.vmap(genome.sizes)(old.genomes)
        figures = {
            "species": jnp.count_nonzero(old.species.number),
            "mean_nodes": nodes.mean(),
            "mean_links": links.mean(),
            "node_cap_hits": new.node_cap_hits,
            "species_cap_hits": old.species_cap_hits,
            "solved": fitness.max() >= self.options.fitness_threshold,
        }
        census = jnp.stack([old.species.number, old.members.sum(1, dtype=jnp.int32)], 1)
        return search.replace(population=new, last_species=census), figures

    def census(self, state: Generation) -> dict[int, int]:
        return {number: size for number, size in state.search.last_species.tolist() if number}
