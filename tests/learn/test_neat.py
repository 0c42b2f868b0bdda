"""NEAT, beside neat-python."""

import functools

import jax
import jax.numpy as jnp
import neat
import numpy as np
import pytest
from scipy.sparse import csgraph

from pacjax.learn.neat import genome, population
from pacjax.learn.neat.graph import ACTIVATIONS, propagate
from pacjax.learn.neat.options import NEATOptions
from tests.helpers import KEY, item

INPUTS, OUTPUTS = 5, 3
RESTLESS = NEATOptions(
    population=64,
    max_nodes=12,
    max_species=8,
    activation_options=tuple(ACTIVATIONS),
    activation_default="random",
    conn_add_prob=1,
    conn_delete_prob=0.2,
    response_init_stdev=0.3,
    weight_max_value=2,
    weight_min_value=-2,
)


@functools.partial(jax.jit, static_argnums=(0, 2))
def history(shape, dials, generations):
    """Generations bred on a fitness that is noise, plus a little for each link."""
    options = shape.with_dials(dials)

    def breed(old, key):
        fitness = jax.random.normal(key, (options.population,)) + 0.1 * jax.vmap(genome.sizes)(old.genomes)[1]
        return population.next_generation(options, old, OUTPUTS, fitness, key), old

    first = population.first_generation(options, INPUTS, OUTPUTS, KEY)
    return jax.lax.scan(breed, first, jax.random.split(KEY, generations))[1]


@functools.cache
def bred(**changes):
    options = NEATOptions(**vars(RESTLESS) | changes)
    dials = options.dials()
    return jax.device_get(history(options.with_dials(dict.fromkeys(dials)), dials, 100))


def as_neat_python(one):
    keys = [*range(-1, -INPUTS - 1, -1), *(one.innovation.astype(int) - 1).tolist()]
    theirs = neat.DefaultGenome(0)
    for slot in np.flatnonzero(one.innovation):
        node = theirs.nodes[keys[INPUTS + slot]] = neat.genes.DefaultNodeGene(keys[INPUTS + slot])
        node.bias, node.response, node.aggregation = float(one.bias[slot]), float(one.response[slot]), "sum"
        node.activation = RESTLESS.activation_options[one.activation[slot]]
    for source, target in np.argwhere(one.link):
        key = keys[source], keys[INPUTS + target]
        link = theirs.connections[key] = neat.genes.DefaultConnectionGene(key, innovation=hash(key))
        link.weight, link.enabled = (
            float(one.weight[source, target]),
            one.link[source, target] == genome.ENABLED,
        )
    return theirs


class TheirConfig:
    input_keys, output_keys = list(range(-1, -INPUTS - 1, -1)), list(range(OUTPUTS))
    activation_defs = neat.activations.ActivationFunctionSet()
    aggregation_function_defs = neat.aggregations.AggregationFunctionSet()

    @property
    def genome_config(self):
        return self


def test_a_genome_gives_the_outputs_of_neat_pythons_network():
    inputs = np.random.default_rng(0).normal(size=(3, INPUTS)).astype(np.float32)
    express = jax.jit(lambda one: genome.expressed(one, OUTPUTS))
    activate, depths = jax.jit(functools.partial(propagate, RESTLESS)), set()
    for generation in range(0, 100, 5):
        for member in range(0, 64, 4):
            one = item(bred().genomes, (generation, member))
            network = neat.nn.FeedForwardNetwork.create(as_neat_python(one), TheirConfig())
            graph, expected = express(one), [network.activate(row.tolist()) for row in inputs]
            np.testing.assert_allclose(activate(graph, inputs)[:, :OUTPUTS], expected, atol=1e-3, rtol=1e-3)
            np.testing.assert_allclose(
                activate(graph, inputs[0])[:OUTPUTS], expected[0], atol=1e-3, rtol=1e-3
            )
            depths.add(int(graph["depth"]))
    assert len(depths) > 3


def test_thousands_of_mutations_leave_no_orphan_cycle_or_reused_number():
    generations, seen, last = bred(), set(), set()
    for generation in range(100):
        genomes = item(generations.genomes, generation)
        is_node, is_link = genomes.innovation > 0, genomes.link != genome.ABSENT
        is_source = np.pad(is_node, ((0, 0), (INPUTS, 0)), constant_values=True)
        assert not (is_link & ~(is_source[:, :, None] & is_node[:, None])).any()
        for links in is_link[:, INPUTS:]:
            assert csgraph.connected_components(links, connection="strong")[0] == len(links)
            assert not links.diagonal().any()
        now = {(int(genomes.innovation[member, slot]), slot) for member, slot in np.argwhere(is_node)}
        assert len({number for number, _ in now}) == len(now)  # a number has one slot
        assert not {number for number, _ in now - last} & seen
        seen, last = seen | {number for number, _ in now}, now
    assert len(seen) > 1000


def test_reaching_a_cap_is_counted():
    assert bred().node_cap_hits.any() and not bred(node_add_prob=0).node_cap_hits.any()
    assert bred(compatibility_threshold=0.1).species_cap_hits.any()
    assert not bred(compatibility_threshold=1e9).species_cap_hits.any()


# epsilon and fitness_threshold act on episodes, and are tried in test_evolution.
@pytest.mark.parametrize(
    "name",
    sorted(RESTLESS.dials().keys() & NEATOptions.__annotations__.keys() - {"epsilon", "fitness_threshold"}),
)
def test_every_number_changes_the_result(name):
    # A stagnation limit and a response that mutates bring every other setting into play.
    base = {"max_stagnation": 3, "response_mutate_rate": 0.5, "response_mutate_power": 0.2}
    base |= {"response_replace_rate": 0.1, "compatibility_threshold": 1.5, "species_elitism": 1}
    value = (vars(RESTLESS) | base)[name]
    other = {"min_value": -0.1, "max_value": 0.1}.get(
        name[-9:], value + 4 if type(value) is int else value / 2 or 1
    )
    changed, plain = (jax.tree.leaves(bred(**base | change)) for change in ({name: other}, {}))
    assert any((a != b).any() for a, b in zip(changed, plain, strict=True))


def test_xor_is_solved_in_19_of_20_seeds():
    options = NEATOptions(
        population=150,
        num_hidden=0,
        initial_links=1,
        activation_options=("sigmoid",),
        activation_default="sigmoid",
        max_nodes=8,
        max_species=32,
        # These are as in neat-python's XOR example, but for fewer deletions.
        conn_add_prob=0.5,
        conn_delete_prob=0.2,
        node_add_prob=0.2,
        node_delete_prob=0.1,
        enabled_mutate_rate=0.01,
        weight_mutate_power=0.5,
        weight_mutate_rate=0.8,
        weight_replace_rate=0.1,
        bias_mutate_power=0.5,
        bias_mutate_rate=0.7,
        bias_replace_rate=0.1,
        species_elitism=2,
        elitism=2,
        survival_threshold=0.2,
    )
    cases, answers = jnp.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), jnp.array([0, 1, 1, 0])

    def fitness(genomes):
        outputs = jax.vmap(lambda one: propagate(options, genome.expressed(one, 1), cases)[:, 0])(genomes)
        return 4 - ((outputs - answers) ** 2).sum(1)

    @jax.jit
    def best_fitness(key):
        def breed(run):
            number, old, scores = run
            new = population.next_generation(options, old, 1, scores, jax.random.fold_in(key, number))
            return number + 1, new, fitness(new.genomes)

        first = population.first_generation(options, 2, 1, key)
        start = 0, first, fitness(first.genomes)
        return jax.lax.while_loop(lambda run: (run[0] < 300) & (run[2].max() < 3.9), breed, start)[2].max()

    assert sum(best_fitness(jax.random.key(seed)) >= 3.9 for seed in range(20)) >= 19


def test_memory_grows_in_step_with_the_links():
    def scratch_bytes(inputs):
        old = jax.eval_shape(lambda: population.first_generation(RESTLESS, inputs, OUTPUTS, KEY))
        breed = jax.jit(lambda old, fitness: population.next_generation(RESTLESS, old, OUTPUTS, fitness, KEY))
        return breed.lower(old, jnp.zeros(64)).compile().memory_analysis().temp_size_in_bytes

    assert scratch_bytes(1000) < 12 * scratch_bytes(100)
