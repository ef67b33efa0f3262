from itertools import islice
from random import Random

import numpy as np
import pytest

from bench.blockblast.__main__ import most_gems, ours
from bench.blockblast.adventure import pieces_needed
from bench.blockblast.baselines import compiled_classic, most_points
from bench.blockblast.classic import classic
from bench.blockblast.death_rate import risks_run, sum_interval
from gridsight.engine.blockblast import RULES, State, deal, moves, play
from gridsight.solver.budget import Budget


def position(seed, side):
    rng = Random(seed)
    rows = tuple("".join(rng.choices("#.", (side - 4, 4), k=side)) for _ in range(side))
    return deal(State(rows, combo=4), rng)


def richest(state):
    if not any(state.pieces):
        return 0
    steps = (play(state, move) for move in moves(state))
    return max((step.points + richest(step.state) for step in steps), default=-np.inf)


@pytest.mark.parametrize("side", [8, 9])
@pytest.mark.parametrize("seed", range(4))
def test_the_compiled_baselines_play_as_they_claim(seed, side):
    state = position(seed, side)
    assert compiled_classic(state) == classic(state)
    assert RULES.replay(state, most_points(state)).points == richest(state)


def test_the_exact_risks_add_up_to_the_deaths_that_are_counted():
    run = risks_run("woodoku", "score", Budget(0.001), seed=1)
    expected, deaths = map(sum, zip(*islice(run, 6000), strict=True))
    assert deaths > 10
    assert abs(deaths - expected) < 3 * expected**0.5


def test_the_interval_of_a_sum_of_rare_events_holds_its_mean():
    rng = np.random.default_rng(0)
    sums = rng.poisson(0.1, (400, 50)) * rng.exponential(size=(400, 50))  # 5 on average
    intervals = np.array([sum_interval(row.tolist()) for row in sums if row.any()])
    assert np.mean((intervals[:, 0] <= 5) & (intervals[:, 1] >= 5)) > 0.9
    assert np.median(intervals[:, 1]) < 20


def test_levels_take_fewer_pieces_than_a_greedy_collector_needs():
    def pieces(player):
        return sum(pieces_needed(player, "blockblast", "fair", seed) for seed in range(20))

    assert pieces(ours(Budget(0.001))) < pieces(most_gems)
