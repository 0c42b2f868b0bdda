"""Players and games in one compiled loop. A player is asked at each of its agents' turns."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.typing import ArrayLike

from pacjax.core import devices, memory
from pacjax.core.arrays import once, select
from pacjax.core.chance import Stream
from pacjax.core.env import Env, Outcome
from pacjax.core.player import HostPlayer, Player
from pacjax.core.rounds import Episode

Opponents = Mapping[str, Player]  # by seat

_MAX_BATCH = 65_536  # episodes whose states are held at once
_CPU_LANES = (56, 1000)  # bounds on the games that a CPU steps together; powers of two clash in its cache
_CACHE_BYTES = 1 << 20
_MIN_SHIFTS = 8  # within those bounds it takes this share of all games at most, or it waits for the longest
_LEAST_BUSY = 0.8  # the share of them still going at which it takes on others
_MIN_GROUP = 4


def rollout(env: Env, player: str | Player, key: Array, *, num_envs: int, num_steps: int) -> Outcome:
    """Plays `num_steps` rounds in each of `num_envs` restarting games. Fields are [num_steps, num_envs]."""
    return _rollout(env, env.player(player), key, num_envs, num_steps)


@functools.partial(jax.jit, static_argnums=(0, 3, 4))
def _rollout(env: Env, player: Player, key: Array, num_envs: int, num_steps: int) -> Outcome:
    def on_each_device(player: Player, own: Stream) -> Outcome:
        def play(episode: Episode, _: None) -> tuple[Episode, Outcome]:
            episode, outcome = env.play(episode, player)
            return env.restart_if(outcome.done, episode, player), outcome

        episodes = jax.vmap(lambda stream: env.begin(stream, player))(own)
        return lax.scan(jax.vmap(play), episodes, length=num_steps)[1]

    split = devices.on_each(
        on_each_device, (devices.SHARED, devices.SPLIT), devices.SPLIT_SECOND, devices.sharing([num_envs])
    )
    return split(player, streams(key, num_envs))


def streams(key: Array, count: int, first: int = 0) -> Stream:
    """The streams of `count` episodes. An episode's stream depends on the key and its number alone."""
    return jax.vmap(lambda index: Stream.from_key(jax.random.fold_in(key, index)))(first + jnp.arange(count))


def play_episodes(
    env: Env, player: Player, key: Array, episodes: int, opponents: Opponents | None = None
) -> Outcome:
    """The last outcome, on the host, of each of `episodes` whole games. Its reward is the episode's sum.

    `opponents` replace the environment's own, and those that differ only in their data share a compilation.
    """
    opponents = env.opponents if opponents is None else opponents
    if any(isinstance(one, HostPlayer) for one in (player, *opponents.values())):
        games = (
            [outcome for _, outcome in watch(env, player, key, number, opponents)]
            for number in range(episodes)
        )
        ends = [game[-1].replace(reward=sum(outcome.reward for outcome in game)) for game in games]
        return jax.tree.map(lambda *leaves: np.stack(leaves), *ends)
    size = min(episodes, _MAX_BATCH)
    batches = [_play_batch(env, player, opponents, key, first, size) for first in range(0, episodes, size)]
    return jax.tree.map(lambda *leaves: np.concatenate(leaves)[:episodes], *jax.device_get(batches))


def watch(
    env: Env, player: Player, key: Array, number: int = 0, opponents: Opponents | None = None
) -> Iterator[tuple[Episode, Outcome]]:
    """That episode of `play_episodes` from its start, a round at a time. The outcomes are on the host."""
    opponents = env.opponents if opponents is None else opponents
    episode, outcome = begin_one(env, player, opponents, key, number)
    while not (outcome := jax.device_get(outcome)).done:
        yield episode, outcome
        episode, outcome = play_one(env, player, opponents, episode)
    for seat, one in {env.seat: player, **opponents}.items():
        if isinstance(one, HostPlayer):
            one.finish(env.game, seat, episode.game)
    yield episode, outcome


@functools.partial(jax.jit, static_argnums=0)
def begin_one(
    env: Env, player: Player, opponents: Opponents, key: Array, number: int
) -> tuple[Episode, Outcome]:
    episode = env.against(opponents).begin(
        jax.tree.map(lambda leaf: leaf[0], streams(key, 1, number)), player
    )
    return episode, env.outcome(episode)


@functools.partial(jax.jit, static_argnums=0)
def play_one(env: Env, player: Player, opponents: Opponents, episode: Episode) -> tuple[Episode, Outcome]:
    return env.against(opponents).play(episode, player)


@functools.partial(jax.jit, static_argnums=(0, 5))
def _play_batch(env: Env, player: Player, opponents: Opponents, key: Array, first: int, size: int) -> Outcome:
    def play(player: Player, opponents: Opponents, key: Array, first: int) -> Outcome:
        rows = jax.tree.map(lambda leaf: leaf[:, None], streams(key, size, first))
        return play_out(env.against(opponents), player, None, rows, env.max_steps)

    outcomes = devices.on_each(play, devices.SHARED, devices.SHARED)(player, opponents, key, first)
    return jax.tree.map(lambda leaf: leaf[:, 0], outcomes)


def play_out(env: Env, player: Player, params: Any, rows: Stream, horizon: ArrayLike) -> Outcome:
    """Plays the episodes of `rows`, [row, episode], to their ends or for `horizon` rounds. Returns their last
    outcomes, with the rewards summed. `params`, unless it is None, replaces the player's row by row.

    It runs within `devices.on_each`.
    """
    return devices.spread(functools.partial(_play_rows, env, player, horizon), (params, rows))


def _play_rows(env: Env, player: Player, horizon: ArrayLike, batch: tuple[Any, Stream]) -> Outcome:
    """A CPU plays a few groups of episodes at a time, which keeps them in its cache. Whenever some of those
    have finished, others take their place, so little work goes into games that are over.

    A group is a whole row, where that is long enough to gain from sharing its params; or else one episode.
    """
    params, rows = batch
    shape = rows.tick.shape
    size = shape[1] if params is not None and shape[1] >= _MIN_GROUP else 1
    count = math.prod(shape) // size
    Games = tuple[Episode, Outcome]

    def params_of(groups: Array) -> Any:
        return jax.tree.map(lambda leaf: leaf[groups // (shape[1] // size)], params)

    def each_game(function: Callable[[Any, Player], Any], params: Any, games: Any) -> Any:
        def in_group(params: Any, group: Any) -> Any:
            own = player if params is None else player.replace(params=params)
            return function(group, own) if size == 1 else jax.vmap(lambda game: function(game, own))(group)

        return jax.vmap(in_group)(params, games)

    def is_going(outcome: Outcome) -> Array:
        return ~outcome.done & (outcome.steps < horizon)

    def begin(stream: Stream, player: Player) -> Games:
        episode = env.begin(stream, player)
        return episode, env.outcome(episode)

    def play(game: Games, player: Player) -> Games:
        # A finished game runs on unread, which is cheaper than holding it still.
        (episode, outcome), so_far = env.play(game[0], player), game[1]
        return episode, select(
            once(is_going(so_far)), outcome.replace(reward=so_far.reward + outcome.reward), so_far
        )

    def groups_going(games: Games) -> Array:
        return is_going(games[1]).reshape(-1, size).any(1)

    def shift(games: Games) -> Games:
        waiting = groups_going(games)
        # Finished groups fill the spare places, so that none is chosen twice.
        place = jnp.where(waiting, jnp.cumsum(waiting), waiting.sum() + jnp.cumsum(~waiting)) - 1
        chosen = jnp.zeros(width, jnp.int32).at[place].set(jnp.arange(count), mode="drop")
        own, some = params_of(chosen), jax.tree.map(lambda leaf: leaf[chosen], games)
        enough = jnp.where(waiting.sum() > width, int(width * _LEAST_BUSY), 0)
        some = lax.while_loop(
            lambda some: groups_going(some).sum() > enough, lambda some: each_game(play, own, some), some
        )
        return jax.tree.map(lambda old, new: old.at[chosen].set(new, unique_indices=True), games, some)

    groups = jax.tree.map(lambda leaf: leaf.reshape((count,) if size == 1 else shape), rows)
    games = each_game(begin, params_of(jnp.arange(count)), groups)
    width = _groups_at_once(count, size, (games, jax.eval_shape(params_of, jnp.arange(count))))
    _, outcomes = lax.while_loop(lambda games: groups_going(games).any(), shift, games)
    return jax.tree.map(lambda leaf: leaf.reshape(*shape, *leaf.shape[groups.tick.ndim :]), outcomes)


def _groups_at_once(count: int, size: int, data: Any) -> int:
    if jax.default_backend() != "cpu":
        return count
    lanes = count * size / max(_MIN_SHIFTS, memory.size_of(data) / _CACHE_BYTES)
    return int(np.clip(np.clip(lanes // 8 * 8, *_CPU_LANES) // size, 1, count))
