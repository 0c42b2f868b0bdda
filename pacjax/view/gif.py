"""Records an episode as an animated GIF."""

import base64
import dataclasses
import io
import itertools
import os
from collections.abc import Iterator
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
from pacjax.view.camera import Camera

MAX_FRAMES = 2000
_SIDE, _CAPTION = 480, 24  # pixels
_FRAMES_PER_SECOND, _LAST_FRAME_MS = 25, 2000
_COLOURS = 255  # Pillow needs one more, to leave out what has not changed


@dataclasses.dataclass(frozen=True)
class Replay:
    """A notebook shows it inline."""

    gif: bytes = dataclasses.field(repr=False)
    outcome: Outcome  # how the episode stood in the last frame

    def _repr_html_(self) -> str:
        return f'<img alt="replay" src="data:image/gif;base64,{base64.b64encode(self.gif).decode()}">'


def replay(
    game: str,
    player: PlayerSource,
    out: str | os.PathLike[str] | None = None,
    *,
    seed: int = 0,
    epsilon: float = 0.0,
    max_frames: int = MAX_FRAMES,
    smooth: bool = True,
    **options: Any,
) -> Replay:
    """Draws the first episode that `evaluate` plays with this seed, and saves it as `out`, if given."""
    if out is not None and Path(out).suffix.lower() != ".gif":
        raise ValueError(f"a replay is a GIF, so its name must end in .gif, not {Path(out).name!r}")
    env, seated = lineup(game, player, epsilon, options)
    camera = Camera(env, _SIDE)
    per_step = max(1, round(_FRAMES_PER_SECOND / camera.steps_per_second)) if smooth and camera.glides else 1
    shots = _record(camera, env, seated, checked("seed", seed, Seed), per_step)
    frames, outcomes = zip(*itertools.islice(shots, checked("max_frames", max_frames, Count)), strict=True)

    milliseconds = max(20, round(1000 / (camera.steps_per_second * per_step), -1))  # as GIFs count them
    durations, content = [milliseconds] * (len(frames) - 1) + [_LAST_FRAME_MS], io.BytesIO()
    frames[0].save(content, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    if out is not None:
        path = Path(out).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content.getvalue())
    return Replay(content.getvalue(), outcomes[-1])


def _record(
    camera: Camera, env: Env, player: Player, seed: int, per_step: int
) -> Iterator[tuple[Any, Outcome]]:
    font, before = ImageFont.load_default(_CAPTION * 0.6), None
    for episode, outcome in watch(env, player, jax.random.key(seed)):
        phases = [1.0] if before is None else np.arange(1, per_step + 1) / per_step
        pictures = [camera.frame((before or episode).game, episode.game, phase) for phase in phases]
        caption = Image.new("RGB", (pictures[0].shape[1], _CAPTION))
        ImageDraw.Draw(caption).text(
            (8, _CAPTION // 2), camera.caption(episode.game, outcome), "white", font, "lm"
        )
        for picture in pictures:
            frame = Image.fromarray(np.concatenate([picture, np.asarray(caption)]))
            yield frame.quantize(_COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE), outcome
        before = episode
