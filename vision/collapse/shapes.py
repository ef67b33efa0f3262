"""Is there a tile in a cell? Scenery has a tile's colours, but not its edges or its twins."""

from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.vision.cells import Floats
from gridsight.vision.collapse.paints import SIDE, Sheet, Zone

Flags = NDArray[np.bool_]
CLEAR_EDGE = 70.0  # grey levels; no more is asked of any tile, however sharp the others are


def ramp(values: NDArray[np.floating], none: float, full: float) -> Floats:
    """0 at `none`, 1 at `full`, and straight between."""
    return np.asarray(((values - none) / (full - none)).clip(0, 1), np.float32)


def every(*parts: Floats) -> Floats:
    """A rule is as strong as its weakest part."""
    return reduce(np.minimum, parts)


def distance(a: Floats, b: Floats) -> Floats:
    """Between colours: the largest difference of a channel."""
    gap = np.abs(a - b)
    return np.asarray(np.maximum(np.maximum(gap[..., 0], gap[..., 1]), gap[..., 2]), np.float32)


def unevenness(sheet: Sheet) -> Floats:
    """How far a cell's pixels lie from their mean, on average."""
    face = sheet.faces
    mean = np.full(face.shape[2], 1 / face.shape[2], np.float32)
    return np.asarray(distance(face, (mean @ face)[:, :, None]) @ mean, np.float32)


def inward(sheet: Sheet) -> Floats:
    """The colours on the way into each cell from the left, the right, the top and the bottom."""
    cells, middle = sheet.cells, range(SIDE // 2 - 3, SIDE // 2 + 3)
    across = reduce(np.add, (cells[:, :, n] for n in middle)) / len(middle)
    down = reduce(np.add, (cells[:, :, :, n] for n in middle)) / len(middle)
    return np.stack([across, across[:, :, ::-1], down, down[:, :, ::-1]], dtype=np.float32)


def edges(sheet: Sheet) -> Floats:
    """How far the outer pixels differ from the face, as sides × rows × columns × depth."""
    colours = inward(sheet)
    return distance(colours[..., :4, :], colours[..., 4:5, :])


def against_cubes(strength: Floats, cubes: Flags) -> Floats:
    """An edge as a share of the cubes' usual one. Where they have none, none is asked for."""
    usual = min(float(np.median(strength[cubes])), CLEAR_EDGE) if cubes.any() else CLEAR_EDGE
    return strength / np.float32(usual) if usual > 10 else np.ones_like(strength)


def outlines(sheet: Sheet, cubes: Flags) -> Floats:
    """1 for an outline like a cube's: on all four sides, and not just the neighbours' edges."""
    steps = edges(sheet)
    corners = sheet.cells[:, :, :: SIDE - 1, :: SIDE - 1].reshape(*cubes.shape, 4, 3)
    ground = np.sort(distance(corners, sheet.mean(Zone.RING)[:, :, None]))[..., 1]
    own = np.maximum(np.sort(steps[..., 1:].max(axis=-1), axis=0)[1], ground)
    return every(against_cubes(own, cubes), against_cubes(steps.max(axis=-1).min(axis=0), cubes))


def clear_of_frames(sheet: Sheet, core: Flags) -> Flags:
    """The cells along a frame are twins too; they lie outermost, and their sides differ."""
    left, right, top, bottom = inward(sheet)[..., 1:6, :]
    within = cv2.erode(core.astype(np.uint8), np.ones((3, 3), np.uint8), borderValue=0) > 0
    apart = np.maximum(distance(left, right), distance(top, bottom))
    return np.asarray(within | (core & (apart.mean(axis=-1) < 30)))


def twinned(sheet: Sheet, among: Flags, models: Flags) -> Floats:
    """Is a cell the same picture as one of the models, for all the detail that the model has?"""
    result = np.zeros(among.shape, np.float32)
    if (among & models).any():
        faces = sheet.cells[among][:, 1:-1, 1:-1].reshape(-1, SIDE - 2, 3)
        halves = cv2.resize(faces, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        pooled = halves.reshape(among.sum(), -1, 3)
        flat = pooled.reshape(len(pooled), -1) - 128
        squares = (flat**2).sum(axis=1)
        apart = (squares[:, None] + squares - 2 * flat @ flat.T).clip(0) / flat.shape[1]
        np.fill_diagonal(apart, np.inf)
        detail = np.sqrt(pooled.var(axis=1).mean(axis=1))
        misfits = np.sqrt(apart) / (np.minimum(detail, detail[:, None]) + 4)
        result[among] = ramp(misfits[:, models[among]].min(axis=1), 0.7, 0.4)
    return result
