"""Each pixel's colour by name, and the share of each name in the zones of a cell."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.vision.cells import Floats, flattened, halved, halvings
from gridsight.vision.geometry import Lattice
from gridsight.vision.picture import Picture, Pixels

SIDE = 20  # pixels a cell: enough for a crack in a vase, few enough to smooth a GIF's dither
Y, X = (np.indices((SIDE, SIDE)) + 0.5) / SIDE - 0.5  # from a cell's middle, in cells
RADIUS = np.hypot(X, Y)


class Paint(IntEnum):
    DARK = 0
    GREY = 1  # white too
    RED = 2
    ORANGE = 3  # brown too
    YELLOW = 4
    GREEN = 5
    BLUE = 6
    PURPLE = 7


# Where each hue begins, in degrees. Boxes are at 24 to 32, and yellow cubes at 44 to 56.
HUES = (
    (0, Paint.RED), (16, Paint.ORANGE), (39, Paint.YELLOW), (70, Paint.GREEN),
    (172, Paint.BLUE), (250, Paint.PURPLE), (335, Paint.RED),
)  # fmt: skip
BY_HUE = np.array(
    [[paint for start, paint in HUES if start <= h * 360 / 256][-1] for h in range(256)], "u1"
)
DARKEST, PALEST = 0.24, 0.27  # the value under which all is dark; the saturation, grey
SWATCHES = np.array(
    [(0, 0, 0), (190, 190, 190), (230, 50, 50), (200, 120, 30), (250, 220, 40), (60, 180, 70),
     (50, 130, 240), (160, 70, 210)], np.uint8,
)  # fmt: skip


class Zone(IntEnum):
    HEART = 0  # where a vase cracks
    BODY = 1  # within even a round tile
    RING = 2  # the body without its icon
    CORNERS = 3  # filled only by a square tile
    WAIST = 4  # a narrow band across the middle
    SPINE = 5  # the same, upright
    TOP = 6
    BOTTOM = 7
    LEFT = 8
    RIGHT = 9


ENDS = [
    (along > 0.17) & (along < 0.36) & (abs(off) < 0.13)
    for along, off in ((-Y, X), (Y, X), (-X, Y), (X, Y))
]
ZONES = np.array(
    [
        RADIUS < 0.2,
        RADIUS < 0.37,
        (RADIUS > 0.25) & (RADIUS < 0.37),
        (np.minimum(abs(X), abs(Y)) > 0.25) & (np.maximum(abs(X), abs(Y)) < 0.35),
        (abs(Y) < 0.1) & (abs(X) < 0.2),
        (abs(X) < 0.1) & (abs(Y) < 0.2),
        *ENDS,
    ],
    np.float32,
).reshape(len(Zone), -1)
ZONES /= ZONES.sum(axis=1, keepdims=True)


def white_balance(picture: Picture) -> Pixels:
    """A table that undoes a night filter: some pixel of a screenshot is full in each channel."""
    small = picture.once(halved, halvings(max(picture.width, picture.height) / 400))
    levels, table = np.arange(256), np.empty((256, 1, 3), np.uint8)
    for channel in range(3):
        counts = cv2.calcHist([small], [channel], None, [256], [0, 256]).ravel().cumsum()
        full = max(int(np.searchsorted(counts, 0.999 * counts[-1])), 110)
        table[:, 0, channel] = (levels * 255 / full).clip(0, 255)
    return table


def by_cell(flat: NDArray[np.generic]) -> NDArray[np.generic]:
    """A flattened grid as rows × columns × SIDE × SIDE × whatever a pixel holds."""
    rows, columns = flat.shape[0] // SIDE, flat.shape[1] // SIDE
    return flat.reshape(rows, SIDE, columns, SIDE, *flat.shape[2:]).swapaxes(1, 2)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A grid seen straight and in true colours. Cells beyond the picture are black."""

    pixels: Pixels

    @classmethod
    def of(cls, picture: Picture, lattice: Lattice) -> "Sheet":
        flat = flattened(picture, lattice, SIDE)
        pixels = cast(Pixels, cv2.LUT(flat, picture.once(white_balance)))
        centres = lattice.points(*np.indices(lattice.size) + 0.5)
        by_cell(pixels)[
            ((centres < 0) | (centres > (picture.width, picture.height))).any(axis=-1)
        ] = 0
        return cls(pixels)

    def window(self, top: int, left: int, rows: int, columns: int) -> "Sheet":
        return Sheet(
            self.pixels[top * SIDE : (top + rows) * SIDE, left * SIDE : (left + columns) * SIDE]
        )

    @cached_property
    def cells(self) -> Floats:
        return np.ascontiguousarray(by_cell(self.pixels), np.float32)

    @cached_property
    def faces(self) -> Floats:
        """The pixels of each cell that lie clear of its edges, blurred to remove dither."""
        smooth = by_cell(cv2.GaussianBlur(self.pixels, (3, 3), 0))[:, :, 3:-3, 3:-3]
        return smooth.astype(np.float32).reshape(*smooth.shape[:2], -1, 3)

    @cached_property
    def paints(self) -> Pixels:
        hue, saturation, value = cv2.split(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2HSV_FULL))
        paints = np.asarray(cv2.LUT(hue, BY_HUE), np.uint8)
        paints[saturation < 255 * PALEST] = Paint.GREY
        paints[value < 255 * DARKEST] = Paint.DARK
        return paints

    @cached_property
    def shares(self) -> Floats:
        """As paints × zones × rows × columns."""
        cells = by_cell(self.paints)
        painted = cells.reshape(-1, SIDE**2) == np.arange(len(Paint), dtype="u1")[:, None, None]
        shares = painted.astype(np.float32) @ ZONES.T
        return cast(Floats, shares.swapaxes(1, 2).reshape(len(Paint), len(Zone), *cells.shape[:2]))

    def share(self, zone: Zone, *paints: Paint) -> Floats:
        return np.asarray(self.shares[list(paints), zone].sum(axis=0), np.float32)

    def mean(self, zone: Zone) -> Floats:
        """Each cell's RGB in a zone."""
        return np.asarray(
            ZONES[zone] @ self.cells.reshape(*self.cells.shape[:2], -1, 3), np.float32
        )
