"""The rate of deaths that are too rare to count: the mean exact risk of the next tray."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from bench.report import Z
from gridsight.engine.blockblast import BLOCK, SLOTS, State, deal
from gridsight.engine.grid import EMPTY, Rows
from gridsight.solver.blockblast.bitboard import read
from gridsight.solver.blockblast.bitboard_type import Bitboard
from gridsight.solver.blockblast.choice import Candidate
from gridsight.solver.blockblast.geometry import Words, geometry_of, words
from gridsight.solver.blockblast.goals import Reals, objective_of
from gridsight.solver.blockblast.lookahead import proposal, sample_trays
from gridsight.solver.blockblast.risk import find_stuck, stuck_chance
from gridsight.solver.compiled import kernel

Chooser = Callable[[State], Candidate]
AS_TILES = str.maketrans("10", BLOCK + EMPTY)
POPULATION = 200  # games side by side
BURN_IN = 6  # trays, until the games have forgotten that they began on an empty board


def rows_of(board: int, side: int) -> Rows:
    cells = f"{board:0{side**2}b}"[::-1].translate(AS_TILES)
    return tuple(cells[start : start + side] for start in range(0, side**2, side))


def dealer_chances(state: State) -> Reals:
    geometry = geometry_of(state.rules)
    uniform = np.full(geometry.kinds, 1 / geometry.kinds)
    return {"observed": geometry.observed, "uniform": uniform}[state.dealer]


@kernel
def exact_risk(empty: Bitboard, board: Words, chances: Reals) -> float:
    stuck = np.zeros((empty.kinds, empty.kinds), np.uint64)
    find_stuck(read(empty, board), stuck)
    return stuck_chance(stuck, chances)


def risk_after(state: State, chosen: Candidate) -> float:
    """The chance that the state's own dealer ends the game with the tray after this one."""
    if chosen.pieces < SLOTS or not chosen.risk:  # every dealer has the same shapes
        return 0.0
    return exact_risk(geometry_of(state.rules), words(chosen.board), dealer_chances(state))


def game(start: State, choose: Chooser, rng: Random) -> Iterator[tuple[State, Candidate]]:
    """Each tray of a game, up to the one that ends it. As with screenshots, no combo is known."""
    state = start
    while True:
        state = deal(state, rng)
        yield state, (chosen := choose(state))
        if chosen.pieces < SLOTS:
            return
        state = replace(start, board=rows_of(chosen.board, len(start.board)))


def splitting(start: State, choose: Chooser, rng: np.random.Generator) -> Iterator[float]:
    """Estimates of the mean risk, one for each tray of a weighted population of `survive` games.

    After each tray the population is resampled: games in danger are split into lighter copies, and
    safe ones are thinned out. So crises, which make most of the mean, are seen all the time.
    """
    geometry, objective, chances = (
        geometry_of(start.rules),
        objective_of(start),
        dealer_chances(start),
    )
    boards, weights = [0] * POPULATION, np.ones(POPULATION)
    while True:
        factors = proposal(geometry, np.array([words(board) for board in boards]), objective)
        kinds, ratios = sample_trays(factors, chances, 1, rng)
        trays = (tuple(geometry.pieces[kind] for kind in tray) for tray in kinds[:, 0])
        ends = [
            choose(replace(start, board=rows_of(board, geometry.side), pieces=tray))
            for board, tray in zip(boards, trays, strict=True)
        ]
        weights = weights * ratios[:, 0] / (weights @ ratios[:, 0])
        risks = np.array([risk_after(start, end) for end in ends])
        yield float(weights @ risks)
        dangers = risks + np.abs([end.future for end in ends]) / objective.death
        # Half of the population is shared out by weight alone, so that no weight grows large.
        shares = weights * (1 + dangers / (weights @ dangers))
        marks = (np.arange(POPULATION) + rng.random()) / POPULATION  # systematic resampling
        kept = np.searchsorted(shares.cumsum(), marks * shares.sum())
        boards = [ends[i].board if ends[i].pieces == SLOTS else 0 for i in kept]  # or begin anew
        weights = weights[kept] / shares[kept]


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


def count_interval(events: int) -> tuple[float, float]:
    """Of the mean of a Poisson count."""
    return gamma_quantile(events, events, -Z), gamma_quantile(events + 1, events + 1, Z)
