from collections import Counter
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gridsight.engine.columns import Falling, State
from gridsight.engine.errors import BadPosition, NoBoard
from gridsight.engine.grid import with_tiles
from gridsight.labels import mismatch
from gridsight.vision.columns import read, rival
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Hint
from samples.drawer import columns as drawer
from samples.drawer.damage import damaged
from samples.drawer.scene import write
from tests.helpers import SAMPLES

LOOK = drawer.Look("window", (24, 24), "block", drawer.HUES, "plain", (10, 10, 24), (70, 90, 130))
BOARD = ("......",) * 9 + ("a.....", "b..c..", "cd.ae.", "abfdcb")
STATE = State(BOARD, Falling(2, 2, "efa"), "bdd")


def reading_of(image, **hint):
    return read(Picture(np.asarray(image)), Hint(**hint))


def shot(state=STATE, **look):
    return drawer.screenshot(Random(0), replace(LOOK, **look), state)


def assert_right(image, label, **hint):
    reading = reading_of(image, **hint)
    assert mismatch(label, reading.to_json()) is None
    assert (reading.warnings, reading.doubtful) == ((), ())
    return reading


@pytest.mark.parametrize(
    "look",
    [
        *({"body": body} for body in drawer.BODIES),
        *({"ground": ground} for ground in sorted(set(drawer.GROUNDS))),
        {"ghost": "outline"},
        {"ghost": "faint"},
        {"lit": True},
        {"cell": (28, 22)},
        {"cell": (10, 10)},
        {"preview": 0.65, "boxed": 0, "on_left": True, "scenery": True},
        {"well": (236, 236, 230), "bricks": True, "margin": 0.2},
        {"outside": LOOK.well, "lid": False, "frame": 1.0, "body": "flat"},
        {"layout": "phone", "cell": (48, 48)},
    ],
    ids=str,
)
def test_each_look_is_read_with_no_doubt(look):
    image, label = shot(**look)
    reading = assert_right(image, label)
    assert (reading.state.falling.column, reading.state.falling.row) == (2, 2)
    assert np.abs(np.subtract(reading.box, label["box"])).max() <= 5
    assert reading.fit > 0.9
    assert set(reading.parts) == {"falling", "next"}
    assert len(reading.evidence) == 13 * 6


@pytest.mark.parametrize("between", [0.2, 0.4, 0.6, 0.8])
@pytest.mark.parametrize("board", [BOARD, State.board])
def test_a_piece_between_rows_is_rounded(between, board):
    reading = assert_right(*shot(replace(STATE, board=board), between=between))
    assert reading.state.falling.row == round(2 + between)


def test_a_piece_about_to_land_is_not_part_of_its_column():
    assert_right(*shot(replace(STATE, falling=Falling(3, 6, "efa")), between=0.55, body="flat"))


@pytest.mark.parametrize("pieces", [("ef", "bd"), ("e", "d")])
def test_short_pieces(pieces):
    state = replace(STATE, falling=Falling(2, 2, pieces[0]), next=pieces[1])
    assert assert_right(*shot(state)).state.length == len(pieces[0])


def test_tiles_of_one_colour_are_told_by_shape():
    board = ("......",) * 10 + ("a..c..", "cb.ab.", "abcbca")
    state = State(board, Falling(2, 2, "cab"), "bca")
    image, label = shot(state, body="gem", colours=((240, 200, 60),) * 7, cell=(32, 32))
    reading = assert_right(image, label)
    assert reading.evidence[12, 0].method == "shape"


@pytest.mark.parametrize("cell", [20, 24])
def test_two_shapes_of_each_colour_are_told_apart(cell):
    state = replace(STATE, board=(*BOARD[:10], "bf.ce.", *BOARD[11:]))
    look = replace(LOOK, body="gem", cell=(cell, cell), colours=(drawer.HUES[:3] * 3)[:7])
    image, label = drawer.screenshot(Random(cell), look, state)
    assert mismatch(label, reading_of(image).to_json()) is None


def with_score(size):
    image, label = shot()
    write(image, (label["box"][0] + 72, label["box"][1] + 12), "SCORE 1200", size, (255, 255, 255))
    return reading_of(image), label


def test_small_writing_in_the_well_is_no_tile():
    reading, label = with_score(13)
    assert mismatch(label, reading.to_json()) is None


def test_writing_that_hides_the_top_row_is_flagged():
    assert not with_score(22)[0].sure


def test_a_size_that_no_well_has_is_refused():
    with pytest.raises(BadPosition, match="2 rows"):
        reading_of(shot()[0], size=(2, 2))


def test_floating_tiles_are_flagged():
    reading = reading_of(shot(replace(STATE, board=with_tiles(BOARD, {(8, 5): "a"})))[0])
    assert (8, 5) in reading.doubtful
    assert any("in the air" in warning for warning in reading.warnings)


def test_a_run_on_the_board_is_flagged():
    reading = reading_of(shot(replace(STATE, board=(*BOARD[:-1], "abfffb")))[0])
    assert reading.doubtful == ((12, 2), (12, 3), (12, 4))
    assert any("run of three" in warning for warning in reading.warnings)


def test_with_no_piece_it_asks_for_one():
    image, _ = shot(replace(STATE, falling=Falling(2, 2, ""), next=None))
    reading = reading_of(image)
    assert reading.state.piece is None
    assert any("neither a falling nor a next" in warning for warning in reading.warnings)


def test_a_piece_cut_by_the_top_is_flagged():
    reading = reading_of(shot(replace(STATE, falling=Falling(2, -1, "efa")))[0])
    assert any("above the well" in warning for warning in reading.warnings)


def test_a_single_tile_before_a_piece_of_three_may_be_a_bomb():
    reading = reading_of(shot(replace(STATE, falling=Falling(2, 2, "e")))[0])
    assert any("bomb" in warning for warning in reading.warnings)


def unwalled():
    well, label = shot(layout="bare")
    image = Image.new("RGB", (700, 520), LOOK.well)
    image.paste(well, (210, 90))
    return image, label, (210, 90, 210 + well.width, 90 + well.height)


def test_a_well_with_no_walls_says_what_is_assumed():
    image, label, _ = unwalled()
    reading = reading_of(image)
    assert mismatch(label, reading.to_json()) is None
    assert "13 rows and 6 columns are assumed" in reading.warnings[0]
    assert reading_of(image, size=(16, 6)).lattice.size == (16, 6)


@pytest.mark.parametrize("slip", [(0, 0, 0, 0), (-6, 5, 4, 7), (5, -7, -5, -4)])
@pytest.mark.parametrize("size", [None, (13, 6)])
def test_a_box_marked_by_a_finger(slip, size):
    image, label, box = unwalled()
    reading = reading_of(image, box=tuple(np.add(box, slip).tolist()), size=size)
    assert mismatch(label, reading.to_json()) is None


@pytest.mark.parametrize("rows", [12, 13, 15])
def test_a_given_size_is_kept_and_counted_from_the_floor(rows):
    image, label = shot(lid=False)
    board = ["......"] * (rows - 4) + label["board"][-4:]
    assert_right(image, {**label, "board": board}, size=(rows, 6))


def test_of_two_players_wells_the_left_is_read_unless_the_other_is_marked():
    left, label = shot()
    right, other = shot(State((*BOARD[:-1], "bafdcb"), Falling(4, 1, "ccd"), "aab"))
    image = Image.fromarray(np.hstack([np.asarray(left), np.asarray(right)]))
    reading = reading_of(image)
    assert mismatch(label, reading.to_json()) is None
    assert "two wells" in reading.warnings[0]
    assert_right(image, other, box=tuple(np.add(other["box"], [left.width, 0] * 2).tolist()))


@pytest.mark.parametrize("size", [(16, 16), (16, 900), (900, 16), (400, 800)])
@pytest.mark.parametrize("noisy", [False, True])
def test_pictures_of_nothing_are_refused(size, noisy):
    pixels = np.random.default_rng(0).integers(0, 256 if noisy else 1, (*size, 3), np.uint8)
    with pytest.raises(NoBoard, match="--box"):
        reading_of(pixels)


def test_an_empty_well_is_refused():
    image = Image.new("RGB", (400, 500), "navy")
    ImageDraw.Draw(image).rectangle((100, 40, 280, 430), "black", "white", 3)
    with pytest.raises(NoBoard, match="with tiles in it"):
        reading_of(image)


def test_other_games_samples_are_not_claimed():
    paths = [path for path in SAMPLES.glob("*.png") if not path.name.startswith("columns")]
    assert paths
    for path in paths:
        try:
            assert reading_of(Image.open(path).convert("RGB")).fit < 0.5, path.name
        except NoBoard:
            continue


def test_seeded_looks_as_people_send_them():
    counts = Counter()
    for seed in range(60):
        image, label = drawer.draw(seed)
        reading = reading_of(damaged(Random(seed), image, tuple(label["box"]))[0])
        wrong = mismatch(label, reading.to_json())
        counts["right" if not wrong else "silent" if reading.sure else "flagged"] += 1
    assert counts["silent"] == 0
    assert counts["right"] >= 56


@pytest.mark.parametrize(
    ("score", "edges", "expected"), [(4.95, 1.5, True), (4.0, 2.2, True), (4.0, 1.5, False)]
)
def test_a_bare_well_has_a_rival_by_its_score_or_by_its_edges(score, edges, expected):
    well = SimpleNamespace(sparse=True, score=5.0, spacing=SimpleNamespace(score=2.3))
    other = SimpleNamespace(faults=0, score=score, spacing=SimpleNamespace(score=edges))
    assert rival(other, well) == expected
