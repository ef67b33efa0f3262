"""What a lattice holds: settled tiles, a piece in the air, and whatever fits neither."""

from dataclasses import dataclass, replace
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridsight.engine.columns import LONGEST
from gridsight.vision.cells import Floats, colours, flattened, median
from gridsight.vision.columns.wells import steps
from gridsight.vision.geometry import Lattice
from gridsight.vision.lattice.edges import largest_channel
from gridsight.vision.picture import Picture, Pixels

Mask = NDArray[np.bool_]

SIDE = 12
INNER = slice(2, SIDE - 2)
LIKE = 13  # grey levels between two empty cells; more where the well's top rows vary more
UNLIKE = 24  # and between a tile's pixel and the background
VARIED = 26  # and over the whole background, if it is a picture
FILLED = 0.27  # the share of a cell's middle that a tile covers at least
FAINT = 0.72  # a ghost of the piece has less than this share of its contrast


@dataclass(frozen=True)
class Piece:
    column: int
    row: float  # of its top tile
    length: int
    cut: bool  # by the top of the well, so that it may be longer

    def window(self, lattice: Lattice) -> Lattice:
        return lattice.window(self.row, self.column, self.length, 1)


@dataclass(frozen=True, eq=False)
class Contents:
    cells: Pixels  # rows × columns × SIDE × SIDE × RGB
    colours: Floats  # of each cell
    ground: Floats  # each cell's colour if it were empty
    shown: Mask  # the pixels that are not background, as one picture
    ratio: Floats  # their share of each cell's middle
    tiles: Mask  # without the piece and its ghost
    piece: Piece | None
    clear: Mask  # empty, and away from the piece
    clutter: Mask  # read as empty, though something shows

    @property
    def settled(self) -> Mask:
        return resting(self.tiles)

    @property
    def strays(self) -> Mask:
        return self.tiles & ~self.settled

    def under(self, rows: int) -> "Contents":
        """With this many empty rows on top."""

        def topped(values: NDArray[Any], fill: ArrayLike, count: int = rows) -> NDArray[Any]:
            return np.concatenate([np.full((count, *values.shape[1:]), fill, values.dtype), values])

        ground = self.ground[0, 0]
        return Contents(
            cells=topped(self.cells, ground),
            colours=topped(self.colours, ground),
            ground=topped(self.ground, ground),
            shown=topped(self.shown, False, rows * SIDE),
            ratio=topped(self.ratio, 0),
            tiles=topped(self.tiles, False),
            piece=self.piece and replace(self.piece, row=self.piece.row + rows),
            clear=topped(self.clear, True),
            clutter=topped(self.clutter, False),
        )


def resting(tiles: Mask) -> Mask:
    return np.asarray(np.logical_and.accumulate(tiles[::-1])[::-1])


def apart(a: Floats, b: Floats) -> Floats:
    """The largest difference in any channel."""
    gap = np.abs(a - b)
    return np.asarray(np.maximum(np.maximum(gap[..., 0], gap[..., 1]), gap[..., 2]), np.float32)


def in_cells(flat: NDArray[np.generic]) -> NDArray[np.generic]:
    rows, columns = flat.shape[0] // SIDE, flat.shape[1] // SIDE
    return flat.reshape(rows, SIDE, columns, SIDE, *flat.shape[2:]).swapaxes(1, 2)


def spread(some: Mask, like: Mask) -> Mask:
    """Those, and all that they reach from like to like."""
    while (more := np.asarray(like[some].any(0))).sum() > some.sum():
        some = more
    return some


def background(flat: Pixels, tints: Floats) -> tuple[Mask, float]:
    """The cells of the background's colours, and how much those vary from cell to cell.

    They begin with cells that no edge touches, and with colours that several columns share at the
    top, and take in every cell of nearly the colour of one of them.
    """
    rows, columns = tints.shape[:2]
    noise = float(np.median(apart(tints[:2], tints[1:3])))
    noise = min(noise, float(np.median(apart(tints[:2], tints[2:4]))) + 2)  # a chequer is no noise
    listed = tints.reshape(-1, 3)
    gaps = apart(listed[:, None], listed)
    like = gaps < min(40, max(LIKE, 2 * noise))
    column = np.arange(2 * columns) % columns
    shared = (like[: 2 * columns, : 2 * columns] & (column[:, None] != column)).sum(1)
    empty = np.asarray(in_cells(steps(flat)).max((2, 3)) < UNLIKE).ravel()
    empty[: 2 * columns] |= shared >= min(2, shared.max())
    empty = spread(empty, like)
    if np.ptp(listed[empty], axis=0).max() > VARIED and not empty.all():
        contrast = np.quantile(gaps[empty][:, ~empty].min(0), 0.7)
        empty = spread(empty, gaps < np.clip(0.25 * contrast, LIKE, 40))
    return empty.reshape(rows, columns), noise


def carried_down(tints: Floats, empty: Mask) -> Floats:
    """For each cell, the colour of the nearest empty one at or above it."""
    rows = np.maximum.accumulate(np.where(empty, np.arange(len(empty))[:, None], -1))
    usual = median(tints[empty][: 2 * empty.shape[1]], axis=0)
    return np.where(rows[..., None] < 0, usual, tints[rows, np.arange(empty.shape[1])])


def foreground(flat: Pixels, tints: Floats, empty: Mask, ground: Floats, noise: float) -> Mask:
    """Pixels unlike the plain background, and unlike the rulings or dots of an empty cell."""
    rows, columns = empty.shape
    cells = in_cells(flat)[empty][:40].astype(np.float32)
    pattern = median(cells - tints[empty][:40, None, None], axis=0)
    plain = ground.repeat(SIDE, 0).repeat(SIDE, 1)
    ruled = plain + np.tile(pattern, (rows, columns, 1))
    gaps = [
        largest_channel(cast(Pixels, cv2.absdiff(flat, np.clip(model, 0, 255).astype(np.uint8))))
        for model in (plain, ruled)
    ]
    contrast = apart(tints, ground)[~empty]
    usual = float(np.median(contrast)) if len(contrast) else 0.0
    variety = float(np.ptp(tints[empty], axis=0).max())
    patchy = np.clip(0.8 * variety, 0.34 * usual, 0.5 * usual) if variety > VARIED else 0
    least = max(UNLIKE, min(3 * noise, 60), 0.22 * usual, patchy)
    return np.asarray(np.minimum(*gaps) > least)


def stretches(shown: Mask) -> list[tuple[int, float, float]]:
    """Each column's unbroken stretches of tiles: its number, and their ends in rows."""
    across = shown.reshape(len(shown), -1, SIDE)[..., INNER].mean(-1) > 0.2
    padded = np.pad(across, ((3, 3), (0, 0))).view(np.uint8)
    thick = cv2.morphologyEx(padded, cv2.MORPH_OPEN, np.ones((3, 1), np.uint8))
    joined = cv2.morphologyEx(
        np.pad(thick, ((3, 3), (0, 0))), cv2.MORPH_CLOSE, np.ones((7, 1), np.uint8)
    )
    columns, ends = np.nonzero(np.diff(joined.T.astype(np.int8)))
    places = ((ends - 5) / SIDE).tolist()
    return list(zip(columns[::2].tolist(), places[::2], places[1::2], strict=True))


def piece_in_air(shown: Mask, ratio: Floats) -> Piece | None:
    """The stretch that hangs clear of the floor, or else one whose top is between two rows."""
    rows, found = len(ratio), stretches(shown)
    hanging = [x for x in found if x[2] < rows - 0.4 and 0.4 < x[2] - x[1] < LONGEST + 0.45]
    if hanging:
        column, top, bottom = max(hanging, key=lambda x: (round(x[2] - x[1]), -x[1]))
        length = min(LONGEST, int(np.ceil(bottom - top - 0.3)))
        if top < 0.2 and bottom < LONGEST - 0.25:
            return Piece(column, bottom - length, length, cut=length < LONGEST)
        return Piece(column, (top + bottom - length) / 2, length, cut=False)
    insets = [top - np.floor(top + 0.2) for _, top, _ in found]
    for (column, top, bottom), inset in zip(found, insets, strict=True):
        if 0.4 < inset < 0.8 and bottom - top > LONGEST:
            return Piece(
                column, top - min(0.2, max(0.0, min(insets))) * (len(found) > 1), LONGEST, False
            )
    return None


def is_copy(solid: Floats, copy: Floats) -> bool:
    """Are these cells hollow or faded forms of those tiles? Colours are less the background's."""
    share = (solid * copy).sum(1) / ((solid**2).sum(1) + 1)
    full, faded, rest = (
        np.linalg.norm(x, axis=1) for x in (solid, copy, copy - share[:, None] * solid)
    )
    blend = (share < FAINT) & (share > -0.1) & (rest < 10 + 0.12 * faded)
    even = faded / (full + 1) > 0.2 * (faded / (full + 1)).max()  # not one tile under empty cells
    return bool(((blend | (faded < 0.25 * full)) & even & (full > 2 * UNLIKE)).all())


def ghost_rows(piece: Piece, flat: Pixels, tiles: Mask, ground: Floats) -> range:
    """Where the game shows the piece's landing. A thin ghost's upper cells may seem empty."""
    c, below = piece.column, int(np.ceil(piece.row + piece.length - 0.2))
    filled = np.flatnonzero(tiles[below:, c])
    if not len(filled):
        return range(0)
    middles = (np.arange(piece.length) + piece.row + 0.5) * SIDE
    around = (middles[:, None] + np.arange(-4, 4)).astype(int).clip(0, len(flat) - 1)
    strip = flat[:, c * SIDE : (c + 1) * SIDE][:, INNER].mean(1, dtype=np.float32)
    solid, means = strip[around].mean(1), strip.reshape(-1, SIDE, 3)[:, INNER].mean(1)
    first = below + int(filled[0])
    for top in range(first, max(below - 1, first - piece.length), -1):
        rows = range(top, top + piece.length)
        if rows.stop <= len(tiles) and is_copy(
            solid - ground[rows, c], means[rows] - ground[rows, c]
        ):
            return rows
    return range(0)


def cluttered(tiles: Mask, strength: Floats, piece: Piece | None) -> Mask:
    """Cells in the air that stand out far less than tiles: writing, sparks, a picture's patch."""
    settled = resting(tiles)
    real = strength[settled]
    if piece and piece.length > 1:
        real = np.append(real, strength[max(0, round(piece.row)) + 1, piece.column])
    return tiles & ~settled & (strength < (0.7 * np.quantile(real, 0.25) if len(real) else 0))


def contents_of(picture: Picture, lattice: Lattice) -> Contents:
    flat = flattened(picture, lattice, SIDE)
    cells = cast(Pixels, in_cells(flat))
    tints = colours(cells)
    empty, noise = background(flat, tints)
    ground = carried_down(tints, empty)
    shown = foreground(flat, tints, empty, ground, noise)
    ratio = in_cells(shown)[:, :, INNER, INNER].mean((2, 3), dtype=np.float32)
    tiles, clear = ratio > FILLED, ratio <= FILLED
    piece = piece_in_air(shown, ratio)
    if piece:
        top, bottom = int(np.floor(piece.row + 0.1)), int(np.ceil(piece.row + piece.length - 0.2))
        tiles[max(0, top) : bottom, piece.column] = False
        tiles[ghost_rows(piece, flat, tiles, ground), piece.column] = False
        clear[:, piece.column] = False
    clutter = cluttered(
        tiles, ratio * (apart(cells.mean((2, 3), dtype=np.float32), ground) + UNLIKE), piece
    )
    return Contents(cells, tints, ground, shown, ratio, tiles & ~clutter, piece, clear, clutter)
