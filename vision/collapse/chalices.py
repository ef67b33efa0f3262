"""Chalice boxes, known by their size: one mirrored picture on 2×2 cells, with no gap across it."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gridsight.engine.collapse import OBSTACLES
from gridsight.engine.grid import Cell
from gridsight.vision.cells import Floats
from gridsight.vision.collapse.paints import SIDE, Paint, Sheet
from gridsight.vision.collapse.shapes import distance, edges, every, ramp
from gridsight.vision.picture import Pixels

SHUT = "ch"
OPEN = OBSTACLES[OBSTACLES[SHUT].leaves].stages
LIKELY = 0.4
RIM = SIDE + np.array([-12, -8, -5, -4, -2, -1, 0, 1, 3, 4, 7, 11])  # pixels along a side
SPECK = 5  # pixels of gold that are too few for a chalice


@dataclass(frozen=True)
class ChaliceBox:
    cells: tuple[Cell, ...]
    code: str
    match: float

    @property
    def confidence(self) -> float:
        """Chalices overlap and hide each other, so their number is always in doubt."""
        return self.match - 0.3 if self.code == SHUT else 0.3


def pairs_of(values: Floats) -> Floats:
    """Each 2×2 of cells, along two last axes."""
    return np.asarray(sliding_window_view(values, (2, 2)), np.float32)


def unbroken(blocks: Pixels) -> Floats:
    """Does the top rim keep its colour where the gap between two cells would cross it?"""
    rims = blocks[..., 1:4, RIM, :].astype(np.float32)
    usual = rims[..., np.abs(RIM - SIDE + 0.5) > 2, :].mean(axis=-2, keepdims=True)
    return ramp(distance(rims, usual).max(axis=-1).min(axis=-1), 36, 20)


def gapless(blocks: Floats) -> Floats:
    """Between two rows of tiles, the middle would look like the top or the bottom."""
    middles, ends = blocks[:, [SIDE - 1, SIDE - 1, SIDE, SIDE], 3:-3], blocks[:, [0, -1] * 2, 3:-3]
    return ramp(distance(middles, ends).mean(axis=2).min(axis=1), 12, 28)


def likeness(blocks: Pixels) -> Floats:
    """For pictures of 2×2 cells with whole flanks: how surely each is one thing."""
    floats = blocks.astype(np.float32)
    left, right = floats[:, 2:-2, 1 : SIDE - 1], floats[:, 2:-2, SIDE + 1 : -1]
    mirrored, repeated = (
        np.sqrt(distance(left, half)).mean(axis=(1, 2)) for half in (right[:, :, ::-1], right)
    )
    inside = floats[:, 5:-5, 5:-5]
    busy = distance(inside, inside.mean(axis=(1, 2), keepdims=True)).mean(axis=(1, 2))
    return every(
        gapless(floats),
        gapless(floats.swapaxes(1, 2)),
        ramp(unbroken(blocks) + unbroken(blocks[:, ::-1]), -3, 2),  # doors may part there
        ramp(busy, 8, 18),
        ramp(repeated, 1.8, 2.8),
        ramp(mirrored, 8, 6),
        ramp(mirrored / (repeated + 0.1), 1.5, 1.15),
    )


def enclosed(sheet: Sheet) -> Floats:
    """For each 2×2 of cells, the second weakest of its eight outer edges."""
    left, right, top, bottom = (pairs_of(side) for side in edges(sheet).max(axis=-1))
    outer = [left[..., 0], right[..., 1], top[..., 0, :], bottom[..., 1, :]]
    return ramp(np.sort(np.concatenate(outer, axis=-1))[..., 1], 8, 20)


def contents(sheet: Sheet) -> str:
    """Shut doors bear one emblem at most, in the middle; behind them stand golden chalices."""
    paints = sheet.paints[3:-3, 3:-3]
    gold = (paints == Paint.YELLOW) | (paints == Paint.ORANGE)
    gold &= sheet.pixels[3:-3, 3:-3, 0] > 150
    stats = cv2.connectedComponentsWithStats(gold.view(np.uint8), connectivity=4)[2]
    large = stats[1:, cv2.CC_STAT_AREA] >= SPECK
    emblem = np.hypot(*(np.argwhere(gold) - (len(gold) - 1) / 2).T) < 0.55 * SIDE
    if np.count_nonzero(~emblem) < SPECK:
        return SHUT
    return OPEN[int(np.clip(large.sum(), 1, len(OPEN))) - 1]


def chalice_boxes(sheet: Sheet) -> Iterator[ChaliceBox]:
    """The likeliest first."""
    blocks = sliding_window_view(sheet.pixels, (2 * SIDE, 2 * SIDE, 3))[::SIDE, ::SIDE, 0]
    turned = blocks.swapaxes(2, 3)
    scores = every(enclosed(sheet), unbroken(turned), unbroken(turned[:, :, ::-1]))
    if (possible := scores > LIKELY).any():
        scores[possible] = every(scores[possible], likeness(blocks[possible]))
    taken: set[Cell] = set()
    for r, c in sorted(np.argwhere(scores > LIKELY).tolist(), key=lambda at: -scores[tuple(at)]):
        cells = (r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)
        if taken.isdisjoint(cells):
            taken.update(cells)
            yield ChaliceBox(cells, contents(sheet.window(r, c, 2, 2)), float(scores[r, c]))
