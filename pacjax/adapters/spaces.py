"""An environment's Gymnasium spaces."""

import jax
import numpy as np
from gymnasium import spaces

from pacjax.core.env import Env


def observation_space(env: Env, *, of_one_agent: bool = False) -> spaces.Box:
    seen = jax.eval_shape(lambda: env.reset(jax.random.key(0)))[1].observation
    shape, spec = seen.shape[len(env.action_shape) * of_one_agent :], env.observation_spec
    low, high = (np.broadcast_to(bound, shape).astype(seen.dtype) for bound in (spec.low, spec.high))
    return spaces.Box(low, high, dtype=seen.dtype)


def action_space(env: Env) -> spaces.Space:
    if env.action_shape:
        return spaces.MultiDiscrete(np.full(env.action_shape, env.num_actions))
    return spaces.Discrete(env.num_actions)
