"""Correcting a lattice by what a board of mixed colours offers, whatever the tiles' outlines."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.cells import flattened
from vision.geometry import Lattice
from vision.lattice import find_lattices, pitches
from vision.picture import Picture

SIDE = 12  # pixels a cell
HARMONICS = np.arange(1, 5)
DRIFTS = np.linspace(-0.6, 0.6, 61)  # cells gained from one end of the grid to the other
OFF_CENTRE = 0.08  # cells; the finder's lines are the more exact, unless they are this far out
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
    spans = []
    for cells, view in zip(rough.size, (np.asarray(cv2.transpose(flat)), flat), strict=True):
        pitch = stretch(view)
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


def proposals(picture: Picture) -> Iterator[Lattice]:
    """The finder's grids; the first at twice its pitch; the whole picture at the likeliest pitches.

    Gems with wide gaps between them have two edges a cell, which pass for half the pitch.
    """
    tried: list[float] = []

    def rough() -> Iterator[tuple[Lattice, bool]]:
        found = [one.lattice for one in find_lattices(picture)]
        yield from ((lattice, True) for lattice in found[:2])
        yield from ((regridded(lattice, 2, 2), False) for lattice in found[:1])
        yield from ((lattice, True) for lattice in found[2:])
        whole = Lattice.in_box((0, 0, picture.width, picture.height), picture.height, picture.width)
        for width, height in pitches(picture)[:2]:
            yield regridded(whole, height, width), False
            yield regridded(whole, 2 * height, 2 * width), False

    for lattice, phased in rough():
        if all(abs(np.log(lattice.pitch / pitch)) > 0.03 for pitch in tried):
            tried.append(lattice.pitch)
            yield tuned(picture, lattice, phased)
