"""Evolution strategies, through evosax: OpenES (Salimans et al., 2017), PGPE (Sehnke et al., 2010) and
SNES (Wierstra et al., 2014). The challenger is the mean of the search."""

import dataclasses
from typing import Annotated, Any, ClassVar, Literal

import jax
import jax.numpy as jnp
import optax
from jax import Array

from pacjax.core.env import Env
from pacjax.core.options import DIAL, Count, Range, Size
from pacjax.learn.evolution import Evolution, EvolutionOptions, Generation
from pacjax.learn.learner import Figures, RateOptions
from pacjax.learn.networks import NetworkOptions, Params
from pacjax.learn.policy import Blueprint, Script


@dataclasses.dataclass(frozen=True)
class ESOptions(EvolutionOptions, RateOptions, NetworkOptions):
    """Options of evolution strategies."""

    hidden: tuple[Count, ...] = (16,)
    layer_norm: bool = False
    learning_rate: Size = 0.03
    horizon: Annotated[Count, DIAL] = 500
    strategy: Literal["openes", "pgpe", "snes"] = "openes"
    """pgpe and snes also adapt the spread of each weight."""
    sigma: Annotated[float, Range(1e-9)] = 0.1
    """The spread of the weights, at the start."""
    sigma_decay: Annotated[float, Range(0, 0.999)] = 0.0
    """The share of it that has gone, linearly, by the end. Only openes takes this."""
    script: str | None = None
    """Tune this built-in player's parameters, each in units of its default, in place of a network."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.population % 2:
            raise ValueError(f"population must be even, not {self.population}")
        if self.sigma_decay and self.strategy != "openes":
            raise ValueError(f"{self.strategy} adapts its own spread, so it takes no sigma_decay")


class ES(Evolution[Any]):
    options_type = ESOptions
    search_space: ClassVar = {
        "learning_rate": {"low": 3e-3, "high": 0.3, "log": True},
        "sigma": {"low": 0.02, "high": 0.5, "log": True},
    }
    takes_weights = True
    options: ESOptions

    def __init__(self, env: Env, options: ESOptions) -> None:
        from evosax.algorithms import PGPE, SNES, Open_ES

        super().__init__(env, options)
        if options.script is None:
            network = options.build(env.game, env.seat, env.observation)
            self.blueprint, self._first = Blueprint.of(env, network), network.init
            self._units = jax.tree.map(lambda _: 1, self.blueprint.model(env.game).params)
        else:
            self.blueprint = Script(env.game.name, env.seat, options.script)
            defaults = self.blueprint.model(env.game).params
            if not defaults:
                raise ValueError(f"the player {options.script} has no parameters to tune")
            if any(jnp.size(leaf) > 1 for leaf in jax.tree.leaves(defaults)):
                raise ValueError(
                    f"script tunes single numbers; to go on from {options.script}, use start_from"
                )
            self._units = jax.tree.map(lambda value: abs(value) or 1, defaults)
            self._first = lambda key: jax.tree.map(
                lambda value, unit: jnp.float32(value / unit), defaults, self._units
            )

        solution = jax.tree.map(jnp.zeros_like, jax.eval_shape(self._first, jax.random.key(0)))
        common = {"population_size": options.population, "solution": solution}
        common["optimizer"] = optax.inject_hyperparams(optax.adam)(learning_rate=1.0)
        if options.strategy == "openes":
            self.strategy = Open_ES(**common, std_schedule=lambda _: jnp.float32(options.sigma))
            self.settings = self.strategy.default_params
        else:
            self.strategy = {"pgpe": PGPE, "snes": SNES}[options.strategy](**common)
            self.settings = self.strategy.default_params.replace(std_init=options.sigma)

    def begin(self, key: Array) -> Any:
        return self.strategy.init(key, self._first(key), self.settings)

    def with_weights(self, state: Generation, weights: Params) -> Generation:
        mean = jax.tree.map(jnp.divide, weights, self._units)
        search = self.strategy.init(jax.random.key(0), mean, self.settings)
        return state.replace(search=search, best=weights, champion=weights)

    def ask(self, search: Any, key: Array) -> tuple[Any, Params]:
        members, search = self.strategy.ask(key, search, self.settings)
        return search, jax.tree.map(jnp.multiply, members, self._units)

    def tell(
        self, search: Any, members: Params, fitness: Array, key: Array, progress: Array
    ) -> tuple[Any, Figures]:
        search.opt_state.hyperparams["learning_rate"] = self.options.rate_at(progress)
        members = jax.tree.map(jnp.divide, members, self._units)
        search, _ = self.strategy.tell(key, members, -fitness, search, self.settings)  # evosax minimises
        if self.options.strategy == "openes":
            search = search.replace(std=search.std * (1 - self.options.sigma_decay * progress))
        return search, {"sigma": search.std.mean()}

    def challenger(self, search: Any, best: Params) -> Params:
        return jax.tree.map(jnp.multiply, self.strategy.get_mean(search), self._units)
