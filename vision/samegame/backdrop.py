"""The empty cells, once the tiles are known: some pass for tiles, and some tiles for them."""

import numpy as np

from gridsight.vision.colours import APART, Labels, distances
from gridsight.vision.samegame.masks import Mask, below, bounds, buried
from gridsight.vision.samegame.survey import Survey

PEERS = 4  # empty cells that an empty cell is like


def phantoms(survey: Survey, colour: Labels) -> Mask:
    """Supposed tiles that have the empty cells' look, and never carry another colour."""
    tiles, found = colour >= 0, np.zeros(colour.shape, bool)
    empty = survey.looks[bounds(tiles) & ~tiles]
    for number in np.unique(colour[tiles]) if len(empty) else ():
        own = colour == number
        on_top = not (own & buried(tiles & ~own)).any()
        if on_top and np.median(distances(survey.looks[own], empty).min(axis=1)) < APART / 3:
            found |= own
    return found


def faded(survey: Survey, tiles: Mask) -> Mask:
    """Cells on a stack that are unlike an otherwise plain backdrop, as a paled group is."""
    empty, odd = bounds(tiles) & ~tiles, np.zeros_like(tiles)
    if empty.sum() < 3 * PEERS:
        return odd
    looks = survey.looks[empty]
    odd[empty] = np.sort(distances(looks, looks))[:, PEERS] > APART
    return np.asarray(odd & below(tiles) & (odd.sum() <= max(PEERS, 0.05 * empty.sum())))
