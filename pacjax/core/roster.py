"""Many players as one, so that a single compilation serves them all."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pacjax.core.player import Act, HostPlayer, Player, View


@dataclasses.dataclass(frozen=True)
class _Switch:
    """Its params are an index and the params of every kind of player; its memory, that of every kind."""

    acts: tuple[Act, ...]

    def __call__(
        self, params: tuple[Array, tuple[Any, ...]], memory: tuple[Any, ...], view: View, random: Array
    ) -> tuple[Array, Any]:
        chosen, of_kinds = params

        def branch(kind: int) -> tuple[Array, Any]:
            action, own = self.acts[kind](of_kinds[kind], memory[kind], view, random)
            return jnp.asarray(action, jnp.int32), (*memory[:kind], own, *memory[kind + 1 :])

        return lax.switch(chosen, [lambda kind=kind: branch(kind) for kind in range(len(self.acts))])


def interchangeable(players: Sequence[Player]) -> list[Player]:
    """Players who play as these do, and differ from each other only in their data. Those that run on the host
    stay as they are."""
    kinds = [(player.act, str(jax.tree.map(jnp.shape, (player.params, player.memory)))) for player in players]
    examples = {
        kind: player
        for kind, player in zip(kinds, players, strict=True)
        if not isinstance(player, HostPlayer)
    }
    act = _Switch(tuple(player.act for player in examples.values()))

    def disguised(kind: Any, player: Player) -> Player:
        lineup = (examples | {kind: player}).values()
        params = np.int32(list(examples).index(kind)), tuple(one.params for one in lineup)
        return Player(act, params, tuple(one.memory for one in lineup))

    return [
        disguised(kind, player) if kind in examples else player
        for kind, player in zip(kinds, players, strict=True)
    ]
