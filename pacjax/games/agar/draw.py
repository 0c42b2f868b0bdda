"""Draws Agar: green gems, and bots that shade from blue to red as they grow."""

import functools

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pacjax.art.sprites import WHITE, disc, glide, mosaic, paint, paste
from pacjax.games.agar import rules
from pacjax.games.agar.options import AgarOptions
from pacjax.games.agar.rules import State

_GROUND, _GEM, _WEAK, _STRONG = (16, 20, 26), (70, 230, 130), (60, 120, 255), (255, 50, 40)
_SHADES = 32


def render(options: AgarOptions, before: State, state: State, phase: Array | float, pixels: int) -> Array:
    ground, bots = _sprites(pixels)
    has_gem = state.gems.reshape(-1, options.stride)[1:-1, 1:-1] > 0
    rows, columns = glide(
        rules.coordinates(options, before.cells), rules.coordinates(options, state.cells), phase
    )
    shades = state.strengths.astype(jnp.int32) * (_SHADES - 1) // options.max_strength

    def with_bot(bot: Array, image: Array) -> Array:
        return paste(image, jnp.asarray(bots)[shades[bot]] * state.alive[bot], rows[bot], columns[bot])

    return lax.fori_loop(0, options.bots, with_bot, mosaic(ground, has_gem.astype(jnp.int32)))


@functools.cache
def _sprites(pixels: int) -> tuple[np.ndarray, np.ndarray]:
    gem = (lambda y, x: np.abs(y) + np.abs(x) <= 0.4), _GEM
    ground = [paint([(disc(1), _GROUND), *more], pixels) for more in ([], [gem])]
    colours = np.linspace(_WEAK, _STRONG, _SHADES).astype(int).tolist()
    return np.stack(ground), np.stack([paint([(disc(0.5), WHITE), (disc(0.44), c)], pixels) for c in colours])
