"""What lies each way from Pacman: the ground of `features` and of the greedy player."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import least, of_maze, once
from pacjax.core.features import Columns, closeness, is_least, where_legal
from pacjax.games.dots import rules
from pacjax.games.dots.board import DOT, QUARTERS, Board
from pacjax.games.dots.rules import CATCH_RANGE, Actor, Place, State
from pacjax.mazes import race

_LOOK_AHEAD = (1, 3, 6, 10, 16)  # steps
_FAR = 64  # steps beyond which a ghost is no concern


def columns(board: Board, state: State, agent: int) -> Columns:
    """How far a dot is that way, how clear of ghosts running on would keep Pacman, and
    how far the ghosts are along the maze."""
    ways = jnp.array(moves.DIRECTIONS, jnp.int32)
    legal = moves.as_mask(rules.exits(board, state.maze, state.pacman), len(ways))
    to_dot = steps_to_dot(board, state)
    ahead, _ = _next_tile(board, state.pacman, ways)
    any_ghost = oncoming = jnp.full(len(ways), _FAR, jnp.int32)
    for ghost in state.ghosts:
        tile, steps = _next_tile(board, ghost, ghost.heading)
        now = QUARTERS * of_maze(board.distances, state.maze, rules.tile_of(board, ghost), ahead).astype(
            jnp.int32
        )
        soon = QUARTERS * of_maze(board.distances, state.maze, tile, ahead).astype(jnp.int32) + steps
        any_ghost = jnp.minimum(any_ghost, now)
        oncoming = jnp.minimum(oncoming, jnp.where(soon <= now + QUARTERS, soon, _FAR))
    margins = [clearance(board, state, steps) for steps in _LOOK_AHEAD]
    found = [
        legal,
        is_least(to_dot, legal),
        closeness(to_dot / QUARTERS),
        ways == moves.opposite(state.pacman.heading),
        *[1 / (1 + jnp.maximum(margin, 0)) for margin in margins],
        *[margin < 0 for margin in margins],
        closeness(any_ghost),
        closeness(oncoming),
        closeness(_run(board, state, state.pacman, ways)),
        closeness(state.dots_left),
    ]
    return where_legal(legal, found)


def outlook(board: Board, state: State, agent: int) -> Columns:
    """`columns`, and after them the room that each action leaves. A ghost between tiles counts on both."""
    ways = jnp.array(moves.DIRECTIONS, jnp.int32)
    legal = moves.as_mask(rules.exits(board, state.maze, state.pacman), len(ways))
    ahead, steps = _next_tile(board, state.pacman, ways)
    ghosts = []
    for ghost in state.ghosts:
        lower_right = Place(ghost.row + QUARTERS - 1, ghost.column + QUARTERS - 1)
        ghosts += [
            race.Pursuer(rules.upper_left_tile(board, place), ghost.heading, rules.is_present(ghost))
            for place in (ghost, lower_right)
        ]
    dots = race.layout_of(board).repack(state.tiles == DOT)
    room = race.columns(board, state.maze, ahead, legal, ghosts, [dots], blind=True)
    return columns(board, state, agent) + where_legal(legal, [*room, steps / QUARTERS])


def steps_to_dot(board: Board, state: State) -> Array:
    """int32[direction]: along the maze to the nearest dot, by way of the next tile in that direction."""
    ahead, steps = _next_tile(board, state.pacman, jnp.array(moves.DIRECTIONS, jnp.int32))
    distances = of_maze(board.distances, state.maze, ahead)
    tiles = least(distances | -(state.tiles != DOT).astype(distances.dtype))
    return steps + QUARTERS * tiles.astype(jnp.int32)


def clearance(board: Board, state: State, steps: int) -> Array:
    """float32[direction]: by how much the nearest ghost misses Pacman, if everybody runs straight on for
    `steps` or up to a wall."""

    def later(actor: Actor, heading: Array) -> Place:
        down, right = moves.offset(heading)
        run = jnp.minimum(_run(board, state, actor, heading), steps)
        return once(Place(actor.row + run * down, actor.column + run * right))

    pacman = later(state.pacman, jnp.array(moves.DIRECTIONS, jnp.int32))
    nearest = jnp.full(pacman.row.shape, _FAR**2, jnp.int32)
    for ghost in state.ghosts:
        there = later(ghost, ghost.heading)
        squared = (there.row - pacman.row) ** 2 + (there.column - pacman.column) ** 2
        nearest = jnp.where(rules.is_present(ghost), jnp.minimum(nearest, squared), nearest)
    return once(jnp.sqrt(nearest) - np.float32(CATCH_RANGE))


def _run(board: Board, state: State, actor: Actor, heading: Array) -> Array:
    return of_maze(board.free_run, state.maze, rules.position(board, actor), heading).astype(jnp.int32)


def _next_tile(board: Board, actor: Actor, heading: Array) -> tuple[Array, Array]:
    """The tile that the actor comes to if it goes that way, and after how many steps."""
    down, right = moves.offset(heading)
    steps = QUARTERS - ((actor.row * down + actor.column * right) & (QUARTERS - 1))
    there = Place(actor.row + steps * down, actor.column + steps * right)
    return once(jnp.maximum(rules.upper_left_tile(board, there), 0)), steps
