"""Where a grid lies in a picture."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridsight.engine.grid import Cell
from gridsight.vision.picture import Pixels

Point = tuple[float, float]  # (x, y) in the upright image; a pixel's centre is at +0.5
Box = tuple[int, int, int, int]  # x0, y0, x1, y1


@dataclass(frozen=True)
class Lattice:
    """Rows × columns of equal cells, seen straight or in perspective."""

    rows: int
    columns: int
    corners: tuple[Point, Point, Point, Point]  # clockwise from the top left

    @classmethod
    def in_box(cls, box: tuple[float, float, float, float], rows: int, columns: int) -> "Lattice":
        x0, y0, x1, y1 = map(float, box)
        return cls(rows, columns, ((x0, y0), (x1, y0), (x1, y1), (x0, y1)))

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        """The homography from (column, row), in cells, to (x, y)."""
        square = [(0, 0), (self.columns, 0), (self.columns, self.rows), (0, self.rows)]
        found = cv2.getPerspectiveTransform(np.array(square, "f4"), np.array(self.corners, "f4"))
        return np.asarray(found, np.float64)

    def points(self, rows: ArrayLike, columns: ArrayLike) -> NDArray[np.float64]:
        """(x, y), along a last axis, of places given in cells; they may lie beyond the grid."""
        r, c = np.broadcast_arrays(rows, columns)
        mapped = np.stack([c, r, np.ones(r.shape)], axis=-1) @ self.matrix.T
        return np.asarray(mapped[..., :2] / mapped[..., 2:], np.float64)

    def point(self, row: float, column: float) -> Point:
        x, y = self.points(row, column)
        return float(x), float(y)

    def centre(self, cell: Cell) -> Point:
        return self.point(cell[0] + 0.5, cell[1] + 0.5)

    def window(self, top: float, left: float, rows: int, columns: int) -> "Lattice":
        """Another part of the same plane, with cells of the same size."""
        bottom, right, at = top + rows, left + columns, self.point
        corners = at(top, left), at(top, right), at(bottom, right), at(bottom, left)
        return Lattice(rows, columns, corners)

    @property
    def size(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def box(self) -> Box:
        xs, ys = zip(*self.corners, strict=True)
        return round(min(xs)), round(min(ys)), round(max(xs)), round(max(ys))

    @property
    def pitch(self) -> float:
        """A cell's side in pixels, on average."""
        return math.sqrt(cv2.contourArea(np.array(self.corners, "f4")) / self.rows / self.columns)

    def flattened(self, pixels: Pixels, side: int) -> Pixels:
        """The grid seen straight, `side` pixels a cell. It samples, and does not average."""
        into_cells = np.array([[1 / side, 0, 0.5 / side], [0, 1 / side, 0.5 / side], [0, 0, 1]])
        to_indices = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])
        flat = cv2.warpPerspective(
            pixels,
            to_indices @ self.matrix @ into_cells,
            (self.columns * side, self.rows * side),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return cast(Pixels, flat)
