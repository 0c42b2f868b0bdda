"""The games by name, and the two ways to make an environment of one."""

import functools
from collections.abc import Mapping
from typing import Any

from pacjax.core.env import Env, EnvOptions
from pacjax.core.game import Game, Seat
from pacjax.core.options import refuse_unknown, require_known
from pacjax.core.vec import VecEnv
from pacjax.games.agar import Agar
from pacjax.games.capture import Capture
from pacjax.games.dots import Dots
from pacjax.games.mspacman import MsPacman
from pacjax.games.pacman import Pacman
from pacjax.games.snake import Snake

GAMES: dict[str, type[Game]] = {game.name: game for game in (Snake, Pacman, Dots, MsPacman, Capture, Agar)}


def register(game: type[Game]) -> type[Game]:
    """Makes a game of your own known by its name, to every function and command. Works as a decorator."""
    if game.name in GAMES and is_built_in(GAMES[game.name]):
        raise ValueError(f"{game.name} is the name of a built-in game")
    GAMES[game.name] = game
    default_seats.cache_clear()
    return game


def is_built_in(game: type[Game]) -> bool:
    return game.__module__.startswith(__name__)


def game_type(name: str) -> type[Game]:
    require_known("game", name, GAMES)
    return GAMES[name]


@functools.cache
def default_seats(game: str) -> Mapping[str, Seat]:
    rules = game_type(game)
    return rules(rules.options_type()).seats


def make(game: str, *, mirror: bool = False, **options: Any) -> Env:
    """One game. `options` are the game's own, and `seat`, `opponent`, `observation` and `max_steps`.

    With `mirror`, a seat that is the mirror image of another observes and acts as that one would.
    """
    rules = game_type(game)
    refuse_unknown(options, rules.options_type, EnvOptions)
    return Env(rules(rules.options_type.among(options)), EnvOptions.among(options), mirror=mirror)


def make_vec(game: str, num_envs: int, *, sharded: bool = False, **options: Any) -> VecEnv:
    """`num_envs` games that step together and restart on their own. `options` are those of `make`."""
    return VecEnv(make(game, **options), num_envs, sharded=sharded)
