"""Genomes as padded arrays: making, comparing, crossing and expressing them.

A node gets a slot and an innovation number when it is born, and keeps both in every descendant. A link has
the slot of its two ends, and their numbers are its innovation. So genes of one origin always lie in the same
place, and aligning two genomes is a comparison, slot by slot.
"""

import jax.numpy as jnp
from flax import struct
from jax import Array, lax

from pacjax.core.arrays import once
from pacjax.core.chance import below_few, derive, normal, uniform, words
from pacjax.learn.neat.options import NEATOptions, Trait
from pacjax.learn.networks import Params

ABSENT, DISABLED, ENABLED = range(3)
_STAYS_DISABLED = 0.75  # chance for a link that either parent has disabled


class Genome(struct.PyTreeNode):
    """The first nodes are the outputs. A link's source is an input, or a node after the inputs."""

    innovation: Array  # uint32[node]; 0 in a free slot
    bias: Array  # float32[node]
    response: Array  # float32[node]
    activation: Array  # int32[node], a place in `activation_options`
    link: Array  # uint8[source, node]: ABSENT, DISABLED or ENABLED
    weight: Array  # float32[source, node]

    @property
    def num_inputs(self) -> int:
        return self.link.shape[-2] - self.link.shape[-1]

    def with_inputs(self, of_nodes: Array, of_inputs: bool) -> Array:
        """Flags of the nodes, extended to all sources."""
        return jnp.concatenate([jnp.full(self.num_inputs, of_inputs), of_nodes])


def drawn(trait: Trait, noise: Array) -> Array:
    return jnp.clip(trait.init_mean + trait.init_stdev * noise, trait.min_value, trait.max_value)


def first_activation(options: NEATOptions, random: Array) -> Array:
    if options.activation_default == "random":
        return below_few(random, len(options.activation_options))
    return jnp.full(random.shape, options.activation_options.index(options.activation_default), jnp.int32)


def create(options: NEATOptions, inputs: int, outputs: int, first_innovation: Array, random: Array) -> Genome:
    """Its hidden nodes are numbered from `first_innovation`."""
    slot = jnp.arange(options.max_nodes, dtype=jnp.uint32)
    is_output, is_hidden = slot < outputs, (slot >= outputs) & (slot < outputs + options.num_hidden)
    direct = is_output & (options.direct_links | (options.num_hidden == 0))
    possible = jnp.concatenate([jnp.tile(is_hidden | direct, (inputs, 1)), is_hidden[:, None] & is_output])
    is_chosen = uniform(words(derive(random, 0), possible.shape)) < options.initial_links
    node_words = words(derive(random, 1), (3, options.max_nodes))
    return Genome(
        innovation=jnp.select([is_output, is_hidden], [slot + 1, first_innovation + slot - outputs], 0),
        bias=drawn(options.trait("bias"), normal(node_words[0])),
        response=drawn(options.trait("response"), normal(node_words[1])),
        activation=first_activation(options, node_words[2]),
        link=jnp.uint8(ENABLED) * (possible & is_chosen),
        weight=drawn(options.trait("weight"), normal(words(derive(random, 2), possible.shape))),
    )


def aligned(one: Genome, other: Genome) -> tuple[Array, Array]:
    """The node slots and the link slots in which both hold the same innovation."""
    nodes = once((one.innovation == other.innovation) & (one.innovation > 0))
    sources = once(one.with_inputs(nodes, True))
    return nodes, sources[:, None] & nodes & (one.link != ABSENT) & (other.link != ABSENT)


def sizes(genome: Genome) -> tuple[Array, Array]:
    """Its nodes and its links."""
    return (genome.innovation > 0).sum(), (genome.link != ABSENT).sum()


def distance(options: NEATOptions, one: Genome, other: Genome) -> Array:
    """neat-python's compatibility distance."""
    nodes, links = aligned(one, other)
    node_gap = jnp.abs(one.bias - other.bias) + jnp.abs(one.response - other.response)
    gaps = (
        node_gap + (one.activation != other.activation),
        jnp.abs(one.weight - other.weight) + (one.link != other.link),
    )
    total = jnp.float32(0)
    for shared, gap, own, others in zip((nodes, links), gaps, sizes(one), sizes(other), strict=True):
        # Every gene counts as disjoint at first, and a shared one takes two of those counts back.
        disjoint = options.compatibility_disjoint_coefficient
        shared_cost = jnp.where(
            shared, options.compatibility_weight_coefficient * gap - 2 * disjoint, 0
        ).sum()
        total += (disjoint * (own + others) + shared_cost) / jnp.maximum(jnp.maximum(own, others), 1)
    return total


def crossed(fitter: Genome, other: Genome, random: Array) -> Genome:
    """It has the fitter parent's genes. Of those that both have, each value comes from either."""
    nodes, links = aligned(fitter, other)
    node_words, link_words = words(derive(random, 0), nodes.shape), words(derive(random, 1), links.shape)

    def either(name: str, shared: Array, coins: Array) -> Array:
        return jnp.where(shared & (coins & 1 == 1), getattr(other, name), getattr(fitter, name))

    stays_disabled = (
        links & (jnp.minimum(fitter.link, other.link) == DISABLED) & (uniform(link_words) < _STAYS_DISABLED)
    )
    return fitter.replace(
        bias=either("bias", nodes, node_words),
        response=either("response", nodes, node_words >> 1),
        activation=either("activation", nodes, node_words >> 2),
        link=jnp.where(stays_disabled, DISABLED, either("link", links, link_words)),
        weight=either("weight", links, link_words >> 1),
    )


def upstream(links: Array, start: Array) -> tuple[Array, Array]:
    """`start` and all nodes that feed them through `links`, bool[node, node]; and the longest path."""

    def widen(walk: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        front, reached, length = walk
        return (links & front).any(1), reached | front, length + 1

    return lax.while_loop(lambda walk: walk[0].any(), widen, (start, start, jnp.int32(-1)))[1:]


def expressed(genome: Genome, outputs: int) -> Params:
    """The weights of a `Graph`, without the nodes that no output depends on."""
    enabled, inputs = genome.link == ENABLED, genome.num_inputs
    needed, depth = upstream(enabled[inputs:], jnp.arange(len(genome.bias)) < outputs)
    weight = jnp.where(enabled & needed, genome.weight * genome.response, 0)
    return {
        "from_inputs": weight[:inputs],
        "from_nodes": weight[inputs:],
        "bias": jnp.where(needed, genome.bias, 0),
        "activation": genome.activation,
        "depth": depth,
    }
