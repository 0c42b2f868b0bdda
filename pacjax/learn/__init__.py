"""Learners. Each is an `init` and a pure `update`, works on any game, and does no I/O."""

from pacjax.core.options import require_known
from pacjax.learn.dqn import DQN
from pacjax.learn.es import ES
from pacjax.learn.ga import GA
from pacjax.learn.learner import Learner
from pacjax.learn.neat import NEAT
from pacjax.learn.ppo import PPO
from pacjax.learn.pqn import PQN

LEARNERS: dict[str, type[Learner]] = {"pqn": PQN, "dqn": DQN, "ppo": PPO, "es": ES, "ga": GA, "neat": NEAT}


def learner_type(name: str) -> type[Learner]:
    require_known("algorithm", name, LEARNERS)
    return LEARNERS[name]
