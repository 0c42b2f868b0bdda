"""What holds in every game after any actions, on generated mazes."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pacjax
from pacjax import mazes
from pacjax.core import moves
from pacjax.games.mspacman import board as nodes
from tests.helpers import KEY

GAMES, STEPS = 48, 150
WIDE, TALL = {"width": 7, "height": 5}, {"width": 5, "height": 11}
OFFSETS = np.array([moves.ROW_STEP, moves.COLUMN_STEP]).T


def pool(count=6, **shape):
    return tuple(
        mazes.generate(seed, ghosts=1 + seed % 3, capsules=seed % 4, **shape) for seed in range(count)
    )


def played(game, steps=STEPS, **options):
    """The environment; and by step of all games, the states before and after, the actions and the masks.
    An action is mostly kept, so that the players get somewhere, and may be illegal."""
    env = pacjax.make(game, observation="vector", **options)

    def step(carry, key):
        episode, action = carry
        draws = jax.random.randint(key, action.shape, 0, 3 * env.num_actions)
        action = jnp.where(draws < env.num_actions, draws, action)
        following, final, _ = env.advance(episode, action)
        return (following, action), (episode.game, final.game, action, env.observe(episode)[1])

    def play(key):
        start = env.reset(key)[0], jnp.zeros(env.action_shape, jnp.int32)
        return jax.lax.scan(step, start, jax.random.split(key, steps))[1]

    results = jax.jit(jax.vmap(play))(jax.random.split(KEY, GAMES))
    return env, *jax.tree.map(lambda leaf: np.array(leaf).reshape(-1, *leaf.shape[2:]), results)


def members(sets):
    return np.bitwise_count(sets).sum(-1, dtype=int)


def place(actor):
    return np.stack([actor.row, actor.column], -1).astype(int)


def is_granted(mask, action):
    granted = np.take_along_axis(mask, action[..., None], -1)[..., 0]
    assert granted.any() and not granted.all()
    return granted


def assert_on_floor(floor, maze, places, parts):
    """Between two tiles, on both."""
    for tiles in (places // parts, -(-places // parts)):
        assert floor[maze, *tiles.T].all()


@pytest.mark.parametrize("size", [4, 7])
def test_snake(size):
    _, before, after, action, _ = played("snake", size=size)
    assert (np.sort(after.rank) == np.arange(size * size)).all()
    alive = ~after.dead
    heading = np.where(action == before.heading ^ 1, before.heading, action)
    assert (place(after) - place(before) == OFFSETS[heading])[alive].all()
    assert (after.length == after.score + 2)[alive].all() and after.score.max() > 1
    assert (after.pellet >= after.length)[alive].all()
    cells = np.stack(divmod(np.argsort(after.rank), size), -1)
    is_joined = np.abs(np.diff(cells, axis=1)).sum(-1) == 1
    assert (is_joined | (np.arange(1, size * size) >= after.length[:, None]))[alive].all()


def test_pacman():
    env, before, after, action, mask = played("pacman", maze=pool(**TALL), opponent="directional")
    board = env.game.board
    moved = place(after.pacman) - place(before.pacman)
    assert (moved == 2 * OFFSETS[action] * is_granted(mask, action)[:, None]).all()
    assert_on_floor(board.floor, after.maze, place(after.pacman), 2)
    for index, ghost in enumerate(after.ghosts):
        exists = index <= after.maze % 3
        assert_on_floor(board.floor, after.maze[exists], place(ghost)[exists], 2)
    dots = board.items.pack(board.kind[:, board.item_tiles] == 1)[after.maze]
    assert (members(after.items & dots) == after.dots_left).all()
    assert not (after.items & ~before.items).any() and (members(before.items ^ after.items) <= 1).all()
    others = after.score - before.score + 1 - 10 * (before.dots_left - after.dots_left)
    assert not (others % 100).any() and others.max() > 0


def test_dots():
    env, before, after, action, mask = played("dots", maze=pool(**WIDE))
    floor = env.game.board.floor
    moved = place(after.pacman) - place(before.pacman)
    assert (moved == OFFSETS[action] * is_granted(mask, action)[:, None]).all()
    assert_on_floor(floor, after.maze, place(after.pacman), 4)
    for index, ghost in enumerate(after.ghosts):
        exists = index <= after.maze % 3
        assert_on_floor(floor, after.maze[exists], place(ghost)[exists], 4)
    assert ((after.tiles == 2).sum(1) == after.dots_left).all()
    assert ((after.tiles > 0).sum(1) == floor.sum((1, 2))[after.maze]).all()
    assert set(before.dots_left - after.dots_left) == {0, 1}


def test_mspacman():
    levels = pool(3, **TALL)[::-1]
    env, before, after, action, mask = played("mspacman", 400, maze=levels)
    board, floor = env.game.board, np.stack([~maze.where("%") for maze in levels])

    def where(actor):
        return np.stack([nodes.row(actor.spot), nodes.column(actor.spot)], -1).astype(int)

    goes_on = (after.lives == before.lives) & (after.level == before.level)
    moved = where(after.attacker) - where(before.attacker)
    assert ((moved == OFFSETS[action]).all(1) == is_granted(mask, action))[goes_on].all()
    for actor in (after.attacker, *after.defenders):
        assert_on_floor(floor, after.maze, where(actor), 4)
    power = members(after.items & board.items.pack(board.is_power))
    assert (10 * members(after.items) + 40 * power == after.worth).all()
    kills = (after.score - before.score - (before.worth - after.worth))[goes_on]
    assert not (kills % 200).any() and kills.max() > 0


def test_capture():
    # The contest's mazes, and a baseline that is quick enough to meet our agents and bring dots home.
    env, before, after, action, mask = played("capture", 300, maze="random:0-3", opponent="baseline")
    board, granted = env.game.board, is_granted(mask, action)
    held = sum(agent.carrying + agent.returned for agent in after.agents)
    assert (members(after.dots) + held == board.total_dots[after.maze]).all()
    assert (members(after.dots) == sum(after.dots_left)).all()
    assert not (after.dots & ~board.cells.pack(board.open)[after.maze]).any()
    assert (after.score == sum(agent.returned * (-1) ** n for n, agent in enumerate(after.agents))).all()
    assert (members(after.dots) > members(before.dots)).any()  # somebody dropped a load
    for index, agent in enumerate(after.agents):
        assert board.open[after.maze, agent.cell].all()
        assert (agent.is_pacman == ((agent.cell >= board.half) == (index % 2 == 0))).all()
    for slot, index in enumerate(env.agents):
        expected = before.agents[index].cell + np.array(board.steps)[action[:, slot]] * granted[:, slot]
        cell, is_over = after.agents[index].cell, after.decided | (after.time_left <= 0)
        assert ((cell == expected) | (cell == board.starts[after.maze, index]) | is_over).all()


def test_agar():
    env, before, after, action, _ = played("agar", 60, bots=5, gems=20, turns=25, width=12, height=3)
    old, new = (np.stack(divmod(state.cells, env.game.options.stride), -1) - 1 for state in (before, after))
    inside = np.clip(old + OFFSETS[action], 0, [2, 11])
    assert (new == np.where(before.alive[..., None], inside, old)).all()
    assert (after.gems.sum(1) + after.eaten == 20).all() and after.eaten.max() > 5
    assert (after.alive <= before.alive).all() and not after.alive.all()
    assert (after.strengths >= before.strengths).all()
