"""The plane round the board, flattened. A *place* in it is (x, y, width), in its pixels."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from gridsight.vision.cells import Floats, flattened, halved, halvings, median
from gridsight.vision.geometry import Lattice
from gridsight.vision.lines.floor import Floor
from gridsight.vision.lines.things import RADIUS, SIDE, SQUARE, Flags, Things
from gridsight.vision.picture import Picture, Pixels

MARGIN = 7  # cells round the board that are searched
SCALE = 28  # pixels a cell
LONGEST = 5  # balls in a queue
BALL = 0.78  # of its patch's width
WITHIN = (SQUARE < 0.44) & (RADIUS < 0.48)
OUTSIDE = (RADIUS > 0.44) & (RADIUS < 0.53) & (SQUARE < 0.41)  # inside even a tight box
FAINTEST = 20.0  # levels by which a ball differs from what it lies on


class Queue(NamedTuple):
    things: Things
    lattice: Lattice  # one row
    weight: float  # about the number of its balls that have a colour of the board
    blurred: bool  # its balls are only a few pixels wide


@dataclass(frozen=True, eq=False)
class Surroundings:
    picture: Picture
    plane: Lattice
    pixels: Pixels
    board: tuple[int, int, int, int]

    def away(self, places: Floats) -> Floats:
        """The distance from the board, in cells; negative on it."""
        (x0, y0, x1, y1), x, y = self.board, places[..., 0], places[..., 1]
        return np.asarray(np.max([x0 - x, x - x1, y0 - y, y - y1], axis=0) / SCALE)

    def patches(self, places: Floats) -> Floats:
        """Each place close up, from the picture itself."""
        patches = np.empty((len(places), SIDE, SIDE, 3), np.float32)
        flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        pitch = self.plane.pitch
        for patch, (x, y, width) in zip(patches, (places / SCALE).tolist(), strict=True):
            step = width / BALL / SIDE
            corner, times = step * (SIDE - 1) / 2, halvings(step * pitch)
            to_cells = np.array([[step, 0, x - corner], [0, step, y - corner], [0, 0, 1]])
            to_indices = np.array([[0.5**times, 0, -0.5], [0, 0.5**times, -0.5], [0, 0, 1]])
            source, matrix = self.picture.once(halved, times), to_indices @ self.plane.matrix
            patch[:] = cv2.warpPerspective(
                source, matrix @ to_cells, (SIDE, SIDE), None, flags, border
            )
        return patches

    def things(self, places: Floats) -> Things:
        patches = self.patches(places)
        floors = median(patches[:, OUTSIDE], axis=1)[:, None, None]
        return Things.on(patches, floors, FAINTEST, WITHIN)

    def focused(self, places: Floats) -> Floats:
        """The places moved onto the things that are nearly there, and given their widths."""
        things = self.things(places)
        side = places[:, 2:] / BALL
        found = np.hstack([places[:, :2] + things.centres * side, 2 * things.radii[:, None] * side])
        near = (things.areas > 0.15) & (things.areas < 0.7)
        near &= np.abs(things.centres).max(axis=1) < 0.16
        return np.where(near[:, None], found, places)

    def queue(self, things: Things, places: Floats, weight: float) -> Queue:
        """The things at evenly spaced places, in order."""
        step, width = places[1, :2] - places[0, :2], float(places[0, 2])
        half = min(float(step.max()), 1.6 * width) / 2
        (left, top), (right, bottom) = places[0, :2] - half, places[-1, :2] + half
        rows, columns = np.array([[top, top, bottom, bottom], [left, right, right, left]]) / SCALE
        a, b, c, d = ((x, y) for x, y in self.plane.points(rows, columns).tolist())
        lattice = Lattice(1, len(places), (a, b, c, d) if step[0] > step[1] else (a, d, c, b))
        return Queue(things, lattice, weight, width * self.plane.pitch / SCALE < 14)

    def off_board(self, places: Floats) -> Flags:
        return self.away(places) > 0


def surroundings(picture: Picture, floor: Floor) -> Surroundings:
    lattice = floor.lattice
    (x0, y0, x1, y1), (rows, columns) = lattice.box, lattice.size
    wide, tall = (x1 - x0) / columns, (y1 - y0) / rows
    room = x0 / wide, y0 / tall, (picture.width - x1) / wide, (picture.height - y1) / tall
    left, top, right, bottom = (int(np.clip(np.ceil(cells), 0, MARGIN)) for cells in room)
    plane = lattice.window(-top, -left, top + rows + bottom, left + columns + right)
    board = left * SCALE, top * SCALE, (left + columns) * SCALE, (top + rows) * SCALE
    return Surroundings(picture, plane, flattened(picture, plane, SCALE), board)
