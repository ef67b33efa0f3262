"""Monte Carlo search: taps race on the same random refills, and the worse half drops out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gridsight.engine.collapse import State
from gridsight.engine.collapse.state import MOST_MOVES
from gridsight.engine.grid import Cell
from gridsight.solver.budget import on_threads
from gridsight.solver.collapse.board import Planes, cell_of, packed
from gridsight.solver.collapse.cells import SCRATCH, WORDS
from gridsight.solver.collapse.network import trained
from gridsight.solver.collapse.odds import (
    at_own_pace,
    merit,
    moves_needed,
    win_chance,
    within_reach,
)
from gridsight.solver.collapse.playouts import Floats, list_taps, play_out

# Told the turns that the calling thread has played out, it gives the share of the budget spent.
Meter = Callable[[int], float]

FIELDS = (16, 8, 4, 2)  # the taps in each round of the race
RACE = 0.86  # the share of the budget; the rest measures the winner's chance, free of its luck
# Moves played out in the race, after which the network's estimate stands in. With 25 ms a tap,
# 3 saved 0.4 moves a level over 1, and 7 did as well as 3.
DEPTH = 5
HORIZON = 24  # the same, for the winner's chance
# The network alone can be far out, so a stated chance rests on these playouts even when the budget
# is spent. They take a few milliseconds.
FEWEST = 32  # of the winner, to the end
FEWEST_IN_FINALS = 8  # of each tap, in each of the race's last two rounds
PRIOR = 4  # the playouts that the network's own estimate of a tap is worth
RUNNERS_UP = 2
UNSURE = 0.001  # playouts never prove a win or a loss, so a chance stays this far from 0 and 1
CHUNK = 150  # turns between two looks at the budget: under 2 ms


@dataclass(frozen=True)
class Verdict:
    tap: Cell
    win_chance: float
    moves_needed: float  # on average, this tap included
    playouts: int
    runners_up: tuple[tuple[Cell, float], ...]  # each with its chance to win


class Search:
    def __init__(self, state: State, spent: Meter, threads: int = 1, seed: int = 0) -> None:
        self.state, self.spent, self.planes = state, spent, packed(state)
        # With moves to spare every tap wins, and the search takes the one that wins soonest.
        self.moves = MOST_MOVES if state.moves is None else state.moves
        self.rngs = np.random.default_rng(seed % 2**64).spawn(threads)
        self.turns, self.playouts = [0] * threads, [0] * threads

    def trails(self, taps: Planes, count: int, depth: int, thread: int = 0) -> Floats:
        """The moves to go after each of `depth` more moves, as taps × count × (1 + depth)."""
        trails = np.zeros((len(taps), count, 1 + depth))
        lucks = self.rngs[thread].integers(2**64, size=count, dtype=np.uint64)
        play_out(self.planes, taps, lucks, trained(), trails)
        self.turns[thread] += int(np.count_nonzero(trails[..., :-1]))
        return trails

    def sums(
        self, taps: Planes, depth: int, measure: Callable[[Floats], Floats],
        until: float, fewest: int,
    ) -> tuple[Floats, int]:  # fmt: skip
        """A measure summed over playouts, and how many: `fewest`, or more until that share of the
        budget is spent."""
        count = max(1, CHUNK // (len(taps) * depth))

        def work(thread: int) -> tuple[Floats, int]:
            total, played = np.zeros(1), 0
            while played * len(self.rngs) < fewest or self.spent(self.turns[thread]) < until:
                total = total + measure(self.trails(taps, count, depth, thread)).sum(axis=1)
                played += count
            self.playouts[thread] += played * len(taps)
            return total, played

        results = on_threads(work, len(self.rngs))
        return sum((total for total, _ in results), np.zeros(1)), sum(n for _, n in results)

    def race(self, taps: Planes, guesses: Floats) -> dict[int, float]:
        """The indices of the best few taps, best first, each with its mean merit."""
        moves = self.moves
        scores, alive = PRIOR * merit(guesses, moves)[:, 0], np.arange(len(taps))
        runs = np.full(len(taps), PRIOR)
        fields = sorted({min(field, len(taps)) for field in FIELDS} - {1}, reverse=True)
        for done, field in enumerate(fields, 1):
            alive = alive[np.argsort(-scores[alive], kind="stable")[:field]]
            depth, until = min(DEPTH, moves - 1), RACE * done / len(fields)
            fewest = FEWEST_IN_FINALS if done > len(fields) - 2 else 0
            total, played = self.sums(taps[alive], depth, lambda t: merit(t, moves), until, fewest)
            scores[alive] += total
            runs[alive] += played
        best = np.lexsort((-scores, -runs))[: 1 + RUNNERS_UP]
        return {int(index): float(scores[index] / runs[index]) for index in best}

    def prospects(self, tap: Planes, guess: Floats) -> tuple[float, float]:
        """The chance to win after the tap, and the moves that are needed."""
        moves = self.moves

        def measure(trails: Floats) -> Floats:
            return np.vstack([within_reach(trails, moves), moves_needed(trails)])

        prior = np.vstack([win_chance(guess, moves), moves_needed(guess)])[:, 0]
        totals, played = self.sums(tap, HORIZON, measure, until=1, fewest=FEWEST)
        chance, needed = (PRIOR * prior + totals) / (PRIOR + played)
        return float(np.clip(chance, UNSURE, 1 - UNSURE)), at_own_pace(float(needed))

    def verdict(self) -> Verdict:
        """There must be a legal tap."""
        taps = np.zeros((SCRATCH, WORDS), np.uint64)
        taps = taps[: list_taps(self.planes, taps)]
        guesses = self.trails(taps, 1, 0)
        cells = [cell_of(tap, len(self.state.board)) for tap in taps]
        to_go = float(guesses.min())
        if to_go == 0 or self.moves == 1:  # nothing is left to chance
            return Verdict(cells[guesses.argmin()], float(to_go == 0), 1 + to_go, 0, ())
        (best, lead), *others = self.race(taps, guesses).items()
        chance, needed = self.prospects(taps[best : best + 1], guesses[best : best + 1])
        rest = [(cells[i], max(UNSURE, chance - max(0, lead - score))) for i, score in others]
        return Verdict(cells[best], chance, needed, sum(self.playouts), tuple(rest))
