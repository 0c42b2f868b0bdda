"""The A* team of JianhengShi/Pacman, with its strategies switched on stage by stage.

1 dead ends, danger, the decision order and catching; 2 fleeing; 3 breaking out when stuck; 4 defending a
lead; 5 split food lists; and in the final version luring and waiting.
"""

import functools
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from flax import struct
from jax import Array

from pacjax.core import moves
from pacjax.core.arrays import indices, least, of_maze, once, select
from pacjax.core.moves import DOWN, LEFT, RIGHT, STOP, UP
from pacjax.core.player import Player, View
from pacjax.games.capture import rules
from pacjax.games.capture.board import NO_CELL, Board
from pacjax.games.capture.routes import APART, PLAIN, WARY, Path, Routes, nth
from pacjax.games.capture.survey import Survey

FINAL = 6
FOLLOW, WANDER, BREAK_OUT, WAIT = range(4)
_SEARCH_ORDER = (LEFT, UP, RIGHT, DOWN, STOP)  # in which A* tries the moves, and so breaks its ties

THRESHOLDS = {
    "threat_timer": 5.0,  # a ghost scared for no longer than this is a threat
    "watch_timer": 15.0,  # and for no longer than this, worth fleeing from
    "threat_range": 5.0,  # a threat this near rules out dead ends, and keeps a lure going
    "catch_range": 1.0,
    "chase_range": 4.0,
    "dead_end_chase_range": 6.0,
    "mate_chase_range": 6.0,  # a teammate chased this closely is helped with a capsule
    "capsule_range": 3.0,  # that is this near
    "bank_range": 5.0,  # when chased, a way home this short is taken
    "bank_load": 4.0,  # with this many dots
    "late_moves": 80.0,
    "stuck_turns": 9.0,
    "luck": 10.0,  # wanderings after which a stuck agent waits a turn
}
_EARLY_THRESHOLDS = {"stuck_turns": 15.0, "dead_end_chase_range": 4.0}


class Memory(struct.PyTreeNode):
    stage: Array
    dots: Array  # as on the last turn, and so the capsules
    capsules: tuple[Array, ...]
    was_watched: tuple[Array, ...]  # by opponent
    last_cells: tuple[Array, Array]  # newest first
    repeats: Array  # turns in a row on the cell of two turns before
    last_theft: Array  # the cell where food vanished; NO_CELL stands for the middle of the line
    is_luring: Array
    luck: Array


class Plan(NamedTuple):
    mode: Any
    path: Path
    is_luring: Array
    luck: Array
    last_theft: Array


def team(board: Board, stage: int) -> Player:
    cell, no, zero = np.int32(NO_CELL), np.bool_(False), np.int32(0)
    dots, capsules = np.zeros(board.cells.width, np.uint8), (cell,) * board.start_capsules.shape[1]
    fields: tuple[Any, ...] = np.int32(stage), dots, capsules, (no, no), (cell, cell), zero, cell, no, zero
    memory = Memory(*fields)
    return Player(astar, THRESHOLDS | ({} if stage == FINAL else _EARLY_THRESHOLDS), memory)


def astar(params: dict[str, Array], memory: Memory, view: View, random: Array) -> tuple[Array, Memory]:
    options, mode, memory = decide(params, memory, view)
    drawn = moves.any_of(options, view.num_actions, random)
    return jnp.where(mode == FOLLOW, moves.first_in(_SEARCH_ORDER, options), drawn), memory


def decide(params: dict[str, Array], memory: Memory, view: View) -> tuple[Array, Array, Memory]:
    """The set of moves that serve the plan equally well, the plan's mode, and the new memory."""
    mind = _Mind(params, memory, Survey(view.game.board, view.state, view.agent))
    plan, board, me = once(mind.plan()), view.game.board, mind.me
    is_unsafe = board.cells.contains(mind.danger, me.cell + np.array(board.steps, np.int32))
    safe = (
        view.legal & ~moves.from_flags(list(is_unsafe)) & jnp.where(plan.mode == BREAK_OUT, ~(1 << STOP), ~0)
    )
    options = jnp.select(
        [plan.mode == FOLLOW, plan.mode == WAIT, safe != 0],
        [mind.routes.first_steps(plan.path), 1 << STOP, safe],
        view.legal,
    )
    memory = memory.replace(
        dots=view.state.dots,
        capsules=view.state.capsules,
        was_watched=tuple(cell != NO_CELL for cell in mind.watched),
        last_cells=(me.cell, memory.last_cells[0]),
        repeats=(me.cell == memory.last_cells[1]) * (memory.repeats + 1),
        last_theft=plan.last_theft,
        is_luring=plan.is_luring,
        luck=plan.luck + (plan.mode == WANDER),
    )
    return options, plan.mode, memory


class _Mind:
    """One agent's reasoning on one turn."""

    def __init__(self, params: dict[str, Array], memory: Memory, survey: Survey) -> None:
        self.params, self.memory, self.survey, self.stage = params, memory, survey, memory.stage
        self.board, self.state, self.me, self.mate = survey.board, survey.state, survey.me, survey.mate
        self.threats = survey.ghosts(params["threat_timer"])
        self.watched = survey.ghosts(params["watch_timer"])
        self.is_threatened = survey.nearest(self.me.cell, self.threats) <= params["threat_range"]
        self.danger = survey.danger(params["threat_timer"])
        self.dots_left = rules.dots_to_eat(self.state, survey.index)
        is_short_of_time = (self.state.time_left < params["late_moves"]) & (self.me.carrying > 0)
        self.is_late = (self.dots_left <= rules.SPARE_DOTS) | is_short_of_time

        line, count = survey.line, (survey.line != NO_CELL).sum()
        is_mate_low = 2 * rules.coordinates(self.board, self.mate.cell)[1] <= self.board.height
        self.theft = self._theft()
        last_theft = jnp.where(self.theft != NO_CELL, self.theft, memory.last_theft)
        spots = [line[jnp.where(is_mate_low, count - 1, 0)], line[count // 2], last_theft]
        may_flee = (self.watched[0] | self.watched[1]) != NO_CELL
        self.routes = Routes(survey, self.danger, self.is_threatened, may_flee, spots)
        self.to_lure, self.to_middle, self.to_theft = (
            nth(self.routes.to_each("spots"), n) for n in range(len(spots))
        )
        self.to_line, self.to_capsule = self.routes.to_nearest("line"), self.routes.to_nearest("capsules")

    def plan(self) -> Plan:
        """The first rule that applies decides."""
        is_stuck = (self.stage >= 3) & (self.memory.repeats + 2 >= self.params["stuck_turns"])
        should_catch = self._should_catch()
        is_fleeing = self.me.is_pacman & self._is_chased() & ~should_catch
        fleeing, would_rather_eat = self._flee()
        eating = self._eat(jnp.where(is_fleeing | (self.stage < 5), WARY, PLAIN))
        return _first(
            (is_stuck & ((self.stage < FINAL) | ~should_catch), self._break_out()),
            (should_catch, select((self.stage == 2) | (self.stage == 3), eating, self._catch())),
            (is_fleeing & ~would_rather_eat, fleeing),
            (self.me.is_pacman & ~is_fleeing & self.is_late, self._go_home()),
            otherwise=eating,
        )

    def _should_catch(self) -> Array:
        def summed(cell: Array) -> Array:
            first, second = (
                (one != NO_CELL) * self.survey.between(cell, one) for one in self.survey.invaders
            )
            return first + second

        own = summed(self.me.cell)
        is_next_to_one = (own <= self.params["catch_range"]) & (own < summed(self.mate.cell))
        leads, is_done = rules.lead(self.state, self.survey.index) > 0, self.dots_left <= rules.SPARE_DOTS
        is_free = jnp.select(
            [self.stage == 4, self.stage == 5], [leads | is_done, leads & (self.dots_left <= 3)], is_done
        )
        return (self.me.scared == 0) & (is_next_to_one | is_free & (self.me.carrying == 0))

    def _catch(self) -> Plan:
        to_invader = self.routes.to_nearest("invaders")
        is_invaded = (
            (self.theft != NO_CELL) | self.survey.opponents[0].is_pacman | self.survey.opponents[1].is_pacman
        )
        searching = _first(
            ((self.stage >= 4) & is_invaded & self.to_theft.leads_on, self._follow(self.to_theft)),
            (self.to_middle.leads_on, self._follow(self.to_middle)),
            otherwise=self._just(WAIT),
        )
        return select(
            to_invader.leads_on, self._follow(to_invader), searching._replace(last_theft=self.to_theft.goal)
        )

    def _theft(self) -> Array:
        """A cell where a dot or a capsule of ours has vanished since the last turn, or NO_CELL."""
        cells = self.board.cells
        gone = cells.unpack(
            self.memory.dots & ~self.state.dots & cells.pack(self.board.halves[self.survey.team])
        )
        found = least(indices(cells.capacity, np.uint16) | gone.astype(jnp.uint16) - 1).astype(jnp.int32)
        found = jnp.where(found < cells.capacity, found, NO_CELL)
        for before, now in zip(self.memory.capsules, self.state.capsules, strict=True):
            was_ours = rules.may_eat_capsule(self.board, before, self.survey.index + 1)
            found = jnp.where((found == NO_CELL) & was_ours & (now == NO_CELL), before, found)
        return found

    def _break_out(self) -> Plan:
        waits = (self.stage == FINAL) & (self.memory.luck >= self.params["luck"]) & ~self.mate.is_pacman
        return select(waits, self._just(WAIT)._replace(luck=jnp.int32(0)), self._just(BREAK_OUT))

    def _is_chased(self) -> Array:
        survey, params, me, mate = self.survey, self.params, self.me.cell, self.mate.cell
        in_dead_end = of_maze(self.board.dead_ends, self.state.maze, me)
        chasers = [cell * before for cell, before in zip(self.watched, self.memory.was_watched, strict=True)]
        capsules = self.routes.to_each("capsules")
        to_capsules = survey.between(me, capsules.goal)
        can_help = (
            capsules.exists
            & (to_capsules <= params["capsule_range"])
            & (to_capsules < survey.between(mate, capsules.goal))
        )
        reach = jnp.where(in_dead_end, params["dead_end_chase_range"], params["chase_range"])
        is_chased = (survey.nearest(me, chasers) <= reach) | (
            survey.nearest(mate, chasers) <= params["mate_chase_range"]
        ) & can_help.any()
        at_first = survey.nearest(me, self.threats) <= reach
        return jnp.select([self.stage == 1, self.stage < FINAL], [False, at_first], is_chased)

    def _flee(self) -> tuple[Plan, Array]:
        """Also says whether, with nothing to lose, it would eat instead."""
        apart, is_final = self.routes.to_nearest("line", APART), self.stage == FINAL
        way = select(is_final & apart.exists, apart, self.to_line)
        both_invade = self.survey.opponents[0].is_pacman & self.survey.opponents[1].is_pacman
        is_worth_banking = (
            (way.length <= self.params["bank_range"])
            & (self.me.carrying >= self.params["bank_load"])
            & ~both_invade
        )
        banks = is_final & way.leads_on & (self.is_late | is_worth_banking)
        plan = _first(
            (~banks & self.to_capsule.leads_on, self._follow(self.to_capsule)),
            (way.leads_on, self._follow(way)),
            otherwise=self._wander(),
        )
        return plan, is_final & ~banks & ~self.to_capsule.leads_on & (self.me.carrying == 0)

    def _eat(self, kind: Array) -> Plan:
        own, mates = self.routes.to_dots(kind)
        is_mine = own.exists & mates.exists & ((own.goal != mates.goal) | (own.length < mates.length))
        splits = (self.stage < FINAL) | (kind == WARY) | ~self._sees_threat()
        yields = (own.goal[0] == mates.goal[0]) & (mates.length[0] < own.length[0]) & own.exists[1]
        to_dot = nth(own, jnp.where(self.stage >= 5, splits * is_mine.argmax(), yields))

        is_final, was_luring = self.stage == FINAL, self.memory.is_luring
        goes_on = was_luring & self.is_threatened & (self.me.cell != self.to_lure.goal)
        return _first(
            (was_luring & self.to_lure.leads_on, self._follow(self.to_lure)._replace(is_luring=goes_on)),
            (to_dot.leads_on, self._follow(to_dot)._replace(is_luring=goes_on)),
            (is_final & self.to_lure.leads_on, self._follow(self.to_lure)._replace(is_luring=is_final)),
            otherwise=self._go_home()._replace(is_luring=is_final),
        )

    def _sees_threat(self) -> Array:
        return functools.reduce(jnp.logical_or, [cell != NO_CELL for cell in self.threats])

    def _go_home(self) -> Plan:
        return select(self.to_line.leads_on, self._follow(self.to_line), self._wander())

    def _wander(self) -> Plan:
        return self._just(jnp.where(self.stage >= 4, WANDER, WAIT))

    def _just(self, mode: Array | int) -> Plan:
        return self._follow(self.to_line)._replace(mode=jnp.int32(mode))

    def _follow(self, path: Path) -> Plan:
        return Plan(jnp.int32(FOLLOW), path, self.memory.is_luring, self.memory.luck, self.memory.last_theft)


def _first(*choices: tuple[Array, Plan], otherwise: Plan) -> Plan:
    for applies, plan in reversed(choices):
        otherwise = select(once(applies), plan, otherwise)
    return otherwise
