"""Where the well may be.

Its empty part is a calm region between straight walls, which gives three sides. The floor is the
region's lower end, or lies further down, where the colours stop changing from column to column.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import cast

import cv2
import numpy as np

from gridsight.vision.lattice.edges import View, largest_channel
from gridsight.vision.picture import Pixels

Rectangle = tuple[float, float, float, float]  # in a View's pixels

NARROWEST = 10  # pixels of the view
SQUATTEST, TALLEST = 1.15, 5.2  # a well's height over its width
USUAL_SHAPE = 13 / 6
# Steps, in grey levels, that end a region, by how much the view is reduced. As it is, it keeps thin
# frames; reduced and smoothed, it loses rulings. The high steps pass over a picture or a chequer.
STEPS = {1: (12, 44), 2: (6, 22), 4: (10, 40)}
BORDER = 0.6  # the picture's border is as good as a wall that shows this much
WALL_EDGE = 180  # the strength of a step of 15 grey levels
WALL_BLUR = 1.5  # pixels by which a wall seems to reach past its end
WALLS = 14  # the longest that are tried
FLOORS = 5  # tried under one mouth
REGIONS = 5  # the largest that are tried, for each step


def steps(pixels: Pixels) -> Pixels:
    spread = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return largest_channel(cast(Pixels, spread))


def walled(region: np.typing.NDArray[np.bool_]) -> bool:
    """Does it fill its box at the top, and run along both sides of it?"""
    height, width = region.shape
    edge = 1 + width // 25
    sides = min(region[:, :edge].any(1).mean(), region[:, -edge:].any(1).mean())
    return bool(sides > 0.15 and region[: 1 + min(height, width) // 6].any(0).mean() > 0.7)


def calm_regions(stepped: Pixels, step: int, scale: int) -> Iterator[Rectangle]:
    calm = (stepped < step).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(calm, connectivity=4)
    _, top, width, height, area = stats.T
    filled = area / np.maximum(width * height, 1)
    likely = (width * scale >= NARROWEST) & (height > 0.3 * width) & (height < TALLEST * width)
    likely &= (filled > 0.3) & (len(calm) - top > SQUATTEST * width)
    likely &= (filled < 0.99) | (width > len(calm) / 5)  # a small blank box is a cell or a button
    likely[0] = False
    found = np.flatnonzero(likely)
    for label in found[
        np.argsort(-(area * np.minimum(height / np.maximum(width, 1), 2) ** 2)[found])
    ][:REGIONS]:
        x, y, w, h, _ = stats[label].tolist()
        if walled(labels[y : y + h, x : x + w] == label):
            right, bottom = min(x + w + 1, calm.shape[1]), min(y + h + 1, len(calm))
            yield max(0, x - 1) * scale, max(0, y - 1) * scale, right * scale, bottom * scale


def mouths(view: View) -> Iterator[Rectangle]:
    """Boxes round what may be a well's empty part."""
    pixels = view.pixels
    for scale, limits in STEPS.items():
        height, width = pixels.shape[:2]
        if min(height, width) < NARROWEST:
            return
        stepped = steps(pixels if scale == 1 else cast(Pixels, cv2.medianBlur(pixels, 5)))
        for step in limits:
            yield from calm_regions(stepped, step, scale)
        even, half = pixels[: height // 2 * 2, : width // 2 * 2], (width // 2, height // 2)
        pixels = cast(Pixels, cv2.resize(even, half, interpolation=cv2.INTER_AREA))


def floors(view: View, mouth: Rectangle) -> list[float]:
    """Where full rows of tiles under the mouth may end."""
    x0, _, x1, y1 = map(round, mouth)
    strip = view.pixels[y1:, x0:x1]
    cell = max(2, (x1 - x0) // 6)
    if len(strip) < cell // 2 + 1:
        return []
    coarse = cv2.resize(strip, (18, len(strip)), interpolation=cv2.INTER_AREA)
    change = largest_channel(cast(Pixels, cv2.absdiff(coarse[:, 3:], coarse[:, :-3]))).mean(1)
    usual = change[: cell + 1].max()
    if usual < 12:
        return []
    ends = []
    for level, gap in ((0.2, 0.5), (0.45, 0.5), (0.2, 0.1)):
        lull = np.ones(max(1, round(gap * cell)))
        busy = np.convolve(np.append(change > level * usual, 0 * lull), lull, "valid") > 0
        ends.append(y1 + cell // 2 + int(busy[cell // 2 :].argmin()))
    return [float(end) for end in ends]


def alike(a: Rectangle, b: Rectangle, leeway: float = 1) -> bool:
    return max(abs(u - v) for u, v in zip(a, b, strict=True)) <= leeway * (1 + (a[2] - a[0]) / 30)


def oddness(box: Rectangle) -> float:
    """How far its shape is from the usual well's; infinite if no well has that shape."""
    shape = (box[3] - box[1]) / (box[2] - box[0])
    return abs(float(np.log(shape / USUAL_SHAPE))) if SQUATTEST < shape < TALLEST else np.inf


def wall_share(view: View, x: float, top: float, bottom: float) -> float:
    """The share of a side along which an edge runs."""
    if not 2 < x < view.pixels.shape[1] - 2:
        return BORDER
    strip = view.pixels[round(top) : round(bottom) : 2, max(0, round(x) - 4) : round(x) + 4]
    return float((np.ptp(strip, axis=1).max(1) > 15).mean())


def doubt(view: View, box: Rectangle) -> float:
    """Low for a large box of the usual shape, with a wall on both sides."""
    x0, y0, x1, y1 = box
    unwalled = 1 - min(wall_share(view, x, y0, y1) for x in (x0, x1))
    return oddness(box) + 1.5 * unwalled + 0.4 * float(np.log(len(view.pixels) / (y1 - y0)))


def empty_at_top(view: View, box: Rectangle) -> bool:
    """A quick test that spares other games' boards a closer look."""
    x0, y0, x1, y1 = map(round, box)
    top = view.pixels[y0 : y0 + 1 + min(y1 - y0, x1 - x0) // 3, x0:x1]
    tints = cv2.resize(top, (6, 2), interpolation=cv2.INTER_AREA).reshape(-1, 3).astype(int)
    return bool((np.abs(tints[:, None] - tints).max(-1) < 36).sum(1).max() >= 7)


def distinct(boxes: list[Rectangle]) -> list[Rectangle]:
    kept: list[Rectangle] = []
    for box in boxes:
        if not any(alike(box, other) for other in kept):
            kept.append(box)
    return kept


def by_mouth(boxes: list[Rectangle]) -> list[list[Rectangle]]:
    """Boxes that differ only in their floor, together: a full row of tiles can pass for one."""
    groups: list[list[Rectangle]] = []
    for box in boxes:
        own = [group for group in groups if alike((*box[:3], group[0][3]), group[0], 2.5)]
        if not own:
            groups.append([box])
        elif len(own[0]) < FLOORS:
            own[0].append(box)
    return groups


def likely_wells(view: View) -> list[Rectangle]:
    """The likeliest first."""
    boxes = [
        (*mouth[:3], floor)
        for mouth in distinct(list(mouths(view)))
        for floor in (mouth[3], *floors(view, mouth))
    ]
    shaped = distinct([box for box in boxes if oddness(box) < np.inf])
    return sorted(shaped, key=lambda box: doubt(view, box))


def walls(view: View) -> list[tuple[float, int, int]]:
    """The longest upright edges: x, top and bottom. Gaps are bridged, for bricks and for text."""
    height = len(view.pixels)
    marked = (view.edges[0].strength >= WALL_EDGE).view(np.uint8)
    solid = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, np.ones((height // 80 * 2 + 1, 1), np.uint8))
    long = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((height // 10 * 2 + 1, 1), np.uint8))
    _, _, stats, _ = cv2.connectedComponentsWithStats(long)
    longest = stats[1:][np.argsort(-stats[1:, cv2.CC_STAT_HEIGHT])][:WALLS].tolist()
    return [(x + width / 2 - 0.5, y, y + length) for x, y, width, length, _ in longest]


def open_wells(view: View) -> list[Rectangle]:
    """Between two walls with the same top: no region ends there if the well has no lid."""
    boxes: list[Rectangle] = []
    for (x0, top, end), (x1, other_top, other_end) in combinations(sorted(walls(view)), 2):
        if x1 - x0 >= NARROWEST and abs(top - other_top) < (x1 - x0) / 12:
            y0 = max(top, other_top) + WALL_BLUR * (top > 0)
            ends = (y - WALL_BLUR * (y < len(view.pixels)) for y in (end, other_end))
            boxes += [(x0, y0, x1, y1) for y1 in ends]
    return sorted(distinct([box for box in boxes if oddness(box) < 0.7]), key=oddness)
