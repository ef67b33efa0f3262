"""Sorting a board's tiles into colours, a highlighted group and a tile under a pointer too."""

from dataclasses import dataclass

import numpy as np

from gridsight.engine import limits
from gridsight.vision import cells
from gridsight.vision.colours import (
    APART,
    SURE,
    Clusters,
    Floats,
    Labels,
    cluster,
    distances,
    lab,
    means,
    renumbered,
)
from gridsight.vision.samegame.masks import NO_KIND, Mask, components, touching
from gridsight.vision.samegame.survey import OPPOSITE, RIM, Survey

SPARE = 5  # clusters beyond the most colours, for highlights and pointers
SCATTERED = 3  # patches that a colour has on a board where one in a single patch stands out
SPLINTER = 0.35  # the share of a usual colour's tiles under which a cluster may be part of one
SAME_HUE = 22  # degrees
UNSURE = 0.6 * SURE
BLACK_LEVEL = np.array([16, 0, 0], np.float32)


@dataclass(frozen=True, eq=False)
class Palette:
    colour: Labels  # of each cell; −1 where there is no tile
    confidence: Floats
    lit: Mask  # tiles that were taken for another look of a colour

    @property
    def numbers(self) -> list[int]:
        return [int(number) for number in np.unique(self.colour[self.colour >= 0])]

    def merge(self, patch: Mask, into: int, sure: bool) -> None:
        self.colour[patch], self.lit[patch] = into, True
        self.confidence[patch] = 1.4 * SURE if sure else UNSURE


def tint(looks: Floats) -> Floats:
    """The Lab colour of the more colourful half of some tiles' samples."""
    samples = looks.reshape(-1, 3)
    chroma = np.hypot(samples[:, 1], samples[:, 2])
    return np.asarray(samples[chroma >= np.median(chroma)].mean(axis=0), np.float32)


def hue_gap(a: Floats, b: Floats) -> float:
    """Degrees. A highlight changes a tile's lightness and saturation, but seldom its hue."""
    greys = [np.hypot(*colour[1:]) < 8 for colour in (a, b)]
    if any(greys):
        return 0 if all(greys) else 90
    return float(abs(np.degrees(np.angle(complex(*a[1:]) / complex(*b[1:])))))


def mend_single(survey: Survey, palette: Palette, patch: Mask, colours: list[int]) -> None:
    """A tile like no other is a usual one that is partly covered, or else a colour's last."""
    centres = np.array([survey.looks[palette.colour == n].mean(axis=0) for n in colours])
    apart = np.sort(np.linalg.norm(centres - survey.looks[patch], axis=-1))
    far = apart[:, apart.shape[1] // 3]
    nearest, *others = np.sort(far)
    if nearest < 2 * APART or (palette.colour >= 0).sum() > 12 * len(colours):
        sure = nearest < APART and min(others, default=np.inf) > max(2 * APART, 3 * nearest)
        palette.merge(patch, colours[far.argmin()], sure)
    else:
        palette.confidence[patch] = UNSURE


def mend_group(survey: Survey, palette: Palette, patch: Mask, colours: list[int]) -> None:
    """A look that one group alone has is a highlight, of a colour that does not touch the group."""
    possible = sorted(set(colours) - set(palette.colour[touching(patch)].tolist()))
    if not possible:
        return
    own = tint(np.hstack([survey.looks[patch], lab(cells.sampled(survey.patches[patch], RIM))]))
    gaps = np.array([hue_gap(own, tint(survey.looks[palette.colour == n])) for n in possible])
    alike = gaps < SAME_HUE
    crowded = (palette.colour >= 0).sum() - patch.sum() > 12 * len(colours)
    if alike.any() or crowded:
        palette.merge(patch, possible[gaps.argmin()], sure=crowded and alike.sum() == 1)
    else:
        palette.confidence[patch] = UNSURE


def off_kind(values: Floats, kind: Labels) -> Floats:
    """Each row less the mean of its kind; 0 where it has none."""
    labels, rows = renumbered(kind - NO_KIND), values.reshape(len(values), -1)
    offsets = (rows - means(rows, labels)[labels]) * (kind != NO_KIND)[:, None]
    return np.asarray(offsets.reshape(values.shape), np.float32)


def levelled(looks: Floats, kind: Labels, places: Floats) -> Floats:
    """The looks as under even light, which scales L + 16, a and b alike."""
    y, x = ((places - places.mean(axis=0)) / (np.ptp(places, axis=0) + 1)).T
    terms = np.stack([x, y, x * x, y * y, x * y], axis=1).astype(np.float32)
    lit = looks + BLACK_LEVEL
    spread, light = off_kind(terms, kind), off_kind(np.log(lit[..., 0].mean(axis=1)), kind)
    slopes = np.linalg.solve(spread.T @ spread + 0.05 * np.eye(5), spread.T @ light)
    return np.asarray(lit / np.exp(terms @ slopes)[:, None, None] - BLACK_LEVEL, np.float32)


def steadied(looks: Floats, kind: Labels) -> Floats:
    """The looks, with less weight where tiles of one kind differ: at rims, and on the backdrop.

    Opposite samples are averaged first, which cancels most of a small error in the lattice.
    """
    looks = (looks + looks[:, OPPOSITE]) / 2
    weights = 1 / (np.linalg.norm(off_kind(looks, kind), axis=-1).mean(axis=0) + 2)
    return np.asarray(looks * (weights / np.sqrt((weights**2).mean()))[:, None], np.float32)


def without_splinters(found: Clusters, looks: Floats) -> tuple[Labels, Floats]:
    """Give a few tiles that lie near a colour, but far from all others, to that colour."""
    labels, confidence = found.labels.copy(), found.confidence.copy()
    main = found.sizes >= SPLINTER * np.median(found.sizes[found.labels])
    far = distances(found.centres, found.centres[main])
    nearest, sureness = Clusters(labels, found.centres[main], confidence).match(looks)
    for number in np.flatnonzero(~main if main.sum() > 1 else []):
        first, second = np.sort(far[number])[:2]
        if first < min(0.5 * second, 3 * APART):
            own = found.labels == number
            labels[own], confidence[own] = np.flatnonzero(main)[nearest[own]], sureness[own]
            if first > 2 * APART or len(looks) < 12 * main.sum():  # it may be a colour's last tiles
                confidence[own] = UNSURE
    return renumbered(labels), confidence


def trust_lit_groups(palette: Palette) -> None:
    """A whole group that nearly made a colour of its own, and no other tile, is a lit one."""
    unsure = palette.confidence < SURE
    if unsure.sum() > 1 and palette.confidence[unsure].min() > UNSURE:
        numbers, _ = components(palette.colour == palette.colour[unsure][0])
        if ((numbers == numbers[unsure][0]) == unsure).all():
            palette.merge(unsure, palette.colour[unsure][0], sure=True)


def doubt_partly_lit(palette: Palette, tiles: Mask, clusters: Labels) -> None:
    """A highlight covers a whole group. One that covers a part may be of another colour."""
    for number in np.flatnonzero(np.bincount(clusters) > 1):
        patch = np.zeros_like(tiles)
        patch[tiles] = clusters == number
        joined = palette.colour[patch][0] in palette.colour[touching(patch)]
        if joined and len(components(patch)[1]) == 2:
            palette.confidence[patch] = UNSURE


def sort_tiles(survey: Survey, tiles: Mask, kind: Labels) -> Palette:
    places = np.argwhere(tiles).astype(np.float32)
    looks = steadied(levelled(survey.looks[tiles], kind[tiles], places), kind[tiles])
    found = cluster(looks, most=limits.COLOURS + SPARE)
    labels, confidence = without_splinters(found, looks)
    palette = Palette(np.full(tiles.shape, -1), np.ones(tiles.shape, "f4"), np.zeros_like(tiles))
    palette.colour[tiles], palette.confidence[tiles] = labels, confidence
    trust_lit_groups(palette)
    doubt_partly_lit(palette, tiles, found.labels)
    sizes = np.bincount(labels)
    patches = [len(components(palette.colour == n)[1]) - 1 for n in range(len(sizes))]
    colours = [number for number, count in enumerate(patches) if count > 1]
    if not colours or np.median([patches[number] for number in colours]) < SCATTERED:
        return palette
    for number, size in enumerate(sizes):
        if patches[number] == 1:
            mend = mend_single if size == 1 else mend_group
            mend(survey, palette, palette.colour == number, colours)
        elif size < 0.2 * np.median(sizes[colours]):
            palette.confidence[palette.colour == number] = UNSURE
    return palette
