"""Elo ratings from the results of a round robin, by the model of Bradley and Terry."""

import numpy as np
from scipy.special import expit

_MEAN, _POINTS_PER_LOGIT = 1500, 400 / np.log(10)
_RESAMPLES, _INTERVAL = 500, (2.5, 97.5)
_MAX_ROUNDS, _TOLERANCE = 100, 1e-6


def ratings(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each player's rating, and the ends of its 95% interval, from drawing the seeds again.

    `points[seed, a, b]` is what `a` took from its games with `b` on that seed: 1 a win and 1/2 a tie.
    """
    seeds = len(points)
    draws = np.random.default_rng(0).multinomial(seeds, np.full(seeds, 1 / seeds), _RESAMPLES)
    low, high = np.percentile([_fit(totals) for totals in np.tensordot(draws, points, 1)], _INTERVAL, 0)
    return _fit(points.sum(0)), low, high


def _fit(points: np.ndarray) -> np.ndarray:
    """The likeliest ratings, by Newton's method. One made-up tie for each pair keeps them finite."""
    points = points + 0.5 * (1 - np.eye(len(points)))
    games, strength = points + points.T, np.zeros(len(points))
    for _ in range(_MAX_ROUNDS):
        chance = expit(strength[:, None] - strength)
        spread = games * chance * (1 - chance)
        # Adding 1 to the curvature holds the mean, which the results leave open, at zero.
        step = np.linalg.solve(np.diag(spread.sum(1)) - spread + 1, (points - games * chance).sum(1))
        strength += step / max(1, np.abs(step).max())
        if np.abs(step).max() < _TOLERANCE:
            break
    return _MEAN + _POINTS_PER_LOGIT * strength
