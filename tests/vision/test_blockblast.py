from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PIL import Image

from bench.reading.outcomes import outcome
from gridsight.engine.blockblast import SHAPES, State
from gridsight.engine.errors import NoBoard
from gridsight.engine.grid import size, tiles, with_tiles
from gridsight.vision.blockblast import read
from gridsight.vision.loading import load
from gridsight.vision.reading import Hint
from samples.drawer import blockblast as drawer
from samples.drawer.blockblast.screen import Layout, Screen
from samples.drawer.blockblast.themes import RAINBOW, Theme

CLASSIC = Theme((54, 78, 142), (32, 38, 72), RAINBOW)
PHONE = Layout(cell=56)
BOARD = (
    "##....#.",
    "#..##...",
    "...##..#",
    ".#.....#",
    ".###....",
    "......##",
    "#.#...#.",
    "###.####",
)
STATE = State(BOARD, (("#.", "##"), ("#####",), ("###",) * 3))
NO_HINT = Hint()


def screen(state=STATE, theme=CLASSIC, layout=PHONE):
    painted = Screen(Random(0), theme, layout)
    painted.paint(state)
    return painted


def reading_of(image, hint=NO_HINT):
    return read(load(image), hint)


def outcomes(draw, seeds):
    return Counter(outcome(*draw(seed)) for seed in seeds)


def test_generated_screens_are_read_and_none_is_wrong_in_silence():
    counts = outcomes(drawer.draw, range(200))
    assert counts["silent"] == 0
    assert counts["right"] + counts["false alarm"] >= 184
    assert counts["false alarm"] <= 24


def test_generated_photos_are_read():
    counts = outcomes(drawer.draw_photo, range(15))
    assert counts["silent"] == 0
    assert counts["right"] + counts["false alarm"] >= 13


@pytest.mark.parametrize("moment", ["banner", "dialog", "clearing"])
def test_a_covered_board_is_right_flagged_or_refused(moment):
    first = [one.__name__ for one in drawer.MOMENTS].index(moment)
    assert outcomes(drawer.draw_moment, range(first, 48, 4))["silent"] == 0


@pytest.mark.parametrize("first", range(0, len(SHAPES), 3))
def test_every_known_shape_is_read_in_the_tray(first):
    state = replace(STATE, pieces=(SHAPES * 2)[first : first + 3])
    reading = reading_of(screen(state).image)
    assert (reading.state, reading.sure) == (state, True)


@pytest.mark.parametrize("piece", [*drawer.ODD_SHAPES, ("###", "#.#", "###")])
def test_an_unknown_shape_is_read_as_it_is(piece):
    state = replace(STATE, pieces=(("##",), piece, None))
    assert reading_of(screen(state).image).state == state


@pytest.mark.parametrize("slot", range(3))
@pytest.mark.parametrize("piece", [("#",), ("##", "##")])
def test_a_last_piece_keeps_its_slot_among_lights_and_buttons(slot, piece):
    state = replace(STATE, pieces=tuple(piece if i == slot else None for i in range(3)))
    layout = replace(PHONE, extras=frozenset({"lights", "buttons", "ad"}))
    assert reading_of(screen(state, layout=layout).image).state == state


def test_a_reading_says_where_everything_lies_and_why():
    reading = reading_of(screen().image)
    assert np.abs(np.subtract(reading.box, PHONE.box)).max() <= 3
    assert reading.fit > 0.9
    for slot, piece in enumerate(STATE.pieces):
        part = reading.parts[f"piece {slot}"]
        assert (part.rows, part.columns) == size(piece)
        middle = part.point(part.rows / 2, part.columns / 2)
        assert middle == pytest.approx(PHONE.at(*PHONE.slot(slot)), abs=3)
    assert len(reading.evidence) == 64
    for cell, evidence in reading.evidence.items():
        assert (evidence.ratio > 0.6) == (cell in tiles(BOARD))
        assert np.mean(evidence.samples, axis=0) == pytest.approx(
            reading.lattice.centre(cell), abs=2
        )


def test_hsv_decides_blocks_that_are_close_to_the_background():
    reading = reading_of(
        screen(theme=replace(CLASSIC, blocks=(*RAINBOW, *[(52, 60, 104)] * 2))).image
    )
    assert reading.state.board == BOARD
    assert {"ratio", "HSV"} == {evidence.method for evidence in reading.evidence.values()}


def test_the_commonest_colour_is_not_taken_for_the_background():
    crowded = replace(STATE, board=tuple("#" * r + "." + "#" * (7 - r) for r in range(8)))
    theme = Theme((240, 240, 240), (255, 255, 255), ((40, 60, 200),), "flat", gap=0.06)
    assert reading_of(screen(crowded, theme).image).state == crowded


def test_a_crop_of_the_board_has_no_tray():
    reading = reading_of(screen().image.crop(PHONE.box))
    assert (reading.state, reading.sure) == (State(BOARD), True)


@pytest.mark.parametrize("extra", ["gems", "dimmed", "slots", "boxed", "matrix", "hung", "caption"])
def test_trays_as_other_programs_draw_them(extra):
    layout = replace(PHONE, screen=(11, 18), corner=(1.5, 3), spread=2.9, extras=frozenset({extra}))
    assert reading_of(screen(layout=layout).image).state == STATE


def test_what_lies_outside_the_games_window_is_no_piece():
    state = replace(STATE, pieces=(None, ("##",), ("#.", "##")))
    painted = screen(state, layout=replace(PHONE, screen=(13, 19), corner=(3, 4.6)))
    painted.pen.rectangle((0, 0, painted.layout.at(-0.5, 0)[0], painted.image.height), "white")
    painted.piece(("###",), (-1.25, 10.4), 0.45, RAINBOW[0])
    assert reading_of(painted.image).state == state


def test_an_empty_unruled_board_beats_a_small_grid_beside_it():
    state = replace(STATE, board=State.board)
    image = screen(state, replace(CLASSIC, flooring="plain")).image
    image.paste(screen().image.crop(PHONE.box).reduce(6), (20, 160))
    assert reading_of(image).state == state


def test_a_tray_beside_the_board():
    wide = Layout(48, (17, 12), (2, 2.4), beside=True)
    assert reading_of(screen(layout=wide).image).state == STATE


@pytest.mark.parametrize("centre", [(4.3, 3.4), (2.0, 5.2), (5.6, 8.3), (4.0, 9.0)])
def test_a_piece_in_mid_drag_is_flagged(centre):
    painted = screen(replace(STATE, pieces=(("##",), None, ("#",))))
    painted.piece(("##", "##"), centre, 1, RAINBOW[0])
    assert any("drag" in warning for warning in reading_of(painted.image).warnings)


@pytest.mark.parametrize(
    ("state", "words"),
    [
        (replace(STATE, board=with_tiles(BOARD, {(7, 3): "#"})), "a line is full"),
        (replace(STATE, pieces=(None,) * 3), "no piece shows"),
    ],
)
def test_a_position_that_cannot_be_at_rest_is_flagged(state, words):
    reading = reading_of(screen(state).image)
    assert reading.state == state
    assert words in reading.warnings[0]


def test_a_piece_cut_by_the_pictures_edge_is_flagged():
    image = screen().image
    assert not reading_of(image.crop((0, 0, image.width, PHONE.at(0, 10.65)[1]))).sure


@pytest.mark.parametrize("cells", [0.6, 1, 2])
def test_a_board_that_is_cut_off_is_flagged_or_refused(cells):
    image = screen().image
    try:
        assert not reading_of(image.crop((0, PHONE.at(0, cells)[1], *image.size))).sure
    except NoBoard as error:
        assert "whole board" in str(error)


def test_a_marked_box_may_be_a_little_off():
    box = tuple(int(v) for v in np.add(PHONE.box, (20, -25, -18, 30)))
    assert reading_of(screen().image, Hint(box)).state == STATE


def test_a_marked_box_with_no_board_in_it_is_flagged():
    assert not reading_of(screen().image, Hint((10, 720, 330, 1040))).sure


@pytest.mark.parametrize(
    ("hint", "words"), [(Hint(size=(9, 9)), "8×8"), (Hint((0, 0, 20, 20)), "small")]
)
def test_an_impossible_hint_is_refused(hint, words):
    with pytest.raises(NoBoard, match=words):
        reading_of(screen().image, hint)


def test_a_larger_grid_is_refused():
    board = screen().image.crop(PHONE.box)
    with pytest.raises(NoBoard, match="larger"):
        reading_of(Image.fromarray(np.tile(np.asarray(board), (2, 2, 1))[:560, :560]))


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (700, 700), (1300, 600)])
@pytest.mark.parametrize("noise", [1, 256])
def test_blank_pictures_and_noise_are_refused(shape, noise):
    pixels = np.random.default_rng(0).integers(0, noise, (*shape, 3), np.uint8)
    with pytest.raises(NoBoard):
        reading_of(pixels)
