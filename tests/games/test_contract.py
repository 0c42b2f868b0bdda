"""What holds for every game, seat and observation kind."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pacjax
from pacjax.games import GAMES
from tests.helpers import KEY, assert_same, item, walled, wander

SMALL = {"snake": {"size": 4}, "pacman": {"maze": walled("P. G..", "o% %%.", "..G...")}}
LARGER = {"snake": {"size": 12}, "pacman": {"maze": "large"}}
SEATS = {
    (name, seat): spec
    for name, game in GAMES.items()
    for seat, spec in game(game.options_type()).seats.items()
}
KINDS = [(*place, kind) for place, spec in SEATS.items() for kind in [*spec.observations, "pixels"]]
every_seat = pytest.mark.parametrize(("game", "seat"), SEATS)


@pytest.mark.parametrize(("game", "seat", "kind"), KINDS)
def test_observations_stay_in_their_spec(game, seat, kind):
    envs = pacjax.make_vec(game, 16, seat=seat, observation=kind, **SMALL[game])
    env, (_, timesteps) = envs.env, wander(envs, 60)
    assert timesteps.action_mask.shape == (60, 16, *env.action_shape, env.num_actions)
    assert timesteps.reward.shape == (60, 16, *env.action_shape)
    for seen in (timesteps.observation, timesteps.final_observation):
        assert seen.shape == (60, 16, *env.observation_shape)
        assert seen.dtype == (np.float32 if kind == "features" else np.uint8)
        assert ((env.observation_spec.low <= seen) & (seen <= env.observation_spec.high)).all()
        assert (seen[0] != seen[1]).any()


@every_seat
def test_the_shape_of_features_does_not_depend_on_the_board(game, seat):
    envs = [pacjax.make(game, seat=seat, observation="features", **board[game]) for board in (SMALL, LARGER)]
    assert envs[0].observation_shape[-1] == envs[1].observation_shape[-1]


@every_seat
def test_a_batch_steps_like_single_games_and_keeps_their_last_observation(game, seat):
    envs = pacjax.make_vec(game, 32, seat=seat, max_steps=12, **SMALL[game])
    single, random = jax.jit(jax.vmap(envs.env.step)), np.random.default_rng(0)
    state, _ = envs.reset(KEY)
    deaths = timeouts = 0
    for _ in range(60):
        actions = random.integers(0, envs.env.num_actions, (32, *envs.env.action_shape))
        alone = single(state, actions)[1]
        state, timestep = envs.step(state, actions)
        assert_same(timestep.final_observation, alone.observation)
        for field in ("reward", "terminated", "truncated", "score", "won", "steps"):
            assert_same(getattr(timestep, field), getattr(alone, field))
        assert_same(state.steps == 0, timestep.done)
        assert_same(timestep.observation[~timestep.done], alone.observation[~timestep.done])
        assert_same(timestep.truncated, (timestep.steps == 12) & ~timestep.terminated)
        deaths, timeouts = deaths + timestep.terminated.sum(), timeouts + timestep.truncated.sum()
    assert deaths and timeouts


@every_seat
@pytest.mark.parametrize("max_steps", [2, None])
def test_a_finished_game_stays_as_it_is(game, seat, max_steps):
    env = pacjax.make(game, seat=seat, max_steps=max_steps, **SMALL[game])
    state, last = env.reset(KEY)
    up = np.zeros(env.action_shape, int)
    while not last.done:
        state, last = env.step(state, up)
    assert (last.truncated, last.terminated) == (max_steps == 2, max_steps is None)
    assert_same(env.step(state, up + 2), (state, last.replace(reward=last.reward * 0)))


@every_seat
def test_actions_out_of_range_raise_on_the_host_and_are_illegal_moves_when_traced(game, seat):
    env = pacjax.make(game, seat=seat, **SMALL[game])
    state, timestep = env.reset(KEY)
    illegal = np.ones(env.action_shape, int) if game == "snake" else np.argmin(timestep.action_mask, -1)
    for stray in (-1, env.num_actions, 32, 99, -(2**31)):
        action = np.full(env.action_shape, stray)
        with pytest.raises(ValueError, match=f"action {stray} is outside"):
            env.step(state, action.tolist())
        assert_same(jax.jit(env.step)(state, action), env.step(state, illegal))


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("snake", {"reward": "distance"}),
        ("pacman", {"opponent": "directional"}),
        ("pacman", {"seat": "ghosts"}),
    ],
)
def test_eager_jit_and_vmap_agree_and_make_no_nan(game, options):
    env = pacjax.make(game, observation="features", **options, **SMALL[game])

    def play(key):
        state, timestep = env.reset(key)
        for _ in range(2):
            state, timestep = env.step(state, jnp.full(env.action_shape, 3))
        return state, timestep

    with jax.debug_nans(True):
        with jax.disable_jit():
            eager = play(KEY)
        for other in (jax.jit(play)(KEY), item(jax.vmap(play)(jnp.stack([KEY, jax.random.key(1)])), 0)):
            jax.tree.map(lambda a, b: np.testing.assert_allclose(a, b, rtol=1e-6), eager, other)


@every_seat
def test_a_step_keeps_its_types_so_it_compiles_once(game, seat):
    envs = pacjax.make_vec(game, 2, seat=seat, **SMALL[game])
    start = envs.reset(KEY)
    stepped = jax.eval_shape(envs.step, start[0], jnp.zeros((2, *envs.env.action_shape), int))
    types = lambda tree: [(x.shape, x.dtype, x.weak_type) for x in jax.tree.leaves(tree)]  # noqa: E731
    assert types(start) == types(stepped)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("kind", ["grid", "vector"])
def test_a_state_fits_in_256_bytes(game, kind):
    state, _ = pacjax.make(game, observation=kind, **LARGER[game]).reset(KEY)
    assert sum(leaf.nbytes for leaf in jax.tree.leaves(state)) <= 256


@pytest.mark.parametrize("game", GAMES)
def test_pixels_are_the_rendered_frame(game):
    env = pacjax.make(game, observation="pixels", **SMALL[game])
    state, timestep = env.reset(KEY)
    assert_same(env.render(state), timestep.observation)
    assert len(np.unique(timestep.observation.reshape(-1, 3), axis=0)) > 5


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("pong", {}, "unknown game 'pong'.*snake, pacman"),
        ("snake", {"sise": 5}, "did you mean 'size'.*max_steps"),
        ("snake", {"size": 3}, "size must be a whole number from 4 to 128"),
        ("snake", {"size": 5.5}, "size must be a whole number"),
        ("snake", {"max_steps": 0}, "max_steps must be"),
        ("snake", {"opponent": "random"}, "takes no opponent"),
        ("snake", {"observation": "sonar"}, "grid, vector, features"),
        ("pacman", {"seat": "blue"}, "pacman, ghosts"),
        ("pacman", {"opponent": "greedy"}, "random, directional"),
        ("pacman", {"opponent": "clever", "num_ghosts": 0}, "random, directional"),
        ("pacman", {"maze": "nowhere"}, "tiny, small, medium, large"),
        ("pacman", {"num_ghosts": -1}, "at least 0"),
        ("pacman", {"num_ghosts": 0, "seat": "ghosts"}, "nobody in the ghosts seat"),
    ],
)
def test_a_mistake_is_a_value_error_that_says_what_is_valid(game, options, message):
    with pytest.raises(ValueError, match=message):
        pacjax.make(game, **options)
