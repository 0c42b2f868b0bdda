"""Pacman, Snake and their kin as pure JAX functions. Names load on first use, so importing this is free."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pacjax import mazes
    from pacjax.core.env import Env, TimeStep
    from pacjax.core.game import Game, Observation, Seat
    from pacjax.core.player import Player, View, register_player
    from pacjax.core.rollout import rollout
    from pacjax.core.vec import VecEnv
    from pacjax.games import make, make_vec, register
    from pacjax.runs.evaluate import evaluate
    from pacjax.runs.policy import load
    from pacjax.runs.tournament import tournament
    from pacjax.runs.tune import tune
    from pacjax.training import resume, train
    from pacjax.view.gif import replay

__version__ = "0.2.1"

__all__ = [
    "Env",
    "Game",
    "Observation",
    "Player",
    "Seat",
    "TimeStep",
    "VecEnv",
    "View",
    "evaluate",
    "load",
    "make",
    "make_vec",
    "mazes",
    "register",
    "register_player",
    "replay",
    "resume",
    "rollout",
    "tournament",
    "train",
    "tune",
]

_HOMES = {
    "core.env": ("Env", "TimeStep"),
    "core.game": ("Game", "Observation", "Seat"),
    "core.player": ("Player", "View", "register_player"),
    "core.rollout": ("rollout",),
    "core.vec": ("VecEnv",),
    "games": ("make", "make_vec", "register"),
    "runs.evaluate": ("evaluate",),
    "runs.policy": ("load",),
    "runs.tournament": ("tournament",),
    "runs.tune": ("tune",),
    "training": ("resume", "train"),
    "view.gif": ("replay",),
}


def __getattr__(name: str) -> Any:
    if name == "mazes":
        return import_module("pacjax.mazes")
    for home, names in _HOMES.items():
        if name in names:
            import_module("pacjax.runs.trained")  # which names the shipped players, for the layers below it
            return getattr(import_module(f"pacjax.{home}"), name)
    raise AttributeError(f"module 'pacjax' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
