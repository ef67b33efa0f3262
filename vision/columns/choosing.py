"""The lattice under which the picture looks most like a game of Columns."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gridsight.engine.columns import State
from gridsight.engine.grid import size as board_size
from gridsight.vision.cells import halved, halvings, patches
from gridsight.vision.columns.contents import Contents, apart
from gridsight.vision.columns.judging import SAME_TILE, SLIVER, Well, examined
from gridsight.vision.columns.spacing import (
    FEWEST_COLUMNS,
    FEWEST_ROWS,
    MOST_COLUMNS,
    MOST_ROWS,
    Spacing,
    spacings,
    tightened,
)
from gridsight.vision.columns.wells import (
    Rectangle,
    alike,
    by_mouth,
    distinct,
    doubt,
    empty_at_top,
    likely_wells,
    oddness,
    open_wells,
)
from gridsight.vision.geometry import Box, Lattice
from gridsight.vision.lattice import find_lattices, views
from gridsight.vision.lattice.edges import View, plain_view
from gridsight.vision.lattice.outlines import rectangles
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Hint

MOUTHS = 5  # tried from each source
DOUBT = 1.7  # of a box: wells have up to 1.1, and up to 1.6 in a small window on a desktop
RIVALS = 0.3  # a spacing this far behind its box's best is not looked into
FAINTEST = 1.5  # nor is a box whose best spacing scores less
HOPELESS = 2.2  # faults
SLACK = 2.5  # pixels of the view by which a region's side can miss its wall
FINGER = 0.07  # of a marked box's width, likewise


def wells_in(picture: Picture, view: View, box: Rectangle, slack: float, hint: Hint) -> list[Well]:
    found = spacings(picture, view, tightened(picture, view, box, slack), hint.size)
    if found[0].score < FAINTEST and not hint.box:
        return []
    first = examined(picture, found[0])
    rivals = [one for one in found[1:] if one.score > found[0].score - RIVALS]
    return [first, *(examined(picture, one) for one in rivals if first.faults < HOPELESS)]


def from_lattices(picture: Picture, hint: Hint) -> Iterator[Well]:
    """A well that is all ruled; or tiles with no well in sight, which get the usual one."""
    rows, columns = hint.size or board_size(State.board)
    for found in find_lattices(picture)[:2]:
        grid = found.lattice
        if not (FEWEST_COLUMNS - 1 <= grid.columns <= MOST_COLUMNS and grid.rows <= MOST_ROWS):
            continue
        fits = grid.columns == columns if hint.size else grid.columns >= FEWEST_COLUMNS
        if fits and grid.rows >= max(FEWEST_ROWS, 1.2 * grid.columns):
            well = examined(picture, Spacing(grid, 2.2, whole=True))
            yield replace(well, walled=well.ruled)
        wide = columns if hint.size else max(columns, grid.columns)
        guess = grid.window(grid.rows - rows, 0, rows, wide)
        yield replace(examined(picture, Spacing(guess, 0.8, whole=False)), walled=False)


def place(view: View, box: Rectangle) -> Box:
    return view.lattice(box, 1, 1).box


def overlap(a: Box, b: Box) -> float:
    """Of two boxes, as a share of the larger."""
    across, down = (min(a[i + 2], b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
    largest = max((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in (a, b))
    return max(0, across) * max(0, down) / largest


def in_picture(picture: Picture, lattice: Lattice) -> bool:
    x0, y0, x1, y1 = lattice.box
    return max(-x0, -y0, x1 - picture.width, y1 - picture.height) < SLIVER * lattice.pitch


def extensions(picture: Picture, well: Well) -> Iterator[Lattice]:
    """The lattice with one more row or column, where that has the colours of those inside."""
    lattice = well.lattice
    inside = well.contents.cells.mean((2, 3), dtype=np.float32).reshape(-1, 3)
    rows, columns = lattice.size
    ring = patches(picture, lattice.window(-1, -1, rows + 2, columns + 2), 6)
    around = ring.mean((2, 3), dtype=np.float32)
    sides = [
        (around[-1, 1:-1], (0, 0, rows + 1, columns)),
        (around[1:-1, 0], (0, -1, rows, columns + 1)),
        (around[1:-1, -1], (0, 0, rows, columns + 1)),
    ]
    if well.ruled:
        sides.append((around[0, 1:-1], (-1, 0, rows + 1, columns)))
    for beyond, window in sides:
        wider = lattice.window(*window)
        known = (apart(beyond[:, None], inside).min(1) < 2 * SAME_TILE).mean()
        allowed = wider.rows <= MOST_ROWS and wider.columns <= MOST_COLUMNS
        if known > 0.45 and allowed and in_picture(picture, wider):
            yield wider


def has_odd_top(contents: Contents) -> bool:
    """Do the top row's empty cells differ from those below, as a caption over the well does?"""
    top, rest = (contents.cells[rows][contents.clear[rows]] for rows in (0, slice(1, 5)))
    if not len(top) or len(rest) < 2:
        return False
    top_gaps, rest_gaps = (
        apart(cells[:, None].astype(np.float32), rest.astype(np.float32)).mean((2, 3))
        for cells in (top, rest)
    )
    usual = np.median(np.sort(rest_gaps)[:, 1])  # from each to the one most like it
    return bool(np.median(top_gaps.min(1)) > 2 * usual + 8)


def grown(picture: Picture, well: Well) -> Well:
    """A ruling, or the gap between two rows of tiles, may have been taken for a wall."""
    for lattice in extensions(picture, well):
        larger = examined(picture, replace(well.spacing, lattice=lattice))
        more = larger.contents.settled.sum() - well.contents.settled.sum()
        # An unruled well may have the colour of what lies beyond its frame, so only tiles count.
        least = 2 if lattice.rows == well.lattice.rows else lattice.columns / 2
        least *= not well.ruled or well.tilted
        tidy = larger.contents.clutter.sum() <= well.contents.clutter.sum() + 3
        taller = lattice.box[1] < well.lattice.box[1] - lattice.pitch / 2
        tidy &= not (taller and has_odd_top(larger.contents))
        if tidy and larger.faults < well.faults + 0.1 + 0.04 * min(more, 5) and more >= least:
            return grown(picture, replace(larger, walled=well.walled))
    return well


def wells_seen(_: Picture, view: View) -> list[Rectangle]:
    return likely_wells(view)


def closer_view(picture: Picture) -> View | None:
    """Of a wide desktop, on which a small window's well is only a few pixels of the usual view."""
    shrink = picture.once(plain_view).matrix[0, 0]
    if picture.width < 1.3 * picture.height or shrink < 1.8:
        return None
    times = halvings(shrink / 1.6)
    return View(picture.once(halved, times), np.diag([2.0**times, 2.0**times, 1]))


def proposals(picture: Picture, hint: Hint) -> Iterator[list[Well]]:
    """The wells under one mouth at a time, the cheapest and likeliest first."""

    tried: list[Rectangle] = []

    def among(view: View, boxes: list[Rectangle]) -> Iterator[list[Well]]:
        if marked := hint.box:
            boxes = [box for box in boxes if overlap(place(view, box), marked) > 0.75]
        boxes = [box for box in boxes if empty_at_top(view, box) and doubt(view, box) < DOUBT]
        fresh = [box for box in boxes if not any(alike(place(view, box), x, 0.7) for x in tried)]
        for floors in by_mouth(fresh)[:MOUTHS]:
            tried.extend(place(view, box) for box in floors)
            yield [w for box in floors for w in wells_in(picture, view, box, SLACK, hint)]

    for view in views(picture):
        yield from among(view, picture.once(wells_seen, view))
    plain = picture.once(plain_view)
    yield from among(plain, open_wells(plain)[:5])
    if closer := closer_view(picture):
        narrow = closer.pixels.shape[1] / 12
        yield from among(closer, [b for b in likely_wells(closer) if b[2] - b[0] < narrow][:3])
    if hint.box:
        whole = View(picture.pixels, np.eye(3))
        yield wells_in(picture, whole, hint.box, FINGER * (hint.box[2] - hint.box[0]), hint)
    else:
        yield list(from_lattices(picture, hint))
        outlines = [box for box in rectangles(plain)[:300] if oddness(box) < 0.45]
        yield from among(plain, distinct(outlines[:30])[:4])


def is_twin(well: Well, other: Well) -> bool:
    """Is the other a second player's well, with a piece in it?"""
    (x0, y0, x1, y1), (left, top, right, bottom) = well.lattice.box, other.lattice.box
    level = max(abs(y0 - top), abs(y1 - bottom)) < well.lattice.pitch and (
        left >= x1 or right <= x0
    )
    return level and other.lattice.size == well.lattice.size and other.convincing


def twins(picture: Picture, well: Well, hint: Hint) -> list[Well]:
    view = picture.once(plain_view)
    x0, y0, x1, y1 = (edge / view.matrix[0, 0] for edge in well.lattice.box)
    boxes = [
        box
        for box in picture.once(wells_seen, view)
        if alike(box, (box[0], y0, box[0] + x1 - x0, y1), 4) and (box[0] > x1 or box[2] < x0)
    ]
    found = [w for box in boxes[:1] for w in wells_in(picture, view, box, SLACK, hint)]
    return [other for other in found if is_twin(well, other)][:1]


def best_grown(picture: Picture, wells: list[Well], hint: Hint) -> list[Well]:
    """The wells of one box; or only the best of them, if it turns out to reach further."""
    best = max(wells, key=lambda well: well.score, default=None)
    if best is None or best.faults > 1:
        return wells
    larger = grown(picture, best)
    widened = hint.size and larger.lattice.columns != hint.size[1]
    return wells if larger is best or widened else [larger]


def ranked_wells(picture: Picture, hint: Hint) -> list[Well]:
    """The best first; of two players' wells, the left one."""
    wells: list[Well] = []
    for more in proposals(picture, hint):
        wells += more if hint.box else best_grown(picture, more, hint)
        wells.sort(key=lambda well: -well.score)
        if wells and wells[0].convincing:
            pair = wells[:1] + ([] if hint.box else twins(picture, wells[0], hint))
            return [*sorted(pair, key=lambda well: well.lattice.box), *wells[1:]]
    return wells
