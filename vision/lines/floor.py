"""Which cells hold a ball: each is compared with the picture of an empty cell."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.cells import Floats, median, patches
from vision.geometry import Lattice
from vision.lines.things import FACE, RADIUS, SIDE, Flags, Things, corner_colours, largest
from vision.picture import Picture

FAINTEST = 16.0  # levels by which a ball differs from its floor
SMALLEST_BALL = 0.11  # of a cell's area: a diameter of 0.37 cells
PREVIEW = 0.52  # of a ball's area; previews have up to 0.4 and a squashed ball 0.7
SMALLEST_PREVIEW = 0.015  # of a cell's area
TILE = 45.0  # levels by which a cell that is all one colour differs from the floor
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
    unrest = np.sort(largest(cells[chosen][:, FACE] - picture[FACE]))[:, -40]
    return picture, float(np.median(unrest))


@dataclass(frozen=True, eq=False)
class Floor:
    """The cells of a lattice, row by row."""

    lattice: Lattice
    things: Things
    tiled: bool = False  # its balls are squares that fill their cells

    @cached_property
    def ball_area(self) -> float:
        """The middle one among the larger things."""
        areas = self.things.areas
        large = areas[areas > max(SMALLEST_BALL, 0.45 * np.sort(areas)[-2])]
        return float(np.median(large)) if len(large) else 1.0

    @cached_property
    def balls(self) -> Flags:
        return self.things.areas > PREVIEW * self.ball_area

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
        ball = (size > 0.62) & (size < 1.7) & (shifted < 0.14) & (off < 0.2)
        return np.asarray(ball | (size < 0.2) | (self.marks & (size < 0.44)))


def floor_of(picture: Picture, lattice: Lattice) -> Floor:
    cells = patches(picture, lattice, SIDE).reshape(-1, SIDE, SIDE, 3).astype(np.float32)
    corners = corner_colours(cells)
    empty, unrest = empty_cell(cells - corners)
    faintest = max(FAINTEST, 2.2 * unrest)
    floors = empty + corner_colours(cells - empty)
    floor = Floor(lattice, Things.on(cells, floors, faintest))
    if floor.balls.sum() >= 2:
        return floor
    floors = np.broadcast_to(empty + median(corners, axis=0), cells.shape)
    return Floor(lattice, Things.on(cells, floors, TILE), tiled=True)
