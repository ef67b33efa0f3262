from random import Random

import pytest

from gridsight.drawing.marks import Area, Ghost, Ring
from gridsight.engine.collapse import RULES, Move, from_json, play
from gridsight.engine.collapse.levels import shipped
from gridsight.engine.collapse.state import changed
from gridsight.games.collapse import GAME, PALETTE
from tests.engine.test_collapse import position


@pytest.mark.parametrize(
    ("rows", "sentence"),
    [
        (
            "r r r r / bo bo v s",
            "Tap the red cube at row 1, column 1: it blasts 4 cubes, leaves a rocket on that cell "
            "and hits 2 boxes and 1 vase.",
        ),
        (
            "t hro g vro / s g b y",
            "Tap the TNT at row 1, column 1: it fires a combo of 1 TNT with 1 rocket, sets off "
            "1 more special and hits 1 stone.",
        ),
    ],
)
def test_a_tap_in_words(rows, sentence):
    assert GAME.describe(position(rows), play(position(rows), Move((0, 0)))) == sentence


def test_the_marks_show_the_tap_what_goes_what_is_made_and_what_is_hit():
    state = position("r r r r / bo s s s")
    marks = list(GAME.marks(state, play(state, Move((0, 2)))))
    cubes = {(0, c) for c in range(4)}
    for mark in (Ring((0, 2)), Ghost((0, 2), "ro"), Area(cubes, "goes"), Area({(1, 0)}, "hit")):
        assert mark in marks


@pytest.mark.parametrize(("chance", "words"), [(0.999, "over 99 %"), (0.42, "42 %"), (0, "0 %")])
def test_only_a_sure_result_is_shown_as_sure(chance, words):
    plan = RULES.replay(position("r r / s s"), [Move((0, 0))], win_chance=chance)
    assert GAME.headline(plan) == f"Chance to win: {words}"


def test_a_plan_for_a_level_file_says_that_its_cubes_are_one_draw():
    state = from_json(shipped(1))
    plan = RULES.replay(state, [next(iter(RULES.moves(state)))], win_chance=0.5)
    assert "one fixed draw" in GAME.summary(plan)[-1]


def test_faces_carry_hints_and_corners_and_all_look_different():
    state = position("r r ch ch / r r ch ch")
    assert GAME.faces(state) == (
        ("r-ro", "r-ro", "ch-tl", "ch-tr"),
        ("r-ro", "r-ro", "ch-bl", "ch-br"),
    )
    codes = [*PALETTE, "ro", "r-ro", "r-t", "ch-tl", "ch-br"]
    assert len({GAME.tile(state, code, 40).tobytes() for code in codes}) == len(codes)


def test_the_editor_keeps_every_chalice_box_whole():
    rng, board = Random(1), RULES.new({"level": 10}, Random(1)).board
    for _ in range(500):
        cell, code = (rng.randrange(10), rng.randrange(10)), rng.choice(list(PALETTE))
        board = from_json({"board": changed(board, GAME.stamp(board, cell, code))}).board
        assert board[cell[0]][cell[1]] == code


def test_the_editor_sets_a_boxs_life_from_any_of_its_cells():
    board = position("ch ch r / ch ch r").board
    assert changed(board, GAME.stamp(board, (1, 1), "ch4")) == (("ch4", "ch4", "r"),) * 2
