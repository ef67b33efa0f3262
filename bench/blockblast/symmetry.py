"""Which patterns a turn or a mirror of the board makes alike, and so share their weights."""

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import FAMILIES, SIDE
from gridsight.engine.blockblast.shapes import FAMILY_OF
from gridsight.solver.blockblast.bitboard import KNOWN
from gridsight.solver.blockblast.features import (
    GLANCE_PATTERNS,
    LINE_PATTERNS,
    OUTLOOKS,
    WINDOW_PATTERNS,
    WINDOWS,
)

Indices = NDArray[np.int64]


def digits(count: int) -> Indices:
    """The bits of every number of so many bits, lowest first."""
    return np.arange(2**count)[:, None] >> np.arange(count) & 1


def line_classes() -> Indices:
    mirrored = digits(SIDE)[:, ::-1] @ 2 ** np.arange(SIDE)
    from_edge = np.minimum(np.arange(SIDE), np.arange(SIDE)[::-1])
    return np.ravel(256 * from_edge[:, None] + np.minimum(np.arange(256), mirrored))


def window_classes() -> Indices:
    corners, cells = np.arange(WINDOWS**2).reshape(WINDOWS, -1), np.arange(9).reshape(3, 3)
    images = []
    for _ in range(4):
        corners, cells = np.rot90(corners), np.rot90(cells)
        for corner, cell in ((corners, cells), (corners.T, cells.T)):
            images.append(np.ravel(512 * corner.reshape(-1, 1) + digits(9) @ 2 ** cell.ravel()))
    return np.asarray(np.min(images, axis=0))


def outlook_classes() -> Indices:
    families = np.array([list(FAMILIES).index(FAMILY_OF[piece]) for piece in KNOWN])
    return np.ravel(OUTLOOKS * families[:, None] + np.arange(OUTLOOKS))


def numbered(*classes: Indices) -> Indices:
    return np.unique(np.concatenate(classes), return_inverse=True)[1]


def network_rows() -> Indices:
    return numbered(
        line_classes(),
        LINE_PATTERNS + window_classes(),
        LINE_PATTERNS + WINDOW_PATTERNS + outlook_classes(),
    )


def glance_classes() -> Indices:
    return numbered(line_classes(), np.arange(LINE_PATTERNS, GLANCE_PATTERNS + 1))
