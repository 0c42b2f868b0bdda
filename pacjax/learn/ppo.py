"""PPO: Schulman et al., "Proximal Policy Optimization Algorithms" (2017).

The actor and the critic are two networks of one kind. A state is worth the mean of the critic's outputs over
the legal actions. By default the saved policy takes the actor's likeliest action.
"""

import dataclasses
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pacjax.core import devices
from pacjax.core.arrays import added
from pacjax.core.env import Env
from pacjax.core.options import Count, Fraction, Size
from pacjax.learn.gradient import SEARCH_SPACE, Training
from pacjax.learn.networks import Params, masked, sampled_action, value_at
from pacjax.learn.on_policy import OnPolicyLearner, OnPolicyOptions, Sight
from pacjax.learn.policy import Blueprint


@dataclasses.dataclass(frozen=True)
class PPOOptions(OnPolicyOptions):
    """Options of PPO."""

    minibatches: Count = 16
    trace: Fraction = 0.9
    max_grad_norm: Size = 1.0
    clip: Size = 0.2
    """How far an action's probability may move in a cycle, as a share of what it was."""
    entropy_bonus: Size = 0.01
    """Rewards an undecided actor. It falls to 0 by the end of the run."""
    sampled_policy: bool = False
    """The saved policy draws its actions as in training, which gets it out of loops."""
    pooled_critic: bool = False
    """Quicker: a per_action critic reads the mean of the legal actions' rows, and not each of them."""


class PPO(OnPolicyLearner):
    options_type = PPOOptions
    search_space = SEARCH_SPACE | {
        "trace": {"low": 0.7, "high": 0.98},
        "entropy_bonus": {"low": 1e-4, "high": 0.1, "log": True},
    }
    options: PPOOptions

    def __init__(self, env: Env, options: PPOOptions) -> None:
        super().__init__(env, options)
        self.blueprint = Blueprint.of(env, self.network, is_sampled=options.sampled_policy)

    def init(self, key: Array) -> Training:
        actor, critic, games = jax.random.split(key, 3)
        return self.start({"actor": self.network.init(actor), "critic": self.network.init(critic)}, games)

    def with_weights(self, state: Training, weights: Params) -> Training:
        return super().with_weights(state, {"actor": weights, "critic": weights})

    def weights(self, state: Training) -> Params:
        return state.fit.params["actor"]

    def judge(self, params: Params, observation: Array, mask: Array) -> Sight:
        network, shares = self.network, mask / jnp.maximum(mask.sum(-1, keepdims=True), 1)
        if self.options.pooled_critic and network.per_action:
            rows = network.scaled(observation.reshape(*mask.shape, -1))
            pooled = added([rows[..., row, :] * shares[..., row, None] for row in range(mask.shape[-1])])
            worth = network.outputs(params["critic"], pooled)[..., 0]
        else:
            worth = (network.values(params["critic"], observation) * shares).sum(-1)
        logits = masked(network.values(params["actor"], observation), mask)
        return Sight(observation, mask, jax.nn.log_softmax(logits), worth)

    def choose(self, sight: Sight, words: Array, progress: Array) -> tuple[Array, tuple[Any, ...]]:
        action = sampled_action(sight.scores, sight.mask, words)
        bonus = jnp.full(action.shape, self.options.entropy_bonus * (1 - progress))
        return action, (sight, action, bonus)

    def loss(self, params: Params, samples: tuple[Sight, Array, Array, Array]) -> Array:
        then, action, bonus, returns = samples
        now, advantage = self.judge(params, then.observation, then.mask), returns - then.worth
        mean, square = lax.pmean(jnp.stack([advantage.mean(), (advantage**2).mean()]), devices.AXIS)
        advantage = (advantage - mean) * lax.rsqrt(jnp.abs(square - mean**2) + 1e-8)
        ratio, clip = jnp.exp(value_at(now.scores - then.scores, action)), self.options.clip
        gain = jnp.minimum(ratio * advantage, jnp.clip(ratio, 1 - clip, 1 + clip) * advantage)
        entropy = -(jnp.exp(now.scores) * now.scores * now.mask).sum(-1)
        return ((now.worth - returns) ** 2 / 2 - gain - bonus * entropy).mean()
