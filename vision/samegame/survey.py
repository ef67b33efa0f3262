"""Measuring every cell of a lattice, and finding the looks that recur."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from gridsight.vision import cells
from gridsight.vision.colours import APART, Floats, Labels, distances, lab
from gridsight.vision.geometry import Lattice
from gridsight.vision.lattice.edges import largest_channel
from gridsight.vision.picture import Picture, Pixels
from gridsight.vision.samegame.masks import NO_KIND

SIDE = 15  # pixels a cell
# A disc that keeps clear of the gaps between tiles, which come and go where tiles merge.
OFFSETS = np.vstack([np.zeros((1, 2), np.float32), cells.ring(4, 0.17), cells.ring(8, 0.29)])
OPPOSITE = distances(-OFFSETS, OFFSETS).argmin(axis=1)
RIM = cells.ring(8, 0.42)
SHAPE = 4  # parts of a cell's side in which its edges are summed
HALF_EDGE = 20  # grey levels
REACH = 31  # cells from the far side of the grid that was found
KINDS = 20
CANDIDATES = 240  # cells that may stand for a kind


@dataclass(frozen=True, eq=False)
class Survey:
    lattice: Lattice
    patches: Pixels  # rows × columns × SIDE × SIDE × RGB, a little blurred
    looks: Floats  # rows × columns × OFFSETS × Lab
    shapes: Floats  # rows × columns × SHAPE²: its edges, from 0 to 1, whatever its colour


def widened(picture: Picture, core: Lattice) -> tuple[Lattice, tuple[slice, slice]]:
    """The lattice continued to the picture's borders, and where the core lies in it."""

    def room(row: float, column: float, down: int, right: int, most: int) -> int:
        steps = np.arange(max(most, 0)) + 0.8  # a cell may lose a fifth to the border
        x, y = core.points(row + down * steps, column + right * steps).T
        return int(
            np.cumprod((x >= 0) & (x <= picture.width) & (y >= 0) & (y <= picture.height)).sum()
        )

    rows, columns = core.size
    top, bottom = (room(r, columns / 2, d, 0, REACH + 2 - rows) for r, d in ((0, -1), (rows, 1)))
    left, right = (room(rows / 2, c, 0, d, REACH + 2 - columns) for c, d in ((0, -1), (columns, 1)))
    wide = core.window(-top, -left, top + rows + bottom, left + columns + right)
    return wide, (slice(top, top + rows), slice(left, left + columns))


def surveyed(picture: Picture, lattice: Lattice) -> Survey:
    rows, columns = lattice.size
    flat = cells.flattened(picture, lattice, SIDE)
    patches = (
        cast(Pixels, cv2.blur(flat, (3, 3))).reshape(rows, SIDE, columns, SIDE, 3).swapaxes(1, 2)
    )
    steps = cv2.morphologyEx(flat, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    strength = (255 * np.arange(256) / (np.arange(256) + HALF_EDGE)).astype(np.uint8)
    edges = cv2.LUT(largest_channel(cast(Pixels, steps)), strength)
    # Without each cell's border, into which the neighbours' edges spill.
    inner = edges.reshape(rows, SIDE, columns, SIDE)[:, 2:-1, :, 2:-1]
    size = SHAPE * columns, SHAPE * rows
    coarse = cv2.resize(inner.reshape(rows * (SIDE - 3), -1), size, interpolation=cv2.INTER_AREA)
    shapes = coarse.reshape(rows, SHAPE, columns, SHAPE).swapaxes(1, 2).reshape(rows, columns, -1)
    looks = lab(cells.sampled(patches, OFFSETS))
    return Survey(lattice, patches, looks, np.asarray(shapes / 255, np.float32))


def some_of(looks: Floats) -> Floats:
    return looks[np.random.default_rng(0).permutation(len(looks))[:CANDIDATES]]


def crowds(looks: Floats, radius: float) -> list[Floats]:
    """The mean looks of the densest heaps, in turn."""
    near, centres = (distances(looks, looks) < radius).astype(np.float32), list[Floats]()
    free = np.ones(len(looks), np.float32)
    while len(centres) < KINDS and (sizes := near @ free * free).max(initial=0) >= 2:
        members = near[sizes.argmax()] * free > 0
        centres.append(looks[members].mean(axis=0))
        free[members] = 0
    return centres


def kinds(survey: Survey, core: tuple[slice, slice]) -> Labels:
    """For each cell, the number of a look that recurs, or NO_KIND. The core's looks come first.

    It goes by density, and not by `colours.cluster`, because text and buttons are still among the
    cells, and each of those looks like nothing else.
    """
    looks = survey.looks.reshape(-1, len(OFFSETS), 3)
    own = some_of(survey.looks[core].reshape(-1, len(OFFSETS), 3))
    noise = float(np.quantile(np.sort(distances(own, own))[:, min(3, len(own) - 1)], 0.6))
    radius = float(np.clip(2.5 * noise, APART, 2 * APART))
    kind = np.full(len(looks), NO_KIND)
    for turn in range(2):
        rest = np.flatnonzero(kind == NO_KIND)
        if centres := crowds(some_of(looks[rest]) if turn else own, radius):
            far = distances(looks[rest], np.array(centres))
            near = far.min(axis=1) < 1.2 * radius
            kind[rest[near]] = kind.max() + 1 + far.argmin(axis=1)[near]
    return kind.reshape(survey.lattice.size)
