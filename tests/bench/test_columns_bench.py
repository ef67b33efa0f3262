import numpy as np

from bench.columns.baseline import greedy
from bench.columns.train import train
from gridsight.engine.columns import Move, from_json


def test_greedy_takes_most_tiles_or_else_the_lowest_column():
    board = ["......"] * 11 + ["b....c", "aab.cc"]
    assert greedy(from_json({"board": board, "falling": "dec"})).steps[0].move == Move(3, "dec")
    assert greedy(from_json({"board": board, "falling": "def"})).steps[0].move.column == 3
    assert greedy(from_json({"board": board, "falling": "ccc"})).steps[0].chain == (5,)


def test_training_follows_its_seed():
    first, again, other = (train(800, seed, 0.003, rounds=1).patterns for seed in (1, 1, 2))
    assert first.any()
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
