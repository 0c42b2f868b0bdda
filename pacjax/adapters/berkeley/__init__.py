"""Lets a team file of Berkeley's Capture the Flag contest play, unchanged, on our rules.

A team file is code, and is executed. It gets a process of its own, which keeps its crashes and endless loops
out of a tournament, but is no sandbox.
"""

import functools
import os
import warnings
from pathlib import Path
from typing import Any, Self

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.experimental import io_callback

from pacjax.adapters.berkeley.packing import pack
from pacjax.adapters.berkeley.referee import Clock, Referee
from pacjax.core import moves
from pacjax.core.game import Game
from pacjax.core.player import HostPlayer, View
from pacjax.games.capture import Capture, rules

__all__ = ["Clock", "team"]

# A player's params are its place in this list, so all team files share one compilation.
_teams: list["_Team"] = []


def team(path: str | os.PathLike[str], *, clock: Clock | None = None, **options: Any) -> HostPlayer:
    """The team in the file, as a player. `options` go to its `createTeam`."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise ValueError(f"no team file at {path}")
    _teams.append(_Team(file, clock or Clock(), options))
    return _TeamPlayer(_act, np.int32(len(_teams) - 1), np.bool_(False))


class _Team:
    def __init__(self, file: Path, clock: Clock, options: dict[str, Any]) -> None:
        self.file = file
        self.referees = [Referee(file.resolve(), colour, clock, options) for colour in (0, 1)]


class _TeamPlayer(HostPlayer):
    """Its memory says whether the agent has had a turn in this game."""

    def fitted_to(self, game: Game, seat: str) -> Self:
        if not isinstance(game, Capture):
            raise ValueError(f"a team file plays capture, not {game.name}")
        return self

    def finish(self, game: Game, seat: str, state: Any) -> None:
        own = _teams[self.params]
        referee = own.referees[game.seats[seat].agents[0]]
        if referee.offence:
            warnings.warn(f"{own.file} forfeits a game: {referee.offence}", stacklevel=1)
        referee.finish(pack(game.visible(state, game.seats[seat].agents[0], jnp.uint32(0))))


def _act(number: Array, has_moved: Array, view: View, random: Array) -> tuple[Array, Array]:
    is_asked = ~rules.is_over(view.state) & ~view.game.is_a_pass(view.state)
    ask = functools.partial(_ask, view.game, view.agent)
    arguments = number, has_moved, is_asked, view.state.maze, pack(view.state), view.legal, random
    return io_callback(ask, jax.ShapeDtypeStruct((), jnp.int32), *arguments), jnp.bool_(True)


def _ask(game: Capture, agent: int, *arguments: Any) -> np.int32:
    number, has_moved, is_asked, maze, sight, legal, random = (
        np.asarray(value).tolist() for value in arguments
    )
    referee = _teams[number].referees[agent % 2]
    if agent < 2 and not has_moved:
        referee.start(str(game.board.mazes[maze]), game.options.length, random)
    return np.int32(referee.move(agent, sight, legal) if is_asked else moves.STOP)
