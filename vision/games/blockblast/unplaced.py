"""Blocks that the cell network takes for placed, though their piece is only dragged or previewed.

A game draws every block from one sprite, in the same place in its cell. The differences from that
are too fine for the network, which must put up with a lattice that is a little off.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gridsight.vision.cells import Flags, bounds
from gridsight.vision.crops import BORDER, CELL, Floats, patches_of
from gridsight.vision.edges import magnitudes
from gridsight.vision.games.selected import FAINTER
from gridsight.vision.picture import Pixels

ALIKE, UNLIKE = 15, 25  # levels between two copies, and between two different things
REACH = 3  # pixels by which a block is sought to each side; the network sees one farther off
SOFT = 0.6  # pixels of blur, as a block may lie between two
BOLD = 15  # levels of an edge that counts half as much as the boldest
FLAT = 0.07  # by which the edges of a plain block vary
MATCH = 0.5  # the most mismatch of a block that is found
BETTER, SLIGHT = 1.3, 0.02  # a shift gains nothing unless it beats this factor, and this margin
GAIN, NOISY = 0.05, 3  # all blocks together must gain so much, and so many usual mismatches more
RIM = slice(1, 4)  # lines of pixels beyond the board's edge; a phone shows few more at its sides
MANY = 10  # blocks, which no one piece has


def edges(flat: Pixels) -> Floats:
    """Across and down, from 0 to 1. Unlike its shading, a block's edges are alike in any colour."""
    slopes = (np.abs(cv2.Sobel(flat, cv2.CV_32F, *way, ksize=1)) for way in ((1, 0), (0, 1)))
    steps = np.dstack([np.maximum.reduce(cv2.split(slope)) for slope in slopes])
    return np.asarray(cv2.GaussianBlur(steps / (steps + BOLD), (0, 0), SOFT), np.float32)


def mismatches(flat: Pixels, blocks: Flags) -> Floats:
    """Blocks × shifts: 1 less the normalised cross-correlation with the usual block."""
    spare = BORDER + CELL - REACH
    board = edges(flat[spare:-spare, spare:-spare])
    cells = patches_of(board[REACH:-REACH, REACH:-REACH], 0)[blocks]
    cells = cells - cells.mean((1, 2), keepdims=True)
    usual = np.median(cells / np.hypot(cells.std((1, 2, 3), keepdims=True), FLAT), 0)
    matches = cv2.matchTemplate(board, usual, cv2.TM_CCOEFF_NORMED)
    shifted = sliding_window_view(matches, (2 * REACH + 1,) * 2)[::CELL, ::CELL]
    return np.asarray(1 - shifted[blocks].reshape(len(cells), -1), np.float32)


def askew(flat: Pixels, blocks: Flags) -> Flags:
    """Those that match the usual block better after one and the same shift."""
    errors, found = mismatches(flat, blocks), np.zeros_like(blocks)
    own = errors[:, errors.shape[1] // 2]
    gains = (errors < MATCH) * (own[:, None] - BETTER * errors - SLIGHT).clip(0)
    best = gains[:, gains.sum(0).argmax()]
    if best.sum() > GAIN + NOISY * np.median(own):
        found[blocks] = best > 0
    return found


def overhanging(flat: Pixels, blocks: Flags) -> Flags:
    """Those at an edge that repeat beyond it, where the rest of that edge has its frame."""
    found = np.zeros_like(blocks)
    for turns in range(4):
        cells = patches_of(np.rot90(flat[BORDER:-BORDER, BORDER:-BORDER], turns), 0)
        last, beyond = cells[-2:, 1:-1, RIM].astype(np.float32)
        repeats = magnitudes(beyond - last).mean(1) < ALIKE
        odd = magnitudes(beyond - np.median(beyond, 0)).mean(1) > UNLIKE
        np.rot90(found, turns)[-1] |= repeats & odd
    return found & blocks


def dragged(flat: Pixels, blocks: Flags) -> Flags:
    """`flat` shows the board with a margin of one cell."""
    return askew(flat, blocks) | overhanging(flat, blocks) if blocks.any() else blocks


def odd_ones(looks: Floats, blocks: Flags) -> Iterator[Flags]:
    """Those that differ from all others, if the others are alike."""
    if blocks.sum() > MANY:
        levels = np.sqrt(((looks - np.median(looks[blocks], 0)) ** 2).mean(-1))
        odd, usual = blocks & (levels > UNLIKE), blocks & (levels < ALIKE)
        if usual.sum() >= MANY and (odd | usual)[blocks].all():
            yield odd


def faintest(looks: Floats, blocks: Flags, empty: Flags) -> Iterator[Flags]:
    """Each set of a few that are clearly nearer to the floor than any other blocks."""
    if empty.any():
        differences = (looks - np.median(looks[empty], 0)).reshape(*blocks.shape, -1, 3)
        levels = magnitudes(differences)
        rising = np.append(np.sort(levels[blocks]), np.inf)[:MANY]
        for most in rising[:-1][rising[:-1] < FAINTER * rising[1:]]:
            yield blocks & (levels <= most)


def previewed(looks: Floats, blocks: Flags, empty: Flags, pieces: Sequence[Flags]) -> Flags:
    """Blocks that stand apart from the others, and form one of `pieces`."""
    for cells in chain(odd_ones(looks, blocks), faintest(looks, blocks, empty)):
        top, left, rows, columns = bounds(cells)
        if any(np.array_equal(cells[top:, left:][:rows, :columns], one) for one in pieces):
            return cells
    return np.zeros_like(blocks)
