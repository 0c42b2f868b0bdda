"""The games by name, and the two ways to make an environment of one."""

from typing import Any

from pacjax.core.env import Env, EnvOptions
from pacjax.core.game import Game
from pacjax.core.options import refuse_unknown, require_known
from pacjax.core.vec import VecEnv
from pacjax.games.dots import Dots
from pacjax.games.pacman import Pacman
from pacjax.games.snake import Snake

GAMES: dict[str, type[Game]] = {game.name: game for game in (Snake, Pacman, Dots)}


def game_type(name: str) -> type[Game]:
    require_known("game", name, GAMES)
    return GAMES[name]


def make(game: str, **options: Any) -> Env:
    """One game. `options` are the game's own, and `seat`, `opponent`, `observation` and `max_steps`."""
    rules = game_type(game)
    refuse_unknown(options, rules.options_type, EnvOptions)
    return Env(rules(rules.options_type.among(options)), EnvOptions.among(options))


def make_vec(game: str, num_envs: int, **options: Any) -> VecEnv:
    """`num_envs` games that step together and restart on their own. `options` are those of `make`."""
    return VecEnv(make(game, **options), num_envs)
