"""The queue as copies of the board's own figures, which need not make blobs of their own."""

import cv2
import numpy as np

from gridsight.vision.cells import Floats
from gridsight.vision.lines.queue.surroundings import BALL, LONGEST, SCALE, Queue, Surroundings
from gridsight.vision.lines.things import Things

NEAR = 3 * SCALE  # from the board
ALIKE = 0.7  # a copy's error, in deviations of the figure's own pixels


def errors(region: Floats, figure: Floats, mask: Floats) -> Floats:
    """The error of a figure at each place of the region, in deviations of its pixels."""
    figure = np.asarray(cv2.resize(figure, (SCALE, SCALE)), np.float32)
    inside = cv2.erode(cv2.resize(mask, (SCALE, SCALE)), np.ones((2, 2), np.uint8)) > 0.5
    if inside.sum() < 9:
        return np.full(np.subtract(region.shape[:2], SCALE - 1), np.inf, np.float32)
    squares = cv2.matchTemplate(region, figure, cv2.TM_SQDIFF, mask=inside.astype(np.float32))
    spread = (figure[inside].var(axis=0).sum() + 1) * inside.sum()
    return np.asarray(np.sqrt(squares.clip(0) / spread), np.float32)


def copies(around: Surroundings, figures: Things) -> Queue | None:
    """`figures` has one ball of each colour."""
    x0, y0, x1, y1 = around.board
    left, top = max(0, x0 - NEAR), max(0, y0 - NEAR)
    region = around.pixels[top : y1 + NEAR, left : x1 + NEAR].astype(np.float32)
    masks = figures.masks.astype(np.float32)
    each = np.array([errors(region, *pair) for pair in zip(figures.patches, masks, strict=True)])
    least = each.min(axis=0)
    lowest = cv2.erode(least, np.ones((SCALE - 3, SCALE - 3), np.uint8))
    ys, xs = np.nonzero((least <= lowest) & (least < ALIKE))
    places = np.column_stack([xs + left + SCALE / 2, ys + top + SCALE / 2, xs * 0 + BALL * SCALE])
    kept = around.away(places) > 0.3
    places, which = places[kept].astype(np.float32), each[:, ys, xs].argmin(axis=0)[kept]
    order = np.argsort(places[:, 0] + places[:, 1])
    steps = np.diff(places[order, :2], axis=0)
    if not 2 <= len(places) <= LONGEST or np.ptp(steps, axis=0).max() > 0.15 * SCALE:
        return None
    if np.abs(steps[0]).min() > 0.15 * SCALE or steps[0].max() > 1.8 * SCALE:
        return None
    like = figures[which[order]]
    things = Things(around.patches(places[order]), like.floors, like.contrast, like.marked)
    return around.queue(things, places[order], len(places))
