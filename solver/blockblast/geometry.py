"""A preset as bits: the cell at (row, column) is bit side × row + column.

A *place* is the top left corner of a piece's bounding box. A set of places is a bitboard too, so
one pass over a shape's cells finds all of them. A *gap* is an empty cell of a region.
"""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import BLOCK, PRESETS, Piece
from gridsight.engine.blockblast.rules import cells_of
from gridsight.engine.grid import Cell, size
from gridsight.engine.limits import PIECE_SIDE

Words = NDArray[np.uint64]  # a bitboard in an array is two words, the low one first
WORD = 2**64 - 1
BOX = 3  # the one side of box that kernels know

# A shape is a row of words. TURNED is its transpose. Bit (i, n − 1) of ACROSS says that its row i
# has n cells; bit (n − 1, j) of DOWN says so of its column j. CORNERS, two words, are its places on
# an empty board. With boxes, `Geometry.covers` follows.
CELLS, TURNED, ACROSS, DOWN, GEMS, CORNERS = range(6)
COVERS = CORNERS + 2


class Mask(int):
    """A number that kernels see as a bitboard."""


def words(bits: int) -> Words:
    return np.array([bits & WORD, bits >> 64], np.uint64)


class Geometry:
    """Kernels read these attributes from any bitboard, as constants: `board.side`."""

    def __init__(self, rules: str) -> None:
        self.rules, self.preset = rules, PRESETS[rules]
        self.side = side = self.preset.side
        self.area = side**2
        self.boxes = side // BOX if self.preset.box else 0  # along a side
        # Largest first, so that a shape comes after all that contain it.
        self.pieces = sorted(self.preset.shapes, key=lambda piece: -len(cells_of(piece)))
        self.kinds = len(self.pieces)
        if self.area > 128 or self.kinds > 63 or self.preset.box not in (0, BOX):
            raise ValueError(f"{rules}: kernels take 128 cells, 63 shapes, and boxes of 3×3")
        self.all_kinds = np.uint64(2**self.kinds - 1)
        self.empty, self.every = Mask(0), self.block(side, side)
        self.row, self.column = self.block(1, side), self.block(side, 1)
        self.inner_2x2, self.inner_3x3 = (self.block(side - n, side - n) for n in (1, 2))
        self.box = self.block(BOX, BOX)
        self.box_corners = self.bits(product(range(0, side, BOX), range(0, side, BOX)))
        self.antidiagonal = Mask(self.bits((i, side - 1 - i) for i in range(side)) >> side - 1)
        self.reach = (PIECE_SIDE - 1) * (side + 1)  # the last bit that a piece can have

    def bits(self, cells: Iterable[Cell]) -> Mask:
        return Mask(sum(1 << self.side * r + c for r, c in cells))

    def block(self, rows: int, columns: int) -> Mask:
        return self.bits(product(range(rows), range(columns)))

    def covers(self, piece: Piece) -> list[int]:
        """For each row of a box and each pattern of its blocks, the places that cover its gaps.

        Bit `reach` is the place at the box's own corner.
        """
        backwards = sum(1 << self.reach - self.side * r - c for r, c in cells_of(piece))
        found = [WORD] * (BOX << BOX)
        for row, pattern, column in product(range(BOX), range(2**BOX), range(BOX)):
            if not pattern >> column & 1:
                found[row << BOX | pattern] &= backwards << self.side * row + column
        return found

    @cached_property
    def known(self) -> Words:
        """The words of each of the preset's shapes."""
        return np.array([shape_words(self, piece) for piece in self.pieces])

    @cached_property
    def regions(self) -> list[int]:
        return [self.bits(region) for region in self.preset.regions.values()]

    @cached_property
    def observed(self) -> NDArray[np.float64]:
        return np.array([self.preset.chances[piece] for piece in self.pieces])

    @cached_property
    def larger(self) -> Words:
        """For each shape, the set of shapes that contain it with no other in between."""
        cells = [set(cells_of(piece)) for piece in self.pieces]
        shifts = list(product(range(PIECE_SIDE), repeat=2))
        moved = [[{(r + y, c + x) for r, c in own} for y, x in shifts] for own in cells]
        inside = np.array([[any(m < other for m in own) for other in cells] for own in moved])
        directly = inside & ~(inside @ inside)
        return np.asarray(directly @ 2 ** np.arange(self.kinds), np.uint64)


@cache
def geometry_of(rules: str) -> Geometry:
    return Geometry(rules)


@lru_cache(maxsize=1024)
def shape_words(geometry: Geometry, piece: Piece | None) -> Words:
    """A piece's row of words, with no gems; zeros for a used slot."""
    if not piece:
        return np.zeros_like(shape_words(geometry, (BLOCK,)))
    across = [row.count(BLOCK) for row in piece]
    down = [column.count(BLOCK) for column in zip(*piece, strict=True)]
    corners = geometry.block(*(geometry.side + 1 - length for length in size(piece)))
    found = [
        geometry.bits(cells_of(piece)),
        geometry.bits((c, r) for r, c in cells_of(piece)),
        geometry.bits((i, n - 1) for i, n in enumerate(across) if n),
        geometry.bits((n - 1, j) for j, n in enumerate(down) if n),
        0,
        *words(corners).tolist(),
        *(geometry.covers(piece) if geometry.boxes else ()),
    ]
    return np.array(found, np.uint64)
