"""Records an episode as an animated GIF."""

import io
import itertools
import os
from pathlib import Path
from typing import Any

import jax
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pacjax.core.env import Env, Outcome
from pacjax.core.options import Count, Seed, checked
from pacjax.core.player import Player
from pacjax.core.rollout import watch
from pacjax.runs.files import write_atomically
from pacjax.runs.lineup import PlayerSource, lineup

MAX_FRAMES = 1000
_SIDE, _MIN_TILE, _CAPTION = 420, 4, 24  # pixels
_FRAME_MS, _LAST_FRAME_MS = 100, 2000


def replay(
    game: str,
    player: PlayerSource,
    out: str | os.PathLike[str],
    *,
    seed: int = 0,
    epsilon: float = 0.0,
    max_frames: int = MAX_FRAMES,
    **options: Any,
) -> Outcome:
    """Draws the first episode that `evaluate` plays with this seed. Returns how it stood at the end."""
    path = Path(out).expanduser()
    if path.suffix.lower() != ".gif":
        raise ValueError(f"a replay is a GIF, so its name must end in .gif, not {path.name!r}")
    env, seated = lineup(game, player, epsilon, options)
    frames, outcome = _record(
        env, seated, checked("seed", seed, Seed), checked("max_frames", max_frames, Count)
    )
    durations = [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    content = io.BytesIO()
    frames[0].save(
        content, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0, optimize=False
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content.getvalue())
    return outcome


def _record(env: Env, player: Player, seed: int, max_frames: int) -> tuple[list[Image.Image], Outcome]:
    frames, font = [], ImageFont.load_default(_CAPTION * 0.6)
    tile_pixels = max(_MIN_TILE, _SIDE // max(env.game.board_shape))
    for episode, outcome in itertools.islice(watch(env, player, jax.random.key(seed)), max_frames):
        frames.append(_captioned(np.asarray(env.render(episode, tile_pixels)), outcome, font))
    return frames, outcome


def _captioned(picture: np.ndarray, outcome: Outcome, font: Any) -> Image.Image:
    frame = Image.fromarray(np.pad(picture, ((0, _CAPTION), (0, 0), (0, 0))))
    verdict = (
        "won" if outcome.won else "game over" if outcome.terminated else "time up" * bool(outcome.truncated)
    )
    text = f"score {outcome.score:g}    step {outcome.steps}    {verdict}"
    ImageDraw.Draw(frame).text((8, len(picture) + _CAPTION // 2), text, "white", font, anchor="lm")
    return frame.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
