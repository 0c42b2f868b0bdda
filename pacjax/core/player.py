"""Players: whatever fills a seat, be it a script, a network or a genome."""

import collections
import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any, Self

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import stacked
from pacjax.core.chance import derive, uniform
from pacjax.core.game import Game, Observation, Seat
from pacjax.core.options import require_known


@dataclasses.dataclass(frozen=True)
class View:
    """What one agent is shown when it is asked to move."""

    game: Any  # the Game, for its tables
    agent: Any  # an int, which in a crowd is traced
    state: Any  # only what the agent may see
    legal: Array  # int32[], a set of `core.moves`
    is_mirrored: bool = False  # then the mask and the observations are those after a half turn

    @property
    def seat(self) -> str:
        return self.game.seat_of(self.agent)

    @property
    def num_actions(self) -> int:
        return self.game.seats[self.seat].num_actions

    @property
    def action_mask(self) -> Array:
        return moves.allows(self.legal, self.true_action(jnp.arange(self.num_actions, dtype=jnp.int32)))

    def mirrored(self) -> Self:
        """The view in which this seat looks like its twin, if it needs turning for that."""
        return dataclasses.replace(self, is_mirrored=self.game.seats[self.seat].mirrored is not None)

    def true_action(self, action: Array) -> Array:
        """The move on the board for an action that was chosen from the mask and the observations."""
        return moves.half_turned(action) if self.is_mirrored else action

    def observe(self, kind: str) -> Array:
        return self.observation(kind).observe(self.state, self.agent)

    def observation(self, kind: str) -> Observation:
        return self.game.observation(self.seat, kind, mirrored=self.is_mirrored)


def observe_together(views: Sequence[View], kind: str) -> Array:
    """A team's observations, along a first axis. What depends only on what all of them see is done once."""
    as_state = functools.partial(jax.tree.unflatten, jax.tree.structure(views[0].state))
    by_leaf = list(zip(*(jax.tree.leaves(view.state) for view in views), strict=True))
    axes = [None if all(leaf is leaves[0] for leaf in leaves) else 0 for leaves in by_leaf]
    parts = [
        leaves[0] if axis is None else stacked(leaves) for axis, leaves in zip(axes, by_leaf, strict=True)
    ]
    observe = jax.vmap(views[0].observation(kind).observe, (as_state(axes), 0))
    return observe(as_state(parts), jnp.array([view.agent for view in views]))


Act = Callable[[Any, Any, View, Array], tuple[Array, Any]]


class Player(struct.PyTreeNode):
    """A pure `act(params, memory, view, random) -> (action, memory)`, with its data.

    `random` is a uniform uint32. Each agent of the seat starts an episode with its own copy of `memory`.
    """

    act: Act = struct.field(pytree_node=False)
    params: Any = None
    memory: Any = None

    def fitted_to(self, game: Game, seat: str) -> Self:
        """This player, ready for the seat. Raises a ValueError if it cannot take it."""
        return self


class HostPlayer(Player):
    """One whose `act` calls out of the compiled program. It plays one game at a time."""

    def finish(self, game: Game, seat: str, state: Any) -> None:
        """Told how a game ended."""


def _act_randomly(params: None, memory: None, view: View, random: Array) -> tuple[Array, None]:
    return moves.any_of(view.legal, view.num_actions, random), memory


RANDOM = Player(_act_randomly)
_registered = collections.defaultdict[tuple[str, str], dict[str, Player]](dict)


def seated(game: Game, seat: str, player: str | Player) -> Player:
    """The player of that name, or `player` itself once it is known to fit."""
    if not isinstance(player, Player):
        known = named_players(game.name, seat, game.seats[seat])
        require_known(f"player for the {seat} seat", player, known)
        player = known[player]
    return player.fitted_to(game, seat)


def register_player(game: str, seat: str, name: str, player: Player) -> None:
    """Lets a player of your own go by a name, wherever a built-in one can. Those keep their names."""
    _registered[game, seat][name] = player


def named_players(game: str, name: str, seat: Seat) -> dict[str, Player]:
    others = {key: player for key, player in _registered[game, name].items() if key not in seat.players}
    return {**seat.players, **others}


def with_epsilon(player: Player, epsilon: float) -> Player:
    """`player`, but with probability `epsilon` it makes a random legal move."""

    def act(params: Any, memory: Any, view: View, random: Array) -> tuple[Array, Any]:
        action, memory = player.act(params, memory, view, random)
        stray, _ = RANDOM.act(None, None, view, derive(random, 1))
        return jnp.where(uniform(derive(random, 2)) < epsilon, stray, action), memory

    return player.replace(act=act)


def with_params_by_agent(player: Player) -> Player:
    """`player`, for params that have a first axis with one entry for each agent of the game."""

    def act(params: Any, memory: Any, view: View, random: Array) -> tuple[Array, Any]:
        return player.act(jax.tree.map(lambda leaf: leaf[view.agent], params), memory, view, random)

    return Player(act, player.params, player.memory)
