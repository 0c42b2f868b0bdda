"""A population of genomes, and the step from one generation to the next. It knows nothing of games."""

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array, lax

from pacjax.core.arrays import select
from pacjax.core.chance import uniform
from pacjax.learn.neat import genome, species
from pacjax.learn.neat.genome import Genome
from pacjax.learn.neat.mutation import mutated
from pacjax.learn.neat.options import NEATOptions
from pacjax.learn.neat.species import Species

_MIN_PARENTS = 2


class Population(struct.PyTreeNode):
    genomes: Genome  # along a first axis
    species: Species
    slots: Array  # int32[genome], of its species
    next_innovation: Array  # uint32[]
    node_cap_hits: Array  # int32[], genomes that had no room for a new node
    species_cap_hits: Array  # int32[], genomes that had no room for a new species

    @property
    def members(self) -> Array:
        """bool[slot, genome]"""
        return self.slots == jnp.arange(len(self.species.number))[:, None]


def first_generation(options: NEATOptions, inputs: int, outputs: int, key: Array) -> Population:
    genomes, next_innovation = _created(options, inputs, outputs, jnp.uint32(outputs + 1), key)
    kinds, slots, strays = species.speciate(options, species.no_species(options), genomes, genomes)
    return Population(genomes, kinds, slots, next_innovation, jnp.int32(0), strays)


def next_generation(
    options: NEATOptions, old: Population, outputs: int, fitness: Array, key: Array
) -> Population:
    """If every species has stagnated, evolution starts again from new genomes."""
    survivors = species.cull(options, old.species, old.members, fitness)
    genomes, next_innovation, refused = lax.cond(
        survivors.number.any(),
        lambda: _bred(options, old.replace(species=survivors), outputs, fitness, key),
        lambda: (*_created(options, old.genomes.num_inputs, outputs, old.next_innovation, key), jnp.int32(0)),
    )
    kinds, slots, strays = species.speciate(options, survivors, old.genomes, genomes)
    return Population(genomes, kinds, slots, next_innovation, refused, strays)


def _created(
    options: NEATOptions, inputs: int, outputs: int, innovation: Array, key: Array
) -> tuple[Genome, Array]:
    numbers = jnp.arange(options.population + 1, dtype=jnp.uint32)
    firsts = innovation + jnp.uint32(options.num_hidden) * numbers
    create = jax.vmap(lambda first, random: genome.create(options, inputs, outputs, first, random))
    return create(firsts[:-1], jax.random.bits(key, (options.population,), jnp.uint32)), firsts[-1]


def _bred(
    options: NEATOptions, old: Population, outputs: int, fitness: Array, key: Array
) -> tuple[Genome, Array, Array]:
    sizes, counts = old.members.sum(1), species.offspring_counts(options, old.species, old.members, fitness)
    ranking = jnp.lexsort((-fitness, old.slots))  # species by species, the fittest first
    first_places, ends = jnp.cumsum(sizes) - sizes, jnp.cumsum(counts)

    def parent(place: Array) -> Genome:
        return jax.tree.map(lambda leaf: leaf[ranking[place]], old.genomes)

    def child(number: Array, random: Array) -> tuple[Genome, Array]:
        slot = (ends <= number).sum()
        birth, size = number - (ends - counts)[slot], sizes[slot]
        is_elite = birth < jnp.minimum(options.elitism, size)
        parents = jnp.minimum(jnp.maximum(jnp.ceil(options.survival_threshold * size), _MIN_PARENTS), size)
        ranks = jnp.where(is_elite, birth, (uniform(random[:2]) * parents).astype(jnp.int32))
        fitter, other = (parent(first_places[slot] + rank) for rank in (ranks.min(), ranks.max()))
        innovation = old.next_innovation + number.astype(jnp.uint32)
        young, refused = mutated(
            options, genome.crossed(fitter, other, random[2]), outputs, innovation, random[3]
        )
        return select(is_elite, fitter, young), refused & ~is_elite

    randoms = jax.random.bits(key, (options.population, 4), jnp.uint32)
    genomes, refused = jax.vmap(child)(jnp.arange(options.population), randoms)
    return genomes, old.next_innovation + options.population, refused.sum(dtype=jnp.int32)
