from bench.lines.greedy import greedy
from gridsight.engine.lines import Move
from tests.engine.test_lines import position


def test_greedy_prefers_the_run_that_has_room():
    state = position("aaa.b", "", "..cc", "", "a", "c.b")
    assert greedy(state).steps[0].move in [Move((5, 0), (2, 1)), Move((5, 0), (2, 4))]
