"""Cells whose pixels agree hold the same thing, so they share their answers.

A screenshot repeats its sprites almost exactly, and the network's errors on them mostly cancel.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.vision import context
from gridsight.vision.classes import Holds
from gridsight.vision.crops import BORDER, CELL, Floats
from gridsight.vision.networks import squared_distances
from gridsight.vision.picture import Pixels

SIDE = 4  # pixels a cell
NEAREST, ROUNDS = 12, 3
# The levels by which two such cells differ at most: as a root mean square, and anywhere.
TYPICAL, WORST = 6, 14
SHARED = slice(context.GEM, context.KIND.stop)
TILE, FALLING = context.HOLDS.start + Holds.TILE, context.HOLDS.start + Holds.FALLING


def thumbnails(flat: Pixels) -> Floats:
    """One row for each cell of a flattened window."""
    inner = flat[BORDER:-BORDER, BORDER:-BORDER]
    rows, columns = (side // CELL for side in inner.shape[:2])
    small = cv2.resize(inner, (columns * SIDE, rows * SIDE), interpolation=cv2.INTER_AREA)
    cells = small.reshape(rows, SIDE, columns, SIDE, 3).swapaxes(1, 2)
    return cells.reshape(rows * columns, -1).astype(np.float32)


def look_the_same(first: Floats, second: Floats) -> NDArray[np.bool_]:
    differences = np.abs(first - second)
    return np.asarray((differences.max(-1) < WORST) & ((differences**2).mean(-1) < TYPICAL**2))


def averaging(looks: Floats) -> Floats:
    """The matrix that takes the mean over each cell and those that look the same."""
    apart = squared_distances(looks, looks)
    count = min(NEAREST, len(looks))
    nearest = np.argpartition(apart, count - 1, axis=1)[:, :count]
    same = look_the_same(looks[nearest], looks[:, None])
    links = np.eye(len(looks), dtype=np.float32)
    links[np.nonzero(same)[0], nearest[same]] = 1
    links = np.maximum(links, links.T)
    return np.asarray(links / links.sum(1, keepdims=True), np.float32)


def pooled(outputs: Floats, looks: Floats) -> Floats:
    """Only its place tells a falling tile from a resting one, so each keeps its own share."""
    members = (outputs[:, context.INSIDE] > -1) & (outputs[:, context.COVERED] < 0)
    if not members.any():
        return outputs
    own, means, result = outputs[members], averaging(looks[members]), outputs.copy()
    either = np.logaddexp(own[:, TILE], own[:, FALLING])
    shares = own[:, [TILE, FALLING]] - either[:, None]
    own[:, TILE] = own[:, FALLING] = either
    for _ in range(ROUNDS):
        own[:, SHARED] = means @ own[:, SHARED]
    own[:, [TILE, FALLING]] += shares
    result[members] = own
    return result
