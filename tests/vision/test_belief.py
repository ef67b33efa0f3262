"""Other games' grids are refused, even in art that one of ours could have."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import gridsight
from gridsight.vision.games import runs_missed
from tests.vision.pictures import cell_box, read_right, sample

COLOURS = ["crimson", "gold", "royalblue", "seagreen", "purple", "darkorange"]


def ruled(side, balls):
    image = Image.new("RGB", (40 * side + 80, 40 * side + 140), "whitesmoke")
    pen = ImageDraw.Draw(image)
    for r, c in np.ndindex(side, side):
        x, y = 40 + 40 * c, 80 + 40 * r
        pen.rectangle((x, y, x + 40, y + 40), "silver", "dimgray")
        if (r, c) in balls:
            pen.circle((x + 20, y + 20), 15, balls[r, c], "black")
    return image


@pytest.mark.parametrize("side", [8, 9, 10])
def test_an_untouched_grid_with_no_tray_is_refused(side):
    with pytest.raises(gridsight.NoBoard, match="name the game"):
        gridsight.read(ruled(side, {}))


def test_a_named_game_is_read_in_an_odd_position_with_a_warning():
    image, label = sample("blockblast-classic")
    r, c = np.argwhere([[code == "." for code in row] for row in label["board"]])[0]
    empty = image.crop(cell_box(label, r, c))
    for r, c in np.ndindex(8, 8):
        image.paste(empty, cell_box(label, r, c)[:2])
    image.paste(image.getpixel((2, 1400)), (0, label["box"][3] + 40, *image.size))
    reading = gridsight.read(image, "blockblast")
    assert (reading.state.board, reading.sure) == (("." * 8,) * 8, False)


@pytest.mark.parametrize("seed", range(3))
def test_stones_of_two_sides_are_refused_where_balls_of_six_colours_are_read(seed):
    places = [divmod(n, 9) for n in np.random.default_rng(seed).permutation(81)[:18].tolist()]
    with pytest.raises(gridsight.NoBoard):
        gridsight.read(ruled(9, dict(zip(places, COLOURS[:2] * 9, strict=True))))
    reading = gridsight.read(ruled(9, dict(zip(places, COLOURS * 3, strict=True))))
    assert (reading.state.game, reading.sure) == ("lines", True)


@pytest.mark.parametrize("name", ["blockblast-classic", "blockblast-wood"])
def test_a_block_board_cropped_from_its_tray_is_read(name):
    image, label = sample(name)
    read_right(image.crop(label["box"]), label | {"pieces": None})


@pytest.mark.parametrize(
    ("rows", "missed"),
    [(("aab", "abb", "baa"), 6 / 8), (("aaa", "abb", "bab"), 0), ((".ab", "abb", "baa"), 0)],
)
def test_only_a_full_board_with_no_run_misses_any(rows, missed):
    assert runs_missed(rows) == missed
