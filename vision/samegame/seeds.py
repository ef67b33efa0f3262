"""Which kinds of cell are surely tiles.

No colour or shape marks a tile, since flat squares look just like a flat background. Gravity does:
tiles lie under other tiles, well mixed. The background lies under nothing.
"""

import cv2
import numpy as np

from gridsight.vision.colours import Labels
from gridsight.vision.samegame.masks import NO_KIND, Mask, above, below, patch_sizes, per_kind
from gridsight.vision.samegame.survey import SHAPE, Survey

SMALL_PATCH = 12  # cells
HUGE_PATCH = 150  # no group is this large, but a page of a tile's colour is
FLAT = 0.08  # the mean strength of edges under which a cell has no shape
SAME_SHAPE = 0.17  # the root mean square difference of two cells' edges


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


def without_plain(survey: Survey, kind: Labels) -> Labels:
    """Where all tiles have edges, cells that have none are kinds of their own."""
    small = (kind != NO_KIND) & (patch_sizes(kind) <= SMALL_PATCH)
    edges = survey.shapes.mean(axis=-1)
    faintest = float(np.quantile(edges[small], 0.15)) if small.any() else 0
    plain = (edges < 0.4 * faintest) & (kind != NO_KIND) & (faintest > FLAT)
    return np.where(plain, kind + kind.max() + 1, kind)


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
