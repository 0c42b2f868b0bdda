"""What the GIFs and the window show of an episode: its frames, and a line of figures."""

import functools
from typing import Any

import jax
import numpy as np
from jax import Array

from pacjax.core.env import Env, Outcome
from pacjax.core.game import Game

_MIN_TILE = 2  # pixels


class Camera:
    def __init__(self, env: Env, side: int) -> None:
        """The longer side of a frame is at most `side` pixels, if the board allows."""
        self.game, self.tile_pixels = env.game, max(_MIN_TILE, side // max(env.game.board_shape))
        self.steps_per_second = env.game.rounds_per_second / env.game.repeat
        self.glides = type(env.game).render_between is not Game.render_between

    def frame(self, before: Any, after: Any, phase: float, agent: int | None = None) -> np.ndarray:
        """Of two of the game's states; with `agent`, as a person who plays it may see them."""
        return np.asarray(_frame(self.game, self.tile_pixels, agent, before, after, np.float32(phase)))

    def caption(self, state: Any, outcome: Outcome) -> str:
        status = jax.device_get(_status(self.game, state))
        figures = {"score": outcome.score, **status, **({} if "time" in status else {"step": outcome.steps})}
        endings = {"won": outcome.won, "game over": outcome.terminated, "time up": outcome.truncated}
        verdict = next((words for words, holds in endings.items() if holds), "")
        return "   ".join([*(f"{name} {value + 0:.0f}" for name, value in figures.items()), verdict]).strip()


@functools.partial(jax.jit, static_argnums=(0, 1, 2))
def _frame(game: Game, pixels: int, agent: int | None, before: Any, after: Any, phase: Array) -> Array:
    if agent is not None:
        before, after = game.as_seen_by(before, agent), game.as_seen_by(after, agent)
    return game.render_between(before, after, phase, pixels)


@functools.partial(jax.jit, static_argnums=0)
def _status(game: Game, state: Any) -> dict[str, Array]:
    return game.status(state)
