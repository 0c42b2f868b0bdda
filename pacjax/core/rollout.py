"""Players and games in one compiled loop. A player is asked at each of its agents' turns."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.typing import ArrayLike

from pacjax.core import devices
from pacjax.core.arrays import select
from pacjax.core.chance import Stream
from pacjax.core.env import Env, Outcome
from pacjax.core.player import Player
from pacjax.core.rounds import Episode

_MAX_BATCH = 65_536  # episodes whose states are held at once
_CPU_LANES = (64, 512)  # bounds on the games that a CPU steps together
_MIN_SHIFTS = 4  # within them, it takes this share of all games at most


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


def streams(key: Array, count: int, first: int = 0) -> Stream:
    """The streams of `count` episodes. An episode's stream depends on the key and its number alone."""
    return jax.vmap(lambda index: Stream.from_key(jax.random.fold_in(key, index)))(first + jnp.arange(count))


def play_episodes(env: Env, player: Player, key: Array, episodes: int) -> Outcome:
    """The last outcome, on the host, of each of `episodes` whole games. Its reward is the episode's sum."""
    size = min(episodes, _MAX_BATCH)
    batches = [_play_batch(env, player, key, first, size) for first in range(0, episodes, size)]
    return jax.tree.map(lambda *leaves: np.concatenate(leaves)[:episodes], *jax.device_get(batches))


@functools.partial(jax.jit, static_argnums=(0, 4))
def _play_batch(env: Env, player: Player, key: Array, first: int, size: int) -> Outcome:
    rows = jax.tree.map(lambda leaf: leaf[:, None], streams(key, size, first))
    return jax.tree.map(lambda leaf: leaf[:, 0], play_out(env, player, None, rows, env.max_steps))


def play_out(env: Env, player: Player, params: Any, rows: Stream, horizon: ArrayLike) -> Outcome:
    """Plays the episodes of `rows`, [row, episode], to their ends or for `horizon` rounds. Returns their last
    outcomes, with the rewards summed. `params`, unless it is None, replaces the player's row by row."""
    return devices.spread(functools.partial(_play_rows, env), (player, horizon), (params, rows))


def _play_rows(env: Env, shared: tuple[Player, Array], batch: tuple[Any, Stream]) -> Outcome:
    """A CPU plays a few rows at a time, which keeps them in its cache. Whenever a quarter of those have
    finished, others take their place, so little work goes into games that are over."""
    (player, horizon), (params, rows) = shared, batch
    count, episodes = rows.tick.shape
    on_cpu = np.clip(count * episodes // _MIN_SHIFTS, *_CPU_LANES) // episodes
    width = int(np.clip(on_cpu, 1, count)) if jax.default_backend() == "cpu" else count
    Games = tuple[Episode, Outcome]

    def each_game(function: Callable[[Any, Player], Any], params: Any, games: Any) -> Any:
        def in_row(params: Any, row: Any) -> Any:
            own = player if params is None else player.replace(params=params)
            return jax.vmap(lambda game: function(game, own))(row)

        return jax.vmap(in_row)(params, games)

    def is_going(outcome: Outcome) -> Array:
        return ~outcome.done & (outcome.steps < horizon)

    def begin(stream: Stream, player: Player) -> Games:
        episode = env.begin(stream, player)
        return episode, env.outcome(episode)

    def play(game: Games, player: Player) -> Games:
        # A finished game runs on unread, which is cheaper than holding it still.
        (episode, outcome), so_far = env.play(game[0], player), game[1]
        return episode, select(
            is_going(so_far), outcome.replace(reward=so_far.reward + outcome.reward), so_far
        )

    def rows_going(games: Games) -> Array:
        return is_going(games[1]).any(1)

    def shift(games: Games) -> Games:
        waiting = rows_going(games)
        chosen = jnp.argsort(~waiting, stable=True)[:width]
        own, some = jax.tree.map(lambda leaf: leaf[chosen], (params, games))
        enough = jnp.where(waiting.sum() > width, width * 3 // 4, 0)
        some = lax.while_loop(
            lambda some: rows_going(some).sum() > enough, lambda some: each_game(play, own, some), some
        )
        return jax.tree.map(lambda old, new: old.at[chosen].set(new, unique_indices=True), games, some)

    return lax.while_loop(lambda games: rows_going(games).any(), shift, each_game(begin, params, rows))[1]
