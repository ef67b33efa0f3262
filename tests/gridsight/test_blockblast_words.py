from dataclasses import replace

import pytest

from gridsight.drawing.marks import Badge
from gridsight.engine.blockblast import RULES, Move, State
from gridsight.games.blockblast import GAME, risk_in_words
from gridsight.solver.budget import Budget

CHEQUERED = ("#.#.#.#.", ".#.#.#.#") * 4


def summary(state):
    return GAME.summary(GAME.solve(state, Budget(GAME.seconds)))


@pytest.mark.parametrize(
    ("risk", "words"),
    [
        (0, "Risk: none."),
        (0.000123, "very low. About 1 next tray in 8,100 "),
        (0.05, "real. About 1 next tray in 20 "),
        (0.999, "high. About 99% "),
    ],
)
def test_risk_in_words(risk, words):
    assert words in risk_in_words(risk)


def test_the_summary_gives_points_reason_and_risk():
    state = State(("#######.", "#.......", *State.board[2:]), (("#",), None, None), combo=2)
    points, reason, risk = summary(state)
    assert points == "About 31 points."
    assert reason.startswith("This plan keeps the combo")
    assert risk.startswith("Risk: none")


def test_the_summary_names_the_shapes_that_no_longer_fit():
    state = State(CHEQUERED, (("#",), None, None), combo=5)
    assert summary(state)[-1].startswith("No room is left for: 3×3, ")
    assert "No line clears in this tray, which ends a combo." in summary(state)


def test_the_summary_says_when_pieces_are_left_over():
    state = State(CHEQUERED, (("#",), ("###",) * 3, ("#",)))
    assert summary(state)[0].startswith("Only 2 of 3 pieces can be placed")
    assert summary(replace(state, pieces=(None, ("###",) * 3, None))) == [
        "No piece fits: the game is over."
    ]


@pytest.mark.parametrize(
    ("piece", "cells"), [(("###",), [(0, 1)]), (("#.", ".#"), [(0, 0), (1, 1)])]
)
def test_each_separate_bit_of_a_piece_has_its_number(piece, cells):
    state = State(pieces=(piece, None, None))
    marks = GAME.marks(state, RULES.play(state, Move(0, (0, 0))))
    assert [mark.cell for mark in marks if isinstance(mark, Badge)] == cells
