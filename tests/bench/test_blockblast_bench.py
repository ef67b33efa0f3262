from itertools import chain, count, islice
from random import Random

import numpy as np
import pytest

from bench.blockblast.__main__ import chooser, most_gems, ours
from bench.blockblast.adventure import pieces_needed
from bench.blockblast.baselines import compiled_classic, most_points
from bench.blockblast.classic import classic
from bench.blockblast.death_rate import count_interval, game, risk_after, splitting, sum_interval
from gridsight.engine.blockblast import PRESETS, RULES, SLOTS, State, deal, moves, play
from gridsight.solver.blockblast.goals import objective_of
from gridsight.solver.blockblast.plans import candidates_of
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


def weak(state):
    return candidates_of(state, objective_of(state), breadth=1, wanted=10)[-1]


def risks_and_deaths(start, choose, trays):
    games = (game(start, choose, Random(seed)) for seed in count())
    run = list(islice(chain.from_iterable(games), trays))
    return sum(risk_after(*tray) for tray in run), sum(end.pieces < SLOTS for _, end in run)


def test_the_exact_risks_add_up_to_the_deaths_that_are_counted():
    start = State(PRESETS["woodoku"].empty, goal="score", dealer="observed")
    expected, deaths = risks_and_deaths(start, chooser(Budget(0.001)), 4000)
    assert deaths > 10
    assert abs(deaths - expected) < 3 * expected**0.5


def test_splitting_finds_the_rate_of_plain_play(monkeypatch):
    monkeypatch.setattr("bench.blockblast.death_rate.POPULATION", 50)
    start = State(goal="survive", dealer="uniform")
    expected, deaths = risks_and_deaths(start, weak, 800)
    assert deaths > 40
    assert abs(deaths - expected) < 3 * expected**0.5
    rate = np.mean(list(islice(splitting(start, weak, np.random.default_rng(0)), 6, 36)))
    assert 800 * rate == pytest.approx(expected, rel=0.3)


def test_the_interval_of_a_count_is_that_of_the_tables():
    assert count_interval(0) == pytest.approx((0, 3.69), rel=0.01)
    assert count_interval(20) == pytest.approx((12.22, 30.89), rel=0.01)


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
