"""Importing this registers every game with Gymnasium: `pacjax/Pacman-v0` and so on.

Keyword arguments are those of `pacjax.make`. A team is one agent with several actions, and the mean of their
rewards. `info` has `action_mask`, `score` and `won`.
"""

from typing import Any, ClassVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core.arrays import select
from pacjax.core.env import Env, TimeStep
from pacjax.core.extras import import_extra
from pacjax.core.packing import Packing
from pacjax.core.rounds import Episode
from pacjax.core.vec import VecEnv
from pacjax.games import GAMES
from pacjax.runs.lineup import make_with_opponent

import_extra("gymnasium", "gymnasium")

import gymnasium  # noqa: E402
from gymnasium.vector import AutoresetMode, VectorEnv  # noqa: E402
from gymnasium.vector.utils import batch_space  # noqa: E402

from pacjax.adapters import spaces  # noqa: E402

Info = dict[str, Any]


class SingleEnv(gymnasium.Env):
    """A call into JAX costs by the array, so the state travels as one, and a step's figures as another."""

    metadata: ClassVar = {"render_modes": ["rgb_array"], "render_fps": 8}

    def __init__(self, game: str, render_mode: str | None = None, **options: Any) -> None:
        self.env = env = make_with_opponent(game, options)
        self.observation_space, self.action_space = spaces.observation_space(env), spaces.action_space(env)
        self.render_mode, self._state = render_mode, None
        self._packing = Packing(jax.eval_shape(lambda: env.reset(jax.random.key(0)))[0])
        self._reset = jax.jit(lambda seed: self._packed(*env.reset(jax.random.key(seed))))
        self._step = jax.jit(
            lambda state, action: self._packed(*env.step(self._packing.unpack(state), action))
        )

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        super().reset(seed=seed)
        observation, *_, info = self._unpacked(*self._reset(self.np_random.integers(2**32, dtype=np.uint32)))
        return observation, info

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, Info]:
        if self._state is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        return self._unpacked(*self._step(self._state, self.env.checked_actions(action)))

    def render(self) -> Any:
        if self.render_mode is None or self._state is None:
            return None
        return np.array(self.env.render(self._packing.unpack(self._state)))

    def _packed(self, episode: Episode, step: TimeStep) -> tuple[Array, Array, Array]:
        figures = jnp.stack([step.reward.mean(), step.terminated, step.truncated, step.score, step.won])
        return self._packing.pack(episode), step.observation, jnp.append(figures, step.action_mask)

    def _unpacked(
        self, state: Any, observation: Array, figures: Array
    ) -> tuple[np.ndarray, float, bool, bool, Info]:
        self._state, numbers = state, np.asarray(figures)
        reward, terminated, truncated, score, won = numbers[:5].tolist()
        mask = numbers[5:].astype(np.int8).reshape(*self.env.action_shape, -1)
        info = {"action_mask": mask, "score": score, "won": bool(won)}
        return np.array(observation), reward, bool(terminated), bool(truncated), info


class BatchedEnv(VectorEnv):
    """A game that has ended restarts on the next step, which ignores its action and pays nothing."""

    metadata: ClassVar = SingleEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, game: str, num_envs: int = 1, render_mode: str | None = None, copy: bool = True, **options: Any
    ) -> None:
        """Without `copy`, observations are read-only views of JAX's arrays, which is quicker."""
        if "max_episode_steps" in options:
            options["max_steps"] = options.pop("max_episode_steps")
        self.env: Env = make_with_opponent(game, options)
        self.envs = VecEnv(self.env, num_envs)
        self.num_envs, self.render_mode, self.copy = num_envs, render_mode, copy
        self.single_observation_space = spaces.observation_space(self.env)
        self.single_action_space = spaces.action_space(self.env)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._step = jax.jit(jax.vmap(self._step_one), donate_argnums=0)
        self._state: Episode | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        super().reset(seed=seed)
        self._state, step = self.envs.reset(jax.random.key(self.np_random.integers(2**32, dtype=np.uint32)))
        return np.array(step.observation), self._info(step)

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        if self._state is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        self._state, step = self._step(self._state, self.env.checked_actions(actions, (self.num_envs,)))
        observation = np.array(step.observation, copy=self.copy or None)
        return (
            observation,
            np.array(step.reward),
            np.array(step.terminated),
            np.array(step.truncated),
            self._info(step),
        )

    def render(self) -> Any:
        if self.render_mode is None or self._state is None:
            return None
        return tuple(np.array(jax.vmap(self.env.render)(self._state)))

    def _step_one(self, episode: Episode, action: Array) -> tuple[Episode, TimeStep]:
        env, has_ended = self.env, self.env.outcome(episode).done
        episode, outcome = env.play(episode, env.puppet(action))
        episode = env.restart_if(has_ended, episode, env.puppet())
        outcome = select(has_ended, env.outcome(episode), outcome)
        return episode, env.timestep(episode, outcome.replace(reward=outcome.reward.mean()))

    def _info(self, step: TimeStep) -> Info:
        info = {
            "action_mask": np.array(step.action_mask).view(np.int8),
            "score": np.array(step.score),
            "won": np.array(step.won),
        }
        return info | {f"_{name}": np.ones(self.num_envs, bool) for name in info}


for _name, _game in GAMES.items():
    gymnasium.register(
        f"pacjax/{_game.__name__}-v0",
        f"{__name__}:SingleEnv",
        vector_entry_point=f"{__name__}:BatchedEnv",
        kwargs={"game": _name},
    )
