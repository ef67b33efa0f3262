"""Looking into the cells of a lattice. Offsets are (x, y) from a cell's centre, in cells."""

import math
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.engine.grid import Cell
from gridsight.vision.geometry import Lattice, Point
from gridsight.vision.picture import Picture, Pixels

Floats = NDArray[np.float32]


def halved(picture: Picture, times: int) -> Pixels:
    """The picture at 1 / 2**times of its size. Call it through `picture.once`."""
    if times == 0:
        return picture.pixels
    larger = picture.once(halved, times - 1)
    height, width = (side // 2 for side in larger.shape[:2])
    if not height or not width:
        return larger
    even = larger[: 2 * height, : 2 * width]  # an exact half takes OpenCV's fast path
    return cast(Pixels, cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))


def halvings(shrink: float) -> int:
    """How often to halve before interpolating, which skips no pixel below a factor of 2."""
    return max(0, math.floor(math.log2(max(shrink, 1) * 1.1)))


def flattened(picture: Picture, lattice: Lattice, side: int) -> Pixels:
    """The grid seen straight, `side` pixels a cell, each the mean of what it covers."""
    times = halvings(lattice.pitch / side)
    a, b, c, d = ((x / 2**times, y / 2**times) for x, y in lattice.corners)
    smaller = Lattice(lattice.rows, lattice.columns, (a, b, c, d))
    return smaller.flattened(picture.once(halved, times), side)


def patches(picture: Picture, lattice: Lattice, side: int = 16) -> Pixels:
    """Every cell's picture, as rows × columns × side × side × RGB."""
    flat = flattened(picture, lattice, side)
    return flat.reshape(lattice.rows, side, lattice.columns, side, 3).swapaxes(1, 2)


def colours(cells: Pixels, inset: float = 0.25) -> Floats:
    """Each patch's median RGB, leaving out `inset` of a cell on every side."""
    side = cells.shape[-2]
    margin = min(round(inset * side), (side - 1) // 2)
    inner = cells[..., margin : side - margin, margin : side - margin, :]
    return median(inner.reshape(*cells.shape[:-3], -1, 3), axis=-2)


def median(values: NDArray[np.generic], axis: int) -> Floats:
    """The upper median. On short axes, sorting floats is several times faster than np.median."""
    ordered = np.sort(values.swapaxes(axis, -1).astype(np.float32, order="C"))
    middle = ordered[..., ordered.shape[-1] // 2, None]
    return np.asarray(middle.swapaxes(axis, -1).squeeze(axis), np.float32)


def quantile(values: NDArray[np.generic], share: float) -> float:
    """One of the values, without the tenth of a millisecond that np.quantile spends on checks."""
    return float(np.sort(values.astype(np.float32), axis=None)[int(share * values.size)])


def ring(count: int, radius: float) -> Floats:
    """Offsets spread evenly round a circle."""
    angles = (np.arange(count) + 0.5) * 2 * np.pi / count
    return np.asarray(radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1), np.float32)


def sampled(cells: Pixels, offsets: Floats) -> Floats:
    """Each patch's RGB at the offsets, as rows × columns × offsets × RGB."""
    side = cells.shape[-2]
    x, y = ((offsets + 0.5) * side).astype(int).clip(0, side - 1).T
    return cells[..., y, x, :].astype(np.float32)


def sample_points(lattice: Lattice, offsets: Floats) -> dict[Cell, tuple[Point, ...]]:
    """Where each cell's samples lie in the image, for its Evidence."""
    rows, columns = np.indices((lattice.rows, lattice.columns))[..., None] + 0.5
    points = lattice.points(rows + offsets[:, 1], columns + offsets[:, 0])
    xs, ys = points[..., 0].tolist(), points[..., 1].tolist()
    return {
        (r, c): tuple(zip(xs[r][c], ys[r][c], strict=True))
        for r in range(lattice.rows)
        for c in range(lattice.columns)
    }


def seams(flat: Pixels, side: int) -> tuple[Floats, Floats]:
    """How clearly a line parts each cell from the next on its right, and from the next below.

    Near 1 is a line between plain faces, 0.5 a line no stronger than their ornament, 0 no line.
    """

    def across(pixels: Pixels) -> Floats:
        rows, columns = pixels.shape[0] // side, pixels.shape[1] // side
        # Each seam is seen in two places along its length, and must show in both.
        smooth = cv2.blur(pixels, (1, side // 4))
        strips = smooth.reshape(rows, side, -1, 3)[:, [side // 4, side - 1 - side // 4]]
        window = np.ones((1, 2 * round(0.17 * side)), np.uint8)
        spread = cv2.morphologyEx(strips.reshape(2 * rows, -1, 3), cv2.MORPH_GRADIENT, window)
        halves = spread.reshape(rows, 2, -1, 3)
        line = halves[:, :, side : side * columns : side].max(-1).min(1).astype(np.float32)
        face = halves[:, :, side // 2 :: side].max(-1).min(1)
        return np.asarray(line / (line + np.minimum(face[:, 1:], face[:, :-1]) + 8), np.float32)

    return across(flat), across(cast(Pixels, cv2.transpose(flat))).T
