"""SameGame or Collapse, where a full board suits both."""

from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw

import gridsight
from gridsight.vision import choice
from gridsight.vision.cells import Extent
from gridsight.vision.numbers import Number
from gridsight.vision.picture import Picture
from gridsight.vision.read import SURE_GAME
from gridsight.vision.reading import Hint
from gridsight.vision.upright import upright
from tests.vision.pictures import sample, wrong

NO_COUNT = Number(None, 0)


def chance_of_collapse(moves, art=0, size=(9, 9), colours=4):
    seen = SimpleNamespace(extent=Extent(0, 0, *size, 1, 0), moves=moves)
    return 1 / (1 + np.exp(-choice.collapse_odds(seen, art, colours)))


def plain_tiles(line):
    image = Image.new("RGB", (480, 800), (28, 30, 44))
    pen, colours = ImageDraw.Draw(image), ["crimson", "seagreen", "royalblue", "gold"]
    for (r, c), kind in np.ndenumerate(np.random.default_rng(1).integers(4, size=(9, 9))):
        x, y = 24 + 48 * c, 220 + 48 * r
        pen.rounded_rectangle((x + 2, y + 2, x + 46, y + 46), 5, colours[kind])
    pen.text((240, 170), line, "white", anchor="mm", font_size=24)
    return image


def test_a_full_board_of_plain_tiles_offers_both_games():
    image, label = sample("samegame-fresh")
    reading = gridsight.read(image)
    assert (wrong(label, reading), reading.other_games) == (None, ("collapse",))
    assert gridsight.read(image, "collapse").state.game == "collapse"
    assert gridsight.read(sample("samegame-flat")[0]).other_games == ()


@pytest.mark.parametrize(
    "line", ["Moves: 23", "Moves: 23     Score: 480", "Score: 480     Moves left: 23"]
)
def test_plain_tiles_under_a_count_of_moves_are_collapse(line):
    reading = gridsight.read(plain_tiles(line))
    assert (reading.state.game, reading.other_games) == ("collapse", ("samegame",))
    assert reading.state.moves == 23


def test_a_rival_yields_to_its_twin_and_a_named_game_does_not():
    seen = upright(Picture(np.asarray(plain_tiles("Moves: 23"))), Hint()).seen
    assert choice.choose(seen, rival="samegame").game == "collapse"
    assert choice.choose(seen, named="samegame").game == "samegame"


@pytest.mark.parametrize("line", ["Score: 0", "Score: 480     Level: 2", "Score: 0     Moves: 0"])
def test_plain_tiles_with_no_moves_left_to_count_are_samegame(line):
    reading = gridsight.read(plain_tiles(line))
    assert (reading.state.game, reading.other_games) == ("samegame", ("collapse",))


@pytest.mark.parametrize(
    ("size", "colours", "dealt"), [((10, 10), 5, True), ((10, 10), 6, False), ((9, 9), 5, False)]
)
def test_a_board_that_popstar_deals_counts_against_collapse(size, colours, dealt):
    own, usual = chance_of_collapse(NO_COUNT, 0, size, colours), chance_of_collapse(NO_COUNT)
    assert (own < usual) == dealt
    assert chance_of_collapse(Number(20, 0.95), 0, size, colours) > SURE_GAME


def test_art_alone_settles_no_twin_against_the_count_of_moves():
    assert chance_of_collapse(Number(20, 0.95), art=-30) > 0.5
    assert chance_of_collapse(NO_COUNT, art=30) < SURE_GAME


def test_a_count_that_cannot_be_read_speaks_for_collapse_and_a_count_of_0_settles_nothing():
    assert chance_of_collapse(Number(None, 0.95)) > SURE_GAME
    assert 1 - SURE_GAME < chance_of_collapse(Number(0, 0.99)) < SURE_GAME
