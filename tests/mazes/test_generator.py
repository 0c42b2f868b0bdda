import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from pacjax import mazes
from pacjax.mazes import tables

odd = st.integers(2, 15).map(lambda half: 2 * half + 1)


@settings(derandomize=True, deadline=None, database=None)
@given(seed=st.integers(0, 2**32), width=odd, height=odd)
def test_a_generated_maze_is_closed_connected_mirrored_and_has_no_dead_end(seed, width, height):
    maze = mazes.generate(seed, width=width, height=height)
    floor = ~maze.where("%")
    assert mazes.parse(str(maze)) == maze and maze.shape == (height, width)
    assert ndimage.label(floor)[1] == 1
    assert (floor == floor[:, ::-1]).all()
    assert np.bitwise_count(tables.exits(floor))[floor].min() >= 2
    assert [len(maze.find(mark)) for mark in "PGo"] == [1, 2, 2]


def test_a_seed_gives_the_same_maze_on_every_python():
    assert zlib.crc32(str(mazes.generate(7)).encode()) == 1599674479


@pytest.mark.parametrize(("options", "message"), [({"width": 20}, "odd"), ({"ghosts": 500}, "do not fit")])
def test_an_impossible_maze_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        mazes.generate(0, **options)
