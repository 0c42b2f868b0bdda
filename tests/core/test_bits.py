import jax
import jax.numpy as jnp
import numpy as np
import pytest

from pacjax.core import moves
from pacjax.core.bits import BitLayout


@pytest.mark.parametrize(
    "layout", [BitLayout.at_least(233, 19), BitLayout.at_least(3000, 1), BitLayout.exactly(899)]
)
def test_a_set_behaves_like_its_flags(layout):
    flags = np.random.default_rng(0).random(layout.capacity) < 0.5
    bits = jnp.asarray(layout.pack(flags))
    np.testing.assert_array_equal(layout.contains(bits, jnp.arange(layout.capacity)), flags)
    np.testing.assert_array_equal(layout.repack(layout.unpack(bits)), bits)
    last = np.flatnonzero(flags)[-1]
    flags[last] = False
    for member in (last, layout.nobody):
        bits = layout.without(bits, jnp.int32(member))
        np.testing.assert_array_equal(layout.unpack(bits), flags)


def test_first_is_the_lowest_action_of_every_set():
    assert moves.first(jnp.arange(1, 32)).tolist() == [f"{n:b}"[::-1].index("1") for n in range(1, 32)]


def test_a_set_is_rearranged_by_the_table_of_each_games_maze():
    chance, layout, target = np.random.default_rng(0), BitLayout(3, 5), BitLayout(7, 3)
    flags, mazes = chance.random((40, layout.capacity)) < 0.5, chance.integers(0, 3, 40)
    sources = chance.integers(0, layout.capacity, (3, 19))
    found = jax.vmap(lambda bits, maze: layout.rearranged(bits, target, sources, maze))(
        layout.pack(flags), mazes
    )
    np.testing.assert_array_equal(found, target.pack(np.take_along_axis(flags, sources[mazes], 1)))
