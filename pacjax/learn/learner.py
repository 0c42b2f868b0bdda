"""What the training loop needs of a learner."""

import abc
import dataclasses
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array

from pacjax.core import devices
from pacjax.core.env import Env, Outcome
from pacjax.core.options import Fraction, Options, Size
from pacjax.learn.networks import Params
from pacjax.learn.policy import Blueprint, Script

State = TypeVar("State")
Figures = dict[str, Array]


@dataclasses.dataclass(frozen=True)
class RateOptions(Options):
    learning_rate: Size = 3e-3
    """Step size at the start of the run."""
    learning_rate_decay: Fraction = 1.0
    """The share of it that has gone, linearly, by the end."""

    def rate_at(self, progress: Array) -> Array:
        return self.learning_rate * (1 - self.learning_rate_decay * progress)


class Tally(struct.PyTreeNode):
    """Rounds played, and sums over the episodes that ended."""

    steps: Array
    episodes: Array
    score: Array
    wins: Array
    length: Array

    @classmethod
    def of(cls, outcome: Outcome, ended: Array, steps: Array | int) -> Self:
        def total(value: Array) -> Array:
            return jnp.where(ended, value, 0).sum(dtype=jnp.float32)

        return cls(
            jnp.float32(steps), total(ended), total(outcome.score), total(outcome.won), total(outcome.steps)
        )


class Learner(abc.ABC, Generic[State]):
    """Learns to play `env`'s seat. The state is a pytree of arrays, and holds all that a resume needs.

    The dials among the options may be traced values.
    """

    options_type: ClassVar[type[Options]]
    alerts: ClassVar[Mapping[str, str]] = {}  # what to tell the user when one of these figures is not zero
    takes_weights: ClassVar[bool] = False  # whether it has `with_weights`
    search_space: ClassVar[Mapping[str, Any]]  # the default of `tune`

    blueprint: Blueprint | Script

    def __init__(self, env: Env, options: Any) -> None:
        self.env, self.options = env, options
        self.num_devices = jax.device_count()

    @property
    def specs(self) -> Any:
        """How the state lies on those devices: a prefix of it, with partition specs as leaves."""
        return devices.SHARED

    @abc.abstractmethod
    def init(self, key: Array) -> State: ...

    @abc.abstractmethod
    def update(self, state: State, key: Array, progress: Array) -> tuple[State, Tally, Figures]:
        """Plays and learns, at `progress` (0 to 1) through the run. Also returns figures for the log.
        One named `solved` ends the run when it is true.

        It runs within `devices.on_each`, on this device's part of the state.
        """

    def with_weights(self, state: State, weights: Params) -> State:
        """The first state, with these as its policy."""
        raise NotImplementedError

    @abc.abstractmethod
    def weights(self, state: State) -> Params:
        """Those of the policy so far."""
