"""The rate of deaths that are too rare to count: the mean exact risk of the next tray."""

import math
import statistics
from collections.abc import Iterator, Sequence
from random import Random

from bench.report import Z
from gridsight.engine.blockblast import BLOCK, PRESETS, SLOTS, State, deal
from gridsight.engine.grid import EMPTY, Rows
from gridsight.solver.blockblast.plans import ranked
from gridsight.solver.budget import Budget

AS_TILES = str.maketrans("10", BLOCK + EMPTY)


def rows_of(board: int, side: int) -> Rows:
    cells = f"{board:0{side**2}b}"[::-1].translate(AS_TILES)
    return tuple(cells[start : start + side] for start in range(0, side**2, side))


def risks_run(rules: str, goal: str, budget: Budget, seed: int) -> Iterator[tuple[float, bool]]:
    """Each tray of game after game: the exact risk that it had, and whether it killed.

    As with screenshots, the player is not told the combo.
    """
    rng, side = Random(seed), PRESETS[rules].side
    board, risk = 0, 0.0
    while True:
        state = deal(State(rows_of(board, side), goal=goal, dealer="observed", rules=rules), rng)
        best = ranked(state, budget, wanted=1)[0]
        yield risk, best.pieces < SLOTS
        board, risk = (0, 0.0) if best.pieces < SLOTS else (best.board, best.risk)


def gamma_quantile(mean: float, variance: float, z: float) -> float:
    """By Wilson and Hilferty's approximation."""
    spread = variance / (9 * mean**2) if mean else 0.0
    return mean * max(0.0, 1 - spread + z * math.sqrt(spread)) ** 3


def sum_interval(batches: Sequence[float]) -> tuple[float, float]:
    """Fay and Feuer's gamma interval. A few crises make most of the sum, and a run may have missed
    the worst: so the upper end allows for one more, as bad as any batch or as a sure death."""
    total, variance = sum(batches), len(batches) * statistics.variance(batches)
    worst = max(*batches, 1.0)
    upper = gamma_quantile(total + worst, variance + worst**2, Z)
    return gamma_quantile(total, variance, -Z), upper
