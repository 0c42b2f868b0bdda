"""What `train` uses for each game and algorithm, where that differs from the options' own defaults."""

from typing import Any

_ANY: dict[str, Any] = {"observation": "features", "steps": 10_000_000}

_TUNED: dict[tuple[str, str], dict[str, Any]] = {
    ("snake", "pqn"): {"steps": 10_000_000},
    ("snake", "dqn"): {"steps": 10_000_000},
    ("snake", "es"): {"steps": 60_000_000, "horizon": 200},
    ("pacman", "pqn"): {"steps": 10_000_000, "reward_scale": 0.01},
    ("pacman", "dqn"): {"steps": 10_000_000, "reward_scale": 0.01},
    ("pacman", "es"): {"steps": 40_000_000, "horizon": 400},
}


def defaults(game: str, algo: str) -> dict[str, Any]:
    return _ANY | _TUNED.get((game, algo), {})
