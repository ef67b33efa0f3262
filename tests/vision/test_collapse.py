from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from bench.reading.drawn import KINDS
from bench.reading.outcomes import outcome
from gridsight.engine.collapse import RULES, from_json, group_at
from gridsight.engine.errors import NoBoard
from gridsight.engine.grid import tiles
from gridsight.vision.collapse import read
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Hint
from samples.drawer.collapse import Look, screenshot

EVERY_ITEM = """
r   r   r   r   g   g   g   y
hro vro t   b   g   g   g   b
bo  s   v   v1  y   b   ch  ch
.   .   r   y   b   r   ch  ch
.   g   b   s   bo  y   .   .
y   r   g   .   .   b   r   .
"""


def state_of(rows):
    return from_json({"board": [row.split() for row in rows.strip().splitlines()]})


def shot(state, **look):
    return screenshot(state, replace(Look(), **look), Random(0))


def reading_of(image, **hint):
    return read(Picture(np.asarray(image)), Hint(**hint))


@pytest.mark.parametrize(
    "look", [{}, {"panel": (250, 250, 245)}, {"panel": None, "bushes": 0}, {"aspect": 1.12}]
)
def test_every_item_and_holes(look):
    state = state_of(EVERY_ITEM)
    image, label = shot(state, **look)
    reading = reading_of(image)
    assert (reading.state, reading.sure) == (state, True)
    assert reading.fit > 0.9
    assert np.abs(np.subtract(reading.box, label["box"])).max() < 0.1 * reading.lattice.pitch
    assert len(reading.evidence) == 48


def test_a_floor_of_holes_belongs_to_the_board():
    state = state_of("r g b y r g\n" * 4 + "s s bo bo s s\n" + ". . . . . .\n" * 2)
    assert reading_of(shot(state, span=0.7)[0]).state == state


def test_drawn_screenshots_are_right_or_flagged():
    verdicts = [outcome(*KINDS["collapse"](seed)) for seed in range(200, 230)]
    assert "silent" not in verdicts
    assert sum(verdict in ("right", "false alarm", "miscounted") for verdict in verdicts) >= 28


def test_an_open_chalice_box_is_counted_and_flagged():
    state = state_of(EVERY_ITEM.replace("ch", "ch7"))
    reading = reading_of(shot(state)[0])
    assert reading.state == state
    assert set(reading.doubtful) == {(2, 6), (2, 7), (3, 6), (3, 7)}
    assert "how many are left" in reading.warnings[0]


@pytest.mark.parametrize("colour", [(250, 110, 200), (150, 60, 220), (255, 150, 20)])
def test_a_tile_that_matches_nothing_is_doubtful(colour):
    image, label = shot(state_of(EVERY_ITEM))
    x0, y0, x1, _ = label["box"]
    side = (x1 - x0) / 8
    cell = (x0 + 3 * side + 2, y0 + side + 2, x0 + 4 * side - 2, y0 + 2 * side - 2)
    ImageDraw.Draw(image).rounded_rectangle(cell, 8, colour)
    assert reading_of(image).doubtful == ((1, 3),)


@pytest.mark.parametrize(("top", "why"), [(". . . . . .", "edge"), ("r . . y r g", "falling")])
def test_a_board_that_is_still_falling_is_flagged(top, why):
    state = state_of(top + "\n" + "r g b y r g\ng b y r g b\n" * 2 + "s s bo bo s s\n" * 2)
    assert why in reading_of(shot(state, span=0.7)[0]).warnings[0]


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(1045, id="rows of boxes with faint outlines"),
        pytest.param(1000, id="a margin is no empty row"),
        pytest.param(1131, id="a lattice of half rows"),
    ],
)
def test_the_extent_of_awkward_boards(seed):
    assert outcome(*KINDS["collapse"](seed)) in ("right", "false alarm")


def test_a_cube_with_another_picture_is_doubtful():
    image, label = shot(RULES.new({"level": 7}, Random(1)))
    lattice = reading_of(image).lattice
    r, c = lone = next(
        cell
        for cell, code in tiles(label["board"]).items()
        if code == "r" and len(group_at(label["board"], cell)) == 1
    )
    ImageDraw.Draw(image).rectangle(
        (lattice.point(r + 0.3, c + 0.25), lattice.point(r + 0.7, c + 0.75)), "white"
    )
    assert reading_of(image).doubtful == (lone,)


@pytest.mark.parametrize("size", [None, (9, 10)])
def test_a_roughly_marked_box(size):
    state = RULES.new({"level": 7}, Random(1))
    image, label = shot(state)
    box = tuple(np.add(label["box"], (-12, 9, 14, 10)).tolist())
    assert reading_of(image, box=box, size=size).state.board == state.board


def test_cubes_alone_are_more_likely_another_game():
    rng = Random(1)
    reading = reading_of(
        shot(from_json({"board": [rng.choices("rgby", k=8) for _ in range(8)]}))[0]
    )
    assert reading.fit < 0.5
    assert "no obstacle" in reading.warnings[0]


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (400, 800)])
def test_a_picture_with_no_board_is_refused(size):
    with pytest.raises(NoBoard, match="no Collapse board"):
        reading_of(Image.new("RGB", size, (40, 90, 200)))
