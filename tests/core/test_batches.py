import jax
import jax.numpy as jnp
import numpy as np
import pytest

from pacjax.core.batches import rarely


@pytest.mark.parametrize("games", [1, 3, 50])
def test_rare_work_is_done_once_and_only_for_the_games_that_need_it(games):
    needed, seen = np.arange(games) % 5 < 3, set()

    def work(number, bonus):
        jax.debug.callback(lambda number: seen.add(int(number)), number)
        return number + bonus

    numbers = jnp.arange(games)
    found = jax.vmap(lambda needs, number: rarely(needs, work, number, 100))(needed, numbers)
    np.testing.assert_array_equal(found, numbers + 100 * needed)
    assert seen == set(np.flatnonzero(needed))
