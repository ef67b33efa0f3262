"""Which cells hold a ball: each is compared with the picture of an empty cell."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gridsight.vision.cells import Floats, median, patches
from gridsight.vision.geometry import Lattice
from gridsight.vision.lattice.tiling import heaviest_rectangle
from gridsight.vision.lines.things import (
    CORNERS,
    FACE,
    RADIUS,
    SIDE,
    Flags,
    Things,
    corner_colours,
    largest,
)
from gridsight.vision.picture import Picture

FAINTEST = 16.0  # levels by which a ball differs from its floor
SMALLEST_BALL = 0.1  # of a cell's area: a diameter of 0.36 cells
PREVIEW = 0.52  # of a ball's area; previews have up to 0.4 and a squashed ball 0.7
SMALLEST_PREVIEW = 0.015  # of a cell's area
TILE = 45.0  # levels by which a cell that is all one colour differs from the floor
ORNATE = 60.0  # levels by which the middle of an empty cell can differ from its corners
MIDDLE = RADIUS < 0.36


def empty_cell(cells: Floats) -> tuple[Floats, float]:
    """An empty cell's picture, and the levels by which empty cells differ from it.

    The cells come less their corners' colour, which takes out chequers, gradients and a lit cell.
    Empty ones are those that most cells are like; on a crowded board, the plainest.
    """
    middles = cells[:, MIDDLE]
    apart = largest(middles - median(middles, axis=0)).mean(1)
    chosen = apart < 9
    if chosen.mean() < 0.5:
        plainness = largest(middles).mean(1)
        apart = largest(middles - middles[plainness.argmin()]).mean(1)
        chosen = apart <= 2 * np.sort(apart)[1].clip(max=10) + 3
    picture = median(cells[chosen], axis=0)
    if np.median(largest(picture[MIDDLE])) > ORNATE:  # no cell is empty
        return np.zeros_like(picture), 0
    unrest = np.sort(largest(cells[chosen][:, FACE] - picture[FACE]))[:, -40]
    return picture, float(np.median(unrest))


@dataclass(frozen=True, eq=False)
class Floor:
    """The cells of a lattice, row by row."""

    lattice: Lattice
    things: Things
    alien: Flags  # the cells whose corners are not those of this floor
    tiled: bool = False  # its balls are squares that fill their cells

    @cached_property
    def ball_area(self) -> float:
        """The middle one among the larger things."""
        areas = self.things.areas
        large = areas[areas > max(SMALLEST_BALL, 0.45 * np.sort(areas)[-2])]
        return float(np.median(large)) if len(large) else 1.0

    @cached_property
    def balls(self) -> Flags:
        pointed = self.things.roundness < 0.87  # a star or a triangle covers less than a disc
        large = self.things.areas > np.where(pointed, 0.75, 1) * PREVIEW * self.ball_area
        return np.asarray(large & (np.abs(self.things.centres).max(axis=1) < 0.3))

    @cached_property
    def marks(self) -> Flags:
        """The cells with something smaller than a ball in their middle."""
        central = np.hypot(*self.things.centres.T) < 0.17
        return np.asarray(~self.balls & (self.things.areas > SMALLEST_PREVIEW) & central)

    @cached_property
    def orderly(self) -> Flags:
        """The cells that hold nothing, or one ball of the usual size in their middle."""
        size, off = self.things.areas / self.ball_area, np.hypot(*self.things.centres.T)
        middle = np.median(self.things.centres[self.balls], 0) if self.balls.any() else 0
        shifted = np.hypot(*(self.things.centres - middle).T)
        hopping = (np.abs(self.things.centres - middle) < (0.06, 0.25)).all(axis=1)  # selected
        least = np.where(self.things.roundness < 0.87, 0.45, 0.62)
        ball = (size > least) & (size < 1.8) & ((shifted < 0.16) | hopping) & (off < 0.3)
        return np.asarray(
            ball
            | (self.things.areas < 0.05)
            | (size < 0.2)
            | (self.marks & (size < 0.44) & (off < 0.12))
        )


def off_colour(corners: Floats, size: tuple[int, int], known: Flags | slice) -> Floats:
    """How far each cell's corners lie from the floor's colour, on a chequerboard from its own."""
    odd = np.indices(size).sum(axis=0).ravel() % 2
    usual = np.array([median(corners[known][odd[known] == k], axis=0) for k in (0, 1)])
    return largest(corners - usual[odd]).ravel()


def cells_of(picture: Picture, lattice: Lattice) -> Floats:
    return patches(picture, lattice, SIDE).reshape(-1, SIDE, SIDE, 3).astype(np.float32)


def evenly_lit(cells: Floats, size: tuple[int, int]) -> Floats:
    """A photo's cells, without the slope of light that their floor shows."""
    light = corner_colours(cells).mean(axis=-1).ravel()
    places = np.column_stack([np.ones(len(cells)), *np.indices(size).reshape(2, -1)])
    slope = places @ np.linalg.lstsq(places, np.log(light + 1))[0]
    gains = np.exp(slope.mean() - slope) if np.median(light) > 60 else np.ones(len(cells))
    return (cells * gains.astype(np.float32)[:, None, None, None]).clip(0, 255)


def is_photo(lattice: Lattice) -> bool:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = lattice.corners
    return max(abs(y1 - y0), abs(x2 - x1), abs(y3 - y2), abs(x0 - x3)) > 0.08 * lattice.pitch


def floor_of(picture: Picture, lattice: Lattice) -> Floor:
    cells = cells_of(picture, lattice)
    cells = evenly_lit(cells, lattice.size) if is_photo(lattice) else cells
    corners = corner_colours(cells)
    empty, unrest = empty_cell(cells - corners)
    faintest = max(FAINTEST, 2.2 * unrest)
    floors = empty + corner_colours(cells - empty)
    uneven = (largest((cells - floors)[:, CORNERS]) > faintest + 10).mean(axis=1) > 0.3
    alien = uneven | (off_colour(corners, lattice.size, slice(None)) > TILE)
    floor = Floor(lattice, Things.on(cells, floors, faintest), alien)
    if floor.balls.sum() >= 2:
        return floor
    floors = np.broadcast_to(empty + median(corners, axis=0), cells.shape)
    return Floor(lattice, Things.on(cells, floors, TILE), np.zeros_like(alien), tiled=True)


def extent(picture: Picture, lattice: Lattice) -> Lattice:
    """The block of cells, within two of the lattice's edges, that have the same rim as its own."""
    wider = lattice.window(-2, -2, lattice.rows + 4, lattice.columns + 4)
    known = np.pad(np.ones(lattice.size, bool), 2).ravel()
    cells = cells_of(picture, wider)
    corners = corner_colours(cells)
    rims = (cells - corners)[:, ~FACE]
    usual = median(rims[known], axis=0)
    off, depth = off_colour(corners, wider.size, known), float(np.abs(usual).max())
    alike = off < 3 * np.median(off[known]) + 14
    if largest(usual).mean() > 2:  # there are rulings; clipping keeps a loud frame from counting
        agreement = np.maximum(rims.clip(-depth, depth) * usual, -0.3 * usual**2).sum((1, 2))
        alike &= agreement > np.where(known, 0.45, 0.6) * (usual**2).sum()
    votes = alike.reshape(wider.size) - np.float32(0.55)
    return wider.window(*heaviest_rectangle(votes))
