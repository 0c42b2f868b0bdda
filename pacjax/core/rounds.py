"""Asks players at their turns and hands their moves to the rules."""

from collections.abc import Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array, lax

from pacjax.core.arrays import once, select
from pacjax.core.chance import Stream, derive
from pacjax.core.game import Crowd, Game
from pacjax.core.player import Player, View

# Each use of chance in a tick has a word of its own.
_START, _SIGHT, _CHOICE, _RULES = range(4)

Turns = Sequence[tuple[int, ...]]


class Episode(struct.PyTreeNode):
    """A game in progress: the state that environments hand to their users."""

    game: Any  # the game's own state
    memory: Any  # by agent: a tuple, or for a crowd a first axis
    stream: Stream
    steps: Array  # int32[], rounds played


def begin(game: Game, players: Mapping[str, Player], stream: Stream) -> Episode:
    memory = tuple(players[game.seat_of(agent)].memory for agent in range(game.num_agents))
    if isinstance(game, Crowd):
        memory = jax.tree.map(
            lambda leaf: jnp.broadcast_to(leaf, (game.num_agents, *jnp.shape(leaf))), memory[0]
        )
    state = game.start(_word(stream, _START, 0))
    return Episode(state, jax.tree.map(jnp.asarray, memory), stream, jnp.int32(0))


def view_of(game: Game, episode: Episode, agent: Any) -> View:
    seen = game.visible(episode.game, agent, _word(episode.stream, _SIGHT, agent))
    return View(game, agent, seen, game.legal(episode.game, agent))


def play_held(
    game: Game, players: Mapping[str, Player], episode: Episode, turns: Turns, seat: str
) -> Episode:
    """Plays the round `turns` as often as the game repeats it. The seat is asked in the first alone."""
    if isinstance(game, Crowd):
        return _play_crowd(game, players[seat], episode)
    episode, requests = play_turns(game, players, episode, turns)
    if game.repeat == 1:
        return episode
    holding = {**players, seat: Player(lambda _, memory, view, random: (requests[view.agent], memory))}

    def again(_: Array, episode: Episode) -> Episode:
        return select(once(game.over(episode.game)), episode, play_turns(game, holding, episode, turns)[0])

    return lax.fori_loop(1, game.repeat, again, episode)


def play_turns(
    game: Game, players: Mapping[str, Player], episode: Episode, turns: Turns
) -> tuple[Episode, dict[int, Array]]:
    """Plays `turns`, each agent at most once, in a game that is not over, and stops where it ends. Also
    returns what each agent asked for."""
    requests = {}
    for index, turn in enumerate(turns):
        actions, memory = {}, list(episode.memory)
        for agent in turn:
            player, view = players[game.seat_of(agent)], view_of(game, episode, agent)
            random = _word(episode.stream, _CHOICE, agent)
            requests[agent], memory[agent] = player.act(player.params, memory[agent], view, random)
            actions[agent] = once(game.correct(agent, jnp.asarray(requests[agent], jnp.int32), view.legal))
        state = game.play(episode.game, actions, _word(episode.stream, _RULES, turn[0]))
        played = episode.replace(game=state, memory=tuple(memory))
        episode = select(once(game.over(episode.game)), episode, played) if index else played
    return episode.replace(stream=episode.stream.advance()) if turns else episode, requests


def _play_crowd(game: Crowd, player: Player, episode: Episode) -> Episode:
    def move(state: Any, own: tuple[Any, Any]) -> tuple[Any, Any]:
        agent, memory = own
        view = view_of(game, episode.replace(game=state), agent)
        action, memory = player.act(player.params, memory, view, _word(episode.stream, _CHOICE, agent))
        action = once(game.correct(agent, jnp.asarray(action, jnp.int32), view.legal))
        return game.move(state, agent, action), memory

    state, memory = lax.scan(move, episode.game, (jnp.arange(game.num_agents), episode.memory))
    state = game.settle(state, _word(episode.stream, _RULES, 0))
    return episode.replace(game=state, memory=memory, stream=episode.stream.advance())


def _word(stream: Stream, use: int, agent: Any) -> Array:
    return derive(stream.word, 4 * agent + use)
