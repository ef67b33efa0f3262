from random import Random

import numpy as np
import pytest

from bench.lines import train
from bench.lines.greedy import greedy
from bench.lines.selfplay import CLASSIC, Boards, crowd, keep, opening
from gridsight.engine.lines import Move
from gridsight.solver.lines.network import trained, worth
from tests.engine.test_lines import position


def test_greedy_prefers_the_run_that_has_room():
    state = position("aaa.b", "", "..cc", "", "a", "c.b")
    assert greedy(state).steps[0].move in [Move((5, 0), (2, 1)), Move((5, 0), (2, 4))]


def test_training_fits_the_network_that_the_solver_runs():
    table, boards, weights = opening(CLASSIC, Random(1)), Boards(1), trained()
    crowd(table, 0.5, Random(1))
    keep(table, boards.arrays, 0)
    boards.arrays[-1][0] = worth(table, weights) + 1
    gradient, error = train.gradients(weights, boards, np.array([0]))
    assert error == pytest.approx(1, abs=1e-3)
    nudged = weights.copy()
    nudged["rows"] -= 1e-5 * gradient["rows"]
    gain = worth(table, nudged) - worth(table, weights)
    assert gain == pytest.approx(1e-5 * (gradient["rows"] ** 2).sum(), rel=0.1)
