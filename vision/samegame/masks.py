"""Questions about sets of cells, and about cells numbered by their kind."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.vision.colours import Floats, Labels

Mask = NDArray[np.bool_]
NO_KIND = -1


def above(values: NDArray[Any], beyond: object) -> NDArray[Any]:
    return np.vstack([np.full_like(values[:1], beyond), values[:-1]])


def below(mask: Mask) -> Mask:
    return np.vstack([mask[1:], np.zeros_like(mask[:1])])


def buried(tiles: Mask) -> Mask:
    """The cells that have a tile somewhere above them."""
    return np.asarray(above(np.maximum.accumulate(tiles), False))


def bounds(stacked: Mask) -> Mask:
    return np.asarray(np.outer(stacked.any(axis=1), stacked.any(axis=0)), np.bool_)


def touching(mask: Mask) -> Mask:
    """The cells beside the mask."""
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    return np.asarray((cv2.dilate(mask.astype(np.uint8), cross) > 0) & ~mask)


def components(mask: Mask) -> tuple[Labels, Labels]:
    """Each cell's patch along edges, numbered from 1, and each patch's size; the first is 0."""
    _, numbers = cv2.connectedComponents(np.ascontiguousarray(mask, np.uint8), connectivity=4)
    sizes = np.bincount(numbers.ravel())
    sizes[0] = 0
    return numbers.astype(np.intp), sizes


def patch_sizes(kind: Labels) -> Labels:
    sizes = np.zeros_like(kind)
    for number in np.flatnonzero(np.bincount(kind[kind != NO_KIND])):
        numbers, counts = components(kind == number)
        sizes += counts[numbers]
    return sizes


def per_kind(kind: Labels, weights: NDArray[Any]) -> Floats:
    """For each cell, the sum of the weights over its kind."""
    sums = np.bincount(kind.ravel() + 1, weights.ravel())
    sums[0] = 0
    return np.asarray(sums[kind + 1], np.float32)
