from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gridsight.engine.errors import NoBoard
from gridsight.engine.grid import with_tiles
from gridsight.labels import mismatch
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Hint
from gridsight.vision.samegame import read
from samples.drawer import blockblast, damage
from samples.drawer.samegame import ARTS, Look, draw, random_board, screen

BRIGHT = (230, 60, 60), (60, 120, 240), (245, 205, 50), (50, 180, 100), (170, 90, 230)
PLAIN = Look("rounded", BRIGHT, (25, 25, 35), (30, 30), frame="window")


def shown(board=None, removed=0.3, shape=(10, 12), **changes):
    look = replace(PLAIN, **changes)
    board = board or random_board(Random(1), shape, len(look.colours), removed)
    return screen(Random(2), board, look)


def reading_of(image, **hint):
    return read(Picture(np.asarray(image)), Hint(**hint))


def assert_right(image, label, sure=True, **hint):
    reading = reading_of(image, **hint)
    assert mismatch(label, reading.to_json()) is None
    assert reading.sure or not sure, (reading.doubtful, reading.warnings)
    return reading


@pytest.mark.parametrize("art", ARTS)
@pytest.mark.parametrize("removed", [0, 0.5])
def test_every_art_full_and_half_emptied(art, removed):
    gap = 0 if art == "flat" else 0.05
    assert assert_right(*shown(art=art, gap=gap, removed=removed)).fit > 0.9


def test_drawn_looks_are_read_right_and_never_silently_wrong():
    right = 0
    for seed in range(40):
        image, label = draw(seed)
        if seed % 2:
            image, _, _ = damage.damaged(Random(seed), image, label["box"])
        reading = reading_of(image)
        wrong = mismatch(label, reading.to_json())
        assert not (wrong and reading.sure), (seed, wrong)
        right += not wrong
    assert right >= 39


def test_the_box_and_the_evidence():
    image, label = shown(removed=0)
    reading = assert_right(image, label)
    assert np.abs(np.subtract(reading.box, label["box"])).max() <= 2
    assert len(reading.evidence) == 120
    colour = BRIGHT["abcde".index(label["board"][3][4])]
    assert np.abs(np.subtract(reading.evidence[3, 4].colour, colour)).max() <= 3


@pytest.mark.parametrize("highlight", ["brighter", "outlined", "dotted"])
def test_a_highlighted_group_keeps_its_colour(highlight):
    assert_right(*shown(highlight=highlight, removed=0.1), sure=False)


def test_white_balls_on_a_white_page():
    white = (255, 255, 255)
    assert_right(*shown(art="ball", colours=(*BRIGHT[:3], white), ground=white))


def test_holes_in_the_top_row_are_not_a_colour():
    board = with_tiles(random_board(Random(3), (10, 12), 5, 0), {(0, c): "." for c in (1, 4, 8)})
    assert_right(*shown(board, art="flat", gap=0))


def test_a_colour_that_has_been_gathered_into_one_mass():
    board = (
        "a...........",
        "cb.....c....",
        "cb..a..b....",
        "ccbaaaaa...b",
        "ccaaaaca.a.c",
        "accaaaaaaaab",
    )
    assert assert_right(*shown(board)).fit >= 0.5


def test_a_pointer_over_a_tile():
    image, label = shown(removed=0)
    x, y = label["box"][0] + 4 * 30 + 15, label["box"][1] + 5 * 30 + 15
    ImageDraw.Draw(image).polygon([(x, y), (x, y + 14), (x + 10, y + 10)], "white", "black")
    assert_right(image, label, sure=False)


def test_a_covered_tile_is_doubtful():
    image, label = shown(removed=0)
    x, y = label["box"][0] + 4 * 30, label["box"][1] + 5 * 30
    image.paste((120, 120, 120), (x, y, x + 30, y + 30))
    assert reading_of(image).doubtful == ((5, 4),)


def test_a_photo_under_uneven_light():
    image, label = shown(cell=(44, 44))
    photo, _ = damage.photographed(Random(4), image, label["box"])
    assert_right(photo, label, sure=False)


def test_floating_tiles_and_open_columns_are_reported():
    full = random_board(Random(5), (10, 12), 5, 0)
    hole = {(r, 3): "." for r in (4, 5)} | {(r, c): "." for r in range(3) for c in range(6, 12)}
    reading = assert_right(*shown(with_tiles(full, hole)), sure=False)
    assert "column 4 floats above an empty cell" in reading.warnings[0]
    assert (3, 3) in reading.doubtful
    reading = assert_right(*shown(with_tiles(full, {(r, 6): "." for r in range(10)})), sure=False)
    assert "column 7 is empty" in reading.warnings[0]
    assert "animation or another game's rules" in reading.warnings[0]


def test_the_limits():
    assert_right(*shown(shape=(30, 30), removed=0, cell=(20, 20)))
    with pytest.raises(NoBoard, match="at most 32×32"):
        reading_of(shown(shape=(8, 34), removed=0)[0])


def test_too_many_colours():
    colours = tuple((r, g, b) for r in (60, 255) for g in (0, 130, 255) for b in (60, 255))
    assert_right(*shown(shape=(15, 15), removed=0, colours=colours[:10]))
    with pytest.raises(NoBoard, match="more than 10 colours"):
        reading_of(shown(shape=(15, 15), removed=0, colours=colours)[0])


def test_hints():
    image, label = shown()
    rough = tuple(np.add(label["box"], (5, -6, -4, 6)).tolist())
    assert assert_right(image, label, box=rough, size=(10, 12)).lattice.size == (10, 12)
    assert_right(image, label, box=rough)
    assert_right(*shown(removed=0), size=(10, 12))


def test_a_marked_board_may_be_all_but_empty():
    image, label = shown(("....", "....", "a...", "abc."))
    assert_right(image, label, sure=False, box=tuple(label["box"]), size=(4, 4))


def test_no_board():
    noise = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)
    for image in (Image.new("RGB", (400, 300), "teal"), Image.new("RGB", (1, 1)), noise):
        with pytest.raises(NoBoard, match="no SameGame board"):
            reading_of(image)


@pytest.mark.parametrize("seed", range(4))
def test_block_blast_does_not_fit(seed):
    try:
        fit = reading_of(blockblast.draw(seed)[0]).fit
    except NoBoard:
        fit = 0
    assert fit < 0.5
