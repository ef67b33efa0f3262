import numpy as np

from bench.collapse import train
from bench.collapse.strength import Result, greedy, honesty
from gridsight.solver.collapse.features import FEATURES
from gridsight.solver.collapse.network import trained
from tests.engine.test_collapse import position


def test_the_greedy_player_takes_the_most_damage_then_the_largest_group():
    assert greedy(position("r r r g g / s s s bo s")).steps[0].move.tap == (0, 3)
    assert greedy(position("g g r r r / s s s s s")).steps[0].move.tap == (0, 2)


def test_each_stated_chance_is_held_against_its_games_end(capsys):
    honesty([Result(True, 1, [0.1, 0.9]), Result(False, 0, [0.15])])
    low, high = capsys.readouterr().out.splitlines()
    assert "12.5%" in low
    assert "1/2" in low
    assert "1/1" in high


def test_the_learner_fits_and_hands_over_the_solvers_table():
    rng = np.random.default_rng(0)
    seen = rng.integers(0, 9, (512, FEATURES)).astype("f4")
    aims = 2 + seen[:, 0]
    learner = train.Learner(seen, rng)
    for _ in range(300):
        learner.learn(seen, aims, 0.01)
    table = learner.weights()
    guesses = np.maximum(seen @ table[:FEATURES] + table[FEATURES], 0) @ table[-2] + table[-1, 0]
    assert np.abs(guesses - aims).mean() < 0.2
    assert table.shape == trained().shape
