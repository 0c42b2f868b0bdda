"""Mutations of one genome, with neat-python's odds. Links never form a cycle, and never leave an output."""

import jax.numpy as jnp
from jax import Array

from pacjax.core.arrays import once
from pacjax.core.chance import below_few, derive, normal, uniform, weighted, words
from pacjax.learn.neat.genome import ABSENT, DISABLED, ENABLED, Genome, drawn, first_activation, upstream
from pacjax.learn.neat.options import NEATOptions, Trait


def mutated(
    options: NEATOptions, genome: Genome, outputs: int, innovation: Array, random: Array
) -> tuple[Genome, Array]:
    """Also says whether a new node, which would get the number `innovation`, found no room."""
    odds = [options.node_add_prob, options.node_delete_prob, options.conn_add_prob, options.conn_delete_prob]
    happens = uniform(words(random, (len(odds),))) < jnp.array(odds)
    is_full = genome.innovation.all()
    genome = once(_add_node(options, genome, happens[0] & ~is_full, innovation, derive(random, 1)))
    genome = once(_delete_node(genome, happens[1], outputs, derive(random, 2)))
    genome = once(_add_link(options, genome, happens[2], outputs, derive(random, 3)))
    genome = _with_link(genome, happens[3], *_any_link(genome, derive(random, 4)), ABSENT)
    return _with_values_mutated(options, once(genome), derive(random, 5)), happens[0] & is_full


def _add_node(
    options: NEATOptions, genome: Genome, happens: Array, innovation: Array, random: Array
) -> Genome:
    """Splits a link. The first half gets weight 1, and the second the old weight."""
    source, target = _any_link(genome, random)
    happens &= genome.link[source, target] != ABSENT
    slot = jnp.argmin(genome.innovation)
    is_new = happens & (jnp.arange(len(genome.bias)) == slot)
    genome = genome.replace(
        innovation=jnp.where(is_new, innovation, genome.innovation),
        bias=jnp.where(is_new, 0, genome.bias),
        response=jnp.where(
            is_new, drawn(options.trait("response"), normal(derive(random, 2))), genome.response
        ),
        activation=jnp.where(is_new, first_activation(options, derive(random, 3)), genome.activation),
    )
    genome = _with_link(
        genome, happens, genome.num_inputs + slot, target, ENABLED, genome.weight[source, target]
    )
    genome = _with_link(genome, happens, source, slot, ENABLED, jnp.float32(1))
    return _with_link(genome, happens, source, target, DISABLED)


def _delete_node(genome: Genome, happens: Array, outputs: int, random: Array) -> Genome:
    hidden = _hidden(genome, outputs)
    goes = happens & hidden & (jnp.arange(len(hidden)) == weighted(random, hidden))
    cut = goes | genome.with_inputs(goes, False)[:, None]
    return genome.replace(
        innovation=jnp.where(goes, 0, genome.innovation), link=jnp.where(cut, ABSENT, genome.link)
    )


def _add_link(options: NEATOptions, genome: Genome, happens: Array, outputs: int, random: Array) -> Genome:
    source = weighted(derive(random, 0), genome.with_inputs(_hidden(genome, outputs), True))
    target = weighted(derive(random, 1), genome.innovation > 0)
    as_node = jnp.arange(len(genome.bias)) == source - genome.num_inputs
    closes_cycle = upstream(genome.link[genome.num_inputs :] != ABSENT, as_node)[0][target]
    happens &= (genome.link[source, target] == ABSENT) & ~closes_cycle
    return _with_link(
        genome, happens, source, target, ENABLED, drawn(options.trait("weight"), normal(derive(random, 2)))
    )


def _with_values_mutated(options: NEATOptions, genome: Genome, random: Array) -> Genome:
    # The top bits of a word decide whether a gene is drawn again, and the low ones what it becomes.
    nodes, links = words(derive(random, 0), genome.bias.shape), words(derive(random, 1), genome.link.shape)
    is_redrawn = (genome.link != ABSENT) & (uniform(links) < options.enabled_mutate_rate)
    any_activation = below_few(nodes << 24, len(options.activation_options))
    return genome.replace(
        bias=_varied(options.trait("bias"), genome.bias, derive(random, 2)),
        response=_varied(options.trait("response"), genome.response, derive(random, 3)),
        weight=_varied(options.trait("weight"), genome.weight, derive(random, 4)),
        activation=jnp.where(
            uniform(nodes) < options.activation_mutate_rate, any_activation, genome.activation
        ),
        link=jnp.where(is_redrawn, DISABLED + (links & 1).astype(jnp.uint8), genome.link),
    )


def _varied(trait: Trait, values: Array, random: Array) -> Array:
    noise, fate = (
        normal(words(derive(random, 0), values.shape)),
        uniform(words(derive(random, 1), values.shape)),
    )
    nudged = jnp.clip(values + trait.mutate_power * noise, trait.min_value, trait.max_value)
    others = jnp.where(fate < trait.mutate_rate + trait.replace_rate, drawn(trait, noise), values)
    return jnp.where(fate < trait.mutate_rate, nudged, others)


def _hidden(genome: Genome, outputs: int) -> Array:
    return (genome.innovation > 0) & (jnp.arange(len(genome.bias)) >= outputs)


def _any_link(genome: Genome, random: Array) -> tuple[Array, Array]:
    """The source and target of a link drawn uniformly; of an absent one if there is none."""
    source = weighted(derive(random, 0), (genome.link != ABSENT).sum(1))
    return source, weighted(derive(random, 1), genome.link[source] != ABSENT)


def _with_link(
    genome: Genome, happens: Array, source: Array, target: Array, link: int, weight: Array | None = None
) -> Genome:
    place = jnp.where(happens, source, len(genome.link)), target
    genome = genome.replace(link=genome.link.at[place].set(link, mode="drop"))
    return (
        genome if weight is None else genome.replace(weight=genome.weight.at[place].set(weight, mode="drop"))
    )
