"""PQN: Gallici et al., "Simplifying Deep Temporal Difference Learning" (2024).

Q-learning from many games at once, on lambda returns, with no replay buffer and no target network.
"""

import dataclasses

import jax
from jax import Array

from pacjax.learn.gradient import Training
from pacjax.learn.networks import Params, best_action, value_at
from pacjax.learn.on_policy import OnPolicyLearner, OnPolicyOptions, Sight
from pacjax.learn.qlearning import SEARCH_SPACE, QLearner, QOptions


@dataclasses.dataclass(frozen=True)
class PQNOptions(OnPolicyOptions, QOptions):
    """Options of PQN."""


class PQN(OnPolicyLearner, QLearner[Training]):
    options_type = PQNOptions
    search_space = SEARCH_SPACE | {"trace": {"low": 0.3, "high": 0.95}}
    options: PQNOptions

    def init(self, key: Array) -> Training:
        network_key, games_key = jax.random.split(key)
        return self.start(self.network.init(network_key), games_key)

    def judge(self, params: Params, observation: Array, mask: Array) -> Sight:
        values = self.network.values(params, observation)
        return Sight(observation, mask, values, value_at(values, best_action(values, mask)))

    def choose(self, sight: Sight, words: Array, progress: Array) -> tuple[Array, tuple[Array, ...]]:
        action = self.explore(sight.scores, sight.mask, words, progress)
        return action, (self.network.focus(sight.observation, action), action)
