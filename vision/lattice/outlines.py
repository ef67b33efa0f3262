"""Outlined rectangles: all that shows of a board whose cells are empty and not ruled."""

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.vision.lattice.edges import Edges, Reals, View
from gridsight.vision.lattice.pitch import peaks

LINES = 16  # tried on each axis
SHORTEST = 40  # pixels of the working copy
EDGE = 85  # the strength of a step of 3 grey levels
BORDER = 0.8  # the picture's own border is as good as a side that shows this much

Rectangle = tuple[float, float, float, float]


def long_lines(edges: Edges, count: int) -> tuple[NDArray[np.intp], Reals]:
    """Where the longest lines cross the axis, and the running length of each."""
    marked = (edges.strength >= EDGE).view(np.uint8)
    runs = cv2.erode(marked, np.ones((SHORTEST // 2, 1), np.uint8))
    weight = cv2.reduce(runs * edges.strength, 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[0]
    inner = np.array(sorted(peaks(weight.astype(np.float64), 3, count)), np.intp)
    near = (inner[:, None] + (-1, 0, 1)).clip(0, edges.length - 1)
    shown = np.full((len(inner) + 2, edges.breadth + 1), BORDER)
    shown[1:-1, 1:] = marked[:, near].max(-1).T
    return np.array([0, *inner, edges.length]), shown.cumsum(1)


def rectangles(view: View, lines: int = LINES, aspect: float | None = None) -> list[Rectangle]:
    """Those whose four sides all show, the clearest and largest first.

    With an `aspect`, only the first few hundred that are about so many times as wide as high.
    """
    (xs, upright), (ys, level) = (long_lines(edges, lines) for edges in view.edges)
    left, right = np.nonzero(xs - xs[:, None] >= SHORTEST)
    top, bottom = np.nonzero(ys - ys[:, None] >= SHORTEST)
    widths, heights = xs[right] - xs[left], ys[bottom] - ys[top]
    tall = (upright[:, ys[bottom]] - upright[:, ys[top]]) / heights
    wide = (level[:, xs[right]] - level[:, xs[left]]) / widths
    shown = np.minimum(np.minimum(tall[left], tall[right]), np.minimum(wide[top], wide[bottom]).T)
    if aspect:
        shown *= np.abs(np.log(widths / aspect)[:, None] - np.log(heights)) < 0.13
    x, y = np.nonzero(shown >= 0.7)
    order = np.argsort(-shown[x, y] * (widths[x] * heights[y]) ** 0.15)[: 500 if aspect else None]
    x, y = x[order], y[order]
    boxes = np.stack([xs[left[x]], ys[top[y]], xs[right[x]], ys[bottom[y]]], axis=1)
    return [(x0, y0, x1, y1) for x0, y0, x1, y1 in boxes.tolist()]
