"""Where the board lies. A lattice gives its plane; the tiles give its rows and columns."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.collapse import CUBES, State
from gridsight.engine.limits import BOARDS
from gridsight.vision.cells import colours, patches
from gridsight.vision.collapse.paints import Sheet, Zone
from gridsight.vision.collapse.shapes import distance
from gridsight.vision.collapse.survey import Survey, empty_rows, extent, surveyed
from gridsight.vision.geometry import Box, Lattice
from gridsight.vision.lattice import at_pitch, find_lattices, in_window, pitches, snapped
from gridsight.vision.lattice.tiling import Window
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Hint

SMALLEST, LARGEST = 6, BOARDS[State.game][1][0]  # cells a side, unless the user gives the size
MARGIN = 3  # cells round a lattice in which the board may go on
ATTEMPTS = 3  # to trim a lattice and fit it again
FEWEST_TILES = 12
SAME_SHADE = 20  # grey levels
ENOUGH = 0.9  # the share of known cells that ends the search


@dataclass(frozen=True)
class Located:
    lattice: Lattice
    survey: Survey
    open_ended: bool = False  # there seem to be more cells beside it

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


def cube_shades(survey: Survey, inside: tuple[slice, slice]) -> NDArray[np.str_]:
    """For each cell, the cube `inside` that has its colour, or "" if none has."""
    cubes = np.isin(survey.codes[inside], list(CUBES)) & (survey.solid[inside] > 0.6)
    if not cubes.any():
        return np.full(survey.codes.shape, "")
    shades, codes = survey.sheet.mean(Zone.HEART), survey.codes[inside][cubes]
    apart = distance(shades[:, :, None], shades[inside][cubes])
    return np.where(apart.min(axis=-1) < SAME_SHADE, codes[apart.argmin(-1)], "")


def goes_on(survey: Survey, window: Window) -> bool:
    """Has a row or column just outside some sure tiles, or hardly anything but likely ones?

    On busy scenery cubes have no clear outline, so a line of several cubes' colours counts too.
    """
    top, left, rows, columns = window
    down, across = slice(top, top + rows), slice(left, left + columns)
    sure = np.pad(survey.solid > 0.6, (0, 1))
    likely = np.pad(survey.tiled & (survey.match > 0.9), (0, 1))
    shades = np.pad(cube_shades(survey, (down, across)), (0, 1), constant_values="")
    sides = (top - 1, across), (top + rows, across), (down, left - 1), (down, left + columns)
    return any(
        sure[side].mean() > 0.35
        or likely[side].mean() > 0.8
        or ((shades[side] != "").mean() > 0.8 and len(set(shades[side]) - {""}) > 2)
        for side in sides
    )


def trimmed(picture: Picture, rough: Lattice) -> Located | None:
    """The board in the plane of a lattice, which may have too few rows and columns or too many."""
    for attempt in range(1, ATTEMPTS + 1):
        if not is_promising(picture, rough):
            break
        wide = rough.window(-MARGIN, -MARGIN, rough.rows + 2 * MARGIN, rough.columns + 2 * MARGIN)
        core = np.pad(np.ones(rough.size, bool), MARGIN)
        survey = surveyed(Sheet.of(picture, wide), core)
        window = extent(survey, core)
        if survey.window(*window).solid.sum() < FEWEST_TILES:
            break
        if (settled := window == (MARGIN, MARGIN, *rough.size)) or attempt == ATTEMPTS:
            open_ended = not settled or goes_on(survey, window) or empty_rows(survey, window)[0] > 0
            found = Located(wide.window(*window), survey.window(*window), open_ended)
            return found if is_board_size(found.lattice.size) else None
        rough = snapped(picture, wide.window(*window))
    return None


def planes(picture: Picture) -> Iterator[Lattice]:
    """The lattices found. Where icons have halved the rows, they are taken in pairs again."""
    for lattice in (found.lattice for found in find_lattices(picture)):
        (x0, y0, x1, y1), (rows, columns) = lattice.box, lattice.size
        if (x1 - x0) * rows < 1.6 * (y1 - y0) * columns:
            yield lattice
            continue
        for top in (0, 1):
            yield Lattice(
                rows // 2, columns, lattice.window(top, 0, rows // 2 * 2, columns).corners
            )


def further_planes(picture: Picture) -> Iterator[Lattice]:
    """A window on a desktop; and twice the pitch, since wide gaps give a tile two edges a cell."""
    yield from picture.once(in_window)
    for width, height in pitches(picture)[:1]:
        if doubled := at_pitch(picture, 2 * width, 2 * height):
            yield doubled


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
    for rough in chain(planes(picture), further_planes(picture)):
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
