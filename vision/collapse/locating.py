"""Where the board lies. A lattice gives its plane; the tiles give its rows and columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.collapse import State
from engine.limits import BOARDS
from vision.cells import colours, patches
from vision.collapse.paints import Sheet
from vision.collapse.survey import Survey, extent, surveyed
from vision.geometry import Box, Lattice
from vision.lattice import find_lattices, pitches, snapped
from vision.picture import Picture
from vision.reading import Hint

SMALLEST, LARGEST = 6, BOARDS[State.game][1][0]  # cells a side, unless the user gives the size
MARGIN = 3  # cells round a lattice in which the board may go on
ATTEMPTS = 3  # to trim a lattice and fit it again
FEWEST_TILES = 12
ENOUGH = 0.9  # the share of known cells that ends the search


@dataclass(frozen=True)
class Located:
    lattice: Lattice
    survey: Survey
    open_ended: bool = False  # there seem to be more tiles beside it

    @property
    def known(self) -> float:
        return float(np.mean(self.survey.match > 0.5))

    @property
    def tiles(self) -> int:
        return int(np.count_nonzero(self.survey.tiled))


def as_given(picture: Picture, lattice: Lattice) -> Located:
    return Located(lattice, surveyed(Sheet.of(picture, lattice), np.ones(lattice.size, bool)))


def is_board_size(size: tuple[int, int]) -> bool:
    return min(size) >= SMALLEST and max(size) <= LARGEST


def is_promising(picture: Picture, rough: Lattice) -> bool:
    """A glance, which spares most other pictures the survey: many cells are vividly coloured."""
    if min(rough.size) < SMALLEST - 2 or max(rough.size) > LARGEST + 2 * MARGIN:
        return False
    middles = colours(patches(picture, rough, 4))
    brightest, dullest = middles.max(axis=-1), middles.min(axis=-1)
    return bool(np.mean((brightest > 80) & (dullest < 0.75 * brightest)) > 0.3)


def trimmed(picture: Picture, rough: Lattice) -> Located | None:
    """The board in the plane of a lattice, which may have too few rows and columns or too many."""
    for attempt in range(1, ATTEMPTS + 1):
        if not is_promising(picture, rough):
            break
        wide = rough.window(-MARGIN, -MARGIN, rough.rows + 2 * MARGIN, rough.columns + 2 * MARGIN)
        core = np.pad(np.ones(rough.size, bool), MARGIN)
        survey = surveyed(Sheet.of(picture, wide), core)
        top, left, rows, columns = window = extent(survey, core)
        if survey.window(*window).solid.sum() < FEWEST_TILES:
            break
        if (settled := window == (MARGIN, MARGIN, *rough.size)) or attempt == ATTEMPTS:
            ring = survey.window(max(top - 1, 0), max(left - 1, 0), rows + 2, columns + 2).solid
            beside = max((side > 0.6).mean() for side in (ring[0], ring[-1], *ring.T[[0, -1]]))
            found = Located(
                wide.window(*window), survey.window(*window), not settled or beside > 0.35
            )
            return found if is_board_size((rows, columns)) else None
        rough = snapped(picture, wide.window(*window))
    return None


def planes(picture: Picture) -> Iterator[Lattice]:
    """The lattices found; then the first with its rows in pairs, since icons can halve them."""
    found = [one.lattice for one in find_lattices(picture)]
    yield from found
    for lattice in found[:1]:
        (x0, y0, x1, y1), (rows, columns) = lattice.box, lattice.size
        if (x1 - x0) / columns > 1.6 * (y1 - y0) / rows:
            for top in (0, 1):
                pairs = lattice.window(top, 0, rows // 2 * 2, columns)
                yield Lattice(rows // 2, columns, pairs.corners)


def sizes_within(picture: Picture, box: Box) -> list[tuple[int, int]]:
    """The rows and columns that a marked box may hold, the likeliest first."""
    width, height = box[2] - box[0], box[3] - box[1]
    sizes = [(round(height / tall), round(width / wide)) for wide, tall in pitches(picture)]
    sizes += [(round(n * height / width), n) for n in range(SMALLEST, LARGEST + 1)]
    return list(filter(is_board_size, dict.fromkeys(sizes)))


def candidates(picture: Picture, hint: Hint) -> Iterator[Located]:
    if hint.box:
        for size in [hint.size] if hint.size else sizes_within(picture, hint.box):
            yield as_given(picture, snapped(picture, Lattice.in_box(hint.box, *size)))
        return
    for rough in planes(picture):
        located = trimmed(picture, rough)
        if located and hint.size in (None, located.lattice.size):
            yield located
    if hint.size:
        yield from (as_given(picture, found.lattice) for found in find_lattices(picture, hint.size))


def locate(picture: Picture, hint: Hint) -> Located | None:
    tried = []
    for located in candidates(picture, hint):
        if located.known > ENOUGH and located.survey.solid.mean() > 0.5:
            return located
        tried.append(located)
    return max(tried, key=lambda located: located.known * located.tiles**0.5, default=None)
