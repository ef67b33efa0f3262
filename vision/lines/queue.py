"""The queue beside the board: a short, even row or column of things like the board's balls.

Blobs of many kinds are proposed. Pairs of equal blobs give a place and a spacing, and every slot
along that line is then looked at, so that a ball which gave no blob is not left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from vision.cells import Floats, flattened, median
from vision.colours import lab
from vision.geometry import Lattice
from vision.lines.floor import Floor
from vision.lines.palette import SAME, Palette
from vision.lines.specials import kinds
from vision.lines.things import RADIUS, SIDE, SQUARE, Flags, Things, largest
from vision.picture import Picture, Pixels

MARGIN = 7  # cells round the board that are searched
SCALE = 28  # pixels a cell
SIZES = (0.2, 2.6)  # a blob's width, in cells
EDGES = (20, 56)  # steps, in levels, that may outline a ball
CHROMAS = (45, 100)
BALL = 0.78  # of its patch's width
WITHIN = SQUARE < 0.44
OUTSIDE = (RADIUS > 0.47) & (RADIUS < 0.56) & (SQUARE < 0.45)
MOST_BLOBS = 120
REACH = 5  # slots looked at on either side of a pair


@dataclass(frozen=True, eq=False)
class Queue:
    things: Things
    lattice: Lattice
    weight: float
    blur: float


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The plane of the board, flattened. Places in it are (x, y, width) in its pixels."""

    floor: Floor
    palette: Palette
    plane: Lattice
    pixels: Pixels
    board: tuple[int, int, int, int]

    def on_board(self, places: Floats) -> Flags:
        (x0, y0, x1, y1), (x, y, _) = self.board, places.T
        return np.asarray((x > x0) & (x < x1) & (y > y0) & (y < y1))

    def things(self, places: Floats) -> Things:
        patches = np.empty((len(places), SIDE, SIDE, 3), np.float32)
        for patch, (x, y, width) in zip(patches, places.tolist(), strict=True):
            step = width / BALL / SIDE
            corner = step * (SIDE - 1) / 2 + 0.5
            matrix = np.array([[step, 0, x - corner], [0, step, y - corner]])
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            patch[:] = cv2.warpAffine(self.pixels, matrix, (SIDE, SIDE), None, flags, 1)
        return Things.on(patches, median(patches[:, OUTSIDE], axis=1)[:, None, None], 20, WITHIN)

    def likeness(self, things: Things) -> tuple[Flags, Flags]:
        """Which things could be balls, and which of those have a colour of the board."""
        balls = self.floor.things[self.floor.balls]
        odd_shapes = np.median(balls.roundness) < 0.94
        far = np.array(
            [
                self.palette.apart(*pair, 0.1).min(initial=99)
                for pair in zip(things.looks, things.floors, strict=True)
            ]
        )
        known = (far < SAME) | np.array([bool(kind) for kind in kinds(things)])
        around = largest(things.patches[:, OUTSIDE] - things.floors[:, None])
        alone = np.median(around, axis=1) < 0.35 * median(things.contrast[:, RADIUS < 0.3], 1) + 6
        formed = things.roundness > np.where(known, 0.86, 0.93) - 0.14 * odd_shapes
        sized = (things.areas > (0.2 if odd_shapes else 0.3)) & (things.areas < 0.7)
        central = np.hypot(*things.centres.T) < 0.09
        could = formed & sized & central & alone & (things.solidity > np.where(known, 0.6, 0.85))
        return could, could & known


def surroundings(picture: Picture, floor: Floor, palette: Palette) -> Surroundings:
    lattice = floor.lattice
    (x0, y0, x1, y1), (rows, columns) = lattice.box, lattice.size
    wide, tall = (x1 - x0) / columns, (y1 - y0) / rows
    room = x0 / wide, y0 / tall, (picture.width - x1) / wide, (picture.height - y1) / tall
    left, top, right, bottom = (int(np.clip(np.ceil(cells), 0, MARGIN)) for cells in room)
    plane = lattice.window(-top, -left, top + rows + bottom, left + columns + right)
    board = left * SCALE, top * SCALE, (left + columns) * SCALE, (top + rows) * SCALE
    return Surroundings(floor, palette, plane, flattened(picture, plane, SCALE), board)


def masks(around: Surroundings) -> Iterator[Pixels]:
    """Ways to cut balls out: by their outline, by being colourful, and by a colour of the board."""
    pixels = around.pixels.copy()
    x0, y0, x1, y1 = around.board
    pixels[y0:y1, x0:x1] = 0
    red, green, blue = cv2.split(pixels)
    steps = cv2.split(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)))
    edges = cv2.max(cv2.max(steps[0], steps[1]), steps[2])
    chroma = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue)
    yield from (cv2.inRange(edges, level, 255) for level in EDGES)
    yield from (cv2.inRange(chroma, level, 255) for level in CHROMAS)


def blobs(around: Surroundings) -> Floats:
    """Compact patches of any of the masks, each place once."""
    found = []
    low, high = (SCALE * size for size in SIZES)
    for mask in masks(around):
        for outline in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, w, h = cv2.boundingRect(outline)
            if low <= max(w, h) <= high and min(w, h) > 0.6 * max(w, h):
                share = cv2.contourArea(outline) / (w - 1) / (h - 1)
                if share > 0.42:
                    found.append(
                        (x + w / 2, y + h / 2, max(w, h) - 0.5, abs(share - 0.78) + abs(w / h - 1))
                    )
    ranked = np.array(sorted(found, key=lambda blob: blob[3]), np.float32).reshape(-1, 4)[:, :3]
    ranked = ranked[~around.on_board(ranked)][: 4 * MOST_BLOBS]
    same = np.abs(ranked[:, None] - ranked).max(-1, initial=0) < 0.14 * ranked[:, 2]
    return np.asarray(ranked[~np.tril(same, -1).any(axis=1)][:MOST_BLOBS])


def spacings(places: Floats) -> Iterator[tuple[Floats, Floats]]:
    """A first place and a step for each pair of equal blobs in a row or a column."""
    for a, b in combinations(places, 2):
        width, step = (a[2] + b[2]) / 2, b[:2] - a[:2]
        across, along = sorted(np.abs(step))
        if abs(a[2] - b[2]) < 0.3 * width and across < 0.2 * width and 0.95 < along / width < 6:
            first = np.array([*(a if step.sum() > 0 else b)[:2], width], np.float32)
            yield (
                first,
                np.array(
                    [*np.where(np.abs(step) == along, along, step * np.sign(step.sum())), 0],
                    np.float32,
                ),
            )


def is_window_lights(things: Things) -> bool:
    """Red, yellow and green, as a title bar has them."""
    hues = np.degrees(np.arctan2(things.looks[:, 2, 2], things.looks[:, 2, 1])) % 360
    return len(hues) == 3 and bool((np.abs(hues - (38, 80, 130)) < 17).all())


def run_along(around: Surroundings, first: Floats, step: Floats) -> Queue | None:
    """The balls in a row with two that are one step apart."""
    places = first + np.arange(-REACH + 1, REACH + 1, dtype=np.float32)[:, None] * step
    things = around.things(places)
    could, known = around.likeness(things)
    could &= ~around.on_board(places)
    start = end = REACH - 1
    while start and could[start - 1]:
        start -= 1
    while end < len(could) and could[end]:
        end += 1
    if end <= REACH or not 2 <= end - start <= 7:
        return None
    run = things[np.arange(start, end)]
    count, matches, width = end - start, int(known[start:end].sum()), float(first[2]) / SCALE
    (x0, y0, x1, y1), (x, y, _) = around.board, places[start:end].mean(axis=0)
    away = max(x0 - x, x - x1, y0 - y, y - y1) / SCALE
    # A ball of an unseen colour is the less likely, the more colours the board has.
    unseen = np.interp(around.palette.seen_on_board, (3, 6, 7), (0.55, 0.1, -0.2))
    colourful = np.hypot(*run.looks[:, 2, 1:].T) > 20
    weight = (np.where(known[start:end], 1, unseen) - 0.5 * ~colourful).sum() + 0.6 * (count == 3)
    weight -= 0.08 * away + 3 * (
        is_window_lights(run) and width < 0.5 and away > 1.5 and matches < 4
    )
    half = max(float(np.abs(step).max()), float(first[2])) / 2
    (left, top), (right, bottom) = places[start, :2] - half, places[end - 1, :2] + half
    corners = around.plane.points(
        np.array([top, top, bottom, bottom]) / SCALE, np.array([left, right, right, left]) / SCALE
    )
    a, b, c, d = map(tuple, corners.tolist())
    lattice = Lattice(1, count, (a, b, c, d) if step[0] > step[1] else (a, d, c, b))
    pixels = width * around.floor.lattice.pitch
    return Queue(run, lattice, float(weight), 0.0 if min(pixels, first[2]) > 12 else 0.2)


def find_queue(picture: Picture, floor: Floor, palette: Palette) -> tuple[Queue | None, bool]:
    """The queue if it is found, and whether anything like a ball lies beside the board."""
    around = surroundings(picture, floor, palette)
    places = blobs(around)
    if not len(places):
        return None, False
    could, known = around.likeness(around.things(places))
    lines = sorted(spacings(places[could]), key=lambda pair: pair[1].max() / pair[0][2])[:10]
    halved = [(first, step / 2) for first, step in lines if step.max() > 1.9 * first[2]]
    runs = [run for line in lines + halved if (run := run_along(around, *line))]
    best = max(runs, key=lambda run: run.weight, default=None)
    return best if best and best.weight > 0.6 else None, bool(known.any())
