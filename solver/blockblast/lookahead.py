"""One tray further ahead: play sampled trays on a board, and average how they end.

Training learns the network's forecast from the same averages.
"""

import time

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import SLOTS
from gridsight.solver.bits import ZERO, popcount
from gridsight.solver.blockblast.bitboard import (
    KINDS,
    KNOWN_WORDS,
    Bits,
    Words,
    clearing,
    gap_counts,
    places,
)
from gridsight.solver.blockblast.choice import (
    Desk,
    Finalist,
    appraise,
    cheapest,
    entry,
    future_cost,
    new_desk,
)
from gridsight.solver.blockblast.features import Floats
from gridsight.solver.blockblast.goals import Stakes
from gridsight.solver.blockblast.network import DRY, FORECASTS, GAIN, LATER, RISK, Weights
from gridsight.solver.blockblast.search import search
from gridsight.solver.budget import Budget, on_threads
from gridsight.solver.compiled import kernel, routine

Reals = NDArray[np.float64]
DISCOUNT = 0.85  # a tray's weight against the one before
SHORTLIST = 32
BATCH = 6  # trays between two looks at the clock
TRUST = 300  # the network's own forecast counts as much as this many trays
ENOUGH = 50_000  # trays, four times as many as differ: more change nothing


@kernel
def awkwardness(boards: Words, for_combo: bool) -> Reals:
    """How much more often than by chance to try each shape on each board.

    Nearly all trouble comes from a few trays: of shapes with few places, or that clear nothing.
    """
    tilt = np.empty((len(boards), KINDS))
    for i in range(len(boards)):
        gaps = gap_counts(boards[i])
        for kind in range(KINDS):
            found = places(boards[i], KNOWN_WORDS[kind])
            idle = not found & clearing(gaps, KNOWN_WORDS[kind])[0]
            cramped = 1 / (popcount(found) + 3)
            tilt[i, kind] = cramped**0.3 * (1 + idle) if for_combo else cramped * (1 + 0.3 * idle)
    return tilt


def sample_trays(
    tilt: Reals, chances: Reals, count: int, rng: np.random.Generator
) -> tuple[Words, Reals]:
    """`count` trays for each row of `tilt`, and the weights that undo the tilt."""
    tilted = tilt * chances
    tilted /= tilted.sum(axis=1, keepdims=True)
    # Each slot draws once from each of `count` equal strata, which evens out the luck.
    strata = rng.permuted(np.tile(np.arange(count)[:, None], (len(tilt), 1, SLOTS)), axis=1)
    draws = (strata + rng.random(strata.shape)) / count
    kinds = (draws[..., None] > tilted.cumsum(axis=1)[:, None, None, :-1]).sum(axis=3)
    odds = (chances / tilted)[np.arange(len(tilt))[:, None, None], kinds]
    return KNOWN_WORDS[kinds], odds.prod(axis=2)


@routine
def play_tray(
    board: Bits, tray: Words, stakes: Stakes, weights: Weights, desk: Desk, result: Floats
) -> int:
    """Write the forecast that this one tray bears out; return the length of its shortlist."""
    pieces = len(tray)
    count = search(board, ZERO, tray, pieces, stakes, weights.glance, desk.stack, desk.shortlist)
    result[RISK], result[LATER], result[DRY], result[GAIN] = count == 0, 0.0, 0.0, 0.0
    if count:
        appraise(count, stakes, weights, desk)
        best = cheapest(desk.costs, count)
        node, ahead = entry(desk, best), desk.forecasts[best]
        result[LATER] = DISCOUNT * (ahead[RISK] + ahead[LATER])
        result[DRY] = (node.lines == 0) + DISCOUNT * ahead[DRY]
        result[GAIN] = node.gain + DISCOUNT * ahead[GAIN]
    return count


@kernel
def tray_costs(boards: Words, trays: Words, stakes: Stakes, weights: Weights, desk: Desk) -> Reals:
    """The future cost of each board, as each tray bears it out."""
    costs, result = np.empty((len(boards), len(trays))), np.empty(FORECASTS, np.float32)
    for i in range(len(boards)):
        for j in range(len(trays)):
            play_tray(boards[i], trays[j], stakes, weights, desk, result)
            costs[i, j] = future_cost(result, stakes)
    return costs


def looked_ahead(
    finalists: list[Finalist], stakes: Stakes, weights: Weights, budget: Budget
) -> list[Finalist]:
    """The finalists with their costs corrected by playing the same next trays on each."""
    boards = np.array([finalist.board for finalist in finalists], Bits)
    expected = np.array([finalist.future for finalist in finalists])
    tilt = awkwardness(boards, stakes.combo > 0).mean(axis=0, keepdims=True)
    tray_costs(boards[:0], KNOWN_WORDS[None, :SLOTS], stakes, weights, new_desk(1))  # compile
    deadline = time.perf_counter() + budget.seconds

    def sample(thread: int) -> tuple[Reals, int]:
        rng, desk = np.random.default_rng([budget.seed % 2**64, thread]), new_desk(SHORTLIST)
        surprise, played = np.zeros(len(boards)), 0
        while played * budget.threads < ENOUGH:
            if time.perf_counter() >= deadline or budget.stop.is_set():
                break
            trays, odds = sample_trays(tilt, stakes.chances, BATCH, rng)
            costs = tray_costs(boards, trays[0], stakes, weights, desk)
            surprise += (costs - expected[:, None]) @ odds[0]
            played += BATCH
        return surprise, played

    surprises, played = zip(*on_threads(sample, budget.threads), strict=True)
    corrections = np.sum(surprises, axis=0) / (sum(played) + TRUST)
    return sorted(
        finalist._replace(cost=finalist.cost + float(correction))
        for finalist, correction in zip(finalists, corrections, strict=True)
    )
