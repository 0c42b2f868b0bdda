"""What `train` uses for each game and algorithm, where that differs from the options' own defaults."""

from typing import Any

_ANY: dict[str, Any] = {"observation": "features", "steps": 10_000_000}

_TUNED: dict[tuple[str, str], dict[str, Any]] = {
    ("snake", "pqn"): {"steps": 16_000_000, "gamma": 0.995, "hidden": (96, 64), "learning_rate": 1.5e-3},
    ("snake", "dqn"): {"steps": 16_000_000},
    ("snake", "es"): {"steps": 80_000_000, "horizon": 200},
    ("pacman", "pqn"): {"steps": 16_000_000, "reward_scale": 0.01},
    ("pacman", "dqn"): {"steps": 10_000_000, "reward_scale": 0.01, "gamma": 0.95},
    ("pacman", "es"): {"steps": 40_000_000},
}


def defaults(game: str, algo: str) -> dict[str, Any]:
    return _ANY | _TUNED.get((game, algo), {})
