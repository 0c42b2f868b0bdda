"""Searches for a learner's best settings with Optuna."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jax

from pacjax.core.env import Env
from pacjax.core.extras import import_extra
from pacjax.core.options import Count, checked, require_known
from pacjax.core.rollout import play_episodes
from pacjax.learn import learner_type
from pacjax.runs.config import Config, recipe_text
from pacjax.runs.files import write_atomically
from pacjax.runs.folder import Run
from pacjax.runs.lineup import training_env
from pacjax.runs.trainer import Trainer
from pacjax.runs.warm_start import first_policy

if TYPE_CHECKING:
    import optuna

DEFAULT_TRIALS, DEFAULT_SCORING_EPISODES = 10, 500
_STAGES = 4  # a trial is scored, and may be pruned, this many times
_UNPRUNED_TRIALS, _RANDOM_TRIALS = 3, 5
_STUDY_FILE, _RECIPE_FILE = "study.db", "best.toml"
_SCORING_SEED = 2**32 - 1


def tune(
    game: str,
    algo: str | None = None,
    trials: int = DEFAULT_TRIALS,
    *,
    out: str | os.PathLike[str] | None = None,
    space: Mapping[str, Any] | None = None,
    scoring_episodes: int = DEFAULT_SCORING_EPISODES,
    prune: bool = True,
    quiet: bool = False,
    **options: Any,
) -> Path:
    """Runs trials until the study in `out` has `trials` of them, and returns the recipe of the best.

    A trial is a run with `options`, rated by its policy's mean score. `space` has, for each setting to vary,
    a list of values or a range: `low`, `high`, and `log` or `step`. The default is the learner's own, less
    what `options` sets.
    """
    optuna = import_extra("optuna", "tune")
    trials, episodes = checked("trials", trials, Count), checked("scoring_episodes", scoring_episodes, Count)
    base = Config.of(game, algo, **options)
    if space is None:
        space = {
            name: values
            for name, values in learner_type(base.algo).search_space.items()
            if name not in options
        }
    distributions = {name: _distribution(base, name, values) for name, values in space.items()}
    if not distributions:
        raise ValueError("nothing is left to tune; give fewer options, or a space")
    env = training_env(game, base.env)
    learner = base.make_learner(env)
    if base.run.start_from:
        first_policy(base.run.start_from, learner)

    if out is not None and Path(out, _STUDY_FILE).expanduser().is_file():
        folder = Path(out).expanduser()
    else:
        with Run.create(f"tune-{game}-{base.algo}", out) as claimed:
            folder = claimed.path
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = _open_study(folder / _STUDY_FILE, base, {"space": space, "scoring_episodes": episodes}, prune)
    states = optuna.trial.TrialState

    def config_of(params: dict[str, Any]) -> Config:
        return Config.of(
            **base.flat() | {name: _setting(space[name], value) for name, value in params.items()}
        )

    def save_best() -> None:
        if study.get_trials(states=[states.COMPLETE]):
            best = study.best_trial
            heading = f"# Trial {best.number} of the study, with a mean score of {best.value:g}.\n"
            write_atomically(folder / _RECIPE_FILE, (heading + recipe_text(config_of(best.params))).encode())

    for _ in range(trials - len(study.get_trials(states=[states.COMPLETE, states.PRUNED]))):
        trial = study.ask(distributions)
        score, verdict = _run_trial(trial, lambda params: Trainer(config_of(params), env), env, episodes)
        study.tell(trial, score, states.PRUNED if score is None else states.COMPLETE)
        save_best()
        if not quiet:
            settings = " ".join(
                f"{name}={value:.4g}" if type(value) is float else f"{name}={value}"
                for name, value in trial.params.items()
            )
            print(f"trial {trial.number}: {verdict}  {settings}", file=sys.stderr, flush=True)
    save_best()
    if not (folder / _RECIPE_FILE).exists():
        raise ValueError(f"no trial in {folder} ran to its end")
    return folder / _RECIPE_FILE


def _run_trial(trial: "optuna.Trial", trainer_of: Any, env: Env, episodes: int) -> tuple[float | None, str]:
    """Its score, or None if it was cut short; and what to say of it."""
    try:
        trainer = trainer_of(trial.params)
        trainer.start()
        for stage in range(1, _STAGES + 1):
            while trainer.progress < stage / _STAGES:
                trainer.advance()
            outcomes = play_episodes(
                env, env.player(trainer.policy()), jax.random.key(_SCORING_SEED), episodes
            )
            score = float(outcomes.score.mean())
            trial.report(score, stage)
            if trainer.progress < 1 and trial.should_prune():
                return None, f"pruned at {score:.2f}"
    except (FloatingPointError, ValueError) as error:
        return None, f"dropped, as {error}"
    return score, f"score {score:.2f}"


def _open_study(file: Path, base: Config, search: dict[str, Any], prune: bool) -> "optuna.Study":
    import optuna
    import sqlalchemy

    url = sqlalchemy.URL.create("sqlite", database=str(file)).render_as_string()
    pruner = optuna.pruners.MedianPruner(_UNPRUNED_TRIALS) if prune else optuna.pruners.NopPruner()
    try:
        study = optuna.create_study(
            storage=url, study_name="pacjax", direction="maximize", pruner=pruner, load_if_exists=True
        )
    except sqlalchemy.exc.DatabaseError as error:
        raise ValueError(f"cannot read the study {file}: {error.orig}") from None
    settings = json.loads(json.dumps(base.flat() | search))
    for name, value in study.user_attrs.get("settings", {}).items():
        if settings.get(name) != value:
            raise ValueError(f"{file} is a study with another {name} ({value}); give that, or another folder")
    study.set_user_attr("settings", settings)
    left_by_a_stopped_process = study.get_trials(states=[optuna.trial.TrialState.RUNNING])
    for trial in left_by_a_stopped_process:
        study.tell(trial.number, state=optuna.trial.TrialState.FAIL)
    # A resumed study must not draw its first trials again.
    study.sampler = optuna.samplers.TPESampler(
        n_startup_trials=_RANDOM_TRIALS, seed=(base.run.seed + len(study.trials)) % 2**32
    )
    return study


def _distribution(base: Config, name: str, values: Any) -> "optuna.distributions.BaseDistribution":
    from optuna import distributions

    require_known("setting to tune", name, base.learner.names())
    try:
        for value in values if isinstance(values, list | tuple) else (values["low"], values["high"]):
            checked(name, value, base.learner.hints()[name])
        if isinstance(values, list | tuple):
            return distributions.CategoricalDistribution([json.dumps(value) for value in values])
        is_whole = type(getattr(base.learner, name)) is int
        return (distributions.IntDistribution if is_whole else distributions.FloatDistribution)(**values)
    except (KeyError, TypeError):
        raise ValueError(
            f"the space of {name} must be a list, or have low, high and perhaps log or step"
        ) from None


def _setting(values: Any, drawn: Any) -> Any:
    """Choices are stored as JSON, since Optuna's cannot be lists."""
    return json.loads(drawn) if isinstance(values, list | tuple) else drawn
