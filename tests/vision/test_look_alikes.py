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
        pytest.param("blockblast", 300019, id="a piece and its slot are not two pieces"),
        pytest.param("blockblast", 300099, id="a tray in the page's middle, off the board's"),
        pytest.param("lines", 300087, id="a pale ball is not its outline's glow"),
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


@pytest.mark.parametrize(
    ("game", "seed"),
    [
        pytest.param("lines", 200015, id="hollows are no colour of SameGame"),
        pytest.param("lines", 200046, id="nor are bare cells"),
        pytest.param("lines", 200258, id="a corner of a large board is no Block Blast"),
        pytest.param("samegame", 200019, id="nor are parts of tiles"),
        pytest.param("columns", 200089, id="nor are a well and three buttons"),
        pytest.param("columns", 200034, id="a wide well with no run is no SameGame"),
        pytest.param("samegame", 200027, id="the backdrop between stacks is no colour"),
        pytest.param("samegame", 200153, id="nor is the backdrop on top of them"),
    ],
)
def test_a_drawn_picture_is_read_with_no_game_named(game, seed):
    assert outcome(*KINDS[game](seed), named=False) in RIGHT


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        pytest.param("samegame", 5041, id="two rows of a larger board"),
        pytest.param("samegame", 200090, id="a group paled to the backdrop"),
        pytest.param("samegame", 200172, id="an outer stack on a lit group"),
        pytest.param("samegame", 200253, id="cells of four tiles each"),
        pytest.param("samegame", 200257, id="stacks on a ruled floor"),
        pytest.param("collapse", 200175, id="a last row on busy scenery"),
        pytest.param("collapse", 200056, id="cubes in a small window"),
        pytest.param("columns", 200013, id="one piece in a bare well"),
        pytest.param("blockblast", 300004, id="a speck far from the board's middle"),
        pytest.param("blockblast-photo", 200042, id="dim pieces on panels"),
    ],
)
def test_a_hard_picture_is_not_misread_in_silence(kind, seed, named):
    assert outcome(*KINDS[kind](seed), named) != "silent"


def test_a_caption_on_the_well_is_not_surely_a_row(browser):
    assert outcome(*shot(browser, "columns", 200001)) != "silent"
