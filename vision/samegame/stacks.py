"""Where the tiles stand: in stacks, side by side on one floor, under the background."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gridsight.vision.colours import APART, Floats, Labels, distances
from gridsight.vision.samegame.masks import (
    NO_KIND,
    Mask,
    above,
    below,
    bounds,
    buried,
    components,
    patch_sizes,
    per_kind,
    touching,
)
from gridsight.vision.samegame.seeds import (
    HUGE_PATCH,
    SAME_SHAPE,
    SMALL_PATCH,
    by_shape,
    gathered,
    mixed,
    without_plain,
)
from gridsight.vision.samegame.survey import SHAPE, Survey, some_of

MISS = 1.5  # what a cell that is no tile costs a stack, where a tile brings 1
WIDESPREAD = 4  # cells of a kind outside the board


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


def background(survey: Survey, kind: Labels, sizes: Labels, known: Mask, inside: Mask) -> Mask:
    """The cells of kinds that are open to the sky or widespread, and all that shades into them."""
    top = inside & ~above(inside, False)
    open_ = (per_kind(kind, top) > 0) | (per_kind(kind, sizes > SMALL_PATCH) > 0)
    open_ |= (per_kind(kind, ~inside) >= WIDESPREAD) & (per_kind(kind, inside) == 0)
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


def goes_on(tiles: Mask, possible: Mask, known: Mask) -> bool:
    """Do possible tiles lie along most of one side of the board, or a known one left or right?

    The tiles under that one may be lit, and were missed.
    """
    inside = bounds(tiles)
    rim = touching(inside)
    if (known & rim)[inside.any(axis=1)].any():
        return True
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
    unsure[:top] |= (tiles & ~known)[:top]  # the score is often written there
    return Stacks(tiles, unsure, goes_on(tiles, ~sky & (shaped | alike & busy), known & shaped))
