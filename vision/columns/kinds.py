"""Telling tiles apart: by colour, and within one colour by shape."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridsight.engine import limits
from gridsight.engine.columns import DIFFICULTIES
from gridsight.vision.cells import Floats
from gridsight.vision.colours import Labels, between, cluster, distances, lab, letters
from gridsight.vision.columns.contents import INNER, SIDE, UNLIKE, apart
from gridsight.vision.picture import Pixels

# ΔE. A well holds few tiles, too few to measure their noise, and a game's colours lie far apart.
APART = 14.0
NEAR = 1.35  # times that: two colours so close may be one
# Shares of a tile's contrast, as the root mean square over its pixels. Two copies of one tile are
# up to 0.24 apart, a triangle and a square 0.35. A shape of only one tile must differ by more.
OTHER_SHAPE, ODD_SHAPE = (0.25, 0.42), 0.5
# Once a game is seen to tell kinds by shape, less is enough: a disc and a hexagon are 0.16 apart.
FINER_SHAPE = 0.15
USUAL_KINDS = 7  # with more, a kind of one tile is likely a misreading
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
    # Sampling falls differently on each tile's outline, which this slight blur hides.
    form = (form[:, 1:, 1:] + form[:, 1:, :-1] + form[:, :-1, 1:] + form[:, :-1, :-1]) / 4
    span = SIDE - 3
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


def split_by_shape(colours: Labels, gaps: Floats, judges: int, most: float = 0) -> Labels:
    """The first `judges` tiles settle which shapes there are; the others choose among them.

    Tiles of one shape differ by less than `most`, if given, or else by what their noise explains.
    """
    if judges < 2:
        return colours
    gaps = np.where(colours[:, None] == colours, gaps, np.inf)
    among = gaps[:judges, :judges] + np.diag(np.full(judges, np.inf))
    nearest = among.min(1)
    noise = np.median(nearest[np.isfinite(nearest)]) if np.isfinite(nearest).any() else np.inf
    alike = (among < (most or np.clip(4 * noise, *OTHER_SHAPE))) | np.eye(judges, dtype=bool)
    close = np.flatnonzero(nearest < (most or ODD_SHAPE))
    alike[close, among[close].argmin(1)] = True
    labels, beside = linked(alike | alike.T), gaps[judges:, :judges]
    chosen = np.where(np.isinf(beside.min(1)), judges + colours[judges:], labels[beside.argmin(1)])
    return np.asarray(np.unique([*labels, *chosen], return_inverse=True)[1], np.intp)


def shapes_of(colours: Labels, gaps: Floats, judges: int) -> tuple[Labels, NDArray[np.bool_]]:
    """Each tile's kind, and whether a slightly stricter or laxer eye would sort it otherwise."""
    coarse = split_by_shape(colours, gaps, judges)
    kinds = np.flatnonzero(np.bincount(coarse) > 1)
    if len(kinds) == len(np.unique(colours[np.isin(coarse, kinds)])):  # no colour has two
        return coarse, np.zeros(len(colours), bool)
    strict, fine, lax = (
        split_by_shape(colours, gaps, judges, factor * FINER_SHAPE) for factor in (0.8, 1, 1.25)
    )
    return fine, np.bincount(strict)[strict] != np.bincount(lax)[lax]


def kinds_of(faces: Faces, settled: int, flying: int, pitch: float) -> Kinds:
    """The settled tiles come first, then the falling ones. A cell is `pitch` pixels wide."""
    small = max(1.0, 16 / pitch)  # compression smears the colours and shapes of small tiles
    looks, gap = faces.looks(), APART * small**0.5
    colours = cluster(looks, apart=gap)
    confidence, labels = colours.confidence.copy(), colours.labels
    near = np.tril(distances(colours.centres, colours.centres) < NEAR * gap, -1).any(1)
    confidence[near[labels] & (colours.sizes[labels] < 3)] = UNSURE
    # A falling piece may be lit up, and the next lies on another background: neither is trusted
    # to show a new shape while there are colours enough to tell the kinds by.
    judges = settled + flying * (colours.count < min(DIFFICULTIES.values()))
    shapes, wavering = shapes_of(labels, shape_gaps(faces) / small, judges)
    confidence[wavering] = UNSURE
    sizes = np.bincount(shapes)[shapes]
    by_shape = sizes < colours.sizes[labels]
    if shapes.max() >= limits.COLOURS:
        confidence[by_shape] = UNSURE
    else:
        confidence[by_shape & (sizes == 1)] = UNSURE  # it may only glint
        labels = shapes
    count = int(labels.max()) + 1
    if count > USUAL_KINDS:
        confidence[np.bincount(labels)[labels] == 1] = UNSURE
    names = letters([looks[labels == kind, 1].mean(0) for kind in range(count)], max(6, count))
    return Kinds("".join(names[kind] for kind in labels), confidence, by_shape)
