"""A block game's piece that is dragged close to the grid, or previewed on it."""

import math

import numpy as np
import pytest
from PIL import Image
from PIL.ImageStat import Stat

import gridsight
from gridsight.engine.grid import tiles, with_tiles
from tests.vision.pictures import cell_box, first, read_right, said, sample, wrong

THEMES = ["classic", "candy", "neon", "wood", "sibling-1010"]


def a_block(image, label):
    return image.crop(cell_box(label, *first(label, "#".__eq__)))


def room_for(piece, label):
    """Its cells, in the last place where it fits."""
    free = set(np.ndindex((len(label["board"]),) * 2)) - set(tiles(label["board"]))
    places = (
        {(row + r, column + c) for r, c in tiles(piece)} for row, column in sorted(free)[::-1]
    )
    return next(cells for cells in places if cells <= free)


def paste(image, label, block, cells, down=0, across=0):
    for r, c in cells:
        image.paste(block, cell_box(label, r + down, c + across)[:2])


@pytest.mark.parametrize("shift", [(0.12, 0), (0, -0.12), (-0.1, 0.1)])
@pytest.mark.parametrize("theme", THEMES)
def test_a_piece_just_off_the_grid_is_flagged(theme, shift):
    image, label = sample(f"blockblast-{theme}")
    cells = room_for(["##", "#."], label)
    paste(image, label, a_block(image, label), cells, *shift)
    reading = gridsight.read(image)
    assert "dragged" in said(reading)
    assert set(reading.doubtful) & cells


@pytest.mark.parametrize("theme", THEMES)
def test_the_same_piece_on_the_grid_is_placed(theme):
    image, label = sample(f"blockblast-{theme}")
    cells = room_for(["##", "#."], label)
    paste(image, label, a_block(image, label), cells)
    read_right(image, label | {"board": with_tiles(label["board"], dict.fromkeys(cells, "#"))})


@pytest.mark.parametrize(
    "cells", [[(7, 3), (8, 3)], [(0, 4), (-1, 4)], [(3, 0), (3, -1)], [(4, 7), (4, 8)]]
)
def test_a_piece_across_an_edge_is_flagged(cells):
    image, label = sample("blockblast-classic")
    paste(image, label, a_block(image, label), cells)
    reading = gridsight.read(image)
    assert "dragged" in said(reading)
    assert cells[0] in reading.doubtful


def in_two_colours(shape):
    """The board's blocks in one, and more of them, in that shape, in the least like it."""
    image, label = sample("blockblast-classic")
    usual, cells = a_block(image, label), room_for(shape, label)
    blocks = [image.crop(cell_box(label, *cell)) for cell in tiles(label["board"])]
    other = max(blocks, key=lambda block: math.dist(*(Stat(x).mean for x in (block, usual))))
    paste(image, label, usual, tiles(label["board"]))
    paste(image, label, other, cells)
    return image, label, cells


def test_a_bold_preview_of_a_piece_is_flagged():
    piece = min(sample("blockblast-classic")[1]["pieces"], key=lambda one: len(tiles(one)))
    image, _, cells = in_two_colours(piece)
    reading = gridsight.read(image)
    assert "preview" in said(reading)
    assert set(reading.doubtful) == cells


@pytest.mark.parametrize("colour", ["black", "gold", "dodgerblue"])
@pytest.mark.parametrize("slot", range(3))
def test_a_faint_preview_among_several_colours_is_read_right_or_is_doubtful(slot, colour):
    image, label = sample("blockblast-paper")
    floor = image.crop(cell_box(label, *first(label, ".".__eq__)))
    cells = room_for(label["pieces"][slot], label)
    paste(image, label, Image.blend(floor, Image.new("RGB", floor.size, colour), 0.2), cells)
    reading = gridsight.read(image)
    assert wrong(label, reading) is None or set(reading.doubtful) == cells


def test_other_blocks_in_another_colour_are_placed():
    image, label, cells = in_two_colours(["##"])
    assert ["##"] not in label["pieces"]
    read_right(image, label | {"board": with_tiles(label["board"], dict.fromkeys(cells, "#"))})
