"""pacjax train"""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from pacjax import training
from pacjax.cli import _flags
from pacjax.core.options import Options
from pacjax.runs.config import DEFAULT_ALGO, RunOptions, option_groups, overlaid, read_recipe
from pacjax.runs.defaults import defaults

_WITH_RESUME = ("steps", "minutes", "quiet")


@dataclasses.dataclass(frozen=True)
class TrainOptions(Options):
    """What to train, and where."""

    algo: str = DEFAULT_ALGO
    """pqn, dqn or es. Give it, and the game, before --help to see their options."""
    out: str | None = None
    """The run folder. Default: a new one under runs/."""
    recipe: str | None = None
    """A TOML file with the game and any of these options. Flags override it."""
    resume: str | None = None
    """A run folder to go on with. --steps or --minutes sets a new total."""
    quiet: bool = False
    """Show no progress."""


def main(args: Sequence[str]) -> None:
    game, args = _flags.split_game(args)
    run = _resume(game, args) if _flags.peek(args, "--resume") else _train(game, args)
    print(run.path)


def _train(game: str | None, args: list[str]) -> training.Run:
    recipe_file = _flags.peek(args, "--recipe")
    recipe = read_recipe(Path(recipe_file)) if recipe_file else {}
    if game is not None and recipe.get("game", game) != game:
        raise ValueError(f"{recipe_file} is a recipe for {recipe['game']}, not for {game}")
    game, algo = recipe.pop("game", game), _flags.peek(args, "--algo") or recipe.get("algo", DEFAULT_ALGO)
    if not _flags.wants_help(args):
        _flags.require_game(game)
    groups = option_groups(game, algo) if game else [RunOptions]
    shown = overlaid(defaults(game, algo), recipe) | {"steps": None, "minutes": None} if game else {}
    flags = _flags.parse(f"train {game or 'GAME'}", args, [TrainOptions, *groups], shown)
    flags.pop("recipe", None)
    return training.train(_flags.require_game(game), **overlaid(recipe, flags))


def _resume(game: str | None, args: list[str]) -> training.Run:
    others = [
        word
        for word in args
        if word.startswith("--") and word[2:].partition("=")[0] not in (*_WITH_RESUME, "resume", "help")
    ]
    if game or others:
        allowed = ", ".join(f"--{name}" for name in _WITH_RESUME)
        raise ValueError(
            f"a resumed run keeps its settings, so {game or others[0]} cannot be given; only {allowed} can"
        )
    flags = _flags.parse("train", args, [TrainOptions, RunOptions])
    return training.resume(flags.pop("resume"), **flags)
