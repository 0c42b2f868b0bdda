"""Randomness inside games: uniform uint32 words from a counter hash, far cheaper than `jax.random`.

Each round hashes the seed and the round's number with pcg4d (Jarzynski and Olano, "Hash Functions for GPU
Rendering", 2020). Further words follow from that one as in SplitMix, with MurmurHash3's 32-bit finaliser.
"""

import math
from typing import Self

import jax
import jax.numpy as jnp
import numpy as np
from flax import struct
from jax import Array
from jax.typing import ArrayLike

from pacjax.core.arrays import once

_GOLDEN = np.uint32(0x9E3779B9)


class Stream(struct.PyTreeNode):
    """One game's source of words. With 64 bits of seed, no two games share one."""

    seed: tuple[Array, Array]  # uint32[] each
    tick: Array  # uint32[]
    word: Array  # uint32[], this tick's

    @classmethod
    def from_key(cls, key: Array) -> Self:
        high, low = jax.random.bits(key, (2,), jnp.uint32)
        return cls((high, low), jnp.uint32(0), jnp.uint32(0)).advance()

    def advance(self) -> Self:
        tick = self.tick + 1
        return self.replace(tick=tick, word=once(_pcg4d(*self.seed, tick, jnp.uint32(0))))


@jax.jit
def derive(random: Array, index: ArrayLike) -> Array:
    """A further word for each `index`, for whoever needs more than the one that it was handed."""
    word = random + _GOLDEN * (jnp.asarray(index, jnp.uint32) + 1)
    word = (word ^ (word >> 16)) * np.uint32(0x85EBCA6B)
    word = (word ^ (word >> 13)) * np.uint32(0xC2B2AE35)
    return word ^ (word >> 16)


def below(random: Array, count: ArrayLike) -> Array:
    """Uniform in [0, count), for counts under 2**16: the top half of a 64-bit product."""
    count = jnp.asarray(count, jnp.uint32)
    return (((random >> 16) * count + (((random & 0xFFFF) * count) >> 16)) >> 16).astype(jnp.int32)


def below_few(random: Array, count: ArrayLike) -> Array:
    """`below` with one multiplication, for counts up to 32."""
    return (((random >> 5) * jnp.asarray(count, jnp.uint32)) >> 27).astype(jnp.int32)


def uniform(random: Array) -> Array:
    """A float32 in [0, 1)."""
    return (random >> 8).astype(jnp.int32).astype(jnp.float32) * 2.0**-24


def normal(random: Array) -> Array:
    """A float32 from the standard normal distribution."""
    return np.float32(np.sqrt(2)) * jax.lax.erf_inv(2 * uniform(random) - np.float32(1 - 2.0**-24))


def words(random: Array, shape: tuple[int, ...]) -> Array:
    """An array of further words."""
    return derive(derive(random, 0), jnp.arange(math.prod(shape), dtype=jnp.uint32).reshape(shape))


def weighted(random: Array, weights: Array) -> Array:
    """An index, drawn in proportion to whole-number `weights`; 0 if all are zero."""
    running = jnp.cumsum(weights, dtype=jnp.int32)
    return jnp.argmax(running > jnp.minimum(uniform(random) * running[-1], running[-1] - 1)).astype(jnp.int32)


def _pcg4d(*words: Array) -> Array:
    mixed = _mix(*(word * 1664525 + 1013904223 for word in words))
    return _mix(*(word ^ (word >> 16) for word in mixed))[-1]


def _mix(x: Array, y: Array, z: Array, w: Array) -> tuple[Array, ...]:
    x += y * w
    y += z * x
    z += x * y
    w += y * z
    return x, y, z, w
