"""How much the picture, under one lattice, looks like a game of Columns."""

from dataclasses import dataclass, replace

import numpy as np

from gridsight.engine.columns import LONGEST
from gridsight.vision.cells import Floats
from gridsight.vision.columns.contents import (
    FILLED,
    SIDE,
    Contents,
    Mask,
    apart,
    contents_of,
    in_cells,
)
from gridsight.vision.columns.kinds import USUAL_KINDS
from gridsight.vision.columns.spacing import Spacing
from gridsight.vision.geometry import Lattice
from gridsight.vision.picture import Picture

SAME_TILE = 14  # grey levels
WALL_CONTRAST = 40
SLIVER = 0.15  # of a cell
CLEAR_SPACING = 2.0  # a score at which the edges and the usual sizes agree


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
        seen += 0.2 * np.log(self.lattice.pitch)
        return float(self.spacing.score + seen + 0.8 * flying - self.faults)

    @property
    def tilted(self) -> bool:
        """As in a photo, whose blur widens tiles and whose noise passes for faint rulings."""
        (x0, y0), (_, y1), _, (x3, _) = self.lattice.corners
        return abs(y1 - y0) + abs(x3 - x0) > 0.1

    @property
    def sparse(self) -> bool:
        return not self.ruled and bool(self.contents.settled.sum() < 3)

    @property
    def guessed(self) -> bool:
        """Its size rests on so few tiles that only a usual shape of cell would confirm it."""
        (x0, y0), (x1, y1), _, (x3, y3) = self.lattice.window(0, 0, 1, 1).corners
        stretch = abs(np.log(np.hypot(x1 - x0, y1 - y0) / np.hypot(x3 - x0, y3 - y0)))
        unclear = self.faults > 0.2 or self.spacing.score < CLEAR_SPACING
        odd = self.tilted or unclear or stretch > 0.04
        return not self.spacing.whole or bool(self.sparse and odd)

    @property
    def convincing(self) -> bool:
        piece = self.contents.piece
        return (
            self.faults < 0.5
            and self.spacing.score > CLEAR_SPACING
            and bool(piece)
            and self.spacing.whole
        )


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


def colour_count(contents: Contents) -> int:
    """Roughly. What lies under the floor adds colours that no tile has."""
    tints = contents.colours[contents.tiles]
    alike = apart(tints[:, None], tints) < 2.5 * SAME_TILE
    return int((~np.tril(alike, -1).any(1)).sum())


def seamless_floor(contents: Contents) -> float:
    """How far the lowest row is one band, and not tiles side by side."""
    if not contents.tiles[-1].all():
        return 0.0
    band = contents.cells[-1][:, 2:-2].mean(1, dtype=np.float32)
    across = np.concatenate([band[:-1, -3:], band[1:, :3]], axis=1)
    return 2 * max(0.0, float((np.ptp(across, axis=1).max(-1) < SAME_TILE).mean()) - 0.4)


def foreign_floor(contents: Contents) -> float:
    """How far the lowest row has colours that no tile above it has, as buttons under a well do."""
    floor = contents.colours[-1][contents.tiles[-1]]
    above = contents.colours[:-1][contents.tiles[:-1]]
    if len(floor) < 4 or len(above) < 12:  # chance would explain it
        return 0.0
    unseen = apart(floor[:, None], above).min(1) > 2.5 * SAME_TILE
    return 3 * max(0.0, float(unseen.mean()) - 0.6)


def lopsidedness(contents: Contents) -> float:
    """How much tiles differ from one side to the other, as those of a shifted lattice do."""
    tiles = contents.tiles
    if not tiles.any():
        return 0.0
    cells = contents.cells[tiles][:, 1:-1, 1:-1] - contents.ground[tiles][:, None, None]
    left, right = cells[:, :, :3].mean((1, 2)), cells[:, :, -3:].mean((1, 2))
    top, bottom = cells[:, :3].mean((1, 2)), cells[:, -3:].mean((1, 2))
    # A triangle is fainter at one end, so from top to bottom it is mainly the hue that counts.
    longer = np.maximum(np.linalg.norm(top, axis=1), np.linalg.norm(bottom, axis=1))
    turned = np.linalg.norm(np.cross(top, bottom), axis=1) / (longer + 1)
    gaps = np.max([apart(left, right), 0.35 * apart(top, bottom), 1.3 * turned], axis=0)
    contrast = np.abs(cells.mean((1, 2))).max(1) + 30
    return float((gaps / contrast - 0.25).clip(0, 1).mean())


def wall_coloured(contents: Contents) -> Mask:
    """Outer cells of another colour than the empty ones further in: a thick wall, if empty too."""
    found = np.zeros(contents.clear.shape, bool)
    for tints, clear, outer in (
        (contents.colours, contents.clear, found),
        (contents.colours.swapaxes(0, 1), contents.clear.T, found.T),
    ):
        further = [[1, -2], [2, -3]]
        unlike = apart(tints[[0, -1]], tints[further, :]).min(0) > WALL_CONTRAST
        outer[[0, -1]] |= unlike & clear[further, :].any(0)
    return found


def on_boundaries(strength: Floats) -> Floats:
    """From each cell's profile along its row, the most within two pixels of either of its ends."""
    first, last = strength[..., :2].max(-1), strength[..., -2:].max(-1)
    lines = np.maximum(np.pad(first, ((0, 0), (0, 1))), np.pad(last, ((0, 0), (1, 0))))
    return np.asarray(np.maximum(lines[:, :-1], lines[:, 1:]), np.float32)


def odd_cells(contents: Contents, whole: Mask) -> tuple[Mask, bool]:
    """Empty cells that a wall crosses, or that lack the others' rulings; and whether those show."""
    clear = contents.clear
    crossed = in_cells(contents.shown)[:, :, 1:-1, 1:-1].mean((2, 3)) > 0.08
    rim = np.abs(contents.cells[..., 1].astype(np.float32) - contents.colours[..., 1, None, None])
    middle = slice(3, SIDE - 3)
    upright = on_boundaries(rim[:, :, middle].min(2))
    level = on_boundaries(rim[..., middle].min(3).swapaxes(0, 1)).T
    lines = np.minimum(upright, level)
    inner = clear[1:-1, 1:-1] & ~contents.tiles[2:, 1:-1]
    usual = float(np.quantile(lines[1:-1, 1:-1][inner], 0.6)) if inner.any() else 0.0
    ruled = usual >= 3.5
    filled = np.pad(contents.ratio > FILLED, 1)  # a tile's outline or glow reaches its neighbours
    touched = filled[1:-1, :-2] | filled[1:-1, 2:] | filled[2:, 1:-1]
    touched[:, [0, -1]] = False  # but there it may be the wall
    return clear & ~touched & (crossed & whole | (ruled & (lines < 0.15 * usual))), ruled


def whole_cells(picture: Picture, lattice: Lattice) -> Mask:
    """All but those of which the picture's border shaves off a sliver, with its ruling."""
    x0, y0, x1, y1 = lattice.box
    beyond = -x0, x1 - picture.width, -y0, y1 - picture.height
    left, right, top, bottom = (not 0 < pixels < SLIVER * lattice.pitch for pixels in beyond)
    whole = np.ones(lattice.size, bool)
    whole[:, [0, -1]] = left, right
    whole[[0, -1]] &= np.array([[top], [bottom]])
    return whole


def examined(picture: Picture, spacing: Spacing) -> Well:
    contents = contents_of(picture, spacing.lattice)
    odd, ruled = odd_cells(contents, whole_cells(picture, spacing.lattice))
    tiles, runs, clear = contents.tiles, level_runs(contents), contents.clear
    faults = (
        0.35 * contents.strays.sum() ** 0.6 + 0.1 * contents.clutter.sum() ** 0.8,
        3 * lopsidedness(contents),
        0.1 * min(runs, 4) + 3 * runs / (tiles.sum() + 6),
        5 * odd.sum() / (clear.sum() + 1),
        0.2 * (wall_coloured(contents) & clear).sum(),
        0.2 * max(0, colour_count(contents) - USUAL_KINDS),
        seamless_floor(contents),
        foreign_floor(contents),
        0.5 * tiles[0].sum(),  # the game would be over
        3 * (not tiles.any() and not contents.piece),
    )
    return Well(spacing, contents, float(sum(faults)), ruled)


def with_rows(picture: Picture, well: Well, rows: int) -> Well:
    """The well as tall as the user says, from the floor. Rows above its visible top are empty."""
    extra = rows - well.lattice.rows
    spacing = replace(
        well.spacing, lattice=well.lattice.window(-extra, 0, rows, well.lattice.columns)
    )
    if extra < 0:
        return replace(examined(picture, spacing), walled=well.walled)
    return replace(well, spacing=spacing, contents=well.contents.under(extra))
