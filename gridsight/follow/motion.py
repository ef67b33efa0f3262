"""Whether a picture has changed, told at a small fraction of the cost of reading it."""

from typing import Any, cast

import cv2
import numpy as np

from gridsight.vision.geometry import Box
from gridsight.vision.picture import Pixels
from gridsight.vision.reading import Reading

SAMPLES = 256  # along the longer side; four are averaged into each pixel of a thumbnail
NOISE = 24  # of 255: compression changes a still picture by less
FEWEST = 6  # changed values, of three a pixel


def thumbnail(pixels: Pixels, area: Box | None = None) -> Pixels:
    x0, y0, x1, y1 = area or (0, 0, pixels.shape[1], pixels.shape[0])
    part = pixels[max(0, y0) : y1, max(0, x0) : x1]
    part = part if part.size else pixels
    stride = max(1, max(part.shape) // SAMPLES)
    return cast(Pixels, cv2.pyrDown(np.ascontiguousarray(part[::stride, ::stride])))


def differs(a: Pixels, b: Pixels | None) -> bool:
    if b is None or a.shape != b.shape:
        return True
    return int(np.count_nonzero(cv2.absdiff(a, b) > NOISE)) >= FEWEST


def watched_area(reading: Reading[Any], earlier: Box | None) -> Box:
    """The board and its parts. It keeps an earlier area round that board: a slot may be empty."""
    boxes = [reading.box, *(part.box for part in reading.parts.values())]
    x0, y0, x1, y1 = reading.box
    if (
        earlier
        and earlier[0] < (x0 + x1) / 2 < earlier[2]
        and earlier[1] < (y0 + y1) / 2 < earlier[3]
    ):
        boxes.append(earlier)
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
