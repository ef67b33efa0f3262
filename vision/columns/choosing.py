"""The lattice under which the picture looks most like a game of Columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.columns import LONGEST, State
from engine.grid import size as board_size
from vision.cells import colours, patches
from vision.columns.contents import SIDE, Contents, Mask, apart, contents_of, in_cells
from vision.columns.spacing import (
    FEWEST_COLUMNS,
    FEWEST_ROWS,
    MOST_COLUMNS,
    MOST_ROWS,
    Spacing,
    spacings,
    tightened,
)
from vision.columns.wells import Rectangle, distinct, likely_wells, oddness
from vision.geometry import Box, Lattice
from vision.lattice import find_lattices, views
from vision.lattice.edges import View, plain_view
from vision.lattice.outlines import rectangles
from vision.picture import Picture
from vision.reading import Hint

BOXES = 7  # tried from each source
RIVALS = 0.3  # a spacing this far behind its box's best is not looked into
SLACK = 2.5  # pixels of the view by which a region's side can miss its wall
FINGER = 0.07  # of a marked box's width, likewise
SAME_TILE = 14  # grey levels


@dataclass(frozen=True, eq=False)
class Well:
    spacing: Spacing
    contents: Contents
    faults: float  # how much in it no well would show: 0 is nothing, 1 is a clear misfit
    ruled: bool
    walled: bool = True  # otherwise its size is a guess

    @property
    def lattice(self) -> Lattice:
        return self.spacing.lattice

    @property
    def holds_tiles(self) -> bool:
        return bool(self.contents.piece or self.contents.tiles.any())

    @property
    def score(self) -> float:
        piece, settled = self.contents.piece, self.contents.settled
        flying = 0 if piece is None else 1 if piece.length == LONGEST else 0.3
        seen = 0.45 * np.log1p(settled.sum() + 3 * flying) + 0.35 * np.log(settled.size)
        return float(self.spacing.score + seen + 0.8 * flying - self.faults)

    @property
    def convincing(self) -> bool:
        piece = self.contents.piece
        return self.faults < 0.3 and self.spacing.score > 2.0 and bool(piece) and self.spacing.whole


def level_runs(contents: Contents) -> int:
    """Three alike in a row or a column: a wall read as tiles, or tiles cut into several cells."""
    count = 0
    for tiles, tints in (
        (contents.tiles, contents.colours),
        (contents.tiles.T, contents.colours.swapaxes(0, 1)),
    ):
        pairs = tiles[1:] & tiles[:-1] & (apart(tints[1:], tints[:-1]) < SAME_TILE)
        count += int((pairs[1:] & pairs[:-1]).sum())
    return count


def lopsidedness(contents: Contents) -> float:
    """How much tiles differ from one side to the other, as those of a shifted lattice do."""
    tiles = contents.tiles
    if not tiles.any():
        return 0.0
    cells = contents.cells[tiles][:, 1:-1, 1:-1].astype(np.float32)
    across, down = cells.mean(1), cells.mean(2)
    gaps = [apart(side[:, :3].mean(1), side[:, -3:].mean(1)) for side in (across, down)]
    contrast = apart(cells.mean((1, 2)), contents.ground[tiles]) + 30
    return float((np.maximum(*gaps) / contrast - 0.25).clip(0, 1).mean())


def odd_cells(contents: Contents) -> tuple[Mask, bool]:
    """Empty cells that a wall crosses, or that lack the others' rulings; and whether those show."""
    clear = contents.clear
    crossed = in_cells(contents.shown)[:, :, 1:-1, 1:-1].mean((2, 3)) > 0.08
    rim = np.abs(contents.cells[..., 1].astype(np.float32) - contents.colours[..., 1, None, None])
    middle = slice(3, SIDE - 3)
    upright = np.maximum(rim[:, :, middle, 0], rim[:, :, middle, -1]).min(-1)
    level = np.maximum(rim[:, :, 0, middle], rim[:, :, -1, middle]).min(-1)
    lines = np.minimum(upright, level)
    inner = clear[1:-1, 1:-1] & ~contents.tiles[2:, 1:-1]
    usual = float(np.quantile(lines[1:-1, 1:-1][inner], 0.6)) if inner.any() else 0.0
    ruled = usual >= 3
    return clear & (crossed | (ruled & (lines < 0.15 * usual))), ruled


def examined(picture: Picture, spacing: Spacing) -> Well:
    contents = contents_of(picture, spacing.lattice)
    odd, ruled = odd_cells(contents)
    tiles = int(contents.tiles.sum())
    faults = 0.35 * contents.strays.sum() ** 0.6 + 3 * lopsidedness(contents)
    runs = level_runs(contents)
    faults += (
        0.1 * min(runs, 4) + 3 * runs / (tiles + 6) + 5 * odd.sum() / (contents.clear.sum() + 1)
    )
    faults += 0.5 * contents.tiles[0].sum() + 3 * (not tiles and not contents.piece)
    return Well(spacing, contents, float(faults), ruled)


def wells_in(picture: Picture, view: View, box: Rectangle, slack: float, hint: Hint) -> list[Well]:
    found = spacings(picture, view, tightened(picture, view, box, slack), hint.size)
    return [examined(picture, one) for one in found if one.score > found[0].score - RIVALS]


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


def overlap(a: Box, b: Box) -> float:
    """Of two boxes, as a share of the larger."""
    across, down = (min(a[i + 2], b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
    largest = max((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in (a, b))
    return max(0, across) * max(0, down) / largest


def in_picture(picture: Picture, lattice: Lattice) -> bool:
    x0, y0, x1, y1 = lattice.box
    return max(-x0, -y0, x1 - picture.width, y1 - picture.height) < 0.4 * lattice.pitch


def extensions(picture: Picture, well: Well) -> Iterator[Lattice]:
    """The lattice with one more row or column, where that has the colours of those inside."""
    lattice, inside = well.lattice, well.contents.colours.reshape(-1, 3)
    rows, columns = lattice.size
    around = colours(patches(picture, lattice.window(-1, -1, rows + 2, columns + 2), 4))
    sides = [(around[-1, 1:-1], (0, 0, rows + 1, columns))]
    if well.ruled:  # an unruled well may have the colour of what lies beyond its frame
        sides += [
            (around[0, 1:-1], (-1, 0, rows + 1, columns)),
            (around[1:-1, 0], (0, -1, rows, columns + 1)),
            (around[1:-1, -1], (0, 0, rows, columns + 1)),
        ]
    for beyond, window in sides:
        wider = lattice.window(*window)
        known = (apart(beyond[:, None], inside).min(1) < 2 * SAME_TILE).mean()
        allowed = wider.rows <= MOST_ROWS and wider.columns <= MOST_COLUMNS
        if known > 0.45 and allowed and in_picture(picture, wider):
            yield wider


def grown(picture: Picture, well: Well) -> Well:
    """A ruling, or the gap between two rows of tiles, may have been taken for a wall."""
    for lattice in extensions(picture, well):
        larger = examined(picture, replace(well.spacing, lattice=lattice))
        more = larger.contents.settled.sum() - well.contents.settled.sum()
        if larger.faults < well.faults + 0.1 and (well.ruled or more >= lattice.columns):
            return grown(picture, larger)
    return well


def proposals(picture: Picture, hint: Hint) -> Iterator[list[Well]]:
    """The wells of one box at a time, the cheapest and likeliest first."""

    def among(view: View, boxes: list[Rectangle]) -> Iterator[list[Well]]:
        if marked := hint.box:
            boxes = [box for box in boxes if overlap(view.lattice(box, 1, 1).box, marked) > 0.75]
        return (wells_in(picture, view, box, SLACK, hint) for box in boxes[:BOXES])

    for view in views(picture):
        yield from among(view, likely_wells(view))
    if hint.box:
        whole = View(picture.pixels, np.eye(3))
        yield wells_in(picture, whole, hint.box, FINGER * (hint.box[2] - hint.box[0]), hint)
    else:
        yield list(from_lattices(picture, hint))
        view = picture.once(plain_view)
        outlines = [box for box in rectangles(view)[:300] if oddness(box) < 0.45]
        yield from among(view, distinct(outlines[:30])[:4])


def ranked_wells(picture: Picture, hint: Hint) -> list[Well]:
    """The best first."""
    wells: list[Well] = []
    for more in proposals(picture, hint):
        if more and not hint.size:
            more.sort(key=lambda well: -well.score)
            if (
                more[0].faults < 1
                and more[0].walled
                and (best := grown(picture, more[0])) is not more[0]
            ):
                more = [best]
        wells = sorted([*wells, *more], key=lambda well: -well.score)
        if wells and wells[0].convincing:
            break
    return wells
