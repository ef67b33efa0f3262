"""Our samples and painted pictures, with their labels."""

import json

from PIL import Image

import gridsight
from gridsight.labels import mismatch
from tests.helpers import SAMPLES

ONE_OF_EACH = [
    "blockblast-classic",
    "samegame-flat",
    "lines-classic",
    "columns-blocks",
    "collapse-quarry",
]


def sample(name):
    label = json.loads((SAMPLES / f"{name}.json").read_text())
    return Image.open(SAMPLES / f"{name}.png").convert("RGB"), label


def cell_box(label, row, column, rows=1, columns=1):
    x0, y0, x1, y1 = label["box"]
    across, down = (x1 - x0) / len(label["board"][0]), (y1 - y0) / len(label["board"])
    left, top = x0 + column * across, y0 + row * down
    return round(left), round(top), round(left + columns * across), round(top + rows * down)


def wrong(label, reading):
    return mismatch(label, reading.to_json())


def said(reading):
    return " ".join(reading.warnings)


def read_right(image, label, *args, **hints):
    """The reading, which must be right and sure."""
    reading = gridsight.read(image, *args, **hints)
    faults = wrong(label, reading), reading.warnings, reading.doubtful
    assert faults == (None, (), ()), faults
    return reading
