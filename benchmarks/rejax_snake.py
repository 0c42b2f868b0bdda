"""Rejax's PQN on Jumanji's Snake, which it can only reach through the interface of gymnax."""

import math

import jax

from benchmarks.common import seconds_of

ITERATIONS = 8


def rejax_speed(num_envs, rollout_steps, minibatches):
    """Steps a second, with no evaluation and no compiling."""
    import jumanji
    import rejax
    from gymnax.environments import environment, spaces

    game = jumanji.make("Snake-v1")

    class Snake(environment.Environment):
        @property
        def default_params(self):
            return environment.EnvParams(max_steps_in_episode=game.time_limit)

        def reset_env(self, key, params):
            state, timestep = game.reset(key)
            return timestep.observation.grid.ravel(), state

        def step_env(self, key, state, action, params):
            state, timestep = game.step(state, action)
            return timestep.observation.grid.ravel(), state, timestep.reward, timestep.last(), {}

        def action_space(self, params):
            return spaces.Discrete(int(game.action_spec.num_values))

        def observation_space(self, params):
            return spaces.Box(0, 1, (math.prod(game.observation_spec.grid.shape),))

    learner = rejax.PQN.create(
        env=Snake(),
        num_envs=num_envs,
        num_steps=rollout_steps,
        num_minibatches=minibatches,
        total_timesteps=10**8,
    )
    train = jax.jit(
        lambda state: jax.lax.fori_loop(0, ITERATIONS, lambda _, s: learner.train_iteration(s), state)
    )
    start = learner.init_state(jax.random.PRNGKey(0))
    return ITERATIONS * num_envs * rollout_steps / seconds_of(lambda: train(start))
