"""A network as a player."""

import dataclasses

import jax
from flax import struct
from jax import Array

from pacjax.core.env import Env
from pacjax.core.game import Game
from pacjax.core.player import Player, View
from pacjax.learn.networks import Network, NetworkOptions, Params, best_action


@dataclasses.dataclass(frozen=True)
class Blueprint:
    """All that a policy is, apart from its weights. Calling it acts: the legal action of highest value."""

    game: str
    seat: str
    observation: str
    shape: tuple[int, ...]  # of one agent's observation
    network: NetworkOptions

    @classmethod
    def of(cls, env: Env, network: Network) -> "Blueprint":
        return cls(env.game.name, env.seat, env.observation, network.shape, network.options)

    def __call__(self, params: Params, memory: None, view: View, random: Array) -> tuple[Array, None]:
        values = self.build(view.game).values(params, view.observe(self.observation))
        return best_action(values, view.action_mask), memory

    def build(self, game: Game) -> Network:
        return Network(self.network, game, self.seat, self.observation)


class Policy(Player):
    """A trained player. It observes for itself, so it plays in an environment of any observation kind."""

    act: Blueprint = struct.field(pytree_node=False)
    trained_on: str = struct.field(pytree_node=False, default="{}")  # the options of `make`, as JSON

    def check_fits(self, game: Game, seat: str) -> None:
        plan = self.act
        if (plan.game, plan.seat) != (game.name, seat):
            raise ValueError(
                f"this policy plays the {plan.seat} seat of {plan.game}, not the {seat} seat of {game.name}"
            )
        network = plan.build(game)
        if network.shape != plan.shape:
            raise ValueError(
                f"this policy reads a {plan.observation} of shape {plan.shape}, and this board's is "
                f"{network.shape}; only a policy trained on features carries over to other boards"
            )
        expected = jax.eval_shape(network.init, jax.random.key(0))
        if jax.tree.map(lambda leaf: leaf.shape, expected) != jax.tree.map(
            lambda leaf: leaf.shape, self.params
        ):
            raise ValueError("this policy's weights do not match the network that it describes")
