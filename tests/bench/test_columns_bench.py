from bench.columns.baseline import greedy
from gridsight.engine.columns import Move, from_json


def test_greedy_takes_most_tiles_or_else_the_lowest_column():
    board = ["......"] * 11 + ["b....c", "aab.cc"]
    assert greedy(from_json({"board": board, "falling": "dec"})).steps[0].move == Move(3, "dec")
    assert greedy(from_json({"board": board, "falling": "def"})).steps[0].move.column == 3
    assert greedy(from_json({"board": board, "falling": "ccc"})).steps[0].chain == (5,)
