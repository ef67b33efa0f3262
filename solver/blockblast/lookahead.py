"""One tray further ahead: play sampled trays on a board, and average how they end.

Training learns the network's forecast from the same averages.
"""

import time
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import SLOTS
from gridsight.solver.blockblast.bitboard import clearing, gaps_of, places, read
from gridsight.solver.blockblast.bitboard_type import Bitboard, count
from gridsight.solver.blockblast.choice import (
    Candidate,
    Workspace,
    cheapest,
    entry,
    evaluate_shortlist,
    future_cost,
    new_workspace,
)
from gridsight.solver.blockblast.geometry import Geometry, Words, words
from gridsight.solver.blockblast.goals import Objective, Reals, goal_objective
from gridsight.solver.blockblast.network import (
    DRY,
    FORECASTS,
    GAIN,
    LATER,
    RISK,
    Weights,
    forecast,
    shipped,
)
from gridsight.solver.blockblast.search import search
from gridsight.solver.budget import Budget, on_threads
from gridsight.solver.compiled import kernel, routine
from gridsight.solver.weights import Floats

SHORTLIST = 24
BATCH = 6  # trays between two looks at the clock
MOST_TRAYS = 50_000  # about four times as many as differ: more change nothing


@kernel
def proposal(empty: Bitboard, boards: Words, objective: Objective) -> Reals:
    """How much more often than by chance to try each shape on each board."""
    factors = np.empty((len(boards), empty.kinds))
    power, share = objective.oversampling
    for i in range(len(boards)):
        board = read(empty, boards[i])
        gaps = gaps_of(board)
        for kind in range(empty.kinds):
            found = places(board, empty.known[kind])
            idle = not found & clearing(gaps, empty.known[kind])[0]
            factors[i, kind] = (1 + share * idle) / (count(found) + 3) ** power
    return factors


def sample_trays(
    factors: Reals, chances: Reals, number: int, rng: np.random.Generator
) -> tuple[NDArray[np.int64], Reals]:
    """So many trays, as kinds, for each row of a `proposal`; and their importance weights."""
    proposed = factors * chances
    proposed /= proposed.sum(axis=1, keepdims=True)
    # Each slot draws once from each of `number` equal strata, which evens out the luck.
    strata = rng.permuted(np.tile(np.arange(number)[:, None], (len(factors), 1, SLOTS)), axis=1)
    draws = (strata + rng.random(strata.shape)) / number
    kinds = (draws[..., None] > proposed.cumsum(axis=1)[:, None, None, :-1]).sum(axis=3)
    ratios = (chances / proposed)[np.arange(len(factors))[:, None, None], kinds]
    return kinds, ratios.prod(axis=2)


@routine
def play_tray(
    board: Bitboard,
    tray: Words,
    breadth: int,
    objective: Objective,
    weights: Weights,
    work: Workspace,
    result: Floats,
) -> int:
    """Write the forecast that this one tray bears out; return the length of its shortlist."""
    found = search(
        board, board.empty, tray, len(tray), breadth, objective, weights.linear, work.tree
    )
    if not found:  # the price of death is all that it costs, so the gain to come stays
        forecast(board, weights, work.layers, result)
        result[RISK], result[LATER], result[DRY] = 1.0, 0.0, 0.0
        return 0
    evaluate_shortlist(board.empty, found, objective, weights, work)
    best = cheapest(work.costs, found)
    node, ahead = entry(work, best), work.forecasts[best]
    result[RISK], result[LATER] = 0.0, objective.discount * (ahead[RISK] + ahead[LATER])
    result[DRY] = (node.lines == 0) + objective.discount * ahead[DRY]
    result[GAIN] = node.gain + objective.discount * ahead[GAIN]
    return found


@kernel
def tray_costs(
    empty: Bitboard,
    boards: Words,
    trays: Words,
    breadth: int,
    objective: Objective,
    weights: Weights,
    work: Workspace,
) -> Reals:
    """The future cost of each board, as each tray bears it out."""
    costs, result = np.empty((len(boards), len(trays))), np.empty(FORECASTS, np.float32)
    for i in range(len(boards)):
        for j in range(len(trays)):
            play_tray(read(empty, boards[i]), trays[j], breadth, objective, weights, work, result)
            costs[i, j] = future_cost(result, objective)
    return costs


class Sampler:
    """Plays the same sampled trays on each candidate's board."""

    def __init__(
        self,
        geometry: Geometry,
        candidates: list[Candidate],
        objective: Objective,
        weights: Weights,
        breadth: int,
    ) -> None:
        self.geometry, self.objective = geometry, objective
        self.weights, self.breadth = weights, breadth
        self.boards = np.array([words(candidate.board) for candidate in candidates])
        self.forecasts = np.array([candidate.future for candidate in candidates])
        self.factors = proposal(geometry, self.boards, objective).mean(axis=0, keepdims=True)

    def errors(self, trays: int, rng: np.random.Generator, work: Workspace) -> Reals:
        """By how much each forecast falls short of what the trays bear out, summed over them."""
        (kinds,), (ratios,) = sample_trays(self.factors, self.objective.chances, trays, rng)
        shapes = self.geometry.known[kinds]
        costs = tray_costs(
            self.geometry, self.boards, shapes, self.breadth, self.objective, self.weights, work
        )
        return np.asarray((costs - self.forecasts[:, None]) @ ratios)


@cache
def compile_lookahead(geometry: Geometry, goal: str) -> None:
    """Before the clock starts, and before the first danger, which would stall a game."""
    objective, boards = goal_objective(geometry, goal), np.zeros((0, 2), np.uint64)
    proposal(geometry, boards, objective)
    tools = objective, shipped(geometry, goal), new_workspace(geometry, 1)
    tray_costs(geometry, boards, geometry.known[np.zeros((0, SLOTS), np.int64)], 1, *tools)


def looked_ahead(
    geometry: Geometry,
    candidates: list[Candidate],
    breadth: int,
    objective: Objective,
    weights: Weights,
    budget: Budget,
) -> list[Candidate]:
    """The candidates with their costs corrected by as many trays as the time allows."""
    sampler = Sampler(geometry, candidates, objective, weights, breadth)
    deadline = time.perf_counter() + budget.seconds

    def sample(thread: int) -> tuple[Reals, int]:
        rng = np.random.default_rng([budget.seed % 2**64, thread])
        work, errors, played = new_workspace(geometry, SHORTLIST), np.zeros(len(candidates)), 0
        while played * budget.threads < MOST_TRAYS:
            if time.perf_counter() >= deadline or budget.stop.is_set():
                break
            errors += sampler.errors(BATCH, rng, work)
            played += BATCH
        return errors, played

    errors, played = zip(*on_threads(sample, budget.threads), strict=True)
    corrections = np.sum(errors, axis=0) / (sum(played) + objective.prior_trays)
    return sorted(
        candidate._replace(cost=candidate.cost + float(correction))
        for candidate, correction in zip(candidates, corrections, strict=True)
    )
