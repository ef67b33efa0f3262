"""Telling tiles from the background and from all that surrounds the board.

No colour or shape marks a tile, since flat squares look just like a flat background. Gravity does:
tiles lie under other tiles, well mixed, on one floor. The background lies under nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.colours import APART, Floats, Labels, distances
from vision.samegame.survey import NO_KIND, SHAPE, Mask, Survey, components, some_of, touching

MISS = 1.5  # what a cell that is no tile costs a stack, where a tile brings 1
SMALL_PATCH = 12  # cells
HUGE_PATCH = 150  # no group is this large, but a page of a tile's colour is
WIDESPREAD = 4  # cells of a kind outside the board
FLAT = 0.08  # the mean strength of edges under which a cell has no shape
SAME_SHAPE = 0.17  # the root mean square difference of two cells' edges


@dataclass(frozen=True, eq=False)
class Stacks:
    """Masks over the survey's cells."""

    tiles: Mask
    unsure: Mask  # cells that may or may not hold a tile
    cut_off: bool  # a line of what may be tiles lies along the board
    scattered: bool = True  # the colours were found well mixed, as other games seldom have them

    @property
    def window(self) -> tuple[slice, slice]:
        rows, columns = np.nonzero(self.tiles)
        return slice(rows.min(), rows.max() + 1), slice(columns.min(), columns.max() + 1)


def above(values: NDArray[Any], beyond: object) -> NDArray[Any]:
    return np.vstack([np.full_like(values[:1], beyond), values[:-1]])


def buried(tiles: Mask) -> Mask:
    """The cells that have a tile somewhere above them."""
    return np.asarray(above(np.maximum.accumulate(tiles), False))


def patch_sizes(kind: Labels) -> Labels:
    sizes = np.zeros_like(kind)
    for number in np.flatnonzero(np.bincount(kind[kind != NO_KIND])):
        numbers, counts = components(kind == number)
        sizes += counts[numbers]
    return sizes


def per_kind(kind: Labels, weights: NDArray[Any]) -> Floats:
    """For each cell, the sum of the weights over its kind."""
    sums = np.bincount(kind.ravel() + 1, weights.ravel())
    sums[0] = 0
    return np.asarray(sums[kind + 1], np.float32)


def by_shape(survey: Survey, kind: Labels, core: Mask) -> Labels:
    """Where each kind of tile has one shape, part it from what only has its colour.

    That is how white balls are told from a white page. Tiles that merge have no one shape.
    """
    tiles = mixed(kind, patch_sizes(kind), core)
    if not tiles.any():
        return kind
    usual = np.zeros((kind.max() + 1, SHAPE**2), np.float32)
    for number in np.unique(kind[tiles]):
        usual[number] = np.median(survey.shapes[tiles & core & (kind == number)], axis=0)
    off = np.sqrt(((survey.shapes - usual[kind]) ** 2).mean(axis=-1))
    spread = float(np.quantile(off[tiles & core], 0.75))
    if spread > 0.5 * SAME_SHAPE:
        return kind
    other = (per_kind(kind, tiles) > 0) & (off > max(SAME_SHAPE, 3 * spread))
    plain = survey.shapes.mean(axis=-1) < 0.5 * usual[kind].mean(axis=-1)
    return np.where(other, np.where(plain, kind + kind.max() + 1, NO_KIND), kind)


def without_plain(survey: Survey, kind: Labels) -> Labels:
    """Where all tiles have edges, cells that have none are kinds of their own."""
    small = (kind != NO_KIND) & (patch_sizes(kind) <= SMALL_PATCH)
    edges = survey.shapes.mean(axis=-1)
    faintest = float(np.quantile(edges[small], 0.15)) if small.any() else 0
    plain = (edges < 0.4 * faintest) & (kind != NO_KIND) & (faintest > FLAT)
    return np.where(plain, kind + kind.max() + 1, kind)


def mixed(kind: Labels, sizes: Labels, core: Mask) -> Mask:
    """The cells of kinds that have many small patches in the core, beside and under others."""
    small = (kind != NO_KIND) & (sizes <= SMALL_PATCH)
    border = small[:, 1:] & small[:, :-1] & (kind[:, 1:] != kind[:, :-1])
    flanked = np.pad(border, ((0, 0), (1, 0))) | np.pad(border, ((0, 0), (0, 1)))
    patches = per_kind(kind, (core & flanked) / np.maximum(sizes, 1))
    scattered = patches > max(1.4, 0.3 * patches.max())
    under = scattered & above(scattered, False) & (above(kind, NO_KIND) != kind)
    carrying = per_kind(kind, under) >= np.maximum(1, 0.15 * per_kind(kind, sizes <= HUGE_PATCH))
    return np.asarray(scattered & carrying & (sizes <= HUGE_PATCH))


def gathered(kind: Labels, sizes: Labels, core: Mask) -> Mask:
    """For late in a game, when one colour is a single mass: all that rests on another kind of the
    core, or carries one. It trusts the core more than `mixed` does."""
    around = cv2.dilate(core.astype(np.uint8), np.ones((5, 5), np.uint8))
    home = (per_kind(kind, around) >= 0.7 * per_kind(kind, sizes > 0)) & (kind != NO_KIND)
    home &= sizes <= HUGE_PATCH
    loaded = (
        core & home & above(home & (sizes <= SMALL_PATCH), False) & (above(kind, NO_KIND) != kind)
    )
    carriers = per_kind(kind, loaded) >= 2
    return np.asarray(carriers | (per_kind(kind, below(loaded & carriers)) >= 2))


def best_stacks(votes: Floats) -> Mask:
    """The cells of the stacks, side by side on one floor, that gather the most votes."""
    totals = np.vstack([np.zeros_like(votes[:1]), votes.cumsum(axis=0)])
    gains = totals[1:] - np.minimum.accumulate(totals[:-1])  # each stack has at least one cell
    across = np.hstack([np.zeros_like(gains[:, :1]), gains.cumsum(axis=1)])
    spans = across[:, 1:] - np.minimum.accumulate(across, axis=1)[:, :-1]
    floor, right = divmod(int(spans.argmax()), spans.shape[1])
    left = right - int(across[floor, right::-1].argmin())
    tops = floor - totals[floor::-1].argmin(axis=0)
    rows, columns = np.indices(votes.shape)
    return np.asarray((rows >= tops) & (rows <= floor) & (columns >= left) & (columns <= right))


def bounds(stacked: Mask) -> Mask:
    return np.asarray(stacked.any(axis=1)[:, None] & stacked.any(axis=0))


def standing(kind: Labels, sizes: Labels, sure: Mask) -> tuple[Mask, Mask]:
    """The stacks, and all cells of the tiles' kinds: the mixed ones, and what carries them."""
    sill = np.zeros_like(sure)
    known, misses = sure, np.where(sizes > 3 * SMALL_PATCH, -MISS, -MISS / 2)
    for _ in range(4):
        stacked = best_stacks(np.where(known, np.where(sure, 1, 0.8), misses).astype(np.float32))
        inside = bounds(stacked)
        load = per_kind(
            kind, inside & above(known & inside, False) & (kind != above(kind, NO_KIND))
        )
        carriers = load >= np.maximum(2, 0.1 * per_kind(kind, inside))
        at_home = per_kind(kind, inside) >= 0.5 * per_kind(kind, sizes > 0)
        wider = (sure | carriers & at_home) & (sizes <= HUGE_PATCH)
        floor = inside & ~below(inside)
        sill |= (per_kind(kind, floor) > 0.8 * floor.sum()) & (load <= per_kind(kind, floor))
        wider &= ~sill  # a frame under the board carries tiles, but only there
        if (wider == known).all():
            break
        known = wider
    return stacked, known


def shaped_like(survey: Survey, tiles: Mask) -> Mask:
    """The cells that have their edges where some tile has."""
    shapes = survey.shapes.reshape(-1, SHAPE**2)
    far = distances(shapes, survey.shapes[tiles][:200]).min(axis=1) / np.sqrt(3)
    return np.asarray(far < SAME_SHAPE).reshape(tiles.shape)


def below(mask: Mask) -> Mask:
    return np.vstack([mask[1:], np.zeros_like(mask[:1])])


def background(survey: Survey, kind: Labels, sizes: Labels, known: Mask, inside: Mask) -> Mask:
    """The cells of kinds that are open to the sky or widespread, and all that shades into them."""
    top = inside & ~above(inside, False)
    open_ = (per_kind(kind, top) > 0) | (per_kind(kind, sizes > SMALL_PATCH) > 0)
    open_ |= per_kind(kind, ~inside) >= WIDESPREAD
    step = np.sqrt(((survey.looks - above(survey.looks, 1e3)) ** 2).sum(axis=-1).mean(axis=-1))
    sky = ~known & open_
    for _ in range(len(sky)):
        shading = ~known & ~sky & (step < APART) & above(sky, False)
        if not shading.any():
            break
        sky |= shading
    return np.asarray(sky)


def isolated(survey: Survey, kind: Labels, sizes: Labels, sky: Mask, inside: Mask) -> Mask:
    """Supposed background that is one patch within the board, and unlike the rest of it."""
    single = sky & (per_kind(kind, inside) == sizes) & (per_kind(kind, ~inside) == 0)
    for number in np.unique(kind[single]):
        patch = kind == number
        rest = survey.looks[sky & touching(patch)]
        if len(rest) and distances(survey.looks[patch], rest).min() < 2 * APART:
            single &= ~patch
    return np.asarray(single)


def resembling(survey: Survey, cells: Mask, tiles: Mask) -> Mask:
    """Those of the cells that look like a tile in most places: one under a pointer, or in shade."""
    found = np.zeros_like(cells)
    examples = some_of(survey.looks[tiles])[:100]
    apart = np.linalg.norm(survey.looks[cells][:, None] - examples, axis=-1)
    found[cells] = np.sort(apart)[..., apart.shape[-1] // 2].min(axis=1) < 1.3 * APART
    return found


def grown(tiles: Mask, candidates: Mask, floor: int) -> Mask:
    """The tiles, and the candidates that rest on them or stand beside them on the floor."""
    while True:
        resting = below(tiles)
        resting[floor] = touching(tiles)[floor]
        if not (new := candidates & resting & ~tiles).any():
            return tiles
        tiles = tiles | new


def beyond_gaps(tiles: Mask, others: Mask, sky: Mask, floor: int) -> Mask:
    """Stacks on the same floor, with nothing but background between them and the rest."""
    numbers, _ = components((tiles | others | sky)[floor : floor + 1])
    linked = np.isin(numbers[0], numbers[0][tiles[floor]]) & ~tiles[floor]
    found = np.zeros_like(tiles)
    found[floor::-1] = np.minimum.accumulate(others[floor::-1] & linked)
    return found


def goes_on(tiles: Mask, possible: Mask) -> bool:
    """Do possible tiles lie along most of one side of the board?"""
    inside = bounds(tiles)
    rim = touching(inside)
    lines = [*zip(rim, possible, strict=True), *zip(rim.T, possible.T, strict=True)]
    return any(line.sum() > 2 and seen[line].mean() > 0.6 for line, seen in lines)


def find_stacks(survey: Survey, kind: Labels, core: Mask, fixed: bool) -> Iterator[Stacks]:
    """The likeliest first. If `fixed`, the survey is known to be of the board and no more."""
    kind = by_shape(survey, without_plain(survey, kind), core)
    sizes = patch_sizes(kind)
    for seeds in (mixed, gathered):
        stacked, known = standing(kind, sizes, seeds(kind, sizes, core))
        if (stacked & known).any():
            stacks = completed(survey, kind, sizes, known, bounds(stacked) | fixed)
            yield replace(stacks, scattered=seeds is mixed)


def marked_stacks(survey: Survey) -> Stacks:
    """On a marked board with too few tiles to recur: all that is unlike its top right cell."""
    far = np.sqrt(((survey.looks - survey.looks[0, -1]) ** 2).sum(axis=-1).mean(axis=-1))
    tiles = far > 1.5 * APART
    return Stacks(tiles, tiles | (far > APART), cut_off=False, scattered=False)


def completed(survey: Survey, kind: Labels, sizes: Labels, known: Mask, inside: Mask) -> Stacks:
    """Add the tiles of no usual kind: a rare colour, a lit group, one under a pointer."""
    top, floor = np.flatnonzero(inside.any(axis=1))[[0, -1]]
    usual, edges = known & inside, survey.shapes.mean(axis=-1)
    busy, shaped = edges >= 0.6 * np.quantile(edges[usual], 0.1), shaped_like(survey, usual)
    sky = background(survey, kind, sizes, known, inside)
    local = (per_kind(kind, ~inside) < WIDESPREAD) & (sizes <= SMALL_PATCH) | ~sky
    near = inside | touching(inside) | below(below(inside))
    alike = known | resembling(survey, ~known & local & busy & near, usual)

    # One patch that is open to the sky: a hole, unless the background shows elsewhere.
    single = isolated(survey, kind, sizes, sky, inside) & busy
    maybe_hole = (sky & inside & ~single).sum() <= single.sum()
    sky &= ~(alike | single & shaped & (not maybe_hole))
    exposed = sky & (per_kind(kind, sky & inside) > 0)

    candidates = ~sky & (shaped | alike & busy)
    candidates[:top] &= (alike | touching(exposed))[:top]
    if usual[top].sum() > 0.7 * inside[top].sum():  # a full row is the board's first
        candidates[:top] = False
    tiles = grown(usual, candidates, floor)
    open_ = per_kind(kind, sky & inside & ~buried(tiles)) > 0
    tiles |= bounds(tiles) & buried(tiles) & ~(sky & open_)
    tiles |= beyond_gaps(tiles, known & shaped & (sizes <= SMALL_PATCH), exposed, floor)

    clutter = ~sky & ~tiles & busy & inside
    rare = clutter.sum() <= max(2, 0.1 * (inside & ~tiles).sum())  # or else a picture is behind
    unsure = clutter & below(tiles) & rare | single & sky & (sizes <= SMALL_PATCH)
    flat = np.quantile(edges[usual], 0.1) < FLAT  # then a plain margin has a tile's shape too
    possible = ~(sky if flat else exposed) & (shaped | alike & busy)
    return Stacks(tiles, unsure, goes_on(tiles, possible))
