import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats

from pacjax.core.chance import Stream, below, below_few, derive
from pacjax.core.rollout import streams
from tests.helpers import KEY


@pytest.fixture(scope="module", params=["keys", "neighbouring seeds"])
def words(request):
    """[tick, game, use]"""
    zeros = jnp.zeros(512, jnp.uint32)
    neighbours = Stream((zeros, jnp.arange(512, dtype=jnp.uint32)), zeros, zeros).advance()
    first = streams(KEY, 512) if request.param == "keys" else neighbours
    ticks = jax.lax.scan(lambda stream, _: (stream.advance(), stream.word), first, length=512)[1]
    return np.asarray(derive(ticks[..., None], np.arange(4)))


@pytest.mark.parametrize("shift", [0, 8, 16, 24])
def test_every_byte_is_uniform(words, shift):
    assert stats.chisquare(np.bincount((words >> shift & 255).ravel())).pvalue > 1e-4


@pytest.mark.parametrize("axis", [0, 1, 2], ids=["ticks", "games", "uses"])
@pytest.mark.parametrize("shift", [0, 28])
def test_neighbouring_words_are_independent(words, axis, shift):
    nibbles = np.moveaxis(words >> shift & 15, axis, 0)
    assert stats.chisquare(np.bincount((16 * nibbles[::2] + nibbles[1::2]).ravel())).pvalue > 1e-4


def test_no_game_runs_along_another_games_stream(words):
    pairs = words[:-1, :, 0].astype(np.uint64) << 32 | words[1:, :, 0]
    assert len(np.unique(pairs)) == pairs.size


@pytest.mark.parametrize("count", [1, 3, 25, 16_384, 65_535])
def test_below_is_the_top_half_of_the_product(words, count):
    some = np.append(words[0], [0, 2**32 - 1]).astype(np.uint32)
    np.testing.assert_array_equal(below(some, count), some.astype(np.uint64) * count >> 32)
    if count <= 32:
        np.testing.assert_array_equal(below_few(some, jnp.int32(count)), below(some, count))
