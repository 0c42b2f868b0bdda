"""The columns that `outlook` adds, against plain Python."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import ndimage

import pacjax
from pacjax import mazes
from pacjax.core import moves
from pacjax.core.rollout import watch
from pacjax.mazes import race
from pacjax.mazes.pool import Pool
from tests.helpers import walled

STEPS = list(zip(moves.ROW_STEP, moves.COLUMN_STEP, strict=True))


def plain_race(floor, start, ghosts, blind):
    """The tiles on which the runner could be, after each round."""

    def beside(tile, way):
        return tile[0] + STEPS[way][0], tile[1] + STEPS[way][1]

    def moves_of(tile, heading):
        ways = [way for way in range(4) if floor[beside(tile, way)]]
        if blind:
            ways = [heading] if heading in ways else ways
        else:
            ways = [way for way in ways if way != heading ^ 1] or ways
        waits = {(tile, heading)} if blind and heading not in ways else set()
        return {(beside(tile, way), way) for way in ways} | waits

    ahead = {start}
    for _ in range(16):
        before, ghosts = ghosts, {new for ghost in ghosts for new in moves_of(*ghost)}
        runner = {tile for tile in ahead if floor[tile]} - {tile for tile, _ in before | ghosts}
        ahead = {beside(tile, way) for tile in runner for way in range(5)}
        yield runner


@pytest.mark.parametrize("blind", [False, True])
def test_the_race_is_that_of_plain_sets(blind):
    pool = Pool([mazes.parse(walled("....%....", ".%%.%.%%.", ".........", ".%.%%%.%%", ".%...%..."))])
    floor, chance = pool.floor[0], np.random.default_rng(0)
    tiles = chance.choice(np.flatnonzero(floor), (40, 4))  # start, goal and two ghosts
    headings = chance.integers(0, 4, (40, 2))

    def columns(tiles, headings):
        ghosts = [race.Pursuer(tile, way, True) for tile, way in zip(tiles[2:], headings, strict=True)]
        goal = race.layout_of(pool).of([tiles[1]])
        return race.columns(pool, jnp.int32(0), tiles[:1], jnp.ones(1, bool), ghosts, [goal], blind=blind)

    found = np.concatenate(jax.jit(jax.vmap(columns))(tiles, headings), 1)
    for row, own, ways in zip(found, tiles.tolist(), headings.tolist(), strict=True):
        start, goal, *ghosts = (divmod(tile, pool.width) for tile in own)
        rounds = list(plain_race(floor, start, set(zip(ghosts, ways, strict=True)), blind))
        room = [len(runner) / (len(runner) + 4) for runner in rounds[3::4]]
        wait = next((number for number, runner in enumerate(rounds) if goal in runner), 16)
        expected = [*room, sum(map(bool, rounds)) / 16, 1 - wait / 16]
        np.testing.assert_allclose(row[[0, 1, 2, 3, 4, 7]], expected, atol=1e-6)
    assert len(set(found[:, 4])) > 3


def test_a_snake_is_told_the_room_behind_each_move():
    env, size = pacjax.make("snake", size=6, observation="outlook"), 6
    episodes = [episode for episode, _ in watch(env, env.player("greedy"), jax.random.key(1))]
    shares, observe = set(), jax.jit(env.observe)
    for episode in episodes[:-1]:
        state = jax.device_get(episode.game)
        rows = observe(episode)[0].reshape(4, -1)[:, 53:]
        rank = state.rank.reshape(size, size)
        regions = np.pad(ndimage.label(rank >= state.length - 1)[0], 1)
        for way in {0, 1, 2, 3} - {int(state.heading) ^ 1}:
            own = regions[state.row + 1 + STEPS[way][0], state.column + 1 + STEPS[way][1]]
            room = (regions == own)[1:-1, 1:-1] & (own > 0)
            expected = [
                room[rank == state.pellet][0],
                room[rank == state.length - 1][0],
                room.sum() / (regions > 0).sum(),
            ]
            np.testing.assert_allclose(rows[way, np.array([0, 3, 7])], expected, atol=1e-6)
            shares.add(expected[-1])
    assert len(shares) > 2
