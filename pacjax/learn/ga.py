"""The genetic algorithm of Agar.io Learning Bots (Saintier and Kastenbaum, 2016). The challenger is the
fittest member. In a crowd game the members are the agents, and share their arenas."""

import dataclasses
import functools
from typing import Annotated, ClassVar, Literal

import jax
import jax.numpy as jnp
from jax import Array, lax

from pacjax.core import devices
from pacjax.core.env import Env, Outcome
from pacjax.core.game import Crowd
from pacjax.core.options import DIAL, Count, Range, Size
from pacjax.core.player import with_epsilon, with_params_by_agent
from pacjax.core.rollout import streams
from pacjax.core.rounds import Episode
from pacjax.learn.evolution import Evolution, EvolutionOptions
from pacjax.learn.learner import Figures
from pacjax.learn.networks import Network, NetworkOptions, Params
from pacjax.learn.policy import Blueprint

_TIE_BREAK = 1e-4  # of fitness, between the first and the last place in the game's own ranking


@dataclasses.dataclass(frozen=True)
class GAOptions(EvolutionOptions, NetworkOptions):
    """Options of the genetic algorithm."""

    population: Annotated[int, Range(4, 2**20)] = 128
    """Members in a generation. In agar they are the bots, and this is not used."""
    hidden: tuple[Count, ...] = (8,)
    activation: Literal["relu", "leaky_relu", "tanh", "sigmoid"] = "sigmoid"
    layer_norm: bool = False
    bias: bool = False
    parents: Annotated[int, Range(2), DIAL] = 5
    """The fittest so many have all the children."""
    mutation: Size = 0.5
    """A weight is drawn afresh with this chance, divided by the layers and by the neurons in its own."""
    lineups: Count = 8
    """In agar: orders in which the members line up at the start. Each plays `episodes` arenas."""


class GA(Evolution[Params]):
    options_type = GAOptions
    search_space: ClassVar = {
        "parents": {"low": 2, "high": 12},
        "mutation": {"low": 0.02, "high": 1, "log": True},
    }
    options: GAOptions

    def __init__(self, env: Env, options: GAOptions) -> None:
        super().__init__(env, options)
        self.network = options.build(env.game, env.seat, env.observation)
        self.blueprint = Blueprint.of(env, self.network)
        self.size = len(env.agents) if isinstance(env.game, Crowd) else options.population
        if isinstance(options.parents, int) and options.parents > self.size:
            members = "bots" if isinstance(env.game, Crowd) else "members"
            raise ValueError(f"{options.parents} parents cannot be chosen from {self.size} {members}")

    def begin(self, key: Array) -> Params:
        return first_members(self.network, self.size, key)

    def ask(self, search: Params, key: Array) -> tuple[Params, Params]:
        return search, search

    def tell(
        self, search: Params, members: Params, fitness: Array, key: Array, progress: Array
    ) -> tuple[Params, Figures]:
        ranking, parents = jnp.argsort(-fitness), self.options.parents
        children = bred(self.options, members, ranking, key)
        is_parent = jnp.arange(self.size) < parents
        return children, {"parents_fitness": (fitness[ranking] * is_parent).sum() / parents}

    def rate(self, members: Params, key: Array) -> tuple[Array, Outcome, Figures]:
        env, game, options = self.env, self.env.game, self.options
        if not isinstance(game, Crowd):
            return super().rate(members, key)

        def play_lineup(key: Array) -> tuple[Array, Outcome, Figures]:
            order = jax.random.permutation(key, self.size)
            player = with_params_by_agent(with_epsilon(self._player, options.epsilon))
            player = player.replace(params=jax.tree.map(lambda leaf: leaf[order], members))

            def play(game: tuple[Episode, Array]) -> tuple[Episode, Array]:
                episode, outcome = env.play(game[0], player)
                return episode, game[1] + outcome.reward

            arenas = jax.vmap(lambda stream: env.begin(stream, player))(streams(key, options.episodes))
            start = arenas, jnp.zeros((options.episodes, self.size))
            rounds = jnp.minimum(options.horizon, min(env.max_steps, game.max_steps))
            arenas, earned = lax.fori_loop(0, rounds, lambda _, games: jax.vmap(play)(games), start)
            places = jnp.argsort(jax.vmap(game.ranking)(arenas.game))
            fitness = (earned - _TIE_BREAK * places / self.size).mean(0)
            return (
                fitness[jnp.argsort(order)],
                jax.vmap(env.outcome)(arenas),
                jax.vmap(game.status)(arenas.game),
            )

        keys = jax.random.key_data(jax.random.split(key, options.lineups))
        fitness, outcome, status = devices.spread(
            lambda own: lax.map(play_lineup, jax.random.wrap_key_data(own)), keys
        )
        return (
            fitness.mean(0),
            outcome,
            {name: values.mean() for name, values in status.items() if "%" in name},
        )


def first_members(network: Network, count: int, key: Array) -> Params:
    shapes, tree = jax.tree.flatten(jax.eval_shape(network.init, key))
    keys = jax.random.split(key, len(shapes))
    return jax.tree.unflatten(
        tree, [_drawn(key, (count, *leaf.shape)) for key, leaf in zip(keys, shapes, strict=True)]
    )


def bred(options: GAOptions, members: Params, ranking: Array, key: Array) -> Params:
    """The next generation. A child has half of each layer's neurons from either parent."""
    size, parents = len(ranking), options.parents
    partner_key, *layer_keys = jax.random.split(key, 1 + len(members))
    first = jnp.arange(size) * parents // size
    second = (first + jax.random.randint(partner_key, first.shape, 1, parents)) % parents

    def layer_of_child(layer: Params, key: Array, one: Array, other: Array) -> Params:
        neurons = next(iter(layer.values())).shape[-1]
        is_from_first = jax.random.permutation(key, neurons) < neurons // 2
        child = {}
        for number, (name, weights) in enumerate(layer.items()):
            fate_key, value_key = jax.random.split(jax.random.fold_in(key, number))
            crossed = jnp.where(is_from_first, weights[one], weights[other])
            mutates = jax.random.uniform(fate_key, crossed.shape) < options.mutation / len(members) / neurons
            child[name] = jnp.where(mutates, _drawn(value_key, crossed.shape), crossed)
        return child

    return {
        name: jax.vmap(functools.partial(layer_of_child, layer))(
            jax.random.split(key, size), ranking[first], ranking[second]
        )
        for (name, layer), key in zip(members.items(), layer_keys, strict=True)
    }


def _drawn(key: Array, shape: tuple[int, ...]) -> Array:
    return jax.random.uniform(key, shape, minval=-1, maxval=1)
