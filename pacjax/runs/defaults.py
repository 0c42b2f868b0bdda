"""What `train` uses for each game and algorithm, where that differs from the options' own defaults."""

from typing import Any

from pacjax.games import default_seats

_ALGOS = {"dots": "neat", "agar": "ga"}

_TUNED: dict[tuple[str, str], dict[str, Any]] = {
    ("snake", "pqn"): {"steps": 16_000_000, "gamma": 0.995, "hidden": (96, 64), "learning_rate": 1.5e-3},
    ("snake", "dqn"): {"steps": 16_000_000},
    ("snake", "ppo"): {"steps": 8_000_000},
    ("pacman", "ppo"): {"steps": 8_000_000, "reward_scale": 0.01},
    ("dots", "ppo"): {"reward_scale": 0.01},
    ("snake", "es"): {"steps": 80_000_000, "horizon": 200},
    ("pacman", "pqn"): {"steps": 16_000_000, "reward_scale": 0.01},
    ("pacman", "dqn"): {"steps": 10_000_000, "reward_scale": 0.01, "gamma": 0.95},
    ("pacman", "es"): {"steps": 40_000_000},
    ("snake", "neat"): {"horizon": 200},
    ("pacman", "neat"): {"horizon": 500},
    ("dots", "neat"): {"observation": "neat", "population": 750, "until_clear": True},
    ("dots", "pqn"): {"steps": 16_000_000, "reward_scale": 0.01},
    ("snake", "ga"): {"horizon": 200},
    ("pacman", "ga"): {"horizon": 500},
    ("agar", "ga"): {"generations": 40, "lineups": 2, "episodes": 32, "trial_episodes": 32},
    ("agar", "pqn"): {"steps": 400_000, "num_envs": 32, "rollout_steps": 16, "minibatches": 8, "gamma": 0.9},
    ("dots", "dqn"): {"reward_scale": 0.01},
}


def default_algo(game: str) -> str:
    return _ALGOS.get(game, "pqn")


def defaults(game: str, algo: str) -> dict[str, Any]:
    tuned = _TUNED.get((game, algo), {})
    budget = {"generations": 200} if algo in ("neat", "ga") else {"steps": 10_000_000}
    has_features = all("features" in seat.observations for seat in default_seats(game).values())
    return (
        {"observation": "features" if has_features else None}
        | ({} if tuned.keys() & {"steps", "generations"} else budget)
        | tuned
    )
