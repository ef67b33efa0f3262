from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gridsight.vision import cells
from gridsight.vision.geometry import Lattice
from gridsight.vision.lattice import find_lattices, frames, pitches, snapped
from gridsight.vision.loading import load
from samples.drawer.damage import photographed

COLOURS = [(220, 60, 60), (60, 120, 230), (240, 200, 60), (70, 190, 90)]


def grid(rows, columns, width, height, kind="tiles"):
    """A picture with a grid off its centre, and the grid's box."""
    rng, left, top = Random(rows), 83, 131
    box = left, top, left + columns * width, top + rows * height
    image = Image.new("RGB", (box[2] + 150, box[3] + 70), (90, 100, 120))
    pen = ImageDraw.Draw(image)
    pen.rectangle((left, top, box[2] - 1, box[3] - 1), (30, 30, 44))
    for y in range(top, box[3], height):
        for x in range(left, box[2], width):
            cell = x + 3, y + 3, x + width - 4, y + height - 4
            if kind == "tiles":
                pen.rectangle(cell, rng.choice(COLOURS))
            elif kind == "balls":
                pen.ellipse(cell, rng.choice(COLOURS))
            elif kind == "ruled":
                pen.rectangle((x, y, x + width - 1, y + height - 1), None, (38, 38, 52))
    return image, box


def error(lattice, box):
    """In cells."""
    return np.abs(np.subtract(lattice.box, box)).max() / lattice.pitch


@pytest.mark.parametrize("kind", ["tiles", "balls", "ruled"])
@pytest.mark.parametrize(
    "shape", [(8, 8, 48, 48), (13, 6, 40, 40), (10, 15, 36, 36), (9, 9, 50, 36)]
)
@pytest.mark.parametrize("size_known", [True, False])
def test_a_grid_is_found_whatever_its_size_and_cells(kind, shape, size_known):
    image, box = grid(*shape, kind)
    best = find_lattices(load(image), shape[:2] if size_known else None)[0].lattice
    assert (best.rows, best.columns) == shape[:2]
    assert error(best, box) < 0.1


def test_an_outline_stands_in_for_cells_that_do_not_show():
    image, box = grid(8, 8, 45, 45, "bare")
    picture = load(image)
    assert error(find_lattices(picture, (8, 8))[0].lattice, box) < 0.1
    assert np.abs(np.subtract(frames(picture)[0], box)).max() <= 3


def test_a_part_of_a_larger_grid_is_known_to_go_on():
    picture = load(grid(10, 10, 40, 40)[0])
    assert find_lattices(picture, (8, 8))[0].continued > 0.9
    assert find_lattices(picture, (10, 10))[0].continued < 0.2


@pytest.mark.parametrize("seed", range(4))
def test_a_photo_is_straightened(seed):
    photo, box = photographed(Random(seed), *grid(9, 9, 52, 52))
    assert error(find_lattices(load(photo), (9, 9))[0].lattice, box) < 0.12


def test_moire_does_not_turn_a_photo():
    photo, box = photographed(Random(1), *grid(9, 9, 52, 52))
    y, x = np.indices(photo.size[::-1])
    striped = (np.asarray(photo) + 5 * np.sin(0.5 * x + 0.15 * y)[..., None]).clip(0, 255)
    assert error(find_lattices(load(striped), (9, 9))[0].lattice, box) < 0.12


def test_a_rough_box_is_pulled_onto_the_grid():
    image, box = grid(7, 9, 44, 44)
    rough = Lattice.in_box(tuple(np.add(box, (13, -11, 15, 9))), 7, 9)
    assert error(snapped(load(image), rough), box) < 0.05


def test_the_pitch_of_oblong_cells():
    assert pitches(load(grid(9, 9, 50, 36)[0]))[0] == pytest.approx((50, 36), rel=0.01)


@pytest.mark.parametrize("size", [(1, 1), (2, 3000), (3000, 1), (30, 30), (400, 400)])
def test_a_blank_picture_of_any_size_holds_no_ruled_grid(size):
    picture = load(Image.new("RGB", size, "grey"))
    found = find_lattices(picture) + find_lattices(picture, (8, 8))
    assert all(one.ruled < 0.1 for one in found)


def test_cells_are_averaged_and_not_sampled():
    stripes = np.zeros((512, 512, 3), np.uint8)
    stripes[:, ::4] = 200
    patches = cells.patches(load(stripes), Lattice.in_box((0, 0, 512, 512), 2, 4), 8)
    assert patches.shape == (2, 4, 8, 8, 3)
    assert (patches == 50).all()


def test_samples_lie_where_their_points_say():
    image, box = grid(5, 6, 40, 40)
    picture, lattice, offsets = load(image), Lattice.in_box(box, 5, 6), cells.ring(6, 0.25)
    patches = cells.patches(picture, lattice)
    samples, colours = cells.sampled(patches, offsets), cells.colours(patches)
    for cell, points in cells.sample_points(lattice, offsets).items():
        seen = [picture.pixels[int(y), int(x)] for x, y in points]
        assert (samples[cell] == seen).all()
        assert (colours[cell] == seen).all()


def test_a_seam_must_run_the_whole_side():
    flat = np.full((20, 60, 3), 200, np.uint8)
    flat[:, 19:21] = flat[:9, 39:41] = 40
    (whole, half), *_ = cells.seams(flat, 20)[0]
    assert whole > 0.9
    assert half < 0.1
