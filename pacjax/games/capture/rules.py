"""The rules of UC Berkeley's Capture the Flag. Agents move one at a time; 0 and 2 are Red, 1 and 3 Blue."""

import functools
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from flax import struct
from jax import Array, lax

from pacjax.core.arrays import least, of_maze, once, pick, select
from pacjax.core.batches import rarely
from pacjax.core.chance import below_few, derive
from pacjax.core.moves import STOP
from pacjax.games.capture.board import AGENTS, BLUE, NO_CELL, RED, Board

SCARED_MOVES, SIGHT_RANGE, SONAR_NOISE = 40, 5, 6
SPARE_DOTS = 2  # a team wins when it has brought home all but these
FORFEIT = -(2**31) + 1  # the action of a team that has broken the rules


class Agent(struct.PyTreeNode):
    cell: Array  # int32[]
    heading: Array  # uint8[]; STOP before the first move
    is_pacman: Array  # bool[]: in the other team's half
    scared: Array  # uint8[], moves left
    carrying: Array  # int16[]
    returned: Array  # int16[]


class State(struct.PyTreeNode):
    maze: Array  # int32[], index into the pool
    agents: tuple[Agent, ...]
    dots: Array  # uint8[], a set of cells
    dots_left: tuple[Array, Array]  # int32[] each, in Red's half and in Blue's
    capsules: tuple[Array, ...]  # int32[] each: its cell, by y and then x; NO_CELL once it is eaten
    score: Array  # int32[], Red's
    time_left: Array  # int32[], moves of all agents
    decided: Array  # bool[]: ended before the time was up


class Sight(State):
    """A state as a team knows it. An opponent out of sight is on NO_CELL, with the heading STOP."""

    sonar: tuple[Array, ...]  # int32[] each: the Manhattan distance to each agent, with noise


class Spill(NamedTuple):
    """The dots of a Pacman who has died, if there are any."""

    cell: Array
    load: Array
    taken: tuple[Array, ...]  # the cells of the agents and the capsules at that moment


Food = tuple[Array, tuple[Array, Array]]  # a state's `dots` and `dots_left`


def start(board: Board, length: int, random: Array) -> State:
    """If Blue wins the toss, agent 0's first turn is a pass, for which the clock has one move more."""
    maze, zero = board.draw(random), jnp.int16(0)
    nobody = Agent(jnp.int32(NO_CELL), jnp.uint8(STOP), jnp.bool_(False), jnp.uint8(0), zero, zero)
    return State(
        maze=maze,
        agents=tuple(_at_home(board, maze, index, nobody) for index in AGENTS),
        dots=of_maze(board.start_dots, maze),
        dots_left=(of_maze(board.dots_by_half[:, RED], maze), of_maze(board.dots_by_half[:, BLUE], maze)),
        capsules=tuple(of_maze(cells, maze) for cells in board.start_capsules.T),
        score=jnp.int32(0),
        time_left=length + (random & 1).astype(jnp.int32),
        decided=jnp.bool_(False),
    )


def is_over(state: State) -> Array:
    return state.decided | (state.time_left <= 0)


def legal(board: Board, state: State, index: int) -> Array:
    return of_maze(board.exits, state.maze, state.agents[index].cell).astype(jnp.int32) | 1 << STOP


def opponents(index: int) -> tuple[int, int]:
    return 1 - index % 2, 3 - index % 2


def teammate(index: int) -> int:
    return index ^ 2


def lead(state: State, index: int) -> Array:
    return state.score if index % 2 == RED else -state.score


def dots_to_eat(state: State, index: int) -> Array:
    return state.dots_left[1 - index % 2]


def may_eat_capsule(board: Board, cell: Array, index: int) -> Array:
    """The original counts a capsule on Blue's border column as Red's."""
    return (cell != NO_CELL) & ((cell >= board.half + board.height) == (index % 2 == RED))


def move(board: Board, state: State, index: int, action: Array) -> State:
    """`action` is legal. In a Sight, hidden agents meet nobody."""
    mover = state.agents[index]
    cell = once(mover.cell + pick(action.astype(jnp.int32), board.steps))
    is_pacman = (cell >= board.half) == (index % 2 == RED)
    heading = jnp.where(action == STOP, mover.heading, action).astype(jnp.uint8)
    brought = once(jnp.where(is_pacman, 0, mover.carrying))
    state = _with(state, index, cell=cell, heading=heading, is_pacman=once(is_pacman))
    state = _return(board, state, index, brought)
    # On a move that returns dots, the original asks whether agent 3 is a Pacman, whoever moved.
    state = _eat(board, state, index, once(jnp.where(brought > 0, state.agents[3].is_pacman, is_pacman)))
    spills = []
    for other in opponents(index):
        state, spill = _collide(board, state, index, other, is_pacman)
        spills.append(spill)
    dots, dots_left = _spill(board, (state.dots, state.dots_left), state.maze, spills)
    state = state.replace(dots=dots, dots_left=dots_left)
    scared = state.agents[index].scared
    return _with(state, index, scared=scared - (scared > 0)).replace(time_left=state.time_left - 1)


def forfeit(state: State, index: int) -> State:
    return state.replace(score=jnp.int32(-1 if index % 2 == RED else 1), decided=jnp.bool_(True))


def sight(board: Board, state: State, index: int, random: Array) -> Sight:
    me, mate = state.agents[index], state.agents[teammate(index)]
    sonar = tuple(
        manhattan(board, me.cell, agent.cell)
        + below_few(derive(random, other), 2 * SONAR_NOISE + 1)
        - SONAR_NOISE
        for other, agent in enumerate(state.agents)
    )
    for other in opponents(index):
        agent = state.agents[other]
        gap = jnp.minimum(manhattan(board, me.cell, agent.cell), manhattan(board, mate.cell, agent.cell))
        is_seen = once(gap <= SIGHT_RANGE)
        state = _with(
            state,
            other,
            cell=jnp.where(is_seen, agent.cell, NO_CELL),
            heading=jnp.where(is_seen, agent.heading, STOP),
        )
    return Sight(**vars(state), sonar=sonar)


def coordinates(board: Board, cell: Array) -> tuple[Array, Array]:
    # Multiplying is several times quicker than dividing, and exact on boards up to the size limit.
    x = (cell * -(-(2**22) // board.height)) >> 22
    return x, cell - x * board.height


def manhattan(board: Board, cell: Array, other: Array) -> Array:
    (x, y), (other_x, other_y) = coordinates(board, cell), coordinates(board, other)
    return jnp.abs(x - other_x) + jnp.abs(y - other_y)


def _return(board: Board, state: State, index: int, brought: Array) -> State:
    mover = state.agents[index]
    state = _with(state, index, carrying=mover.carrying - brought, returned=mover.returned + brought)
    total = (state.agents[index].returned + state.agents[teammate(index)].returned).astype(jnp.int32)
    wins = (brought > 0) & (2 * (total + SPARE_DOTS) >= of_maze(board.total_dots, state.maze))
    return state.replace(
        score=state.score + (brought if index % 2 == RED else -brought), decided=once(state.decided | wins)
    )


def _eat(board: Board, state: State, index: int, is_hungry: Array) -> State:
    cell = state.agents[index].cell
    ate = once(is_hungry & board.cells.contains(state.dots, cell))
    dots = once(board.cells.without(state.dots, cell * is_hungry))
    state = state.replace(dots=dots, dots_left=_counted(board, state, cell, -ate.astype(jnp.int32)))
    # The dot goes to the team's first agent on the cell.
    first = index % 2
    is_firsts = state.agents[first].cell == cell
    for taker in {first, index}:
        state = _with(
            state, taker, carrying=state.agents[taker].carrying + (ate & (is_firsts == (taker == first)))
        )

    reach = jnp.where(is_hungry & may_eat_capsule(board, cell, index), cell, -1)
    scares = once(functools.reduce(jnp.logical_or, [capsule == reach for capsule in state.capsules]))
    for other in opponents(index):
        state = _with(state, other, scared=jnp.where(scares, SCARED_MOVES, state.agents[other].scared))
    return state.replace(
        capsules=tuple(jnp.where(scares & (capsule == cell), NO_CELL, capsule) for capsule in state.capsules)
    )


def _collide(board: Board, state: State, index: int, other: int, was_pacman: Array) -> tuple[State, Spill]:
    """A mover that has just died meets the second opponent from its start, in the role that it had."""
    mover, opponent = state.agents[index], state.agents[other]
    meet = (mover.cell == opponent.cell) & (opponent.is_pacman != was_pacman)
    pacman_dies = jnp.where(was_pacman, opponent.scared, mover.scared) == 0
    mover_dies, opponent_dies = once((meet & (pacman_dies == was_pacman), meet & (pacman_dies != was_pacman)))

    load = once((meet & pacman_dies) * jnp.where(was_pacman, mover.carrying, opponent.carrying))
    spill = Spill(mover.cell, load, (*(agent.cell for agent in state.agents), *state.capsules))
    for victim, dies in ((index, mover_dies), (other, opponent_dies)):
        agent = state.agents[victim]
        reborn = _at_home(board, state.maze, victim, agent).replace(
            carrying=jnp.where(load > 0, 0, agent.carrying)
        )
        state = _with(state, victim, **vars(once(select(dies, reborn, agent))))
    return state, spill


@functools.partial(jax.jit, static_argnums=0)
def _spill(board: Board, food: Food, maze: Array, spills: list[Spill]) -> Food:
    """Jitted and in a loop, so that the dump is traced once for all moves and compiled once for each."""

    def dump_each(food: Food, maze: Array, spills: list[Spill]) -> Food:
        stacked = jax.tree.map(lambda *leaves: jnp.stack(leaves), *spills)
        return lax.scan(lambda food, spill: (_dump(board, food, maze, spill), None), food, stacked)[0]

    return rarely(spills[0].load + spills[1].load > 0, dump_each, food, maze, spills)


def _dump(board: Board, food: Food, maze: Array, spill: Spill) -> Food:
    """Puts the load on the first free cells of the dump order. Dots that find no room are lost."""
    cell, load, taken = spill
    (dots, (red, blue)), (x, y), is_blue = food, coordinates(board, cell), cell >= board.half
    halves = board.cells.pack(board.open[:, None] & board.halves)
    is_free = board.cells.unpack(of_maze(halves, maze, is_blue) & ~dots & ~board.cells.of(taken))
    window = lax.dynamic_slice(
        board.dump_order, (board.width - 1 - x, board.height - 1 - y), (board.width, board.height)
    )
    never = np.iinfo(np.uint16).max
    order = once(jnp.where(is_free, once(jnp.pad(window.reshape(-1), (0, len(is_free) - board.area))), never))

    room = jnp.minimum(load, is_free.sum(dtype=jnp.int32))

    def drop_next(done: tuple[Array, Array]) -> tuple[Array, Array]:
        count, before = done
        return count + 1, least(jnp.where(order < before, never, order)) + 1

    _, before = lax.while_loop(lambda done: done[0] < room, drop_next, (jnp.int32(0), jnp.uint16(0)))
    return dots | board.cells.repack(order < before), (red + room * ~is_blue, blue + room * is_blue)


def _counted(board: Board, state: State, cell: Array, change: Array) -> tuple[Array, Array]:
    red, blue = state.dots_left
    return red + change * (cell < board.half), blue + change * (cell >= board.half)


def _at_home(board: Board, maze: Array, index: int, agent: Agent) -> Agent:
    cell = of_maze(board.starts[:, index], maze)
    return agent.replace(cell=cell, heading=jnp.uint8(STOP), is_pacman=jnp.bool_(False), scared=jnp.uint8(0))


def _with(state: State, index: int, **fields: Array) -> State:
    agents = state.agents
    return state.replace(agents=(*agents[:index], agents[index].replace(**fields), *agents[index + 1 :]))
