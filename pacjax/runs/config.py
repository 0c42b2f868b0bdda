"""Everything that decides a training run, gathered from defaults, a recipe, flags or `config.json`."""

import dataclasses
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pacjax.core.env import Env, EnvOptions
from pacjax.core.options import Options, Range, Seed, Size, refuse_unknown
from pacjax.games import game_type, make
from pacjax.learn import learner_type
from pacjax.learn.learner import Learner, LearnerOptions
from pacjax.mazes.sources import self_contained
from pacjax.runs.defaults import defaults

DEFAULT_ALGO = "pqn"


@dataclasses.dataclass(frozen=True)
class RunOptions(Options):
    """Options of the run."""

    seed: Seed = 0
    """Decides the weights at the start and every game."""
    steps: Annotated[int, Range(1)] | None = None
    """Budget, in rounds of all games together. The last update is played in full."""
    minutes: Annotated[float, Range(0.001)] | None = None
    """Budget in time, instead of steps."""
    checkpoint_seconds: Size = 30.0
    """Time between saves."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.steps is not None and self.minutes is not None:
            raise ValueError("give a budget in steps or in minutes, not both")


def option_groups(game: str, algo: str) -> list[type[Options]]:
    return [RunOptions, game_type(game).options_type, EnvOptions, learner_type(algo).options_type]


def overlaid(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes`, where a new budget replaces the old one of either kind."""
    budget = {"steps": None, "minutes": None}
    changes = {name: value for name, value in changes.items() if not (name in budget and value is None)}
    return {**base, **(budget if budget.keys() & changes else {}), **changes}


@dataclasses.dataclass(frozen=True)
class Config:
    game: str
    algo: str
    run: RunOptions
    env: dict[str, Any]  # the options of `make`
    learner: LearnerOptions

    @classmethod
    def of(cls, game: str, algo: str = DEFAULT_ALGO, **options: Any) -> Self:
        _, rules, _, _ = groups = option_groups(game, algo)
        refuse_unknown(options, *groups)
        options = overlaid(defaults(game, algo), options)
        env = vars(rules.among(options)) | vars(EnvOptions.among(options))
        if "maze" in env:
            make(game, maze=env["maze"])  # so that a faulty file is still named in the error
            env["maze"] = self_contained(env["maze"])
        return cls(game, algo, RunOptions.among(options), env, learner_type(algo).options_type.among(options))

    def flat(self) -> dict[str, Any]:
        """The arguments of `of` that give this config."""
        return {"game": self.game, "algo": self.algo, **vars(self.run), **self.env, **vars(self.learner)}

    def make_learner(self, env: Env) -> Learner:
        return learner_type(self.algo)(env, self.learner)


def read_recipe(path: Path) -> dict[str, Any]:
    """A recipe is a TOML file of `train`'s arguments. A maze file may lie beside it."""
    try:
        recipe = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(f"{path}: not UTF-8 text; save the recipe as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path}: not valid TOML: {error}") from None
    recipe = {name.replace("-", "_"): value for name, value in recipe.items()}
    if "game" not in recipe:
        raise ValueError(f'{path}: the recipe names no game; add a line such as game = "snake"')

    def located(maze: Any) -> Any:
        if isinstance(maze, list):
            return [located(each) for each in maze]
        is_beside = isinstance(maze, str) and "\n" not in maze and (path.parent / maze).is_file()
        return str(path.parent / maze) if is_beside else maze

    return {name: located(value) if name == "maze" else value for name, value in recipe.items()}
