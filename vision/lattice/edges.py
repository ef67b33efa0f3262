"""A small working copy of the picture, and how strongly each pixel lies on a straight edge."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.vision.cells import Floats, halved, halvings
from gridsight.vision.geometry import Lattice
from gridsight.vision.picture import Picture, Pixels

Reals = NDArray[np.float64]

# Enough for 10 pixels a cell where the board takes a ninth of a desktop's width.
WORKING_PIXELS = 300_000
GLANCE_PIXELS = 45_000  # enough where the board fills a phone's width
# A step of this many grey levels counts half. Rulings between empty cells are 3 to 6 levels deep,
# and must weigh nearly as much as a block's outline, which is 100.
HALF_STEP = 6
STRENGTH = (255 * np.arange(256) / (np.arange(256) + HALF_STEP)).astype(np.uint8)


def largest_channel(pixels: Pixels) -> Pixels:
    red, green, blue = cv2.split(pixels)
    return cast(Pixels, cv2.max(cv2.max(red, green), blue))


def upright_edges(pixels: Pixels) -> Pixels:
    """The step from each pixel's left neighbour. Blurring along the edge first cancels noise."""
    smooth = cv2.blur(pixels, (1, 5))
    step = largest_channel(cast(Pixels, cv2.absdiff(smooth[:, 1:], smooth[:, :-1])))
    return cast(
        Pixels, cv2.copyMakeBorder(cv2.LUT(step, STRENGTH), 0, 0, 1, 0, cv2.BORDER_CONSTANT)
    )


def lean(pixels: Pixels) -> Floats:
    """Near 1 on an upright edge, near -1 on a level one, and 0 on a diagonal or on none."""
    smooth = cv2.copyMakeBorder(cv2.blur(pixels, (3, 3)), 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    dx, dy = (
        largest_channel(cast(Pixels, cv2.absdiff(ahead, behind))).astype(np.float32)
        for ahead, behind in (
            (smooth[1:-1, 2:], smooth[1:-1, :-2]),
            (smooth[2:, 1:-1], smooth[:-2, 1:-1]),
        )
    )
    return np.asarray((dx - dy) / (dx + dy + HALF_STEP), np.float32)


def strip_means(sums: NDArray[np.number], starts: Reals, ends: Reals) -> Floats:
    """From an integral image, the mean of each column in equally broad strips of rows."""
    first, last = (sums.take(np.rint(at).astype(int), 0, mode="clip") for at in (starts, ends))
    totals = last - first
    means = (totals[:, 1:] - totals[:, :-1]).astype(np.float32)
    return np.asarray(means / max(float(ends[0] - starts[0]), 1), np.float32)


class Edges:
    """The edges that cross one axis. The axis runs along each row of `strength`."""

    def __init__(self, pixels: Pixels, lean_sums: NDArray[np.number], sign: int) -> None:
        self.strength = upright_edges(pixels)
        self.breadth, self.length = self.strength.shape
        self._sums, self._lean_sums, self._sign = cv2.integral(self.strength), lean_sums, sign

    def strips(self, starts: Reals, ends: Reals) -> Floats:
        """The mean strength, 0 to 1, along the axis in strips that lie side by side."""
        return strip_means(self._sums, starts, ends) / np.float32(255)

    def leans(self, starts: Reals, ends: Reals) -> Floats:
        """Likewise, how much more the edges cross the axis than follow it. It lags half a pixel."""
        return strip_means(self._lean_sums, starts, ends) * np.float32(self._sign)


def both_edges(pixels: Pixels) -> tuple[Edges, Edges]:
    """Those that cross the x axis, and those that cross the y axis."""
    sums = cv2.integral(lean(pixels), sdepth=cv2.CV_32F)
    return Edges(pixels, sums, 1), Edges(
        cast(Pixels, cv2.transpose(pixels)), cv2.transpose(sums), -1
    )


def through(corners: Reals, rows: int, columns: int) -> Lattice:
    """The lattice with these four corners, clockwise from the top left."""
    a, b, c, d = ((x, y) for x, y in corners.tolist())
    return Lattice(rows, columns, (a, b, c, d))


@dataclass(frozen=True, eq=False)
class View:
    """A working copy in which a grid's lines should be level and upright."""

    pixels: Pixels
    matrix: Reals  # the homography from here to the picture

    @cached_property
    def edges(self) -> tuple[Edges, Edges]:
        return both_edges(self.pixels)

    def lattice(self, box: tuple[float, float, float, float], rows: int, columns: int) -> Lattice:
        """A box of this view, as a lattice in the picture."""
        x0, y0, x1, y1 = box
        mapped = np.array([(x0, y0, 1), (x1, y0, 1), (x1, y1, 1), (x0, y1, 1)]) @ self.matrix.T
        return through(mapped[:, :2] / mapped[:, 2:], rows, columns)


def plain_view(picture: Picture, budget: int = WORKING_PIXELS) -> View:
    """The picture, only smaller. Call it through `picture.once`."""
    shrink = max(1.0, (picture.width * picture.height / budget) ** 0.5)
    times = halvings(shrink)
    source = picture.once(halved, times)
    height, width = source.shape[:2]
    size = max(2, round(picture.width / shrink)), max(2, round(picture.height / shrink))
    pixels = cast(Pixels, cv2.resize(source, size, interpolation=cv2.INTER_LINEAR))
    return View(pixels, np.diag([2**times * width / size[0], 2**times * height / size[1], 1]))
