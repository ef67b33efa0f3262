"""The things that lie beside the board: pieces, but also buttons, words and advertisements."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np

from gridsight.engine.blockblast import SIDE
from gridsight.vision.cells import flattened, quantile
from gridsight.vision.geometry import Lattice
from gridsight.vision.lattice.edges import largest_channel, through
from gridsight.vision.picture import Picture, Pixels

DETAIL = 36  # pixels a board cell
LARGEST = 5.6  # board cells: a bar of five at full size, with its shadow
SMALLEST = 0.13
MOST_THINGS = 120  # bounds the work on a page of text
JOINED = np.ones((5, 5), np.uint8)  # bridges the gaps in a piece, but not those between pieces


@dataclass(frozen=True)
class Area:
    """A rectangle in the board's plane, in cells from the board's top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def thickness(self) -> float:
        return min(self.width, self.height)

    def gap(self, other: "Area") -> float:
        """The wider of the gaps across and down; below 0 if the two overlap."""
        across = max(self.left - other.right, other.left - self.right)
        return max(across, self.top - other.bottom, other.top - self.bottom)

    def joined(self, other: "Area") -> "Area":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Area(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def grown(self, by: float) -> "Area":
        return Area(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def holds(self, other: "Area") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom

    def part(self, shape: tuple[int, ...], x: int, y: int, width: int, height: int) -> "Area":
        """Some pixels of this area's picture, which has the given shape."""
        across, down = self.width / shape[1], self.height / shape[0]
        left, top = self.left + x * across, self.top + y * down
        return Area(left, top, left + width * across, top + height * down)

    def lattice(self, board: Lattice, rows: int, columns: int) -> Lattice:
        ys, xs = [self.top] * 2 + [self.bottom] * 2, [self.left, self.right, self.right, self.left]
        return through(board.points(ys, xs), rows, columns)

    def pixels(self, picture: Picture, board: Lattice, detail: float) -> Pixels:
        rows, columns = (max(2, round(side * detail)) for side in (self.height, self.width))
        return flattened(picture, self.lattice(board, rows, columns), 1)


BOARD = Area(0, 0, SIDE, SIDE)  # small things that touch it are its frame's ornaments


def gathered(parts: list[Area]) -> list[Area]:
    """With blocks that meet only at their corners joined into one thing."""
    wholes: list[Area] = []
    for part in sorted(parts, key=lambda one: one.top)[:MOST_THINGS]:
        whole = part
        for other in [other for other in wholes if other.gap(part) < 0.14]:
            both = whole.joined(other)
            if max(both.width, both.height) < 5.5 * min(part.thickness, other.thickness):
                wholes.remove(other)
                whole = both
        wholes.append(whole)
    return wholes


class Surroundings:
    """One area beside the board, and the edges in it."""

    def __init__(self, picture: Picture, board: Lattice, area: Area) -> None:
        self.area = area
        self.pixels = area.pixels(picture, board, DETAIL)
        smooth = cv2.GaussianBlur(self.pixels, (3, 3), 0)
        spread = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        self.steps = largest_channel(cast(Pixels, spread))
        # Most of the area is backdrop, so this is just above its grain and the image's noise.
        self.faintest = max(9.0, 3.0 * quantile(self.steps[::5, ::5], 0.55))

    @cached_property
    def window(self) -> tuple[float, float]:
        """Where the game's window ends on each side. What lies beyond is the desktop's."""
        walls = np.flatnonzero((self.steps[: 3 * DETAIL] > self.faintest).mean(0) > 0.95)
        xs = self.area.left + walls / DETAIL if self.area.top > SIDE else np.zeros(0)
        return float(xs[xs < 0].max(initial=-np.inf)), float(xs[xs > SIDE].min(initial=np.inf))

    def edges(self, least: float) -> Pixels:
        return (self.steps > least).view(np.uint8)

    def things(self, least: float) -> list[Area]:
        """What edges of at least this step enclose. A panel gives way to what is on it."""
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self.edges(least))
        x, y, width, height, _ = stats.T
        longer, shorter = np.maximum(width, height), np.minimum(width, height)
        kept = (longer < LARGEST * DETAIL) & (longer > SMALLEST * DETAIL)
        kept &= (longer < 9 * shorter) | (longer < DETAIL)  # not a rule or a panel's side
        for i in np.flatnonzero(kept & (shorter > 1.7 * DETAIL)):
            inset = shorter[i] // 7
            inner = labels[y[i] : y[i] + height[i], x[i] : x[i] + width[i]]
            inner = inner[inset:-inset, inset:-inset]
            kept[i] = (inner == i).any() or not (kept[inner] & (inner > 0)).any()
        kept[0] = False
        joined = cv2.morphologyEx(kept.view(np.uint8).take(labels), cv2.MORPH_CLOSE, JOINED)
        outlines = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        found = (self.area.part(labels.shape, *cv2.boundingRect(one)) for one in outlines)
        parts = [one for one in found if one.thickness > SMALLEST + 2 / DETAIL]
        parts = [one for one in parts if self.window[0] < one.centre[0] < self.window[1]]
        return gathered([one for one in parts if one.thickness > 0.5 or one.gap(BOARD) > 0.3])

    def steps_in(self, area: Area) -> Pixels:
        x0, x1 = (max(0, round((x - self.area.left) * DETAIL)) for x in (area.left, area.right))
        y0, y1 = (max(0, round((y - self.area.top) * DETAIL)) for y in (area.top, area.bottom))
        return self.steps[y0:y1, x0:x1]

    def clutter(self, area: Area) -> float:
        """The share of an area that lies on edges; 1 if it is out of the picture."""
        steps = self.steps_in(area)
        return float((steps > self.faintest).mean()) if steps.size else 1.0
