"""Sharing the time and the threads among beam searches.

An *approach* is a colour to save and a side to begin from. Narrow beams scout the approaches, wide
ones follow the most promising, and the rest of the time goes to searching the best plan's tail
again from points along it.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from threading import Lock

import numpy as np

from gridsight.engine.core import Plan, Step
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import EMPTY, Rows, tiles
from gridsight.engine.samegame import (
    Move,
    State,
    end_bonus,
    has_group,
    play,
    unrest,
    visible,
)
from gridsight.solver.budget import Budget, on_threads
from gridsight.solver.samegame import beam as beams
from gridsight.solver.samegame.board import ceiling, cell_of, goal_of, packed
from gridsight.solver.samegame.network import trained

MEMORY = 600 * 2**20  # bytes for the beams of all threads together
CHUNK = 1_500  # visits between two looks at the clock: about 3 ms
SMALL = 64  # tiles; up to here every move is tried, so that a search can be exhaustive
COLOURS_TRIED = 5
SHORTFALL = 4  # tiles by which a colour that is worth saving may fall short of the commonest

# Quick beams come first, so that an easy board or an early stop need not wait for a scout.
QUICK, QUICK_GROWTH = 0.01, 6  # seconds for the first, and how much longer each next one is

# Shares of the time.
QUICK_UNTIL = 0.01
SCOUTING = 0.15
WIDE = 0.25  # for each wide beam
WIDE_UNTIL = 0.6
TAIL = 0.04  # for each search of a tail

TAIL_STARTS = 0.2, 0.75  # shares of the best plan's moves
TAIL_WINDOWS = 5, 14

Steps = tuple[Step[State], ...]


@dataclass(frozen=True)
class Approach:
    colour: str
    mirrored: bool


@dataclass(frozen=True)
class Run:
    """One beam search."""

    approach: Approach
    share: float  # of the time
    opening: Steps = ()
    window: int = beams.WINDOW
    scout: bool = False  # its own score is wanted, even if another is better


def width_of(board: Rows) -> int:
    return len(board[-1].rstrip(EMPTY))


def mirror(board: Rows) -> Rows:
    return tuple(row[::-1] for row in visible(board))


def approaches(board: Rows) -> list[Approach]:
    common = Counter(tiles(board).values()).most_common(COLOURS_TRIED)
    colours = [colour for colour, count in common if count >= common[0][1] - SHORTFALL]
    return [Approach(colour, mirrored) for colour in colours for mirrored in (False, True)]


def played(state: State, taps: list[int], mirrored: bool) -> Iterator[Step[State]]:
    """The search's taps, by the plain rules."""
    for tap in taps:
        row, column = cell_of(tap, state.board)
        step = play(state, Move((row, width_of(state.board) - 1 - column if mirrored else column)))
        state = step.state
        yield step


class Search:
    def __init__(
        self, state: State, budget: Budget, clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self.state, self.budget, self.clock = state, budget, clock
        self.goal = goal_of(state.rule_set, state.min_group)
        self.weights = trained(state.rule_set, state.min_group)
        self.lock = Lock()
        self.best: Steps = ()
        self.worth = beams.NOTHING  # of the best, as the search counts
        self.optimal = self.failed = False
        self.positions = 0
        self.pace = 3e-6  # seconds for a visit, as last measured
        self.unscouted = approaches(state.board)
        self.scouting = min(SCOUTING * budget.threads / len(self.unscouted), SCOUTING)
        self.scores = dict.fromkeys(self.unscouted, beams.NOTHING)
        self.quick = QUICK
        self.followed = 0  # wide beams begun
        self.counts = Counter(tiles(state.board).values())
        self.ceiling = ceiling(np.array([*self.counts.values()]), self.goal)
        rng = np.random.default_rng(0)
        beams.advance(beams.new_beam(packed(state.board), self.goal, self.weights, 1, rng), 0)
        self.deadline = clock() + budget.seconds  # only now: that call may have compiled

    def over(self) -> bool:
        ended = self.optimal or self.failed or self.budget.stop.is_set()
        return ended or self.clock() >= self.deadline

    def plan(self) -> Plan[State]:
        rng = np.random.default_rng(self.budget.seed % 2**64)
        self.search(Run(self.unscouted[0], 0), rng)  # so that there is a plan, whatever happens
        on_threads(self.work, self.budget.threads)
        cleared = not tiles(self.best[-1].state.board)
        facts = {"cleared": cleared, "optimal": self.optimal, "positions": self.positions}
        return Plan(self.state, self.best, facts)

    def work(self, thread: int) -> None:
        rng = np.random.default_rng([self.budget.seed % 2**64, thread])
        try:
            while not self.over():
                with self.lock:
                    run = self.next_run(rng)
                self.search(run, rng)
        except BaseException:
            self.failed = True  # the other threads would go on to the deadline
            raise

    def promise(self, approach: Approach) -> int:
        """A narrow beam's score is much luck, so what the whole colour would pay counts as much."""
        return self.scores[approach] + int(self.goal.group[self.counts[approach.colour]])

    def next_run(self, rng: np.random.Generator) -> Run:
        if self.quick < QUICK_UNTIL * self.budget.seconds:
            share, self.quick = self.quick / self.budget.seconds, self.quick * QUICK_GROWTH
            return Run(self.unscouted[0], share)
        if self.unscouted:
            return Run(self.unscouted.pop(0), self.scouting, scout=True)
        ranking = sorted(self.scores, key=self.promise, reverse=True)
        if self.deadline - self.clock() > (1 - WIDE_UNTIL) * self.budget.seconds:
            rounds, rank = divmod(self.followed, len(ranking))
            self.followed += 1
            return Run(ranking[rank], WIDE, window=beams.WINDOW + 1 + 2 * (rounds % 8))
        opening = self.best[: int(rng.uniform(*TAIL_STARTS) * len(self.best))]
        approach = Approach(ranking[0].colour, mirrored=rng.random() < 0.5)
        return Run(approach, TAIL, opening, int(rng.integers(*TAIL_WINDOWS)))

    def search(self, run: Run, rng: np.random.Generator) -> None:
        start = run.opening[-1].state if run.opening else self.state
        banked = sum(step.points for step in run.opening)
        end = min(self.clock() + run.share * self.budget.seconds, self.deadline)
        beam = self.new_beam(run, start.board, banked, end, rng)
        finished = self.drive(beam, end)
        worth = banked + int(beam.status[beams.BEST])
        with self.lock:
            self.positions += int(beam.status[beams.POSITIONS])
            if beam.status[beams.BEST_LINK] and not run.opening:
                self.scores[run.approach] = max(self.scores[run.approach], worth)
            if worth > self.worth:
                tail = played(start, beams.best_taps(beam), run.approach.mirrored)
                self.adopt((*run.opening, *tail), worth)
            exhaustive = finished and not beam.status[beams.DROPPED] and not run.opening
            self.optimal |= bool(exhaustive or self.worth >= self.ceiling)

    def adopt(self, steps: Steps, worth: int) -> None:
        self.best, self.worth = steps, worth
        if self.budget.progress:
            self.budget.progress(Plan(self.state, steps).points)

    def new_beam(
        self, run: Run, board: Rows, banked: int, end: float, rng: np.random.Generator
    ) -> beams.Beam:
        start, left = packed(mirror(board) if run.approach.mirrored else board), tiles(board)
        colours = sorted(set(left.values()))
        favourite = colours.index(run.approach.colour) if run.approach.colour in colours else -1
        room = MEMORY // self.budget.threads // beams.bytes_per_place(start, len(left))
        # Twice the even width: late layers have few moves, and can be wider than early ones.
        width = min(2 * self.affordable(end, len(left)), room) if run.share else 1
        window = run.window if len(left) > SMALL else len(left)
        to_beat = beams.NOTHING if run.scout else self.worth - banked
        return beams.new_beam(
            start, self.goal, self.weights, max(width, 1), rng, favourite, window, to_beat
        )

    def affordable(self, end: float, layers: int) -> int:
        """The width at which so many layers are done by the end."""
        return max(1, int((end - self.clock()) / self.pace / max(layers, 1)))

    def drive(self, beam: beams.Beam, end: float) -> bool:
        """Run a beam, as wide as its time allows; say whether it got through."""
        began, going = self.clock(), True
        while going and not (self.best and self.over()):
            width = self.affordable(end, int(beam.status[beams.LAYER]))
            beam.widths[:] = min(width, beam.heaps.shape[1])
            going = beams.advance(beam, CHUNK)
            if (visits := int(beam.status[beams.VISITS])) >= CHUNK // 10:
                self.pace = max(self.clock() - began, 1e-4) / visits
        return not going


def solve(state: State, budget: Budget) -> Plan[State]:
    if fault := unrest(state.board):  # a reading can be of a board in motion
        raise BadPosition(fault)
    if has_group(state):
        return Search(state, budget).plan()
    facts = {"cleared": not tiles(state.board), "optimal": True, "positions": 0}
    return Plan(state, (), facts, bonus=end_bonus(state))
