"""Pulling a rough lattice onto the grid, and judging how well it then fits."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.vision.cells import Floats, flattened, quantile
from gridsight.vision.geometry import Lattice
from gridsight.vision.lattice.edges import Edges, Reals, both_edges, through
from gridsight.vision.lattice.tiling import MID_CELL, along, clarity, side_contrasts
from gridsight.vision.picture import Picture

SIDE = 20  # pixels a cell in the close-up
MARGIN = 1  # cells round it
REACH = 0.45  # cells that either end may move
SHIFTS = np.linspace(-REACH, REACH, 37)
STAYING = 0.02 * (SHIFTS[:, None] ** 2 + SHIFTS**2).ravel()  # with nothing to go by, stay
FINE = 8
FRAME = np.linspace(-0.1, 0.4, 11)  # cells outside the grid, where its frame may lie
OUTSIDE = np.array([0.4, 1.0])
BARE = 0.08  # `ruled` where no cell shows
FAINTEST_RULING = 0.25  # the strength of a step of two grey levels


@dataclass(frozen=True)
class Found:
    """A lattice, and the evidence for it."""

    lattice: Lattice
    ruled: float  # how clearly the sides between its cells show: 0 not at all, 0.8 all of them
    framed: float  # how clearly an edge runs all round it, 0 to 1
    continued: float  # how far the rulings go on beyond its most open side, 0 to 1
    onward: tuple[int, int]  # the step, in rows and columns, toward that side

    @property
    def score(self) -> float:
        return self.ruled + 0.4 * self.framed - 0.5 * self.continued


@cache
def combs(cells: int) -> NDArray[np.intp]:
    """Each line's place, in FINE parts of a pixel, for each shift of the first and the last."""
    share = (np.arange(cells + 1) / cells)[:, None, None]
    moved = SHIFTS[:, None] * (1 - share) + SHIFTS * share
    return (
        np.rint((MARGIN + cells * share + moved) * SIDE * FINE)
        .astype(np.intp)
        .reshape(cells + 1, -1)
    )


def blurred(profile: Floats, cells: float) -> Reals:
    return np.asarray(cv2.GaussianBlur(profile, (0, 1), cells * SIDE)[0], np.float64)


def best_lines(own: Edges, cells: int, strips: range) -> Reals:
    """The evenly spaced lines that lie on most edges, and between most tiles."""
    bounds = (MARGIN + np.arange(strips.start, strips.stop + 1.0)) * SIDE
    # The narrow blur joins a gap's two edges, and the bevels beside them, into one crest. The
    # wide one is the wave of tiling.py, which also crests between balls that lie far apart.
    wave = blurred(own.leans(bounds[:1], bounds[-1:]), 0.22)
    lines = (own.strips(bounds[:-1], bounds[1:]) ** 2).mean(0, keepdims=True)  # and not specks
    profile = blurred(lines, 0.11) + wave + np.roll(wave, 1)
    places = combs(cells)
    weights = np.ones(cells + 1)
    weights[[0, -1]] = 0.12  # a frame lies outside the grid, and would stretch it
    fine = np.interp(np.arange(own.length * FINE) / FINE, np.arange(own.length), profile)
    gain = weights @ fine.take(places) - STAYING
    return np.asarray(places[:, gain.argmax()] / FINE, np.float64)


def frame_seen(edges: Edges, lines: Reals, cross_lines: Reals) -> list[float]:
    """How clearly an edge runs the whole length of the first line, and of the last."""
    strips = edges.strips(cross_lines[:-1], cross_lines[1:])
    ends = along(strips, np.stack([lines[0] - FRAME * SIDE, lines[-1] + FRAME * SIDE]))
    ends = np.maximum(ends[..., 1:], ends[..., :-1])
    weakest = np.sort(ends, axis=0)[len(ends) // 4].max(-1)
    return [float(seen) for seen in (weakest / 0.5).clip(0, 1)]


def beyond(edges: Edges, lines: Reals, cross_lines: Reals) -> list[Floats]:
    """How strongly the inner lines show past each of their ends, clear of any frame.

    A line of writing has edges there too, but it has more between them than the grid's cells do.
    """

    def mid_cell(starts: Reals, ends: Reals) -> Floats:
        places = MID_CELL[:, None] * (lines[1] - lines[0]) + lines[:-1]
        return np.asarray(along(edges.strips(starts, ends), places).max(1), np.float32)

    usual = quantile(mid_cell(cross_lines[:-1], cross_lines[1:]), 0.9)
    found = []
    for strip in (cross_lines[0] - OUTSIDE[::-1] * SIDE, cross_lines[-1] + OUTSIDE * SIDE):
        excess = (mid_cell(strip[:1], strip[1:])[0] - usual).clip(0)
        sides = side_contrasts(edges, lines, strip)[0, 1:-1]
        found.append(sides - np.minimum(excess[1:] + excess[:-1], 2 * sides.clip(0)) / 2)
    return found


def at_border(picture: Picture, lattice: Lattice) -> list[bool]:
    """Do its left, right, top and bottom lie on the picture's border?"""
    x0, y0, x1, y1 = lattice.box
    gaps = x0, picture.width - x1, y0, picture.height - y1
    return [abs(gap) < 0.3 * lattice.pitch for gap in gaps]


def close_up(picture: Picture, rough: Lattice) -> tuple[Lattice, Edges, Edges]:
    around = rough.window(-MARGIN, -MARGIN, rough.rows + 2 * MARGIN, rough.columns + 2 * MARGIN)
    return around, *both_edges(flattened(picture, around, SIDE))


def untwisted(picture: Picture, rough: Lattice) -> Lattice:
    """With each corner moved on its own, for the perspective that straightening has left."""
    around, across, down = close_up(picture, rough)

    def outer_lines(edges: Edges, cells: int, strips: int) -> Reals:
        """The first and last line at both their ends, from a fit in each half of the grid."""
        halves = range(strips // 2), range(strips - strips // 2, strips)
        near, far = (best_lines(edges, cells, half)[[0, -1]] / SIDE for half in halves)
        return np.stack([near + (near - far) / 2, far + (far - near) / 2])

    xs = outer_lines(across, rough.columns, rough.rows)
    ys = outer_lines(down, rough.rows, rough.columns).T
    clockwise = [0, 0, 1, 1], [0, 1, 1, 0]
    return through(around.points(ys[clockwise], xs[clockwise]), rough.rows, rough.columns)


def fitted(picture: Picture, rough: Lattice, outline: bool = False) -> Found:
    """The lattice within half a cell of `rough` that fits the picture best.

    An `outline` with no cells showing in it stays: only a thick frame would move it.
    """
    rows, columns = rough.rows, rough.columns
    around, across, down = close_up(picture, rough)
    xs, ys = best_lines(across, columns, range(rows)), best_lines(down, rows, range(columns))
    found = judged(picture, around, across, down, xs, ys)
    if outline and found.ruled < BARE:
        xs, ys = ((MARGIN + np.arange(cells + 1.0)) * SIDE for cells in (columns, rows))
        return judged(picture, around, across, down, xs, ys)
    return found


def judged(
    picture: Picture, around: Lattice, across: Edges, down: Edges, xs: Reals, ys: Reals
) -> Found:
    """The evidence for these lines of a close-up."""
    corners = around.points(ys[[0, 0, -1, -1]] / SIDE, xs[[0, -1, -1, 0]] / SIDE)
    lattice = through(corners, len(ys) - 1, len(xs) - 1)

    inner = side_contrasts(across, xs, ys)[:, 1:-1], side_contrasts(down, ys, xs)[:, 1:-1]
    ruled = [float(clarity(sides).mean()) if sides.size else 0.0 for sides in inner]
    border = at_border(picture, lattice)
    every = np.sort(np.concatenate([*inner, [0]], axis=None))
    faint = max(float(every[len(every) // 4]), FAINTEST_RULING)
    going_on = [
        float((sides / faint).clip(-1, 1).mean()) if sides.size and not cut else 0.0
        for sides, cut in zip(beyond(down, ys, xs) + beyond(across, xs, ys), border, strict=True)
    ]
    frame = frame_seen(across, xs, ys) + frame_seen(down, ys, xs)
    # The picture's border stands for a side only as far as the cells within bear it out.
    framed = np.maximum(frame, min(0.8, 2.5 * min(ruled)) * np.array(border))
    return Found(
        lattice,
        ruled=(2 * min(ruled) + max(ruled)) / 3,
        framed=float(framed.mean() + framed.min()) / 2,
        continued=max(0.0, min(max(going_on), 0.3 + 2 * max(ruled))),
        onward=((0, -1), (0, 1), (-1, 0), (1, 0))[int(np.argmax(going_on))],
    )
