from bench.lines.__main__ import points_a_move
from bench.lines.greedy import greedy
from gridsight.engine.lines import Move
from tests.engine.test_lines import position


def test_greedy_prefers_the_run_that_has_room():
    state = position("aaa.b", "", "..cc", "", "a", "c.b")
    assert greedy(state).steps[0].move in [Move((5, 0), (2, 1)), Move((5, 0), (2, 4))]


def test_a_short_game_counts_less_in_the_points_a_move():
    assert points_a_move([(400, 100), (40, 10)]) == "4.00 ± 0.00"
    assert points_a_move([(360, 90), (10, 10)]) == "3.70 ± 1.06"
