"""PettingZoo's parallel API, for the games with several agents."""

from typing import Any, ClassVar

import jax
import numpy as np
from jax import Array

from pacjax.core.chance import Stream
from pacjax.core.env import Env, EnvOptions, TimeStep
from pacjax.core.extras import import_extra
from pacjax.core.rounds import Episode
from pacjax.runs.lineup import make_with_opponent

import_extra("pettingzoo", "pettingzoo")

from gymnasium.spaces import Discrete, Space  # noqa: E402
from pettingzoo import ParallelEnv  # noqa: E402

from pacjax.adapters import spaces  # noqa: E402

ByAgent = dict[str, Any]


class parallel_env(ParallelEnv):  # the name that PettingZoo's users expect
    """Every agent of the game is yours, unless you name a `seat` or an `opponent`. `options` are those of
    `pacjax.make`. An agent is called SEAT_NUMBER, and its info has `action_mask`, `score` and `won`."""

    metadata: ClassVar = {"name": "pacjax", "render_modes": ["rgb_array"]}

    def __init__(self, game: str, render_mode: str | None = None, **options: Any) -> None:
        first = make_with_opponent(game, options)
        self._envs, self.render_mode, self._state = [first], render_mode, None
        if options.get("seat") is None and options.get("opponent") is None:
            self._envs += [
                Env(
                    first.game,
                    EnvOptions(seat, None, first.observation, first.max_steps),
                    mirror=first.mirror,
                )
                for seat in first.opponents
                if first.game.seats[seat].agents
            ]
        self._names = [[f"{env.seat}_{number}" for number in range(len(env.agents))] for env in self._envs]
        self.possible_agents, self.agents = [name for names in self._names for name in names], list[str]()
        self._spaces: dict[str, tuple[Space, Space]] = {}
        for env, names in zip(self._envs, self._names, strict=True):
            seen = spaces.observation_space(env, of_one_agent=True)
            self._spaces |= {name: (seen, Discrete(env.num_actions)) for name in names}
        self._begin, self._play = jax.jit(self._begin_all), jax.jit(self._play_all)
        self._random = np.random.default_rng()

    def observation_space(self, agent: str) -> Space:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Space:
        return self._spaces[agent][1]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        self._random = self._random if seed is None else np.random.default_rng(seed)
        self._state, steps = self._begin(self._random.integers(2**32, dtype=np.uint32))
        self.agents = list(self.possible_agents)
        observations, *_, infos = self._by_agent(steps)
        return observations, infos

    def step(self, actions: ByAgent) -> tuple[ByAgent, ...]:
        if not self.agents:
            return {}, {}, {}, {}, {}
        if missing := [name for name in self.agents if name not in actions]:
            raise ValueError(f"no action for {', '.join(missing)}")
        by_seat = [
            env.checked_actions(np.reshape([actions[name] for name in names], env.action_shape))
            for env, names in zip(self._envs, self._names, strict=True)
        ]
        self._state, steps = self._play(self._state, by_seat)
        results = self._by_agent(steps)
        self.agents = [name for name in self.agents if not (results[2][name] or results[3][name])]
        return results

    def render(self) -> np.ndarray | None:
        return None if self._state is None else np.array(self._envs[0].render(self._state))

    def _facing(self, actions: list[Any]) -> Env:
        first, *others = self._envs
        puppets = {env.seat: env.puppet(own) for env, own in zip(others, actions, strict=True)}
        return first.against(first.opponents | puppets)

    def _begin_all(self, seed: Array) -> tuple[Episode, list[TimeStep]]:
        first = self._facing([None] * (len(self._envs) - 1))
        episode = first.begin(Stream.from_key(jax.random.key(seed)), first.puppet())
        return episode, [env.timestep(episode, env.outcome(episode)) for env in self._envs]

    def _play_all(self, before: Episode, actions: list[Array]) -> tuple[Episode, list[TimeStep]]:
        first = self._facing(actions[1:])
        after, _ = first.play(before, first.puppet(actions[0]))
        return after, [
            env.timestep(after, env.outcome(after).replace(reward=env.rewards(before, after)))
            for env in self._envs
        ]

    def _by_agent(self, steps: list[TimeStep]) -> tuple[ByAgent, ...]:
        results = {}
        for env, names, step in zip(self._envs, self._names, jax.device_get(steps), strict=True):
            for number, name in enumerate(names):
                own = number if env.action_shape else ...
                info = {
                    "action_mask": step.action_mask[own].astype(np.int8),
                    "score": float(step.score),
                    "won": bool(step.won),
                }
                ends = bool(step.terminated), bool(step.truncated)
                results[name] = np.array(step.observation[own]), float(step.reward[own]), *ends, info
        return tuple(
            dict(zip(results, column, strict=True)) for column in zip(*results.values(), strict=True)
        )
