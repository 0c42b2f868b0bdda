"""Flags from option classes. Which classes apply depends on the game, so that is picked out first."""

import contextlib
import dataclasses
import io
import itertools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import tyro
from tyro.constructors import ConstructorRegistry, PrimitiveConstructorSpec, PrimitiveTypeInfo

from pacjax.core.env import EnvOptions
from pacjax.core.options import Count, Fraction, Options, Seed
from pacjax.core.player import Player
from pacjax.games import GAMES, game_type
from pacjax.mazes import Maze
from pacjax.runs.config import RunOptions, chosen_algo, option_groups, overlaid, read_recipe
from pacjax.runs.defaults import defaults
from pacjax.runs.lineup import PlayerSource
from pacjax.runs.policy import load

_REGISTRY = ConstructorRegistry()


@dataclasses.dataclass(frozen=True)
class PlayOptions(Options):
    """Who plays, and how."""

    player: str | None = None
    """A built-in name, a run, a policy file, a team file or FILE.py:NAME. A policy brings its options."""
    generation: Count | None = None
    """Of an evolution run: play that generation's fittest member, and not the champion."""
    seed: Seed = 0
    """Decides every game."""
    epsilon: Fraction = 0.0
    """Chance of a random move in place of the player's."""


@dataclasses.dataclass(frozen=True)
class SetUpOptions(Options):
    """What to train."""

    algo: str | None = None
    """See pacjax list. Give it, and the game, before --help to see their options."""
    recipe: str | None = None
    """A TOML file with the game and any of these options. Flags override it."""
    neat_config: str | None = None
    """A neat-python config file. A recipe and flags override it."""
    quiet: bool = False
    """Show no progress."""


def split_game(args: Sequence[str]) -> tuple[str | None, list[str]]:
    """The game, which stands before the flags or after them, and the other words."""
    if args and not args[0].startswith("-"):
        return args[0], list(args[1:])
    if args and args[-1] in GAMES and args[-2] not in ("--seat", "--out", "--resume"):
        return args[-1], list(args[:-1])
    return None, list(args)


def peek(args: Sequence[str], flag: str) -> str | None:
    words = [part for word in args for part in (word.split("=", 1) if word.startswith("--") else [word])]
    return dict(itertools.pairwise(words)).get(flag)


def game_groups(game: str | None) -> list[type[Options]]:
    return [EnvOptions] if game is None else [game_type(game).options_type, EnvOptions]


def require(value: str | None, what: str) -> str:
    if value is None:
        raise ValueError(f"give {what}")
    return value


def require_game(game: str | None) -> str:
    return require(game, f"a game first; choose from: {', '.join(GAMES)}")


def parse(
    usage: str, args: Sequence[str], groups: Sequence[type[Options]], defaults: Mapping[str, Any] = {}
) -> dict[str, Any]:
    """The options that `args` names, and no others. They are checked later, with the rest."""
    unchecked: list[type[Options]] = [
        type(group.__name__, (group,), {"__post_init__": lambda _: None, "__doc__": group.__doc__})
        for group in groups
    ]
    fields = [(_title(group), group, dataclasses.field(default=group.among(defaults))) for group in unchecked]
    parsed = run_tyro(dataclasses.make_dataclass("Flags", fields, frozen=True), usage, args)
    named = {word[2:].partition("=")[0].replace("-", "_") for word in args if word.startswith("--")}
    values = {name: value for group in vars(parsed).values() for name, value in vars(group).items()}
    return {name: value for name, value in values.items() if {name, f"no_{name}"} & named}


def parse_play(
    command: str, args: Sequence[str], own: type[Options]
) -> tuple[str, PlayerSource, dict[str, Any]]:
    """The game, the player and the other options of a command in which somebody plays."""
    game, args = split_game(args)
    if not wants_help(args):
        require_game(game)
    options = parse(f"{command} {game or 'GAME'}", args, [PlayOptions, own, *game_groups(game)])
    player = require(options.pop("player", None), "--player: a built-in name, a run folder or a policy file")
    generation = options.pop("generation", None)
    return require_game(game), player if generation is None else load(player, generation), options


def parse_training(command: str, args: Sequence[str], *own: type[Options]) -> tuple[str, dict[str, Any]]:
    """The game and the options of a command that trains, its recipe's among them."""
    game, args = split_game(args)
    recipe_file = peek(args, "--recipe")
    recipe = read_recipe(Path(recipe_file)) if recipe_file else {}
    if game is not None and recipe.get("game", game) != game:
        raise ValueError(f"{recipe_file} is a recipe for {recipe['game']}, not for {game}")
    game = recipe.pop("game", game)
    if game is None and wants_help(args):
        parse(f"{command} GAME", args, [*own, SetUpOptions, RunOptions])
    game = require_game(game)
    neat_config = peek(args, "--neat-config") or recipe.get("neat_config")
    algo = chosen_algo(game, peek(args, "--algo") or recipe.get("algo"), neat_config)
    groups = [*own, SetUpOptions, *option_groups(game, algo)]
    flags = parse(
        f"{command} {game}", args, groups, overlaid(defaults(game, algo), recipe) if wants_help(args) else {}
    )
    flags.pop("recipe", None)
    return game, overlaid(recipe, flags)


def wants_help(args: Sequence[str]) -> bool:
    return "-h" in args or "--help" in args


def run_tyro(target: Any, usage: str, args: Sequence[str]) -> Any:
    """Like `tyro.cli`, but a mistake is a ValueError of one line and not a box."""
    complaint = io.StringIO()
    try:
        with contextlib.redirect_stderr(complaint):
            config = (tyro.conf.OmitArgPrefixes,)
            return tyro.cli(
                target, prog=f"pacjax {usage}", description="", args=args, config=config, registry=_REGISTRY
            )
    except SystemExit as stop:
        if not stop.code:
            raise
        text = re.sub(r"\x1b\[[0-9;]*m|╭.*╮|[│─╰╯]", " ", complaint.getvalue())
        problem = re.split(r"Argument helptext|For full\s+helptext", text)[0].strip()
        raise ValueError(f"{problem}; see pacjax {usage} --help") from None


def _title(group: type[Options]) -> str:
    return group.__name__.removesuffix("Options").lower() or "game"


@_REGISTRY.primitive_rule
def _as_text(info: PrimitiveTypeInfo) -> PrimitiveConstructorSpec | None:
    """Players and mazes are objects in the library, and words here."""
    members = get_args(info.type)
    if Player not in members and Maze not in members:
        return None
    return PrimitiveConstructorSpec(
        nargs=1 if Player in members else "*",
        metavar="PLAYER" if Player in members else "MAZE [MAZE ...]",
        instance_from_str=lambda words: words[0] if len(words) == 1 else tuple(words),
        is_instance=lambda _: True,
        str_from_instance=lambda value: list(value) if isinstance(value, tuple) else [str(value)],
    )
