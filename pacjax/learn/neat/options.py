"""NEAT's settings. They have neat-python's names and meanings, and by default NEAT-Pacman's values."""

import dataclasses
from typing import Annotated, Literal, NamedTuple

from pacjax.core.options import DIAL, Count, Fraction, Range, Size, require_known
from pacjax.learn.evolution import EvolutionOptions
from pacjax.learn.neat.graph import GraphOptions

Number = Annotated[int, Range(0, 2**31 - 1), DIAL]


class Trait(NamedTuple):
    """How a real-valued gene starts and mutates."""

    init_mean: float
    init_stdev: float
    min_value: float
    max_value: float
    mutate_rate: float
    mutate_power: float
    replace_rate: float


@dataclasses.dataclass(frozen=True)
class NEATOptions(EvolutionOptions, GraphOptions):
    """Options of NEAT. Those without a description are as in a neat-python config file."""

    population: Annotated[int, Range(4, 2**20)] = 150
    episodes: Count = 3
    epsilon: Fraction = 0.01
    max_species: Annotated[int, Range(1, 4096)] = 64
    """A genome that would found one more joins the nearest."""
    fitness_threshold: float = 1e30
    """Stop early, once a member's fitness reaches this."""

    whiten_inputs: bool = False
    """Evolve on inputs that random play shows to be uncorrelated and of one scale. neat-python does not."""

    num_hidden: Number = 4
    initial_links: Fraction = 0.3
    """The share of possible links that the first genomes have."""
    direct_links: bool = True
    """Those include links from inputs to outputs even if there are hidden nodes."""
    conn_add_prob: Fraction = 0.7
    conn_delete_prob: Fraction = 0.45
    node_add_prob: Fraction = 0.5
    node_delete_prob: Fraction = 0.3
    enabled_mutate_rate: Fraction = 0.05
    activation_default: str = "relu"
    activation_mutate_rate: Fraction = 0.15

    weight_init_mean: float = 0.0
    weight_init_stdev: Size = 1.0
    weight_min_value: float = -30.0
    weight_max_value: float = 30.0
    weight_mutate_rate: Fraction = 0.9
    weight_mutate_power: Size = 0.7
    weight_replace_rate: Fraction = 0.15

    bias_init_mean: float = 0.0
    bias_init_stdev: Size = 1.0
    bias_min_value: float = -30.0
    bias_max_value: float = 30.0
    bias_mutate_rate: Fraction = 0.8
    bias_mutate_power: Size = 0.7
    bias_replace_rate: Fraction = 0.15

    response_init_mean: float = 1.0
    response_init_stdev: Size = 0.0
    response_min_value: float = -30.0
    response_max_value: float = 30.0
    response_mutate_rate: Fraction = 1.0
    response_mutate_power: Size = 0.0
    response_replace_rate: Fraction = 0.0

    compatibility_threshold: Size = 3.0
    compatibility_disjoint_coefficient: Size = 1.0
    compatibility_weight_coefficient: Size = 0.5
    species_fitness_func: Literal["max", "mean", "min"] = "max"
    max_stagnation: Number = 20
    species_elitism: Number = 3
    elitism: Number = 3
    survival_threshold: Fraction = 0.25
    min_species_size: Annotated[Count, DIAL] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        require_known("activation_default", self.activation_default, [*self.activation_options, "random"])
        for name in ("weight", "bias", "response"):
            if self.trait(name).min_value > self.trait(name).max_value:
                raise ValueError(f"{name}_min_value must not be above {name}_max_value")
        if max(self.elitism + 1, self.min_species_size) > self.population:
            raise ValueError(
                f"elitism and min_species_size leave no room in a population of {self.population}"
            )

    def trait(self, name: str) -> Trait:
        return Trait(*(getattr(self, f"{name}_{field}") for field in Trait._fields))
