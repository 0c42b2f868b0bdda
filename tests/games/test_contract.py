"""What holds for every game, seat and observation kind."""

import functools
import itertools

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pacjax
from pacjax.core import rounds
from pacjax.games import GAMES
from tests.helpers import KEY, SMALL, assert_same, item

LARGER = {
    "snake": {"size": 12},
    "pacman": {"maze": "large"},
    "dots": {},
    "mspacman": {},
    "capture": {},
    "agar": {},
}
STATE_BYTES = {"snake": 256, "pacman": 256, "dots": 1024, "mspacman": 256, "capture": 512, "agar": 25_000}
SEATS = {
    (name, seat): spec
    for name, game in GAMES.items()
    for seat, spec in game(game.options_type()).seats.items()
}
KINDS = [(*place, kind) for place, spec in SEATS.items() for kind in [*spec.observations, "pixels"]]
FLOAT_KINDS = ("features", "outlook", "neat", "adjacent", "offsets")
LIMIT = 12
every_seat = pytest.mark.parametrize(("game", "seat"), SEATS)


@functools.cache
def played(game, seat):
    """Some rounds of a batch with a short time limit: the states before each, the actions, the timesteps."""
    envs = pacjax.make_vec(game, 32, seat=seat, max_steps=LIMIT, **SMALL[game])
    actions = np.random.default_rng(0).integers(0, envs.env.num_actions, (60, 32, *envs.env.action_shape))
    states, timesteps = [envs.reset(KEY)[0]], []
    for action in actions:
        state, timestep = envs.step(states[-1], action)
        states.append(state)
        timesteps.append(timestep)
    return envs, jax.device_get(states), actions, jax.device_get(timesteps)


@functools.cache
def single_step(game, seat):
    return jax.jit(jax.vmap(played(game, seat)[0].env.step))


@functools.lru_cache(1)
def observed(game, seat):
    """By kind: its environment; and of those states the seat's observations, its masks, and for a team what
    the last agent's player is shown."""
    envs, states, _, _ = played(game, seat)
    kinds = [*SEATS[game, seat].observations, "pixels"]
    by_kind = {kind: pacjax.make(game, seat=seat, observation=kind, **SMALL[game]) for kind in kinds}

    def observe(episode, env):
        env.game = envs.env.game  # whose layout the states have
        view = rounds.view_of(env.game, episode, env.agents[-1])
        return *env.observe(episode), view.observe(env.observation) if env.action_shape else None

    episodes = jax.tree.map(lambda *leaves: np.concatenate(leaves), *states)
    seen = jax.jit(jax.vmap(lambda episode: {kind: observe(episode, env) for kind, env in by_kind.items()}))(
        episodes
    )
    return {kind: (env, *jax.device_get(seen[kind])) for kind, env in by_kind.items()}


@pytest.mark.parametrize(("game", "seat", "kind"), KINDS)
def test_observations_stay_in_their_spec_and_are_what_a_player_is_shown(game, seat, kind):
    env, seen, mask, by_last_agent = observed(game, seat)[kind]
    if env.action_shape:
        assert np.abs(seen[:, -1] - by_last_agent).max() <= 1e-6
    count = 32 * len(played(game, seat)[1])
    assert mask.shape == (count, *env.action_shape, env.num_actions)
    assert seen.shape == (count, *env.observation_shape)
    assert seen.dtype == (np.float32 if kind in FLOAT_KINDS else np.uint8)
    assert ((env.observation_spec.low <= seen) & (seen <= env.observation_spec.high)).all()
    assert (seen[0] != seen[1:]).any()


@every_seat
def test_the_shape_of_features_does_not_depend_on_the_board(game, seat):
    envs = [pacjax.make(game, seat=seat, observation="features", **board[game]) for board in (SMALL, LARGER)]
    assert envs[0].observation_shape[-1] == envs[1].observation_shape[-1]


@every_seat
def test_a_batch_steps_like_single_games_and_keeps_their_last_observation(game, seat):
    envs, states, actions, timesteps = played(game, seat)
    deaths = timeouts = 0
    for (before, state), action, timestep in zip(itertools.pairwise(states), actions, timesteps, strict=True):
        alone = jax.device_get(single_step(game, seat)(before, action)[1])
        assert timestep.reward.shape == (32, *envs.env.action_shape)
        assert_same(timestep.final_observation, alone.observation)
        for field in ("reward", "terminated", "truncated", "score", "won", "steps"):
            assert_same(getattr(timestep, field), getattr(alone, field))
        assert_same(state.steps == 0, timestep.done)
        assert_same(timestep.observation[~timestep.done], alone.observation[~timestep.done])
        assert_same(timestep.truncated, (timestep.steps == LIMIT) & ~timestep.terminated)
        deaths, timeouts = deaths + timestep.terminated.sum(), timeouts + timestep.truncated.sum()
    assert deaths and (timeouts or game == "agar")  # whose episodes all end on one turn; see test_agar


@every_seat
def test_a_finished_game_stays_as_it_is(game, seat):
    _, states, actions, _ = played(game, seat)
    ends = []
    for state in (states[0], states[0].replace(steps=states[0].steps + LIMIT - 1), *states[LIMIT::LIMIT]):
        for action in actions[:LIMIT]:
            state, last = single_step(game, seat)(state, action)
        assert_same(
            single_step(game, seat)(state, actions[-1]), (state, last.replace(reward=last.reward * 0))
        )
        ends += last.terminated.tolist()
    assert set(ends) == {False, True}


@every_seat
def test_actions_out_of_range_raise_on_the_host_and_are_illegal_moves_when_traced(game, seat):
    envs, [states, *_], [actions, *_], _ = played(game, seat)
    mask, step = envs.reset(KEY)[1].action_mask, single_step(game, seat)
    illegal = np.full_like(actions, 1 if game == "snake" else 4) if mask.all() else np.argmin(mask, -1)
    for stray in (-1, envs.env.num_actions, 32, 99, -(2**31)):
        with pytest.raises(ValueError, match=f"action {stray} is outside"):
            envs.env.step(item(states, 0), np.full_like(actions[0], stray).tolist())
        assert_same(step(states, np.full_like(actions, stray)), step(states, illegal))


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("snake", {"reward": "distance"}),
        ("pacman", {"opponent": "directional"}),
        ("pacman", {"seat": "ghosts"}),
        ("dots", {"multi_objective": True}),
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
    envs, _, actions, _ = played(game, seat)
    start = envs.reset(KEY)
    stepped = envs.step(start[0], actions[0])
    types = lambda tree: [(x.shape, x.dtype, x.weak_type) for x in jax.tree.leaves(tree)]  # noqa: E731
    assert types(start) == types(stepped)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("kind", ["grid", "vector"])
def test_a_state_is_small(game, kind):
    state, _ = jax.eval_shape(pacjax.make(game, observation=kind, **LARGER[game]).reset, KEY)
    assert sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(state)) <= STATE_BYTES[game]


@pytest.mark.parametrize("game", GAMES)
def test_pixels_are_the_rendered_frame(game):
    env = pacjax.make(game, observation="pixels", **SMALL[game])
    state, timestep = env.reset(KEY)
    assert (env.render(state) == timestep.observation).all()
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
        ("pacman", {"maze": "nowhere"}, "tiny, small, medium, garden, large"),
        ("pacman", {"num_ghosts": -1}, "at least 0"),
        ("pacman", {"num_ghosts": 0, "seat": "ghosts"}, "nobody in the ghosts seat"),
    ],
)
def test_a_mistake_is_a_value_error_that_says_what_is_valid(game, options, message):
    with pytest.raises(ValueError, match=message):
        pacjax.make(game, **options)
