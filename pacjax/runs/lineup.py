"""Seats a player who is given as a built-in name, a run folder, a policy file, a team file,
`FILE.py:NAME` or a Player."""

import json
import os
import runpy
from pathlib import Path
from typing import Any

from pacjax.core.env import Env
from pacjax.core.options import Fraction, checked
from pacjax.core.player import Player, named_players, with_epsilon
from pacjax.games import default_seats, make
from pacjax.learn.policy import Blueprint, Policy
from pacjax.runs import trained
from pacjax.runs.policy import POLICY_FILE, load
from pacjax.runs.reuse import reused

PlayerSource = str | os.PathLike[str] | Player


def found(game: str, source: PlayerSource) -> str | Player:
    """Loads what is a path. A built-in name wins over a folder of that name, but for a run called
    `trained`, which is a natural name for one's own."""
    if isinstance(source, Player):
        return source
    if source == trained.NAME and Path(source, POLICY_FILE).is_file():
        return load(source)
    if isinstance(source, str) and (
        _is_named(game, source) or (source.isidentifier() and not Path(source).exists())
    ):
        return source
    file, _, name = os.fspath(source).rpartition(":")
    if file.endswith(".py"):
        player = runpy.run_path(str(Path(file).expanduser())).get(name)
        if not isinstance(player, Player):
            raise ValueError(f"{file} defines no Player named {name}")
        return player
    if Path(source).suffix == ".py":
        from pacjax.adapters import berkeley

        return berkeley.team(source)
    return load(source)


def _is_named(game: str, source: str) -> bool:
    return any(source in named_players(game, *seat) for seat in default_seats(game).items())


def make_with_opponent(game: str, options: dict[str, Any]) -> Env:
    if options.get("opponent") is not None:
        options = options | {"opponent": found(game, options["opponent"])}
    return reused(make(game, **options), options.get("opponent"))


def playing_env(game: str, options: dict[str, Any]) -> Env:
    """Players observe for themselves, if at all, and are quickest on the state that `vector` goes with."""
    has_vector = all("vector" in seat.observations for seat in default_seats(game).values())
    return make_with_opponent(game, {"observation": "vector" if has_vector else None} | options)


def training_env(game: str, options: dict[str, Any]) -> Env:
    """Mirrored, as a policy always sees its seat."""
    return make_with_opponent(game, options | {"mirror": True})


def lineup(game: str, source: PlayerSource, epsilon: float, options: dict[str, Any]) -> tuple[Env, Player]:
    """The environment and its player. For a policy, options left out are those that it was trained on."""
    player = found(game, source)
    if isinstance(player, Policy) and player.act.game == game:
        asked = options.get("observation")
        if isinstance(player.act, Blueprint) and asked not in (None, player.act.observation):
            raise ValueError(f"this policy observes {player.act.observation}, not {asked}")
        if options.get("seat") in (None, player.act.seat, default_seats(game)[player.act.seat].twin):
            inherited = json.loads(player.trained_on)
            if not _is_named(game, inherited.get("opponent")):  # a policy file must not name code to run
                inherited.pop("opponent", None)
            options = inherited | options
    env = playing_env(game, options)
    seated = env.player(player)
    return env, with_epsilon(seated, epsilon) if checked("epsilon", epsilon, Fraction) else seated
