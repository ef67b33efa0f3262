"""From a pitch to a grid: where its lines fall, and how far it reaches.

A tile or a ball of any size has its upright edges nearer to the cell's left and right than its
level edges are. So upright minus level edges, taken as a wave of one period a cell, crests on
the lines between cells, whether or not any line is drawn there.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.vision.cells import Floats
from gridsight.vision.lattice.edges import Edges, Reals, View

Window = tuple[int, int, int, int]  # top, left, rows, columns

ON_LINE = np.linspace(-0.14, 0.14, 7)  # cells from a line, where gaps and bevels put its edges
MID_CELL = np.linspace(0.3, 0.7, 5)
FAINT = 0.08  # a line this much stronger than the cells beside it is half seen
CLUTTER = 0.18  # and one this much weaker is half disproved


def along(strips: Floats, places: Reals) -> Floats:
    """Each strip's strength at the places, or at the nearer end for a place beyond it."""
    return strips.take(np.rint(places).astype(int), 1, mode="clip")


def side_contrasts(edges: Edges, lines: Reals, cross_lines: Reals) -> Floats:
    """How much stronger each cell's side is than its inside, as strips × lines."""
    pitch, starts, breadth = lines[1] - lines[0], cross_lines[:-1], cross_lines[1] - cross_lines[0]
    whole = edges.strips(starts + 0.15 * breadth, starts + 0.85 * breadth)
    upper = edges.strips(starts + 0.08 * breadth, starts + 0.3 * breadth)
    both = np.concatenate([whole, upper])
    both[:, -1] = 0  # it stands for all that lies beyond the picture
    both = np.asarray(cv2.dilate(both, np.ones((1, 1 + 2 * int(pitch / 30)), np.uint8)), np.float32)
    on = along(both[: len(whole)], ON_LINE[:, None] * pitch + lines).max(1)
    middles = along(both, MID_CELL[:, None] * pitch + lines[:-1]).max(1)
    # An edge that misses the cell's upper part is a dot's or an emblem's, and no fault.
    inside = np.minimum(middles[: len(whole)], 1.5 * middles[len(whole) :])
    beside = np.concatenate([inside[:, :1], inside, inside[:, -1:]], axis=1)
    return np.asarray(on - (beside[:, 1:] + beside[:, :-1]) / 2, np.float32)


def clarity(contrast: Floats) -> Floats:
    """Near 1 for any side that shows, however strongly; below 0 for clutter."""
    return np.asarray(
        contrast / (np.abs(contrast) + np.where(contrast > 0, FAINT, CLUTTER)), np.float32
    )


def waves(own: Edges, lines: Reals, cross_lines: Reals) -> NDArray[np.complex64]:
    """Each cell's wave along an axis, as strips × cells. Its angle is 0 if it crests on `lines`."""
    pitch = lines[1] - lines[0]
    signal = own.leans(cross_lines[:-1], cross_lines[1:])
    places = np.arange(own.length) + 0.5 - lines[0]
    turn = np.exp(2j * np.pi * places / pitch).astype(np.complex64)
    totals = np.zeros((len(signal), own.length + 1), np.complex64)
    np.cumsum(signal * turn, axis=1, out=totals[:, 1:])
    ends = np.rint(lines).astype(int).clip(0, own.length)
    return np.asarray(np.diff(totals[:, ends]) / pitch, np.complex64)


def window_sums(values: NDArray[np.floating], rows: int, columns: int) -> Reals:
    sums = cv2.integral(np.ascontiguousarray(values, np.float64))
    tall = sums[rows:] - sums[:-rows]
    return np.asarray(tall[:, columns:] - tall[:, :-columns], np.float64)


@dataclass(frozen=True, eq=False)
class Tiling:
    """Evenly spaced lines over a whole view."""

    edges: tuple[Edges, Edges]
    xs: Reals
    ys: Reals

    @cached_property
    def waves(self) -> tuple[NDArray[np.complex64], NDArray[np.complex64]]:
        x, y = self.edges
        return waves(x, self.xs, self.ys), waves(y, self.ys, self.xs).T

    @cached_property
    def sides(self) -> tuple[Floats, Floats]:
        """Upright sides as rows × (columns + 1), and level ones as (rows + 1) × columns."""
        x, y = self.edges
        return side_contrasts(x, self.xs, self.ys), side_contrasts(y, self.ys, self.xs).T

    def box(self, window: Window) -> tuple[float, float, float, float]:
        top, left, rows, columns = window
        return self.xs[left], self.ys[top], self.xs[left + columns], self.ys[top + rows]

    def best_windows(self, rows: int, columns: int) -> list[tuple[float, Window]]:
        """The places for a grid of a known size, by the share of its sides that show."""
        if rows >= len(self.ys) or columns >= len(self.xs):
            return []
        upright, level = map(clarity, self.sides)
        seen = window_sums(upright, rows, columns + 1) + window_sums(level, rows + 1, columns)
        seen /= 2 * rows * columns + rows + columns
        best = [divmod(int(i), seen.shape[1]) for i in np.argsort(-seen, axis=None)[:2]]
        return [(float(seen[top, left]), (top, left, rows, columns)) for top, left in best]

    def extent(self) -> tuple[float, Window]:
        """The rectangle in which most cells hold a tile or are ruled, and its weight."""
        held = np.minimum(self.waves[0].real, self.waves[1].real)
        usual = max(float(np.sort(held, axis=None)[-12:].mean()), 1e-3)
        votes = (held / (0.3 * usual)).clip(0, 1) - 0.35
        top, left, rows, columns = window = heaviest_rectangle(votes)
        weight = float(held[top : top + rows, left : left + columns].sum())
        return weight / held.size**0.5, window


def heaviest_rectangle(votes: Floats) -> Window:
    sums = cv2.integral(np.ascontiguousarray(votes), sdepth=cv2.CV_32F)
    tops, bottoms = np.triu_indices(len(sums), 1)
    bands = sums[bottoms] - sums[tops]
    gains = bands[:, 1:] - np.minimum.accumulate(bands, axis=1)[:, :-1]
    band, last = divmod(int(gains.argmax()), gains.shape[1])
    left = int(bands[band, : last + 1].argmin())
    return int(tops[band]), left, int(bottoms[band] - tops[band]), last + 1 - left


def tiling(view: View, pitch: tuple[float, float]) -> Tiling:
    """Lines of this pitch, laid to fit the part of the view that repeats most strongly."""

    def laid(x: float, y: float) -> Tiling:
        xs, ys = (
            np.arange(start % step - step, edges.length + step, step)
            for start, step, edges in zip((x, y), pitch, view.edges, strict=True)
        )
        return Tiling(view.edges, xs, ys)

    across, down = (
        cv2.blur(np.dstack([wave.real, wave.imag]), (7, 7), borderType=cv2.BORDER_CONSTANT)
        @ np.array([1, 1j])
        for wave in laid(0, 0).waves
    )
    at = np.abs(across * down).argmax()
    x, y = (float(np.angle(wave.flat[at])) / (2 * np.pi) for wave in (across, down))
    return laid(x * pitch[0], y * pitch[1])
