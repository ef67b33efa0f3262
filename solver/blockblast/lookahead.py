"""One tray further ahead: play sampled trays on a board, and average how they end.

Training learns the network's forecast from the same averages.
"""

import time

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import SLOTS
from gridsight.solver.blockblast.bitboard import clearing, gaps_of, places, read
from gridsight.solver.blockblast.bitboard_type import Bitboard, count
from gridsight.solver.blockblast.choice import (
    Finalist,
    Workspace,
    appraise,
    cheapest,
    entry,
    future_cost,
    new_workspace,
)
from gridsight.solver.blockblast.geometry import Geometry, Words, words
from gridsight.solver.blockblast.goals import Stakes
from gridsight.solver.blockblast.network import DRY, FORECASTS, GAIN, LATER, RISK, Weights, forecast
from gridsight.solver.blockblast.search import search
from gridsight.solver.budget import Budget, on_threads
from gridsight.solver.compiled import kernel, routine
from gridsight.solver.weights import Floats

Reals = NDArray[np.float64]
SHORTLIST = 32
BATCH = 6  # trays between two looks at the clock
TRUST = 300  # the network's own forecast counts as much as this many trays
ENOUGH = 50_000  # trays, about four times as many as differ: more change nothing


@kernel
def awkwardness(empty: Bitboard, boards: Words, stakes: Stakes) -> Reals:
    """How much more often than by chance to try each shape on each board."""
    tilt = np.empty((len(boards), empty.kinds))
    for i in range(len(boards)):
        board = read(empty, boards[i])
        gaps = gaps_of(board)
        for kind in range(empty.kinds):
            found = places(board, empty.known[kind])
            idle = not found & clearing(gaps, empty.known[kind])[0]
            tilt[i, kind] = (1 + stakes.tilt[1] * idle) / (count(found) + 3) ** stakes.tilt[0]
    return tilt


def sample_trays(
    tilt: Reals, chances: Reals, number: int, rng: np.random.Generator
) -> tuple[NDArray[np.int64], Reals]:
    """So many trays, as kinds, for each row of `tilt`; and the weights that undo the tilt."""
    tilted = tilt * chances
    tilted /= tilted.sum(axis=1, keepdims=True)
    # Each slot draws once from each of `number` equal strata, which evens out the luck.
    strata = rng.permuted(np.tile(np.arange(number)[:, None], (len(tilt), 1, SLOTS)), axis=1)
    draws = (strata + rng.random(strata.shape)) / number
    kinds = (draws[..., None] > tilted.cumsum(axis=1)[:, None, None, :-1]).sum(axis=3)
    odds = (chances / tilted)[np.arange(len(tilt))[:, None, None], kinds]
    return kinds, odds.prod(axis=2)


@routine
def play_tray(
    board: Bitboard,
    tray: Words,
    breadth: int,
    stakes: Stakes,
    weights: Weights,
    work: Workspace,
    result: Floats,
) -> int:
    """Write the forecast that this one tray bears out; return the length of its shortlist."""
    found = search(board, board.empty, tray, len(tray), breadth, stakes, weights.linear, work.tree)
    if not found:  # the price of death is all that it costs, so the gain to come stays
        forecast(board, weights, work.layers, result)
        result[RISK], result[LATER], result[DRY] = 1.0, 0.0, 0.0
        return 0
    appraise(board.empty, found, stakes, weights, work)
    best = cheapest(work.costs, found)
    node, ahead = entry(work, best), work.forecasts[best]
    result[RISK], result[LATER] = 0.0, stakes.discount * (ahead[RISK] + ahead[LATER])
    result[DRY] = (node.lines == 0) + stakes.discount * ahead[DRY]
    result[GAIN] = node.gain + stakes.discount * ahead[GAIN]
    return found


@kernel
def tray_costs(
    empty: Bitboard,
    boards: Words,
    trays: Words,
    breadth: int,
    stakes: Stakes,
    weights: Weights,
    work: Workspace,
) -> Reals:
    """The future cost of each board, as each tray bears it out."""
    costs, result = np.empty((len(boards), len(trays))), np.empty(FORECASTS, np.float32)
    for i in range(len(boards)):
        for j in range(len(trays)):
            play_tray(read(empty, boards[i]), trays[j], breadth, stakes, weights, work, result)
            costs[i, j] = future_cost(result, stakes)
    return costs


def looked_ahead(
    geometry: Geometry,
    finalists: list[Finalist],
    breadth: int,
    stakes: Stakes,
    weights: Weights,
    budget: Budget,
) -> list[Finalist]:
    """The finalists with their costs corrected by playing the same next trays on each."""
    boards = np.array([words(finalist.board) for finalist in finalists])
    expected = np.array([finalist.future for finalist in finalists])
    tilt = awkwardness(geometry, boards, stakes).mean(axis=0, keepdims=True)

    def costs_of(kinds: NDArray[np.int64], work: Workspace) -> Reals:
        return tray_costs(geometry, boards, geometry.known[kinds], breadth, stakes, weights, work)

    costs_of(np.zeros((0, SLOTS), np.int64), new_workspace(geometry, 1))  # compile
    deadline = time.perf_counter() + budget.seconds

    def sample(thread: int) -> tuple[Reals, int]:
        rng = np.random.default_rng([budget.seed % 2**64, thread])
        work, surprise, played = new_workspace(geometry, SHORTLIST), np.zeros(len(boards)), 0
        while played * budget.threads < ENOUGH:
            if time.perf_counter() >= deadline or budget.stop.is_set():
                break
            kinds, odds = sample_trays(tilt, stakes.chances, BATCH, rng)
            surprise += (costs_of(kinds[0], work) - expected[:, None]) @ odds[0]
            played += BATCH
        return surprise, played

    surprises, played = zip(*on_threads(sample, budget.threads), strict=True)
    corrections = np.sum(surprises, axis=0) / (sum(played) + TRUST)
    return sorted(
        finalist._replace(cost=finalist.cost + float(correction))
        for finalist, correction in zip(finalists, corrections, strict=True)
    )
