"""Sorting tiles into an unknown number of colours, in CIELAB, with a doubt for each tile.

A *look* is what was measured of one tile: one Lab colour, or several (rings, patches, quantiles).
The distance between two looks is the root mean square of their colours' ΔE.
"""

from dataclasses import dataclass
from string import ascii_lowercase

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridsight.engine import limits

Floats = NDArray[np.float32]
Labels = NDArray[np.intp]

APART = 9.0  # the ΔE under which two shades are one colour; JPEG moves a tile by up to 5
# One colour under uneven light, cut in two, gives halves 1.7 of their summed deviations apart.
DEVIATIONS = 2.7
NOISES = 2.5  # and colours lie this many times further apart than tiles do from their own
SURE = 0.5  # a tile of less confidence is doubtful
SEEDS = 30  # sorting starts from at most this many small heaps

# The colours that the letters from "a" are drawn in, so that a redrawn board resembles its picture.
NAMESAKES = (
    (232, 72, 72), (62, 134, 240), (246, 204, 56), (58, 184, 104), (172, 98, 228),
    (72, 214, 222), (246, 140, 44), (246, 150, 196), (226, 228, 236), (140, 96, 60),
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Clusters:
    labels: Labels  # each tile's cluster, numbered from the most frequent
    centres: Floats  # each cluster's mean look
    confidence: Floats  # of each tile: 0 is a toss-up, 1 is certain

    @property
    def count(self) -> int:
        return len(self.centres)

    @property
    def sizes(self) -> Labels:
        return np.bincount(self.labels, minlength=self.count)

    @property
    def doubtful(self) -> NDArray[np.bool_]:
        return self.confidence < SURE

    def match(self, looks: ArrayLike) -> tuple[Labels, Floats]:
        """The nearest cluster of each further tile, such as a queue's, and its confidence."""
        far = distances(looks, self.centres)
        labels = far.argmin(axis=1)
        return labels, margins(far, labels, distances(self.centres, self.centres))


def lab(rgb: ArrayLike) -> Floats:
    """sRGB from 0 to 255, along a last axis, as CIELAB with L from 0 to 100."""
    values = np.asarray(rgb, np.float32) / np.float32(255)
    if not values.size:
        return values
    # Not cv2.cvtColor, whose first call builds tables for 0.1 s: this takes 0.2 ms a thousand.
    curved = cv2.pow((values.reshape(-1, 3) + 0.055) / 1.055, 2.4)
    linear = np.where(values <= 0.04045, values / 12.92, curved.reshape(values.shape))
    to_xyz = [[0.4339, 0.2126, 0.0178], [0.3762, 0.7152, 0.1095], [0.1899, 0.0722, 0.8727]]
    xyz = linear @ np.array(to_xyz, np.float32)
    bent = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    to_lab = np.array([[0, 500, 0], [116, -500, 200], [0, 0, -200]], np.float32)
    return np.asarray(bent @ to_lab - np.array([16, 0, 0], np.float32), np.float32)


def as_points(looks: ArrayLike) -> Floats:
    """Looks as rows, scaled so that plain distance is the root mean square of ΔE."""
    array = np.asarray(looks, np.float32)
    length = int(np.prod(array.shape[1:]))
    return array.reshape(len(array), length) * np.float32(np.sqrt(3 / max(length, 3)))


def between(points: Floats, others: Floats) -> Floats:
    squares = (points**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * points @ others.T
    return np.asarray(np.sqrt(np.maximum(squares, 0)), np.float32)


def distances(looks: ArrayLike, others: ArrayLike) -> Floats:
    """From each look (rows) to each of the others (columns)."""
    return between(as_points(looks), as_points(others))


def cluster(
    looks: ArrayLike, most: int = limits.COLOURS, least: int = 1, apart: float = APART
) -> Clusters:
    """Sort looks (n × 3, or n × … × 3) into `least` to `most` clusters.

    Small heaps are joined, nearest first, until all that remain are clearly apart. A tile is
    doubtful if it lies between clusters or far from its own, or if its heap nearly stayed apart or
    was joined only to keep to `most`. A single tile may be a cluster: see `Clusters.sizes`.
    """
    array = np.asarray(looks, np.float32)
    if not len(array):
        return Clusters(np.zeros(0, np.intp), array, np.zeros(0, np.float32))
    points = as_points(array)
    labels = heaps(points, apart / 3, max(SEEDS, most))
    forced = np.zeros(len(points), bool)
    while labels.max() >= max(least, 1):
        gaps, blur = separation(points, labels)
        joinable = gaps < np.maximum(blur, apart)
        if not joinable.any() and labels.max() < most:
            break
        choice = np.where(joinable, gaps, np.inf) if joinable.any() else gaps
        a, b = np.unravel_index(choice.argmin(), gaps.shape)
        smaller = min(labels == a, labels == b, key=np.count_nonzero)
        forced[(labels == a) | (labels == b)] &= not joinable.any()
        forced[smaller] |= gaps[a, b] > max(blur[a, b], 0.7 * apart)
        labels = renumbered(np.where(labels == b, a, labels))
    labels = by_frequency(renumbered(between(points, means(points, labels)).argmin(axis=1)))
    sureness = confidence(points, labels, apart)
    sureness[forced] = np.minimum(sureness[forced], 0.8 * SURE)
    centres = means(array.reshape(len(array), -1), labels).reshape(-1, *array.shape[1:])
    return Clusters(labels, centres, sureness)


def heaps(points: Floats, radius: float, most: int) -> Labels:
    """Cover the points with small heaps, each begun at the point furthest from all before."""
    labels = np.zeros(len(points), np.intp)
    nearest = np.linalg.norm(points - points[0], axis=1)
    for label in range(1, most):
        if nearest.max() <= radius:
            break
        far = np.linalg.norm(points - points[nearest.argmax()], axis=1)
        labels[far < nearest] = label
        nearest = np.minimum(nearest, far)
    return labels


def averaging(labels: Labels) -> Floats:
    """The matrix that takes the mean over each cluster."""
    members = (labels == np.arange(labels.max() + 1)[:, None]).astype(np.float32)
    return np.asarray(members / members.sum(axis=1, keepdims=True), np.float32)


def means(points: Floats, labels: Labels) -> Floats:
    return averaging(labels) @ points


def separation(points: Floats, labels: Labels) -> tuple[Floats, Floats]:
    """For each pair of clusters: their distance, and the distance that their spread explains."""
    average = averaging(labels)
    centres = average @ points
    gaps = between(centres, centres)
    np.fill_diagonal(gaps, np.inf)
    offsets = points - centres[labels]
    along = offsets @ centres.T
    along -= along[np.arange(len(points)), labels][:, None]
    deviation = np.sqrt(average @ along**2) / np.maximum(gaps, 1e-3)  # toward the other cluster
    noise = np.sqrt((offsets**2).sum() / max(len(points) - len(centres), 1))
    return gaps, np.maximum(DEVIATIONS * (deviation + deviation.T), NOISES * noise)


def renumbered(labels: Labels) -> Labels:
    return np.asarray((np.cumsum(np.bincount(labels) > 0) - 1)[labels], np.intp)


def by_frequency(labels: Labels) -> Labels:
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def margins(far: Floats, labels: Labels, gaps: Floats) -> Floats:
    """1 at a cluster's centre, 0 halfway to another or far from all."""
    each = np.arange(len(labels))
    lead = (far - far[each, labels][:, None]) / np.maximum(gaps[labels], 1e-3)
    lead[each, labels] = 1
    return np.asarray(lead.min(axis=1).clip(0, 1), np.float32)


def confidence(points: Floats, labels: Labels, apart: float) -> Floats:
    centres = means(points, labels)
    far = between(points, centres)
    own = far[np.arange(len(points)), labels]
    stray = max(1.5 * apart, 4 * float(np.median(own)))  # a tile this far out is doubtful
    belonging = 1 / (1 + (own / stray) ** 4)
    sureness = margins(far, labels, between(centres, centres))
    return np.asarray(np.minimum(sureness, belonging), np.float32)


def letters(colours: ArrayLike, among: int = len(NAMESAKES)) -> str:
    """A letter for each of up to ten Lab colours, from the first `among`: its like's, if free."""
    wanted = np.asarray(colours, np.float32).reshape(-1, 3)
    far = distances(wanted, lab(NAMESAKES[: max(among, len(wanted))]))
    names = [""] * len(wanted)
    for _ in wanted:
        colour, letter = np.unravel_index(far.argmin(), far.shape)
        names[colour] = ascii_lowercase[letter]
        far[colour], far[:, letter] = np.inf, np.inf
    return "".join(names)
