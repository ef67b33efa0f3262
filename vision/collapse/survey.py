"""What lies in each cell of a lattice, and which of its cells are the board."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.collapse import CUBES, OBSTACLES
from gridsight.engine.collapse.items import is_fixed
from gridsight.engine.grid import EMPTY
from gridsight.vision.cells import Floats
from gridsight.vision.collapse.chalices import chalice_boxes
from gridsight.vision.collapse.paints import Sheet, Zone
from gridsight.vision.collapse.shapes import (
    Flags,
    clear_of_frames,
    distance,
    outlines,
    ramp,
    twinned,
    unevenness,
)
from gridsight.vision.collapse.tiles import Matches, bare, blocks, specials, under_icons, vases
from gridsight.vision.lattice.tiling import Window, heaviest_rectangle

FIXED = [code for code in OBSTACLES if is_fixed(code)]
COSTS = 0.03, 0.1, 0.25  # of a hole, a tile with no twin, an unknown cell; a sure tile gains 0.8
SAME_GROUND = 14  # grey levels


@dataclass(frozen=True, eq=False)
class Survey:
    sheet: Sheet
    codes: NDArray[np.str_]
    match: Floats  # how well each cell matches its code
    confidence: Floats  # and by how much better than any other
    solid: Floats  # how surely it is a tile and not scenery: it has a twin, or is a chalice box

    def window(self, top: int, left: int, rows: int, columns: int) -> "Survey":
        at = slice(top, top + rows), slice(left, left + columns)
        parts = self.codes[at], self.match[at], self.confidence[at], self.solid[at]
        return Survey(self.sheet.window(top, left, rows, columns), *parts)

    @property
    def tiled(self) -> Flags:
        return np.asarray((self.codes != EMPTY) & (self.match > 0.5))

    @property
    def bare(self) -> Flags:
        return np.asarray((self.codes == EMPTY) & (self.match > 0.5))

    @property
    def sheltered(self) -> Flags:
        """The cells under a fixed obstacle: the only ones that can stay empty."""
        fixed = np.isin(self.codes, FIXED) & self.tiled
        return np.asarray(np.logical_or.accumulate(fixed, axis=0) & ~fixed)


def surveyed(sheet: Sheet, core: Flags) -> Survey:
    """`core` marks the cells that are likely to lie on the board."""
    found, solid = matches(sheet, core)
    scores = np.array(list(found.values()))
    second, match = np.sort(scores, axis=0)[-2:]
    codes, confidence = np.array(list(found), "U4")[scores.argmax(axis=0)], match - second
    for box in chalice_boxes(sheet):
        at = tuple(np.transpose(box.cells))
        four_tiles = (codes[at] != EMPTY).all() and match[at].min() > 0.6
        if box.match > 0.8 or not four_tiles:
            codes[at], match[at], solid[at] = box.code, box.match, box.match
            confidence[at] = box.confidence
    return Survey(sheet, codes, match, confidence, solid)


def matches(sheet: Sheet, core: Flags) -> tuple[Matches, Floats]:
    """Each item of one cell, by colours and by shape; and how surely each cell is not scenery."""
    uneven = unevenness(sheet)
    plain, shaped = blocks(sheet, uneven), vases(sheet) | specials(sheet, uneven)
    outline = outlines(sheet, core & (best_of(plain, CUBES) > 0.5))
    hinted = under_icons(sheet, outline)
    plain |= {code: np.maximum(plain[code], match) for code, match in hinted.items()}
    shaped = {code: match * (1 - 0.7 * best_of(hinted, CUBES)) for code, match in shaped.items()}

    coloured = best_of(plain | shaped, plain | shaped)
    faint = (outline > np.where(uneven > 7, 0.1, 0.3)) & clear_of_frames(sheet, core)
    solid = coloured * twinned(sheet, coloured > 0.3, (coloured > 0.6) & ((outline > 0.65) | faint))
    outlined = np.maximum(ramp(outline, 0.12, 0.32), solid)  # green on grass has only its twins
    plain = {code: match * outlined for code, match in plain.items()}
    return {EMPTY: bare(sheet, uneven, outlined), **shaped, **plain}, solid


def best_of(matches: Matches, codes: Iterable[str]) -> Floats:
    return np.asarray(np.max([matches[code] for code in codes], axis=0), np.float32)


def extent(survey: Survey, core: Flags) -> Window:
    """The rectangle with most tiles and fewest cells that cannot belong to a board."""
    hole, lone_tile = survey.sheltered & survey.bare, core & survey.tiled
    cost = np.select([hole, lone_tile, survey.sheltered | (core & ~survey.bare)], COSTS, 0.6)
    votes = np.where(survey.solid > 0.5, 1.6 * (survey.solid - 0.5), -cost)
    top, left, rows, columns = heaviest_rectangle(votes.astype(np.float32))
    return top, left, rows + empty_rows(survey, (top, left, rows, columns))[1], columns


def empty_rows(survey: Survey, window: Window) -> tuple[int, int]:
    """How many rows above the tiles, and below them, show nothing but the board's panel."""
    top, left, rows, columns = window
    if left == 0 or left + columns == survey.codes.shape[1]:
        return 0, 0
    span = slice(left - 1, left + columns + 1)
    colours, empty = survey.sheet.mean(Zone.BODY)[:, span], survey.bare[:, span]
    above = panel_rows(colours[:top][::-1], empty[:top][::-1])
    below = panel_rows(colours[top + rows :], (empty & survey.sheltered[:, span])[top + rows :])
    return (0, 0) if above and below else (above, below)  # on both sides it is a margin


def panel_rows(colours: Floats, empty: Flags) -> int:
    """How many rows beyond the tiles show the board's panel, with something else all round them.

    The rows run away from the board, and have one more cell at either end.
    """
    if not len(colours):
        return 0
    panel = distance(colours, colours[0, 1]) < SAME_GROUND
    wall = ~panel & colours.any(axis=-1)  # black is beyond the picture
    walled = (panel & empty)[:, 1:-1].all(axis=1) & wall[:, 0] & wall[:, -1]
    count = int(walled.argmin())
    return 0 if panel[count, 1:-1].any() else count
