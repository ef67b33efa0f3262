"""Sorting tiles into kinds by clustering: a colour means something only within one picture."""

from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from gridsight.engine import limits
from gridsight.vision.cells import Indices
from gridsight.vision.context import SAME_KIND
from gridsight.vision.crops import Floats
from gridsight.vision.layers import sigmoid, squared_distances
from gridsight.vision.sampling import cone

HUE_STEP = 0.06  # chroma × radians of hue, from which tiles begin to be of two kinds
SEEDS = 24  # clustering starts from at most this many tight groups

# The colours that the letters from "a" are drawn in, so that a redrawn board resembles its picture.
NAMESAKES = (
    (232, 72, 72), (62, 134, 240), (246, 204, 56), (58, 184, 104), (172, 98, 228),
    (72, 214, 222), (246, 140, 44), (246, 150, 196), (226, 228, 236), (140, 96, 60),
)  # fmt: skip


@dataclass(frozen=True)
class Kinds:
    labels: Indices
    chance: Floats  # that each tile is like those of its kind, and unlike all others


def averaging(labels: Indices) -> Floats:
    """The matrix that takes the mean over each cluster."""
    members = np.unique(labels)[:, None] == labels
    return np.asarray(members / members.sum(1, keepdims=True), np.float32)


def cluster(apart: Floats, most: int = limits.COLOURS) -> Kinds:
    """Average linkage on the chance that two tiles are alike, given how far `apart` they are."""
    if not len(apart):
        return Kinds(np.zeros(0, np.int64), np.zeros(0, np.float32))
    seeds = [0]
    while len(seeds) < SEEDS and (nearest := apart[seeds].min(0)).max() > SAME_KIND / 8:
        seeds.append(int(nearest.argmax()))
    labels, alike = apart[seeds].argmin(0), sigmoid(SAME_KIND - apart)
    while True:
        labels = np.unique(labels, return_inverse=True)[1]
        means = averaging(labels)
        likeness = means @ alike  # clusters × tiles
        between = np.triu(likeness @ means.T + 1e-9, 1)
        if between.max() < 0.5 and len(means) <= most:
            break
        first, second = divmod(int(between.argmax()), len(means))
        labels[labels == second] = first
    own = np.arange(len(means))[:, None] == labels
    return Kinds(labels, np.where(own, likeness, 1 - likeness).min(0))


def hue_distances(colours: Floats) -> Floats:
    """Between each two colours: the angle of their hues, times their chroma."""
    x, y, _ = cone(colours).T
    chroma = np.hypot(x, y)
    squares = 2 * (np.outer(chroma, chroma) - np.outer(x, x) - np.outer(y, y))
    return np.asarray(np.sqrt(np.maximum(squares, 0)), np.float32)


def letters(kinds: Kinds, colours: Floats, among: int = len(NAMESAKES)) -> list[str]:
    """Each tile's letter, from the first `among`: that of the like of its kind's RGB, if free."""
    if not len(colours):
        return []
    means = averaging(kinds.labels) @ colours
    far = squared_distances(means, np.array(NAMESAKES[: max(among, len(means))], np.float32))
    names = [""] * len(means)
    for _ in means:
        kind, letter = divmod(int(far.argmin()), far.shape[1])
        names[kind] = ascii_lowercase[letter]
        far[kind], far[:, letter] = np.inf, np.inf
    return [names[label] for label in kinds.labels]
