"""Self-play: in each update a learner meets a policy from a pool of its rival's past.

Twin seats need one learner, which is its own rival. Otherwise each seat has one.
"""

from typing import Any

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array

from pacjax.core import devices
from pacjax.core.env import Env, EnvOptions
from pacjax.core.player import Player
from pacjax.learn.gradient import GradientLearner, GradientOptions
from pacjax.learn.learner import Figures, Learner, Tally
from pacjax.learn.networks import Params


class League(struct.PyTreeNode):
    sides: tuple[Any, ...]  # each learner's state
    pools: tuple[Params, ...]  # its past weights, in a ring along the first axis; the newest are its present
    updates: Array  # uint32[]


class SelfPlay(Learner[League]):
    options: GradientOptions

    def __init__(self, kind: type[GradientLearner], env: Env, options: GradientOptions) -> None:
        super().__init__(env, options)
        if not env.opponents:
            raise ValueError(f"self-play needs two seats, and {env.game.name} has one")
        [rival] = env.opponents
        envs = [env]
        if env.game.seats[env.seat].twin is None:
            settings = EnvOptions(rival, observation=env.observation, max_steps=env.max_steps)
            envs.append(Env(env.game, settings, mirror=True))
        self.kind, self.sides = kind, [kind(one, options) for one in envs]
        self.blueprint, self.num_devices = self.sides[0].blueprint, self.sides[0].num_devices

    @property
    def specs(self) -> Any:
        shared: Any = devices.SHARED
        return League(tuple(side.specs for side in self.sides), shared, shared)

    def init(self, key: Array) -> League:
        sides, keys = [], jax.random.split(key, len(self.sides))
        for index, key in enumerate(keys):
            sides.append(self._facing(index, self.sides[-1 - index].network.init(key)).init(key))
        pools = [side.weights(state) for side, state in zip(self.sides, sides, strict=True)]
        pools = jax.tree.map(
            lambda leaf: jnp.broadcast_to(leaf, (self.options.self_play, *leaf.shape)), pools
        )
        return League(tuple(sides), tuple(pools), jnp.uint32(0))

    def update(self, state: League, key: Array, progress: Array) -> tuple[League, Tally, Figures]:
        size, era = self.options.self_play, (state.updates // self.options.self_play_period).astype(jnp.int32)
        drawn = jax.random.randint(jax.random.fold_in(key, 1), (), 0, jnp.minimum(era + 1, size))
        results, pools = [], []
        for index, (own, pool) in enumerate(zip(state.sides, state.pools, strict=True)):
            learner = self._facing(index, jax.tree.map(lambda past: past[drawn], state.pools[-1 - index]))
            results.append(learner.update(own, key, progress))
            weights = learner.weights(results[-1][0])
            pools.append(jax.tree.map(lambda past, now: past.at[era % size].set(now), pool, weights))
        sides, tallies, figures = zip(*results, strict=True)
        return League(sides, tuple(pools), state.updates + 1), tallies[0], figures[0]

    def weights(self, state: League) -> Params:
        return self.sides[0].weights(state.sides[0])

    def _facing(self, index: int, weights: Params) -> GradientLearner:
        env, rival = self.sides[index].env, Player(self.sides[-1 - index].blueprint, weights)
        return self.kind(env.against(dict.fromkeys(env.opponents, rival)), self.options)
