"""What a learner has learned, as a player."""

import dataclasses
from typing import Any, Self

import jax
import jax.numpy as jnp
from flax import struct
from jax import Array

from pacjax.core.chance import derive
from pacjax.core.env import Env
from pacjax.core.game import Game
from pacjax.core.player import Player, View, seated
from pacjax.learn.networks import InputOptions, Network, Params, best_action, sampled_action


@dataclasses.dataclass(frozen=True)
class Blueprint:
    """A network policy, less its weights. Calling it gives the legal action of highest value."""

    game: str
    seat: str
    observation: str
    shape: tuple[int, ...]  # of one agent's observation
    network: InputOptions
    is_sampled: bool = False  # then the values are the logits of a draw

    @classmethod
    def of(cls, env: Env, network: Network, *, is_sampled: bool = False) -> Self:
        return cls(env.game.name, env.seat, env.observation, network.shape, network.options, is_sampled)

    def __call__(self, params: Params, memory: None, view: View, random: Array) -> tuple[Array, None]:
        network = self.network.build(view.game, self.seat, self.observation)
        view = view.mirrored()
        values, mask = network.values(params, view.observe(self.observation)), view.action_mask
        action = (
            sampled_action(values, mask, derive(random, 0)) if self.is_sampled else best_action(values, mask)
        )
        return view.true_action(action), memory

    def model(self, game: Game) -> Player:
        """A player of this game with a policy's memory, and the shapes of its params."""
        network = self.network.build(game, self.seat, self.observation)
        if network.shape != self.shape:
            raise ValueError(
                f"this policy reads a {self.observation} of shape {self.shape}, and this board's is "
                f"{network.shape}; only a policy trained on features carries over to other boards"
            )
        return Player(self, jax.eval_shape(network.init, jax.random.key(0)))


@dataclasses.dataclass(frozen=True)
class Script:
    """In place of a blueprint: a built-in player, whose parameters were tuned."""

    game: str
    seat: str
    player: str

    def __call__(self, params: Params, memory: Any, view: View, random: Array) -> tuple[Array, Any]:
        return self.model(view.game).act(params, memory, view, random)

    def model(self, game: Game) -> Player:
        return seated(game, self.seat, self.player)


class Policy(Player):
    """A trained player. It observes for itself, so it plays in an environment of any observation kind."""

    act: Blueprint | Script = struct.field(pytree_node=False)
    trained_on: str = struct.field(pytree_node=False, default="{}")  # the options of `make`, as JSON

    def fitted_to(self, game: Game, seat: str) -> Self:
        plan = self.act
        if plan.game != game.name or plan.seat not in (seat, game.seats[seat].twin):
            raise ValueError(
                f"this policy plays the {plan.seat} seat of {plan.game}, not the {seat} seat of {game.name}"
            )
        model = plan.model(game)
        if jax.tree.map(jnp.shape, model.params) != jax.tree.map(jnp.shape, self.params):
            raise ValueError("this policy's weights do not match the player that it describes")
        return self.replace(memory=model.memory)
