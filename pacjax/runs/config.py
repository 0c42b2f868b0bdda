"""Everything that decides a training run, gathered from defaults, a recipe, flags or `config.json`."""

import dataclasses
import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pacjax.core.env import Env, EnvOptions
from pacjax.core.options import Count, Options, Range, Seed, Size, refuse_unknown
from pacjax.games import game_type, make
from pacjax.learn import learner_type, make_learner
from pacjax.learn.learner import Learner
from pacjax.mazes.pool import MazeOptions
from pacjax.runs.defaults import default_algo, defaults
from pacjax.runs.files import read_text
from pacjax.runs.neat_config import read_neat_config

BUDGETS = ("steps", "minutes", "generations")
OPPONENT_FILE = "opponent.safetensors"  # as the opponent, it stands for the run's own copy of a policy
START_FILE = "start.safetensors"  # likewise, as start_from


@dataclasses.dataclass(frozen=True)
class RunOptions(Options):
    """Options of the run."""

    seed: Seed = 0
    """Decides the weights at the start and every game."""
    steps: Annotated[int, Range(1)] | None = None
    """Budget, in rounds of all games together. The last update is played in full."""
    minutes: Annotated[float, Range(0.001)] | None = None
    """Budget in time, instead of steps."""
    generations: Count | None = None
    """Budget in updates, instead of steps."""
    start_from: str | None = None
    """A run folder or a policy file, with the same network, whose weights this run starts with."""
    checkpoint_seconds: Size = 30.0
    """Time between saves."""
    tensorboard: bool = False
    """Also write the log for TensorBoard, at each save."""

    def __post_init__(self) -> None:
        super().__post_init__()
        given = [name for name in BUDGETS if getattr(self, name) is not None]
        if len(given) > 1:
            raise ValueError(f"give a budget in {given[0]} or in {given[1]}, not both")


def option_groups(game: str, algo: str) -> list[type[Options]]:
    return [RunOptions, game_type(game).options_type, EnvOptions, learner_type(algo).options_type]


def chosen_algo(game: str, algo: str | None, neat_config: object) -> str:
    if neat_config is not None and algo not in (None, "neat"):
        raise ValueError(f"a NEAT config cannot set up {algo}")
    return algo or (default_algo(game) if neat_config is None else "neat")


def overlaid(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes`, where a new budget replaces the old one of any kind."""
    budget = dict.fromkeys(BUDGETS)
    changes = {name: value for name, value in changes.items() if not (name in budget and value is None)}
    return {**base, **(budget if budget.keys() & changes else {}), **changes}


@dataclasses.dataclass(frozen=True)
class Config:
    game: str
    algo: str
    run: RunOptions
    env: dict[str, Any]  # the options of `make`
    learner: Options

    @classmethod
    def of(
        cls, game: str, algo: str | None = None, neat_config: str | Path | None = None, **options: Any
    ) -> Self:
        algo = chosen_algo(game, algo, neat_config)
        if neat_config is not None:
            options = read_neat_config(Path(neat_config).expanduser()) | options
        _, rules, _, _ = groups = option_groups(game, algo)
        refuse_unknown(options, *groups)
        options = overlaid(defaults(game, algo), options)
        if options.get("self_play") and options.get("opponent") is not None:
            raise ValueError("self-play makes its own opponents, so it takes no opponent")
        env = vars(rules.among(options)) | vars(EnvOptions.among(options))
        if issubclass(rules, MazeOptions):
            make(game, maze=env["maze"])  # so that a faulty file is still named in the error
            env["maze"] = rules.among(options).self_contained()
        return cls(game, algo, RunOptions.among(options), env, learner_type(algo).options_type.among(options))

    def flat(self) -> dict[str, Any]:
        """The arguments of `of` that give this config."""
        return {"game": self.game, "algo": self.algo, **vars(self.run), **self.env, **vars(self.learner)}

    def with_run(self, **changes: Any) -> Self:
        return dataclasses.replace(self, run=dataclasses.replace(self.run, **changes))

    def make_learner(self, env: Env) -> Learner:
        return make_learner(self.algo, env, self.learner)


def read_toml(path: Path) -> dict[str, Any]:
    """Names may be spelt as flags are, with hyphens."""
    try:
        return {name.replace("-", "_"): value for name, value in tomllib.loads(read_text(path)).items()}
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path}: not valid TOML: {error}") from None


def read_recipe(path: Path) -> dict[str, Any]:
    """A recipe is a TOML file of `train`'s arguments. The files that it names may lie beside it."""
    recipe = read_toml(path)
    if "game" not in recipe:
        raise ValueError(f'{path}: the recipe names no game; add a line such as game = "snake"')

    def located(file: Any) -> Any:
        if isinstance(file, list):
            return [located(each) for each in file]
        is_beside = isinstance(file, str) and "\n" not in file and (path.parent / file).is_file()
        return str(path.parent / file) if is_beside else file

    return {
        name: located(value) if name in ("maze", "neat_config", "start_from") else value
        for name, value in recipe.items()
    }


def recipe_text(config: Config) -> str:
    """TOML for `read_recipe`. JSON writes numbers, text and lists as TOML does."""
    settings = {name: value for name, value in config.flat().items() if value is not None}
    return "".join(f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in settings.items())
