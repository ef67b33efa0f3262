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
        (0.000123, "Risk: 1 in 8,100 (very low) "),
        (0.05, "Risk: 5% (real) "),
        (0.999, "Risk: 99% (high) "),
    ],
)
def test_risk_in_words(risk, words):
    assert risk_in_words(risk).startswith(words)


def test_the_summary_gives_points_reason_and_risk():
    state = State(("#######.", "#.......", *State.board[2:]), (("#",), None, None), combo=2)
    points, reason, risk, rules = summary(state)
    assert points == "About 31 points."
    assert reason.startswith("This plan keeps the combo")
    assert risk.startswith("Risk: none")
    assert rules == "By the rules of Block Blast, playing for points."


def test_a_combo_that_is_not_known_is_no_fact():
    state = State(("#######.", "#.......", *State.board[2:]), (("#",), None, None))
    points, reason, *_ = summary(state)
    assert points == "About 11 points, or more if a combo is running."
    assert reason.startswith("This plan clears 1 line")
    assert GAME.status(state) == {"Combo": "?"}
    dry = summary(State(CHEQUERED, (("#",), None, None)))
    assert "No line clears in this tray, which ends any combo." in dry
    assert "the combo" not in " ".join([reason, *dry])


@pytest.mark.parametrize(
    ("side", "keys", "combo"),
    [
        (8, {"banner": 21}, 22),
        (8, {"banner": 0}, 0),
        (8, {"combo": 21}, 21),
        (8, {"combo": 3, "banner": 21}, 22),
        (9, {"banner": 2}, 2),
        (10, {"banner": 2}, None),
    ],
)
def test_the_banner_is_typed_as_the_screen_shows_it(side, keys, combo):
    state = RULES.from_json({"board": ["." * side] * side, **keys})
    assert state.combo == state.to_json().get("combo") == combo
    assert state.banner == (combo and keys.get("banner", 20))


@pytest.mark.parametrize(
    ("side", "words"),
    [(9, "Woodoku, playing to stay alive"), (10, "1010!, playing to stay alive")],
)
def test_a_sibling_names_its_rules_and_says_nothing_of_a_combo(side, words):
    lines = summary(State(("." * side,) * side, (("#",), None, None)))
    assert lines[-1] == f"By the rules of {words}."
    assert "combo" not in " ".join(lines)


def test_a_step_names_the_rows_and_columns_that_it_covers_and_what_it_clears():
    rows = ("#........", "..#......", "###......", *[".#......."] * 6)
    state = State(rows, (None, (".##", "##."), None))
    assert GAME.describe(state, RULES.play(state, Move(1, (0, 0)))) == (
        "Put the middle piece (S) in rows 1–2, columns 1–3: it clears column 2 and box 1."
    )


def test_a_piece_that_is_drawn_again_loses_its_gems():
    gems = [[[0, 1]], [[0, 0]]]
    position = {**GAME.blank, "pieces": [["##"], ["#"]], "piece_targets": gems}
    state = RULES.from_json(GAME.with_part(position, "piece 0", ["#"]))
    assert state.piece_targets == (frozenset(), {(0, 0)}, frozenset())


def test_woodoku_shades_every_other_box():
    state = State(("...#.....", *["." * 9] * 8))
    faces = GAME.faces(state)
    assert (faces[0], faces[4]) == ("...#,,...", ",,,...,,,")
    assert len({GAME.tile(state, code, 16).tobytes() for code in "#.,"}) == 3


def test_the_summary_names_the_shapes_that_no_longer_fit():
    state = State(CHEQUERED, (("#",), None, None), combo=5)
    assert summary(state)[-2].startswith("No room is left for: 3×3, ")
    assert "No line clears in this tray, which ends the combo." in summary(state)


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
