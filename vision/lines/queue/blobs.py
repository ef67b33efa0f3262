"""Places beside the board where a ball of any size and colour may be."""

from collections.abc import Iterator

import cv2
import numpy as np

from gridsight.vision.cells import Floats
from gridsight.vision.lines.queue.surroundings import SCALE, Surroundings
from gridsight.vision.picture import Pixels

NARROWEST, WIDEST = 0.2 * SCALE, 2.6 * SCALE
EDGES = (20, 50, 100)  # steps, in levels, that may outline a ball
CHROMAS = (45, 100)
MOST = 80
DISC = np.pi / 4  # of its bounding box


def masks(around: Surroundings) -> Iterator[cv2.typing.MatLike]:
    """Ways to cut balls out: by their outline, and by being colourful."""
    pixels: Pixels = around.pixels.copy()
    x0, y0, x1, y1 = around.board
    pixels[y0:y1, x0:x1] = 0
    red, green, blue = cv2.split(pixels)
    steps = cv2.split(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)))
    edges = cv2.max(cv2.max(steps[0], steps[1]), steps[2])
    chroma = cv2.subtract(cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue))
    for picture, levels in ((edges, EDGES), (chroma, CHROMAS)):
        yield from (cv2.threshold(picture, level, 255, cv2.THRESH_BINARY)[1] for level in levels)


def compact(mask: cv2.typing.MatLike) -> Iterator[tuple[float, float, float, float]]:
    """How unlike a disc each compact patch or hole of the mask is, and its place."""
    for outline in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(outline)
        if NARROWEST <= max(w, h) <= WIDEST and min(w, h) > 0.6 * max(w, h):
            share = cv2.contourArea(outline) / (w - 1) / (h - 1)
            if share > 0.42:
                yield abs(share - DISC) + abs(w / h - 1), x + w / 2, y + h / 2, max(w, h) - 0.5


def distinct(places: Floats) -> Floats:
    same = np.all([np.abs(v[:, None] - v) < 0.14 * places[:, 2] for v in places.T], axis=0)
    return np.asarray(places[~np.tril(same, -1).any(axis=1)])


def blobs(around: Surroundings) -> Floats:
    """The roundest first, and each place once."""
    found = sorted(blob for mask in masks(around) for blob in compact(mask))
    places = np.array(found, np.float32).reshape(-1, 4)[:, 1:]
    places = distinct(places[around.off_board(places)][: 3 * MOST])[:MOST]
    return distinct(np.concatenate([around.focused(places), places[places[:, 2] > SCALE / 2]]))
