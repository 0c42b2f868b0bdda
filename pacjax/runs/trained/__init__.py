"""The policies that ship with the package. Importing this names them `trained`, in every built-in game.

Each file is the `policy.safetensors` of the recipe `train/trained/` with the same name.
"""

import json
from pathlib import Path
from typing import Any

from pacjax.core.game import Game
from pacjax.core.player import RANDOM, Player, register_player
from pacjax.games.mspacman.holding import held

NAME = "trained"
_FILES = {
    ("snake", "snake"): "snake",
    ("pacman", "pacman"): "pacman",
    ("pacman", "ghosts"): "pacman-ghosts",
    ("dots", "pacman"): "dots",
    ("mspacman", "attacker"): "mspacman-attacker",
    ("mspacman", "defenders"): "mspacman-defenders",
    ("capture", "red"): "capture",
    ("capture", "blue"): "capture",
    ("agar", "bots"): "agar",
}
_SMALL_SNAKE = 5


def ships(game: Game, seat: str) -> bool:
    return (game.name, seat) in _FILES


def file_of(game: Game, seat: str) -> Path:
    is_large = game.name == "snake" and game.board_shape[0] > _SMALL_SNAKE
    return Path(__file__).with_name(f"{'snake-large' if is_large else _FILES[game.name, seat]}.safetensors")


class _Unread(Player):
    """Stands for a policy until it is seated."""

    def fitted_to(self, game: Game, seat: str) -> Any:
        from pacjax.runs.policy import load

        policy = load(file_of(game, seat)).fitted_to(game, seat)
        ticks = json.loads(policy.trained_on).get("repeat")
        return held(policy, ticks) if ticks else policy


for _game, _seat in _FILES:
    register_player(_game, _seat, NAME, _Unread(RANDOM.act))
