"""Scores a player over whole episodes."""

import dataclasses
from typing import Annotated, Any

import jax
import numpy as np
from numpy.typing import ArrayLike

from pacjax.core.options import Range, Seed, checked
from pacjax.core.rollout import play_episodes
from pacjax.runs.lineup import PlayerSource, lineup

DEFAULT_EPISODES = 1000
Episodes = Annotated[int, Range(1, 100_000_000)]


@dataclasses.dataclass(frozen=True)
class Evaluation:
    """Means over episodes, from the seat's side. Standard errors are 0 for a single episode."""

    episodes: int
    mean_score: float
    stderr: float
    win_rate: float
    mean_length: float  # in rounds
    length_stderr: float
    truncated_rate: float  # the share that `max_steps` cut off


def evaluate(
    game: str,
    player: PlayerSource,
    episodes: int = DEFAULT_EPISODES,
    *,
    seed: int = 0,
    epsilon: float = 0.0,
    **options: Any,
) -> Evaluation:
    """Plays every episode to its end. `epsilon` is the chance of a random move; `options` go to `make`."""
    episodes, key = checked("episodes", episodes, Episodes), jax.random.key(checked("seed", seed, Seed))
    env, seated = lineup(game, player, epsilon, options)
    outcomes = play_episodes(env, seated, key, episodes)
    mean_score, stderr = mean_and_error(outcomes.score)
    mean_length, length_stderr = mean_and_error(outcomes.steps)
    win_rate, truncated_rate = float(outcomes.won.mean()), float(outcomes.truncated.mean())
    return Evaluation(episodes, mean_score, stderr, win_rate, mean_length, length_stderr, truncated_rate)


def mean_and_error(samples: ArrayLike) -> tuple[float, float]:
    samples = np.asarray(samples, np.float64)
    return float(samples.mean()), float(samples.std() / np.sqrt(max(len(samples) - 1, 1)))
