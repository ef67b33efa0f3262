"""Pictures in which something passes for a part of the board, or one game for another."""

import pytest

from bench.reading.clones import shot
from bench.reading.drawn import KINDS
from bench.reading.outcomes import outcome

RIGHT = "right", "false alarm"


@pytest.mark.parametrize(
    ("game", "seed"),
    [
        pytest.param("blockblast", 18, id="a score line is no ninth row"),
        pytest.param("blockblast", 13, id="grey empty cells are no stones"),
        pytest.param("lines", 24, id="a column of balls is no tray"),
        pytest.param("columns", 11, id="a button is no row of tiles"),
        pytest.param("columns", 18, id="two buttons are no row of tiles"),
        pytest.param("columns", 51, id="a caption is no empty row"),
        pytest.param("columns", 17, id="one letter is one kind"),
        pytest.param("columns", 87, id="one hexagon is one kind"),
    ],
)
def test_a_web_clone_is_read_with_no_game_named(browser, game, seed):
    assert outcome(*shot(browser, game, seed), named=False) in RIGHT


def test_shiny_purple_balls_are_not_surely_vases(browser):
    assert outcome(*shot(browser, "samegame", 8), named=False) != "silent"


@pytest.mark.parametrize(
    ("game", "seed"),
    [
        pytest.param("samegame", 5093, id="a tile is not four"),
        pytest.param("collapse", 5078, id="wide gaps are no cells"),
        pytest.param("collapse", 5098, id="text beside the window is no grid"),
    ],
)
def test_a_drawn_picture_is_read_at_its_true_pitch(game, seed):
    assert outcome(*KINDS[game](seed)) in RIGHT


def test_two_rows_of_a_larger_board_are_not_surely_the_board():
    assert outcome(*KINDS["samegame"](5041)) != "silent"
