"""Sets of small integers, stored as bits in the order that a CPU unpacks fastest.

Member `m` is bit `m // width` of byte `m % width`. Masking all the bytes with one bit then gives `width`
members in a row, 32 to a vector instruction.
"""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Self

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pacjax.core.arrays import added, indices, lookup, once, one_of, transposed
from pacjax.core.batches import whole_batch

_VECTOR_BYTES = 32
_MIN_VECTORS = 2  # LLVM unrolls a shorter loop into scalar code


def padded(count: int) -> int:
    """The least length, from `count` up, along which a loop over bytes is all vector instructions."""
    return _VECTOR_BYTES * max(_MIN_VECTORS, -(-count // _VECTOR_BYTES))


@dataclasses.dataclass(frozen=True)
class BitLayout:
    """The shape of a set. The set itself is a plain uint8[width]."""

    planes: int  # bits used in each byte
    width: int

    @classmethod
    def at_least(cls, capacity: int, min_width: int) -> Self:
        width = padded(max(-(-capacity // 8), min_width))
        return cls(-(-capacity // width), width)

    @classmethod
    def exactly(cls, capacity: int) -> Self:
        """With no padding to cut off after unpacking, at the price of unused bits."""
        planes = max(n for n in range(1, 9) if capacity % n == 0)
        return cls(planes, capacity // planes)

    @classmethod
    def for_floods(cls, capacity: int, stride: int) -> Self:
        """As narrow as a board with rows of `stride` cells allows. Floods vectorise over the batch."""
        width = max(-(-capacity // 8), stride)
        return cls(-(-capacity // width), width)

    @property
    def capacity(self) -> int:
        return self.planes * self.width

    @property
    def nobody(self) -> int:
        """A number that no set contains."""
        return 8 * self.width

    def pack(self, flags: np.ndarray) -> np.ndarray:
        """bool[..., up to capacity] to uint8[..., width], on the host."""
        full = np.zeros((*flags.shape[:-1], self.capacity), bool)
        full[..., : flags.shape[-1]] = flags
        by_plane = full.reshape(*flags.shape[:-1], self.planes, self.width)
        return np.packbits(by_plane, axis=-2, bitorder="little")[..., 0, :]

    def repack(self, flags: Array) -> Array:
        """The inverse of `unpack`. Flags beyond the capacity are left out."""
        planes = [flags[n * self.width :][: self.width] * np.uint8(1 << n) for n in range(self.planes)]
        return once(added(planes))

    def unpack(self, bits: Array) -> Array:
        """uint8[planes * len(bits)] of 0 and 1."""
        if self.planes == 1:  # XLA would put the batch innermost, round an axis of length 1
            return bits
        return once(jnp.minimum(bits & self._plane_bits, 1)).reshape(-1)

    def unpack_before(self, bits: Array, tail: Sequence[Array]) -> Array:
        """`unpack`, with the uint8 scalars of `tail` in its last places, whose members must be absent.

        This writes the result once, where a slice and a concatenation would copy it.
        """
        numbers = [jnp.uint32(0)] * (-len(tail) % 4) + [number.astype(jnp.uint32) for number in tail]
        words = once(
            [added([numbers[at + k] << 8 * k for k in range(4)]) for at in range(0, len(numbers), 4)]
        )
        padding = jnp.zeros(self.width // 4 - len(words), jnp.uint32)
        last_plane = once(jnp.concatenate([padding, *[word[None] for word in words]]))
        last_plane = once(lax.bitcast_convert_type(last_plane, jnp.uint8)).reshape(-1)
        is_last = np.uint8(0xFF) * (np.arange(self.planes) == self.planes - 1)[:, None]
        return once(jnp.minimum(bits & self._plane_bits, 1) | (last_plane & is_last)).reshape(-1)

    def rearranged(
        self, bits: Array, target: "BitLayout", sources: np.ndarray, maze: Array | int = 0
    ) -> Array:
        """The set, in the layout `target`, that has `m` if this one has `sources[maze, m]`.

        With the batch as the last axis, a member moves in all games at once.
        """
        members = np.full((len(sources), target.capacity), self.nobody)
        members[:, : sources.shape[1]] = sources
        planes, places = np.divmod(members.reshape(len(sources), target.planes, target.width), self.width)
        masks = (1 << planes).astype(np.uint8)[..., None]

        def in_batch(bits: Array, maze: Array) -> Array:
            rows = lookup(transposed(bits), places)
            moved = [(rows[:, n] & masks[:, n] != 0) * bit for n, bit in enumerate(target._plane_bits)]
            by_maze = list(once(added(moved)))
            return transposed(one_of(by_maze, maze))

        return whole_batch(in_batch)(bits, maze)

    def of(self, members: Sequence[Array]) -> Array:
        """The set of these scalars."""
        return once(functools.reduce(jnp.bitwise_or, map(self._only, members)))

    def contains(self, bits: Array, member: Array) -> Array:
        byte, bit = self.place(member)
        return (lookup(bits, byte) & bit) != 0

    def without(self, bits: Array, member: Array) -> Array:
        return bits & ~self._only(member)

    def _only(self, member: Array) -> Array:
        byte, bit = self.place(member)
        index_type = np.min_scalar_type(self.width)
        is_its_byte = indices(self.width, index_type) == once(byte.astype(index_type))
        return -is_its_byte.astype(jnp.uint8) & bit

    @property
    def _plane_bits(self) -> np.ndarray:
        return (1 << np.arange(self.planes)).astype(np.uint8)[:, None]

    def place(self, member: Array) -> tuple[Array, Array]:
        """Its byte, and its bit as a mask."""
        plane, byte = jnp.divmod(member.astype(jnp.uint32), self.width)
        return once((byte.astype(jnp.int32), (1 << plane).astype(jnp.uint8)))
