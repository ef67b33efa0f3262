"""Which patterns a turn or a mirror of the board makes alike, and so share their weights."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import FAMILIES
from gridsight.engine.blockblast.shapes import FAMILY_OF
from gridsight.solver.blockblast.features import COUNTS, MOBILITIES, WINDOW, Numbers
from gridsight.solver.blockblast.geometry import Geometry

Indices = NDArray[np.int64]


def digits(count: int) -> Indices:
    """The bits of every number of so many bits, lowest first."""
    return np.arange(2**count)[:, None] >> np.arange(count) & 1


def line_classes(side: int) -> Indices:
    mirrored = digits(side)[:, ::-1] @ 2 ** np.arange(side)
    from_edge = np.minimum(np.arange(side), np.arange(side)[::-1])
    return np.ravel(2**side * from_edge[:, None] + np.minimum(np.arange(2**side), mirrored))


def window_classes(along: int) -> Indices:
    """Of a square of windows, so many along each side."""
    corners, cells = np.arange(along**2).reshape(along, along), np.arange(9).reshape(3, 3)
    images = []
    for _ in range(4):
        corners, cells = np.rot90(corners), np.rot90(cells)
        for corner, cell in ((corners, cells), (corners.T, cells.T)):
            images.append(np.ravel(WINDOW * corner.reshape(-1, 1) + digits(9) @ 2 ** cell.ravel()))
    return np.asarray(np.min(images, axis=0))


def mobility_classes(geometry: Geometry) -> Indices:
    families = np.array([list(FAMILIES).index(FAMILY_OF[piece]) for piece in geometry.pieces])
    return np.ravel(MOBILITIES * families[:, None] + np.arange(MOBILITIES))


def numbered(*groups: Indices) -> Numbers:
    """The groups' classes, numbered from 0 with no gap."""
    found, start = [], 0
    for classes in groups:
        numbers = np.cumsum(np.bincount(classes) > 0)
        found.append(start + numbers[classes] - 1)
        start += numbers[-1]
    return np.concatenate(found).astype(np.int16)


@cache
def network_rows(geometry: Geometry) -> Numbers:
    side = geometry.side
    return numbered(line_classes(side), window_classes(side - 2), mobility_classes(geometry))


@cache
def linear_entries(geometry: Geometry) -> Numbers:
    """The last entry weighs a unit of gain."""
    boxes = [window_classes(geometry.boxes)] if geometry.boxes else []
    counts = np.arange(COUNTS * geometry.area)
    return numbered(line_classes(geometry.side), counts, *boxes, np.arange(1))
