"""The next piece: a stack beside the well, outlined like the well's tiles, of any size."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from gridsight.vision.cells import Floats, flattened, median
from gridsight.vision.colours import distances
from gridsight.vision.columns.contents import SIDE, apart
from gridsight.vision.columns.kinds import APART, Faces
from gridsight.vision.columns.spacing import slopes
from gridsight.vision.geometry import Lattice
from gridsight.vision.picture import Picture, Pixels

SIZES = (12, 11, 10, 9, 13, 8, 7, 6, 14, 16)  # of a tile, where the well's is 12
AROUND = 12  # cells searched to either side of the well
ABOVE, BELOW = 6, 2
MARGIN = 2  # pixels of quiet round the stack
BLANK = 0.004  # the variance of edges that are too faint to count
COLOURS = 0.5  # what the right colours add to the outline's correlation
LEAST, SURE, CLEAR, PERFECT = 0.78, 0.92, 1.05, 1.2  # scores


@dataclass(frozen=True, eq=False)
class Preview:
    lattice: Lattice
    faces: Faces
    fit: float  # of its outline alone
    score: float


def surroundings(picture: Picture, well: Lattice) -> tuple[int, int, Lattice]:
    """The cells round the well that lie in the picture, and the well's place among them."""
    x0, y0, x1, y1 = well.box
    width, height = (x1 - x0) / well.columns, (y1 - y0) / well.rows
    left, right = (int(np.clip(x / width + 1.2, 1, AROUND)) for x in (x0, picture.width - x1))
    top = int(np.clip(y0 / height + 1.2, 1, ABOVE))
    rows = top + well.rows + int(np.clip((picture.height - y1) / height + 1, 0, BELOW))
    return top, left, well.window(-top, -left, rows, left + well.columns + right)


def outlines(pixels: Pixels) -> Floats:
    return np.asarray(np.maximum(*slopes(pixels)) ** 2, np.float32)


def stack_outline(known: Faces, ground: Floats, length: int) -> Floats:
    """The mean outline of stacks of the well's own tiles, on its background."""
    cut_out = np.where(known.own[..., None], known.pixels, ground.astype(np.uint8))
    order = (np.arange(min(12, len(known)))[:, None] + np.arange(length)) % len(known)
    stacks = np.empty((len(order), length * SIDE + 2 * MARGIN, SIDE + 2 * MARGIN, 3), np.uint8)
    stacks[:] = ground
    stacks[:, MARGIN:-MARGIN, MARGIN:-MARGIN] = cut_out[order].reshape(len(order), -1, SIDE, 3)
    edges = outlines(stacks.reshape(-1, *stacks.shape[2:])).reshape(stacks.shape[:3])
    return np.asarray(edges.mean(0), np.float32)


def correlation(edges: Floats, template: Floats) -> Floats:
    """Normalised, but 0 where the picture is blank; OpenCV's own gives any value there."""
    pattern = template - template.mean()
    products = cv2.matchTemplate(edges, pattern / np.linalg.norm(pattern), cv2.TM_CCORR)
    mean, square = (
        cv2.blur(x, template.shape[::-1], anchor=(0, 0))[: len(products), : products.shape[1]]
        for x in (edges, edges * edges)
    )
    return np.asarray(
        products / np.sqrt((square - mean * mean + BLANK) * template.size), np.float32
    )


def matches(
    edges: Floats, model: Floats, size: int, well: tuple[int, int, int, int]
) -> Iterator[tuple[float, float, float]]:
    """The best places outside the well for a stack of this size: correlation, x and y."""
    scale = size / SIDE
    shape = round(model.shape[1] * scale), round(model.shape[0] * scale)
    if shape[0] > edges.shape[1] or shape[1] > edges.shape[0]:
        return
    template = cv2.resize(model, shape, interpolation=cv2.INTER_LINEAR)
    fits = correlation(edges, np.asarray(template, np.float32))
    x0, y0, x1, y1 = well
    fits[max(0, y0 - shape[1] + size) : y1, max(0, x0 - shape[0] + size // 2) : x1 - size // 2] = 0
    inset_x = (shape[0] - size) / 2
    inset_y = (shape[1] - (model.shape[0] - 2 * MARGIN) * scale) / 2
    for _ in range(3):
        _, best, _, (x, y) = cv2.minMaxLoc(fits)
        if best < 0.35:
            return
        yield best, x + inset_x, y + inset_y
        fits[max(0, y - size // 2) : y + size // 2, max(0, x - size) : x + size] = 0


def judged(picture: Picture, stack: Lattice, fit: float, known: Floats, ground: Floats) -> Preview:
    """Add to the outline's fit: do its tiles have the game's colours, and stand out?"""
    wide = flattened(picture, stack.window(-0.5, -0.5, stack.rows + 1, 2), SIDE)
    half = SIDE // 2
    tiles = wide[half:-half, half:-half].reshape(stack.rows, SIDE, SIDE, 3)
    sides = wide[half:-half][:, [2, 3, 4, -5, -4, -3]].reshape(stack.rows, -1, 3)
    faces = Faces.on(cast(Pixels, tiles), median(sides, axis=1), ground)
    looks = faces.looks()
    familiar = np.exp(-((distances(looks, known).min(1) / 16) ** 2))
    chroma, usual = (np.hypot(x[:, 1, 1], x[:, 1, 2]) for x in (looks, known))
    vivid = ((chroma + 5) / (0.7 * np.median(usual) + 5)).clip(0, 1)
    middles = tiles[:, 2:-2, 2:-2].mean((1, 2), dtype=np.float32)
    beside = sides.reshape(stack.rows, SIDE, 2, 3, 3).mean((1, 3), dtype=np.float32)
    ends = wide[[2, 3, -4, -3], half + 2 : -half - 2].reshape(2, -1, 3).mean(1, dtype=np.float32)
    contrast = min(apart(beside, middles[:, None]).min(), apart(ends, middles[[0, -1]]).min())
    score = (
        fit + COLOURS * np.maximum(familiar, 0.65 * vivid).mean() - 0.3 * max(0, 1 - contrast / 30)
    )
    return Preview(stack, faces, fit, float(score))


def stack_at(around: Lattice, x: float, y: float, size: int, length: int) -> Lattice:
    """From pixels of the flattened surroundings to the picture."""
    rows, columns = np.array([0, 0, length, length]), np.array([0, 1, 1, 0])
    points = around.points((y + rows * size) / SIDE, (x + columns * size) / SIDE)
    a, b, c, d = ((u, v) for u, v in points.tolist())
    return Lattice(length, 1, (a, b, c, d))


def polished(picture: Picture, found: Preview, known: Floats, ground: Floats) -> Preview:
    """A jewel of several colours looks different when its window is a pixel off."""
    gaps = distances(found.faces.looks(), known).min(1)
    if not ((gaps > 0.5 * APART) & (gaps < 2.5 * APART)).any():
        return found
    stack, shifts = found.lattice, np.array([-1, 0, 1]) / SIDE
    near = (stack.window(y, x, stack.rows, 1) for y in shifts for x in shifts)
    tries = (judged(picture, window, found.fit, known, ground) for window in near)
    return max(tries, key=lambda one: one.score)


def next_piece(
    picture: Picture, well: Lattice, known: Faces, ground: Floats, length: int
) -> Preview | None:
    top, left, around = surroundings(picture, well)
    edges = outlines(flattened(picture, around, SIDE))
    model, looks = stack_outline(known, ground, length), known.looks()
    x0, y0, x1, _ = inside = (
        left * SIDE,
        top * SIDE,
        (left + well.columns) * SIDE,
        (top + well.rows) * SIDE,
    )
    best, lead = None, LEAST - 0.15
    for size in SIZES:
        for fit, x, y in matches(edges, model, size, inside):
            # Of several pieces to come, or of two players' pieces, ours is the highest and nearest.
            remote = 0.004 * (abs(x - (x0 + x1) / 2) + 3 * max(0, y - y0)) / SIDE
            remote += 0.04 * (size != SIDE)  # and most games draw it at full size
            if fit + COLOURS - remote > lead:
                found = judged(picture, stack_at(around, x, y, size, length), fit, looks, ground)
                if found.score - remote > lead:
                    best, lead = found, found.score - remote
        if best and best.score > PERFECT:
            break
    return polished(picture, best, looks, ground) if best and best.score >= LEAST else None


def room_beside(picture: Picture, well: Lattice) -> bool:
    """Is there space for a next piece at all?"""
    x0, y0, x1, _ = well.box
    return max(x0, picture.width - x1, y0 / 2) > 0.9 * well.pitch
