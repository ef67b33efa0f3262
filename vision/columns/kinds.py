"""Telling tiles apart: by colour, and within one colour by shape."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine import limits
from vision.cells import Floats
from vision.colours import Labels, between, cluster, distances, lab, letters
from vision.columns.contents import INNER, SIDE, UNLIKE, apart
from vision.picture import Pixels

# ΔE. A well holds few tiles, too few to measure their noise, and a game's colours lie far apart.
APART = 14.0
NEAR = 1.35  # times that: two colours so close may be one
OTHER_SHAPE = 0.42  # of a tile's contrast, as the root mean square over its pixels
UNSURE = 0.3  # the confidence of a tile that may be of another kind


@dataclass(frozen=True, eq=False)
class Faces:
    """Tiles' pictures, and which of their pixels are tile and not background."""

    pixels: Pixels  # tiles × SIDE × SIDE × RGB
    own: NDArray[np.bool_]

    @classmethod
    def on(cls, pixels: Pixels, *grounds: Floats) -> "Faces":
        """Each ground is a colour, or one for each tile."""
        values = pixels.astype(np.float32)
        gap = np.min([apart(values, ground[..., None, None, :]) for ground in grounds], axis=0)
        strong = np.sort(gap[:, INNER, INNER].reshape(len(gap), -1))[:, -12, None, None]
        return cls(pixels, gap >= np.minimum(strong, np.maximum(UNLIKE, 0.45 * strong)))

    @classmethod
    def joined(cls, *some: "Faces") -> "Faces":
        pixels, own = zip(*((faces.pixels, faces.own) for faces in some), strict=True)
        return cls(np.concatenate(pixels), np.concatenate(own))

    def __len__(self) -> int:
        return len(self.pixels)

    def looks(self) -> Floats:
        """Each tile's mean colour, and that of its most vivid pixels, wherever they lie."""
        pixels = self.pixels[:, INNER, INNER].reshape(len(self), -1, 3).astype(np.float32)
        own = self.own[:, INNER, INNER].reshape(len(self), -1, 1)
        vivid = own * (np.ptp(pixels, axis=-1, keepdims=True) + 8) ** 2
        return lab(np.stack([(pixels * w).sum(1) / w.sum(1) for w in (own, vivid)], axis=1))


@dataclass(frozen=True, eq=False)
class Kinds:
    names: str  # a letter for each tile
    confidence: Floats
    by_shape: NDArray[np.bool_]


def shape_gaps(faces: Faces) -> Floats:
    """How unlike each two tiles' shapes are, at the best of nine small shifts."""
    light = faces.pixels.max(-1).astype(np.float32) + faces.pixels.min(-1)
    usual = (light * faces.own).sum((1, 2)) / faces.own.sum((1, 2))
    form = faces.own * np.clip(light / (usual[:, None, None] + 1), 0.3, 1.7)
    span = SIDE - 2
    views = [
        form[:, y : y + span, x : x + span].reshape(len(form), -1).astype(np.float32) / span
        for y in range(3)
        for x in range(3)
    ]
    gaps = np.min([between(views[4], view) for view in views], axis=0)
    return np.asarray(np.minimum(gaps, gaps.T), np.float32)


def linked(alike: NDArray[np.bool_]) -> Labels:
    """For each tile, the first one that it reaches from like to like."""
    labels = np.arange(len(alike))
    while ((lower := np.where(alike, labels, labels[:, None]).min(1)) < labels).any():
        labels = lower
    return labels


def split_by_shape(colours: Labels, gaps: Floats, in_well: int) -> Labels:
    """The next piece's tiles lie on another background, so they only choose among the shapes."""
    gaps = np.where(colours[:, None] == colours, gaps, np.inf)
    own = gaps[:in_well, :in_well]
    labels = linked(own < OTHER_SHAPE)
    others = own + np.diag(np.full(in_well, np.inf))
    odd = (np.bincount(labels)[labels] == 1) & (others.min(1) < 1.3 * OTHER_SHAPE)
    alike = own < OTHER_SHAPE  # one tile alone needs a clearer difference
    alike[odd, others[odd].argmin(1)] = True
    labels = linked(alike | alike.T)
    beside = gaps[in_well:, :in_well]
    chosen = np.where(
        np.isinf(beside.min(1)), in_well + colours[in_well:], labels[beside.argmin(1)]
    )
    return np.asarray(np.unique([*labels, *chosen], return_inverse=True)[1], np.intp)


def kinds_of(faces: Faces, in_well: int, pitch: float) -> Kinds:
    """The first `in_well` faces lie in the well, whose cells are `pitch` pixels wide."""
    small = max(1.0, 16 / pitch)  # compression smears the colours and shapes of small tiles
    looks, gap = faces.looks(), APART * small**0.5
    colours = cluster(looks, apart=gap)
    confidence, labels = colours.confidence.copy(), colours.labels
    near = np.tril(distances(colours.centres, colours.centres) < NEAR * gap, -1).any(1)
    confidence[near[labels] & (colours.sizes[labels] < 3)] = UNSURE
    shapes = split_by_shape(labels, shape_gaps(faces) / small, in_well)
    sizes = np.bincount(shapes)[shapes]
    by_shape = sizes < colours.sizes[labels]
    if shapes.max() >= limits.COLOURS:
        confidence[by_shape] = UNSURE
    else:
        confidence[by_shape & (sizes == 1)] = UNSURE  # it may only glint
        labels = shapes
    count = int(labels.max()) + 1
    names = letters([looks[labels == kind, 1].mean(0) for kind in range(count)], max(6, count))
    return Kinds("".join(names[kind] for kind in labels), confidence, by_shape)
