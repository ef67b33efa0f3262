from random import Random

import numpy as np
import pytest

from bench.blockblast.baselines import compiled_classic, most_points
from bench.blockblast.classic import classic
from bench.blockblast.learning import forward, patterns_of
from gridsight.engine.blockblast import RULES, State, deal, moves, play
from gridsight.solver.blockblast.bitboard import Bits, board_bits
from gridsight.solver.blockblast.network import shipped


def position(seed):
    rng = Random(seed)
    rows = tuple("".join(rng.choices("#.", k=8)) for _ in range(8))
    return deal(State(rows, combo=4), rng)


def richest(state):
    if not any(state.pieces):
        return 0
    steps = (play(state, move) for move in moves(state))
    return max((step.points + richest(step.state) for step in steps), default=-np.inf)


@pytest.mark.parametrize("seed", range(6))
def test_the_compiled_baselines_play_as_they_claim(seed):
    state = position(seed)
    assert compiled_classic(state) == classic(state)
    assert RULES.replay(state, most_points(state)).points == richest(state)


def test_the_network_sees_a_turned_or_mirrored_board_alike():
    weights, rows = shipped("score"), position(0).board
    boards = [rows, rows[::-1], tuple(map("".join, zip(*rows, strict=True))), position(1).board]
    shown = patterns_of(np.array([board_bits(one) for one in boards], Bits), weights.row_of)
    first, mirrored, turned, other = forward(weights.table, shown)[2]
    assert first == pytest.approx(mirrored, rel=1e-3)
    assert first == pytest.approx(turned, rel=1e-3)
    assert first != pytest.approx(other, rel=1e-3)
