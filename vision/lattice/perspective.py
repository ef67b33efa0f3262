"""Straightening a photo of a screen, by the two points at which its lines meet."""

from typing import cast

import cv2
import numpy as np

from gridsight.vision.lattice.edges import Reals, View, plain_view
from gridsight.vision.picture import Picture, Pixels

SHORTEST = 12  # pixels of the working copy
LONGEST_TRIED = 28  # segments whose pairs propose a meeting point
# Along their better axis, 0.3 to 0.7 of a screenshot's strong edges are exact, and 0.05 to 0.24
# of a photo's.
STRAIGHT_SHARE = 0.28
BOLD = 30  # grey levels
CLEARER = 1.3  # by this much a tilt must beat none: the rims of balls line up by chance


def is_straight(view: View) -> bool:
    """Are the edges exactly level and upright, as only a screenshot's are?"""
    dx, dy = map(np.abs, cv2.spatialGradient(cv2.cvtColor(view.pixels, cv2.COLOR_RGB2GRAY)))
    shares = []
    for own, other in ((dx, dy), (dy, dx)):
        strong = (own > 60) & (own > 2 * other)
        exact = strong & (other <= own >> 7)
        shares.append((np.count_nonzero(exact) + 1) / (np.count_nonzero(strong) + 1))
    return bool(max(shares) >= STRAIGHT_SHARE and min(shares) >= STRAIGHT_SHARE / 5)


def meeting_point(segments: Reals, weights: Reals, axis: int, pixel: float) -> Reals | None:
    """The homogeneous point at which most segments aim. Each is (x0, y0, x1, y1)."""
    if len(segments) < 4:
        return None
    starts, ends = (np.insert(segments[:, i : i + 2], 2, 1, axis=1) for i in (0, 2))
    lines, middles = np.cross(starts, ends), (starts + ends)[:, :2] / 2

    def agreement(points: Reals) -> Reals:
        """Near 1 where turning a segment toward a point moves its ends by under a pixel."""
        distances = np.linalg.norm(points[:, None, :2] - middles * points[:, None, 2:], axis=-1)
        misses = (points @ lines.T) / (distances + 1e-12) / pixel
        return np.asarray(1 / (1 + misses**2) ** 2, np.float64)

    longest = lines[np.argsort(-weights)[:LONGEST_TRIED]]
    first, second = np.triu_indices(len(longest), 1)
    points = np.cross(longest[first], longest[second])
    points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-12
    points = points[np.abs(points[:, 2]) < 0.6]  # a nearer one would fold the picture over
    if not len(points):
        return None
    point = points[(agreement(points) @ weights).argmax()]
    for _ in range(4):
        agreeing = agreement(point[None])[0] * weights
        point = np.linalg.eigh((lines.T * agreeing) @ lines)[1][:, 0]
    tilted, straight = agreement(np.stack([point, np.eye(3)[axis]])) @ weights
    clearer = tilted > CLEARER * straight and abs(point[2]) < 0.6
    return np.asarray(point if clearer else np.eye(3)[axis], np.float64)


def boldness(grey: Pixels, segments: Reals) -> Reals:
    """The step across each segment, up to 1. Moiré and a table's grain make long, faint ones."""
    steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    middles = (segments[:, :2] + segments[:, 2:]) / 2
    x, y = middles.astype(int).clip(0, np.subtract(grey.shape[::-1], 1)).T
    return np.asarray(np.minimum(steps[y, x] / BOLD, 1) ** 2, np.float64)


def straightened_view(picture: Picture) -> View | None:
    """None where the picture is straight already, or has no lines to go by."""
    plain = picture.once(plain_view)
    if min(plain.pixels.shape[:2]) < 4 * SHORTEST or is_straight(plain):
        return None
    grey = cast(Pixels, cv2.cvtColor(plain.pixels, cv2.COLOR_RGB2GRAY))
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, quant=1.0).detect(grey)[0]
    if found is None:
        return None
    height, width = grey.shape
    half = max(width, height) / 2
    ends = found.reshape(-1, 4).astype(np.float64)
    dx, dy = np.abs(ends[:, 2:] - ends[:, :2]).T
    segments, lengths = (ends - (width / 2, height / 2) * 2) / half, np.hypot(dx, dy)
    weights, long = lengths * boldness(grey, ends), lengths >= SHORTEST
    across, down = (
        meeting_point(segments[family], weights[family], axis, 1 / half)
        for axis, family in enumerate((long & (dy < 0.7 * dx), long & (dx < 0.7 * dy)))
    )
    if across is None or down is None or min(abs(across[0]), abs(down[1])) < 0.5:
        return None
    axes = [p / np.hypot(p[0], p[1]) * np.sign(p[i]) for i, p in enumerate((across, down))]
    tilt = np.stack([*axes, np.array([0.0, 0, 1])], axis=1)
    if np.abs(tilt - np.eye(3)).max() < 0.003:
        return None
    centred = np.array([[half, 0, width / 2], [0, half, height / 2], [0, 0, 1]])
    matrix = centred @ tilt @ np.linalg.inv(centred)
    pixels = cv2.warpPerspective(
        plain.pixels,
        matrix,
        (width, height),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return View(cast(Pixels, pixels), plain.matrix @ matrix)
