"""Players and games in one compiled loop. A player is asked at each of its agents' turns."""

import functools

import jax
import jax.numpy as jnp
from jax import Array, lax

from pacjax.core.arrays import select
from pacjax.core.chance import Stream
from pacjax.core.env import Env, Outcome
from pacjax.core.player import Player
from pacjax.core.rounds import Episode

# Few enough games at a time on a CPU that little is spent waiting for the longest.
_CPU_LANES, _ACCELERATOR_LANES = 256, 65_536


def rollout(env: Env, player: str | Player, key: Array, *, num_envs: int, num_steps: int) -> Outcome:
    """Plays `num_steps` rounds in each of `num_envs` restarting games. Fields are [num_steps, num_envs]."""
    return _rollout(env, env.player(player), key, num_envs, num_steps)


@functools.partial(jax.jit, static_argnums=(0, 3, 4))
def _rollout(env: Env, player: Player, key: Array, num_envs: int, num_steps: int) -> Outcome:
    def play(episode: Episode, _: None) -> tuple[Episode, Outcome]:
        episode, outcome = env.play(episode, player)
        return env.restart_if(outcome.done, episode, player), outcome

    episodes = jax.vmap(lambda stream: env.begin(stream, player))(streams(key, num_envs))
    return lax.scan(jax.vmap(play), episodes, length=num_steps)[1]


def streams(key: Array, count: int) -> Stream:
    """The streams of episodes 0 to count - 1. An episode's stream does not depend on `count`."""
    return jax.vmap(lambda index: Stream.from_key(jax.random.fold_in(key, index)))(jnp.arange(count))


def play_out(env: Env, player: Player, stream: Stream, horizon: int) -> tuple[Outcome, Array]:
    """One episode, to its end or for `horizon` rounds: its last outcome, and its summed rewards."""
    Carry = tuple[Episode, Outcome, Array]

    def play(carry: Carry) -> Carry:
        episode, outcome = env.play(carry[0], player)
        return episode, outcome, carry[2] + outcome.reward

    episode = env.begin(stream, player)
    start = env.outcome(episode)
    going = lambda carry: ~carry[1].done & (carry[1].steps < horizon)  # noqa: E731
    return lax.while_loop(going, play, (episode, start, start.reward))[1:]


@functools.partial(jax.jit, static_argnums=(0, 3))
def play_episodes(env: Env, player: Player, key: Array, episodes: int) -> Outcome:
    """The last outcome of each of `episodes` whole games. A lane whose game ends takes the next one."""
    lanes = min(episodes, _CPU_LANES if jax.default_backend() == "cpu" else _ACCELERATOR_LANES)
    queue = streams(key, episodes)
    Carry = tuple[Episode, Array, Outcome]

    def begin(number: Array) -> Episode:
        return env.begin(jax.tree.map(lambda leaf: leaf.at[number].get(mode="clip"), queue), player)

    def play(carry: Carry) -> Carry:
        games, numbers, results = carry
        games, outcome = jax.vmap(lambda episode: env.play(episode, player))(games)
        # Lanes with numbers past the last episode are idle, and their writes are dropped.
        results = jax.tree.map(lambda kept, new: kept.at[numbers].set(new, mode="drop"), results, outcome)
        ended = outcome.done & (numbers < episodes)
        numbers = jnp.where(ended, numbers.max() + jnp.cumsum(ended), numbers)
        return jax.vmap(select)(outcome.done, jax.vmap(begin)(numbers), games), numbers, results

    numbers = jnp.arange(lanes, dtype=jnp.int32)
    games = jax.vmap(begin)(numbers)
    shapes = jax.eval_shape(jax.vmap(env.outcome), games)
    results = jax.tree.map(lambda leaf: jnp.zeros((episodes, *leaf.shape[1:]), leaf.dtype), shapes)
    return lax.while_loop(lambda carry: carry[1].min() < episodes, play, (games, numbers, results))[2]
