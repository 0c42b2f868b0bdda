"""Lets a second evaluation, replay or run on the same environment use the programs of the first."""

import dataclasses
import functools
from collections.abc import Hashable

from pacjax.core.env import Env
from pacjax.games import is_built_in
from pacjax.mazes.pool import MazeOptions

_KEPT = 32


@dataclasses.dataclass(frozen=True)
class _Described:
    description: Hashable
    env: Env = dataclasses.field(compare=False)


def reused(env: Env, opponent: object) -> Env:
    """A recent environment that is the same as `env`, or else `env`. JAX knows environments by identity.

    Only with a built-in game and a built-in `opponent` is it certain that the options decide all.
    """
    names = {name for seat in env.opponents for name in env.game.seats[seat].players}
    is_known = opponent is None or (isinstance(opponent, str) and opponent in names)
    if not (is_known and is_built_in(type(env.game))):
        return env
    options = env.game.options
    if isinstance(options, MazeOptions):  # whose files may have changed
        options = dataclasses.replace(options, maze=options.self_contained())
    description = options, env.seat, env.observation, env.max_steps, env.mirror, opponent
    return _first(_Described(description, env))


@functools.lru_cache(_KEPT)
def _first(described: _Described) -> Env:
    return described.env
