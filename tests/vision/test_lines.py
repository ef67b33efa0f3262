from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gridsight.engine.errors import NoBoard
from gridsight.engine.lines import State, from_json
from gridsight.labels import mismatch
from gridsight.vision.lines import read
from gridsight.vision.loading import load
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Hint
from samples.drawer import lines as drawer
from samples.drawer import scene
from samples.drawer.damage import damaged
from tests.engine.test_lines import position
from tests.helpers import tool

LOOK = drawer.Look(
    cell=40, wall=(30, 40, 60), ground=(190, 190, 196), floor="bevelled", balls="shaded",
    palette=drawer.PALETTES[0], ball_size=0.76, queue="above", queue_size=0.8, backdrop="flat",
    phone=False,
)  # fmt: skip
STATE = drawer.scattered(State(colors=7, preset="classic"), 0.4, Random(2))


def drawn(state=STATE, **look):
    return drawer.picture(replace(LOOK, **look), state, Random(1))


def reading(image, **hint):
    return read(Picture(np.asarray(image)), Hint(**hint))


def assert_right(image, label, **hint):
    found = reading(image, **hint)
    assert mismatch(label, found.to_json()) is None
    assert found.sure
    return found


@pytest.mark.parametrize(
    "look",
    [
        *({"floor": floor} for floor in drawer.FLOORS),
        *({"balls": balls} for balls in ("flat", "outlined", "marble", "shapes")),
        *({"selection": selection} for selection in ("lit", "framed", "bouncing")),
        *({"queue": queue} for queue in ("below", "beside")),
        {"queue_size": 0.4, "boxed": True},
        {"queue_size": 1.6},
    ],
    ids=str,
)
def test_looks(look):
    found = assert_right(*drawn(**look))
    assert found.parts["next"].size == (1, 3)
    assert len(found.evidence) == 81


@pytest.mark.parametrize(("rows", "columns"), [(5, 5), (15, 15), (7, 12)])
def test_sizes(rows, columns):
    state = drawer.scattered(State(("." * columns,) * rows), 0.4, Random(3))
    assert assert_right(*drawn(state)).fit > 0.9


def test_small_balls_are_arrivals_on_empty_cells():
    image, label = drawn(queue="previews")
    arrivals = assert_right(image, label).state.arrivals
    assert [list(cell) for cell, _ in arrivals] == [entry[:2] for entry in label["arrivals"]]


def test_a_queue_may_hold_colours_that_the_board_lacks():
    assert_right(*drawn(position("", ".a", "", "....b", "", "", "..a", next="cdc")))


def test_a_window_s_three_lights_are_no_queue():
    image, _ = drawn(queue="none")
    for seed in range(3):
        assert reading(scene.window(Random(seed), image, "Lines")[0]).state.next == ""


def test_our_special_balls():
    rows = "a.*..b", "", ".1..!", "", "c..d..2", "", "..e.f"
    state = position(*rows, next="!*1", doubles={"1": "ab", "2": "ce"})
    image, label = drawer.picture(drawer.in_own_art(LOOK), state, Random(1))
    assert assert_right(image, label).state == state  # our colours keep their letters


def test_a_ball_like_no_known_colour_is_doubtful():
    image, label = drawn(position("", "..a.a.b", "", "b.c.c.d.d", next="abc"))
    x, y = label["box"][0] + 4 * 40 + 5, label["box"][1] + 6 * 40 + 5
    for turn, colour in enumerate(["red", "lime", "blue"] * 2):
        ImageDraw.Draw(image).pieslice((x, y, x + 30, y + 30), 60 * turn, 60 * turn + 60, colour)
    assert reading(image).doubtful == ((6, 4),)


def test_a_ball_that_glows_keeps_its_colour():
    image, label = drawn(position("", "..a.a.b", "", "b.c.c.d.a", next="abc"), balls="flat")
    middle = label["box"][0] + 2.5 * 40, label["box"][1] + 1.5 * 40
    ImageDraw.Draw(image).circle(middle, 15, scene.shaded(LOOK.palette[0], 0.12))
    assert mismatch(label, reading(image).to_json()) is None


def test_a_finished_line_is_flagged_and_the_position_stays_valid():
    state = replace(STATE, board=("aaaaab...", *STATE.board[1:]))
    found = reading(drawn(state)[0])
    assert "finished line" in found.warnings[0]
    assert from_json(found.to_json()) == found.state


def test_a_full_board():
    rows = ["".join("abcdefg"[(2 * r + c) % 7] for c in range(9)) for r in range(9)]
    image, label = drawn(position(*rows), queue="none")
    assert mismatch(label, reading(image).to_json()) is None


@pytest.mark.parametrize("size", [None, (9, 9)])
def test_a_box_marked_by_a_finger(size):
    image, label = drawn()
    box = tuple(edge + off for edge, off in zip(label["box"], (-7, 5, 8, -4), strict=True))
    assert_right(image, label, box=box, size=size)


def test_a_marked_box_with_nothing_in_it_is_an_empty_board_with_a_warning():
    found = reading(Image.new("RGB", (300, 300)), box=(10, 10, 290, 290), size=(9, 9))
    assert (found.state.board, found.sure) == (State().board, False)


@pytest.mark.parametrize("side", [1, 30, 400])
def test_noise_is_refused(side):
    with pytest.raises(NoBoard, match="--box"):
        reading(np.random.default_rng(1).integers(0, 256, (side, side, 3), np.uint8))


def test_generated_looks_are_right_or_flagged():
    right = 0
    for seed in range(30):
        image, label = drawer.draw(seed)
        try:
            found = reading(damaged(Random(seed), image, label["box"])[0])
        except NoBoard:
            continue
        wrong = mismatch(label, found.to_json())
        assert not wrong or not found.sure, seed
        right += not wrong
    assert right >= 27


def test_other_games_do_not_fit(shared):
    labels = tool("score_reading").labelled([shared / "screenshots"])
    for path in [path for path, label in labels.items() if label["game"] != "lines"][::4]:
        try:
            assert read(load(path.read_bytes()), Hint()).fit < 0.5, path.name
        except NoBoard:
            continue
