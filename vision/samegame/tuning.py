"""Correcting a lattice by what a board of mixed colours offers, whatever the tiles' outlines."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.vision.cells import flattened
from gridsight.vision.geometry import Lattice
from gridsight.vision.lattice import find_lattices, in_window, pitches
from gridsight.vision.lattice.edges import largest_channel
from gridsight.vision.picture import Picture

SIDE = 12  # pixels a cell
HARMONICS = np.arange(1, 5)
DRIFTS = np.linspace(-0.6, 0.6, 61)  # cells gained from one end of the grid to the other
OFF_CENTRE = 0.08  # cells; the finder's lines are the more exact, unless they are this far out
CLEARLY = 0.15  # the correlation by which a multiple of the pitch must repeat better
OBLONG = 1.6  # the most that one side of a cell is of the other
FEW = 8  # cells, under which a pitch is measured worse than by taking the cells for square
LEAST = 5  # cells on each axis
SPAN = 30  # the most cells that are looked at on each axis

Flat = NDArray[np.float32]


def stretch(flat: Flat) -> float:
    """The true pitch along the second axis, in cells: that at which the edges repeat best."""
    profile = np.sqrt(np.abs(np.diff(flat, axis=1)).sum(axis=2)).sum(axis=0)
    profile -= profile.mean()
    cells = flat.shape[1] / SIDE
    frequencies = (1 + DRIFTS / cells)[:, None] * HARMONICS / SIDE
    spectrum = np.abs(np.fft.rfft(profile, 8192)) ** 2
    power = spectrum[np.rint(frequencies * 8192).astype(int)].sum(axis=1)
    return float(1 / (1 + DRIFTS[power.argmax()] / cells)) if cells >= 4 and power.any() else 1.0


def middle(flat: Flat, pitch: float) -> float:
    """How far the tiles' middles lie from the cells', along the second axis, at its centre.

    Colours differ from tile to tile but not within one. So once the average cell is taken away,
    what is left agrees most between two points on either side of a tile's middle.
    """
    cells = flat.reshape(-1, SIDE, flat.shape[1] // SIDE, SIDE, 3)
    rest = (cells - cells.mean(axis=2, keepdims=True)).reshape(flat.shape)
    agreement = np.einsum("yxc,yxc->x", rest[:, 4:], rest[:, :-4])
    places = (np.arange(len(agreement)) + 2.5) / SIDE - flat.shape[1] / SIDE / 2
    places = places / pitch + flat.shape[1] / SIDE / 2 - 0.5
    wave = (agreement - agreement.mean()) @ np.exp(2j * np.pi * places)
    return float(np.angle(wave) / (2 * np.pi))


def tuned(picture: Picture, rough: Lattice, phased: bool = True) -> Lattice:
    """The lattice with its drift taken out. Unless it is `phased`, its lines may lie anywhere."""
    flat = flattened(picture, rough, SIDE).astype(np.float32)
    views, spans = (np.ascontiguousarray(flat.swapaxes(0, 1)), flat), []
    sides = np.array(cell_size(rough)[::-1])
    stretches = np.array([stretch(view) for view in views])
    short = int(rough.columns < rough.rows)
    square = sides[1 - short] * stretches[1 - short] / sides[short]
    if rough.size[short] < FEW and abs(square / stretches[short] - 1) < 0.03:
        stretches[short] = square
    for cells, view, pitch in zip(rough.size, views, stretches, strict=True):
        shift = middle(view, pitch)
        shift *= not phased or abs(shift) > OFF_CENTRE
        spans.append(cells / 2 + shift + np.array([-0.5, 0.5]) * cells * pitch)
    (top, bottom), (left, right), at = *spans, rough.point
    return Lattice(
        *rough.size, (at(top, left), at(top, right), at(bottom, right), at(bottom, left))
    )


def regridded(lattice: Lattice, down: float, across: float) -> Lattice:
    """About the same area, in cells that are so many of the old ones tall and wide."""
    rows = int(np.clip(lattice.rows / down, 2, SPAN))
    columns = int(np.clip(lattice.columns / across, 2, SPAN))
    top, left = (lattice.rows - rows * down) / 2, (lattice.columns - columns * across) / 2
    bottom, right, at = top + rows * down, left + columns * across, lattice.point
    return Lattice(
        rows, columns, (at(top, left), at(top, right), at(bottom, right), at(bottom, left))
    )


def correlation(a: Flat, b: Flat) -> float:
    return float((a * b).sum() / (np.sqrt((a * a).sum() * (b * b).sum()) + 1e-6))


def multiples(picture: Picture, lattice: Lattice) -> tuple[int, int]:
    """How many of its rows and columns make one tile.

    Gems with wide gaps have two edges a cell, which pass for half the pitch. But the pattern of
    edges repeats better after a whole tile than after a part of one.
    """
    flat = cv2.blur(flattened(picture, lattice, SIDE), (2, 2))
    steps = cv2.morphologyEx(flat, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    edges = np.sqrt(largest_channel(np.asarray(steps, np.uint8)), dtype=np.float32)
    edges -= cv2.blur(edges, (3 * SIDE, 3 * SIDE))

    def best(lines: Flat) -> int:
        shifts = [SIDE * n for n in (1, 2, 3) if 2 * SIDE * n <= len(lines)]
        alike = np.array([correlation(lines[shift:], lines[:-shift]) for shift in shifts])
        gain = alike - CLEARLY * np.sqrt(np.arange(len(shifts)))
        clear = shifts and alike[gain.argmax()] > 2 * alike[0]
        return int(gain.argmax()) + 1 if clear else 1

    down, across = best(edges), best(edges.T)
    width, height = cell_size(lattice)
    if across * width > OBLONG * down * height:
        return min(round(across * width / height), 4), across
    if down * height > OBLONG * across * width:
        return down, min(round(down * height / width), 4)
    return down, across


def cell_size(lattice: Lattice) -> tuple[float, float]:
    corner, right, down = lattice.point(0, 0), lattice.point(0, 1), lattice.point(1, 0)
    return math.dist(corner, right), math.dist(corner, down)


def within(picture: Picture, lattice: Lattice) -> Lattice | None:
    """Without the rows and columns that lie off the picture."""
    x, y = np.moveaxis(lattice.points(*(np.indices(lattice.size) + 0.5)), -1, 0)
    margin = 0.25 * lattice.pitch
    seen = (np.minimum(x, picture.width - x) > margin) & (
        np.minimum(y, picture.height - y) > margin
    )
    rows, columns = np.flatnonzero(seen.any(axis=1)), np.flatnonzero(seen.any(axis=0))
    return lattice.window(rows[0], columns[0], len(rows), len(columns)) if seen.any() else None


def found_lattices(picture: Picture) -> Iterator[Lattice]:
    yield from picture.once(in_window)
    yield from (found.lattice for found in find_lattices(picture))


def rough_lattices(picture: Picture) -> Iterator[tuple[Lattice, bool]]:
    """The finder's grids, then the whole picture at likely pitches; and if each is phased."""
    for found in found_lattices(picture):
        rows, columns = found.size
        down, right = (max(0, LEAST - cells + 1) // 2 for cells in (rows, columns))
        yield found.window(-down, -right, rows + 2 * down, columns + 2 * right), True
    whole = Lattice.in_box((0, 0, picture.width, picture.height), picture.height, picture.width)
    for width, height in pitches(picture)[:3]:
        yield regridded(whole, height, width), False


def proposals(picture: Picture) -> Iterator[Lattice]:
    """Lattices of different pitches, the likeliest first."""
    tried: list[tuple[float, float]] = []
    for rough, phased in rough_lattices(picture):
        for down, across in dict.fromkeys([multiples(picture, rough), (1, 1)]):
            lattice = regridded(rough, down, across) if down * across > 1 else rough
            if not any(np.allclose(cell_size(lattice), size, rtol=0.03) for size in tried):
                tried.append(cell_size(lattice))
                if seen := within(picture, tuned(picture, lattice, phased and lattice is rough)):
                    yield seen
