"""Choosing a turn: the network proposes, and a race of rollouts decides.

All turns in the race meet the same sampled arrivals. The worse half drops out again and again, so
that most of the time goes to the closest rivals.
"""

import math
import time
from collections.abc import Callable, Iterator
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.core import Plan
from gridsight.engine.grid import tiles
from gridsight.engine.lines import RULES, Move, State
from gridsight.solver.budget import Budget, on_threads
from gridsight.solver.lines.bitboards import CELLS
from gridsight.solver.lines.network import Weights, trained, worth
from gridsight.solver.lines.rollouts import NO_MOVE, judge, sample
from gridsight.solver.lines.rules import fill, free_cells, play, undo
from gridsight.solver.lines.table import SHORTLIST, Table, cell_at, laid_out

Clock = Callable[[], float]

ROLLOUT_SECONDS = 60e-6  # one turn of a rollout on a 9×9 board
PRIOR = 12  # the network's own opinion of a turn counts as so many rollouts
SLICE = 0.002  # seconds between looks at the clock, at most
THREAD_SECONDS = 0.002  # a thread that gets less does not repay its start
# Waiting for long lines is safe only where the plain network expects this share of free cells.
SAFE = 0.6
LOADED: set[int] = set()  # the sizes of the Tables whose kernels are ready


class Turn(NamedTuple):
    worth: float
    moves: tuple[int, ...]


def table_of(state: State) -> Table:
    table, balls = laid_out(state)
    fill(table, balls)
    return table


def ranked(table: Table, weights: Weights, room: int, waiting: bool) -> list[Turn]:
    judge(table, weights, room, waiting)
    judged = zip(table["scores"][: table["listed"]].tolist(), table["moves"].tolist(), strict=False)
    return sorted((Turn(score, (move,)) for score, move in judged), reverse=True)


def turns(table: Table, weights: Weights, room: int, width: int) -> Iterator[Turn]:
    """The `room` best moves that end the turn, after each of `width` ways to finish lines."""
    firsts, before = ranked(table, weights, room, waiting=False), table["changes"]
    if not table["finishing"]:
        yield from firsts
        return
    if table["patient"]:
        yield from ranked(table, weights, room, waiting=True)
    for first in firsts[:width]:
        premium = float(table["premium"][play(table, first.moves[0])])
        if free_cells(table) == table["area"]:
            yield first
        else:
            for rest in turns(table, weights, room, max(1, width // 2)):
                yield Turn(premium + rest.worth, first.moves + rest.moves)
        undo(table, before)


def depth(rollouts: float) -> int:
    """The turns that a rollout plays. A deeper one errs less but scatters more."""
    return 1 if rollouts < 1_500 else 2 if rollouts < 30_000 else 3


class Race:
    """Successive halving against the clock, shared by all threads."""

    def __init__(self, field: list[Turn], prior: int, turns: int, seed: int) -> None:
        self.plans = np.full((len(field), max(len(turn.moves) for turn in field)), NO_MOVE)
        for plan, turn in zip(self.plans, field, strict=True):
            plan[: len(turn.moves)] = turn.moves
        self.totals = prior * np.array([turn.worth for turn in field])
        self.running = np.arange(len(field))
        self.turns, self.luck, self.lock = turns, (seed % 2**20) << 32, Lock()

    def run(self, table: Table, weights: Weights, spent: Callable[[], float], work: int) -> None:
        """Sample, some `work` rollouts at a time, until the share of time `spent` reaches 1."""
        while (share := spent()) < 1:
            with self.lock:
                running = self.running = self.best(
                    max(2, math.ceil(len(self.plans) ** (1 - share)))
                )
                samples, luck = max(1, work // len(running)), self.luck
                self.luck += samples
            totals = np.zeros(len(running))
            sample(table, weights, self.plans[running], luck, samples, self.turns, totals)
            with self.lock:
                self.totals[running] += totals

    def best(self, count: int) -> NDArray[np.intp]:
        return self.running[np.argsort(-self.totals[self.running], kind="stable")[:count]]


def load(table: Table, weights: Weights) -> None:
    """Compile or load the kernels for this Table, which is no part of the thinking time."""
    if table.dtype.itemsize not in LOADED:
        judge(table, weights, 1, False)
        play(table, table["moves"][0])
        undo(table, 0)
        free_cells(table)
        sample(table, weights, np.zeros((0, 1), np.int64), 0, 0, 1, np.zeros(0))
        LOADED.add(table.dtype.itemsize)


def can_wait(table: Table) -> bool:
    plain = table.copy()
    plain["patient"] = False
    return bool(worth(plain, trained(False)) > SAFE * table["area"])


def choose(state: State, table: Table, budget: Budget, clock: Clock) -> tuple[int, ...]:
    table["patient"] = table["patient"] and can_wait(table)
    weights = trained(bool(table["patient"]))
    load(table, weights)
    began = clock()
    cost = ROLLOUT_SECONDS * max(1, table["area"] / 81) ** 1.5
    threads = max(1, min(budget.threads, int(budget.seconds / THREAD_SECONDS)))
    rollouts = budget.seconds * threads / cost
    room, width = min(SHORTLIST, 24 + int(2 * rollouts)), min(6, 1 + int(rollouts / 80))
    # Where every arrival is known, one rollout says more than the network, and many turns can run.
    foreseen = bool(state.arrivals) and len(state.arrivals) == len(state.next)
    runners = min(64, int(rollouts**0.5 * (2 if foreseen else 0.6)))
    field = sorted(turns(table, weights, room, width), reverse=True)[: max(1, runners)]
    if len(field) == 1:
        return field[0].moves
    race = Race(field, 0 if foreseen else PRIOR, depth(rollouts) + foreseen, budget.seed)
    work = int(min(SLICE, budget.seconds / 10) / cost / race.turns)

    def spent() -> float:
        return 1.0 if budget.stop.is_set() else (clock() - began) / budget.seconds

    tables = [table, *(table.copy() for _ in range(threads - 1))]
    on_threads(lambda i: race.run(tables[i], weights, spent, work), threads)
    return field[int(race.best(1)[0])].moves


def solve(state: State, budget: Budget, clock: Clock = time.perf_counter) -> Plan[State]:
    """The moves up to the next arrival. A benchmark on a busy machine gives a CPU `clock`."""
    if state.due or RULES.outcome(state) or not tiles(state.board):
        return RULES.replay(state, [])
    table = table_of(state)
    pairs = (divmod(move, CELLS) for move in choose(state, table, budget, clock))
    return RULES.replay(state, [Move(*(cell_at(table, cell) for cell in pair)) for pair in pairs])
