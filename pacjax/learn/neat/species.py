"""Sorts genomes into species, and shares the next generation out among those."""

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array, lax

from pacjax.learn.neat.genome import Genome, distance
from pacjax.learn.neat.options import NEATOptions


class Species(struct.PyTreeNode):
    """Each field but the last has a slot for each species."""

    number: Array  # int32, from 1; 0 in a free slot
    representative: Array  # int32, an index into the population
    record: Array  # float32, its highest fitness so far
    stale_for: Array  # int32, generations since it set that
    founded: Array  # int32[], how many there have ever been


def no_species(options: NEATOptions) -> Species:
    zeros = jnp.zeros(options.max_species, jnp.int32)
    return Species(zeros, zeros, jnp.zeros(options.max_species), zeros, jnp.int32(0))


def speciate(
    options: NEATOptions, species: Species, parents: Genome, genomes: Genome
) -> tuple[Species, Array, Array]:
    """The species of `genomes`, each genome's slot, and how many genomes fit none and could found none.

    Every species of `parents` is represented anew by the genome nearest to its old representative. A genome
    joins the nearest representative, unless that is too far; then it founds a species.
    """
    Sorting = tuple[Species, Array, Array]  # with each genome's slot, and its distance from there

    def distances_from(population: Genome, index: Array) -> Array:
        one = jax.tree.map(lambda leaf: leaf[index], population)
        return jax.vmap(lambda other: distance(options, one, other))(genomes)

    def appoint(sorting: Sorting, slot: Array, index: Array) -> Sorting:
        species, slots, nearest = sorting
        # Below every real distance, so that a representative stays in its own species.
        distances = distances_from(genomes, index).at[index].set(-jnp.inf)
        species = species.replace(representative=species.representative.at[slot].set(index))
        return species, jnp.where(distances < nearest, slot, slots), jnp.minimum(distances, nearest)

    def renew(turn: Array, sorting: Sorting) -> Sorting:
        slot = living_first[turn]
        distances = distances_from(parents, species.representative[slot])
        return appoint(sorting, slot, jnp.where(jnp.isneginf(sorting[2]), jnp.inf, distances).argmin())

    def strays(sorting: Sorting) -> Array:
        return sorting[2] >= options.compatibility_threshold

    def found(sorting: Sorting) -> Sorting:
        old, slot = sorting[0], sorting[0].number.argmin()
        new = old.replace(
            number=old.number.at[slot].set(old.founded + 1),
            record=old.record.at[slot].set(-jnp.inf),
            founded=old.founded + 1,
        )
        return appoint((new, *sorting[1:]), slot, strays(sorting).argmax())

    living_first = jnp.argsort(species.number == 0)
    sorting = species, jnp.zeros(options.population, jnp.int32), jnp.full(options.population, jnp.inf)
    sorting = lax.fori_loop(0, jnp.count_nonzero(species.number), renew, sorting)
    room = jnp.minimum(options.max_species, options.population // _least_size(options))
    sorting = lax.while_loop(
        lambda sorting: strays(sorting).any() & (jnp.count_nonzero(sorting[0].number) < room), found, sorting
    )
    return sorting[0], sorting[1], strays(sorting).sum()


def cull(options: NEATOptions, species: Species, members: Array, fitness: Array) -> Species:
    """Drops those that have stagnated, but for the fittest few. `members` is bool[slot, genome]."""
    ratings = {
        "max": jnp.where(members, fitness, -jnp.inf).max(1),
        "min": jnp.where(members, fitness, jnp.inf).min(1),
        "mean": jnp.where(members, fitness, 0).sum(1) / jnp.maximum(members.sum(1), 1),
    }
    rating = jnp.where(species.number > 0, ratings[options.species_fitness_func], -jnp.inf)
    stale_for = jnp.where(rating > species.record, 0, species.stale_for + 1)
    survives = (stale_for < options.max_stagnation) | (
        jnp.argsort(jnp.argsort(-rating)) < options.species_elitism
    )
    return species.replace(
        number=survives * species.number, record=jnp.maximum(species.record, rating), stale_for=stale_for
    )


def offspring_counts(options: NEATOptions, species: Species, members: Array, fitness: Array) -> Array:
    """They sum to the population. A species goes halfway to the size that its mean fitness earns."""
    is_alive, sizes, least = species.number > 0, members.sum(1), _least_size(options)
    lowest = jnp.where((members & is_alive[:, None]).any(0), fitness, fitness.max()).min()
    merit = is_alive * jnp.where(members, fitness - lowest, 0).sum(1) / jnp.maximum(sizes, 1)
    earned = jnp.maximum(options.population * merit / jnp.maximum(merit.sum(), 1e-30), least)
    claims = jnp.cumsum(is_alive * (jnp.maximum((sizes + earned) / 2 - least, 0) + 1e-3))
    spare = options.population - least * is_alive.sum()
    ends = jnp.round(spare * (claims / jnp.maximum(claims[-1], 1e-30))).astype(jnp.int32)
    return least * is_alive + jnp.diff(ends, prepend=0)


def _least_size(options: NEATOptions) -> Array:
    return jnp.maximum(options.min_species_size, options.elitism)
