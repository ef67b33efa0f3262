"""Boards and shapes as 64 bits: the cell at (row, column) is bit 8 × row + column.

A *place* is the top left corner of a piece's bounding box. A set of places is a bitboard too, so
one pass over a shape's cells finds all of them. A *gap* is an empty cell of a line.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import BLOCK, SHAPES, SIDE, Piece
from gridsight.engine.grid import EMPTY, Cell, Rows
from gridsight.solver.bits import ONE, ZERO, lowest, popcount
from gridsight.solver.compiled import step

Bits = np.uint64
Words = NDArray[np.uint64]

ROW = Bits(0xFF)
COLUMN = Bits(0x0101010101010101)
EVERY = ~ZERO
AS_DIGITS = str.maketrans({BLOCK: "1", EMPTY: "0"})

# A shape is four words. Bit (i, n − 1) of ACROSS says that its row i has n cells; bit (n − 1, j) of
# DOWN says so of its column j. CORNERS are its places on an empty board.
CELLS, CORNERS, ACROSS, DOWN = range(4)


def board_bits(board: Rows) -> int:
    return int("".join(board).translate(AS_DIGITS)[::-1], 2)


def cell_bits(cells: Iterable[Cell]) -> int:
    return sum(1 << SIDE * r + c for r, c in cells)


@lru_cache(maxsize=1024)
def shape_words(piece: Piece | None) -> tuple[int, int, int, int]:
    """A piece's four words; zeros for a used slot."""
    if not piece:
        return 0, 0, 0, 0
    across = [row.count(BLOCK) for row in piece]
    down = [column.count(BLOCK) for column in zip(*piece, strict=True)]
    first_row = (1 << SIDE + 1 - len(down)) - 1
    return (
        board_bits(tuple(row.ljust(SIDE, EMPTY) for row in piece)),
        first_row * (int(COLUMN) >> SIDE * (len(across) - 1)),
        cell_bits((i, n - 1) for i, n in enumerate(across) if n),
        cell_bits((n - 1, j) for j, n in enumerate(down) if n),
    )


# Largest first, so that a shape comes after all that contain it.
KNOWN = tuple(sorted(SHAPES, key=lambda piece: -"".join(piece).count(BLOCK)))
KNOWN_WORDS = np.array([shape_words(piece) for piece in KNOWN], Bits)
KINDS = len(KNOWN)


@step
def bit(index: int) -> Bits:
    return ONE << Bits(index)


@step
def places(board: Bits, shape: Words) -> Bits:
    """Where the shape fits."""
    found: Bits = shape[CORNERS]
    cells = shape[CELLS]
    while cells:
        found &= ~board >> Bits(lowest(cells))
        cells &= cells - ONE
    return found


@step
def full_lines(board: Bits) -> tuple[Bits, int]:
    """The cells of the full rows and columns, and the number of these lines."""
    rows = board & (board >> Bits(4))
    rows &= rows >> Bits(2)
    rows &= (rows >> ONE) & COLUMN
    columns = board & (board >> Bits(32))
    columns &= columns >> Bits(16)
    columns &= (columns >> Bits(8)) & ROW
    return rows * ROW | columns * COLUMN, popcount(rows) + popcount(columns)


@step
def settled(board: Bits) -> Bits:
    return board & ~full_lines(board)[0]


@step
def gap_counts(board: Bits) -> tuple[Bits, Bits]:
    """Each line's number of gaps, laid out as a shape's ACROSS and DOWN. No line may be full."""
    across = down = ZERO
    for i in range(SIDE):
        across |= bit(SIDE * i + popcount(~board & (ROW << Bits(SIDE * i))) - 1)
        down |= bit(SIDE * (popcount(~board & (COLUMN << Bits(i))) - 1) + i)
    return across, down


@step
def clearing(gaps: tuple[Bits, Bits], shape: Words) -> tuple[Bits, Bits, Bits]:
    """The places at which the shape, if it fits there, clears at least 1, 2 and 3 lines.

    A piece that fits fills a line exactly when it has as many cells there as the line has gaps.
    """
    one = two = three = ZERO
    lines = shape[ACROSS]
    while lines:
        filled = (gaps[0] >> Bits(lowest(lines)) & COLUMN) * ROW
        one, two, three = one | filled, two | one & filled, three | two & filled
        lines &= lines - ONE
    lines = shape[DOWN]
    while lines:
        filled = (gaps[1] >> Bits(lowest(lines)) & ROW) * COLUMN
        one, two, three = one | filled, two | one & filled, three | two & filled
        lines &= lines - ONE
    return one, two, three


@step
def swapped(board: Bits, mask: Bits, distance: Bits) -> Bits:
    differing = (board ^ (board >> distance)) & mask
    return board ^ differing ^ (differing << distance)


@step
def transposed(board: Bits) -> Bits:
    board = swapped(board, Bits(0x00AA00AA00AA00AA), Bits(7))
    board = swapped(board, Bits(0x0000CCCC0000CCCC), Bits(14))
    return swapped(board, Bits(0x00000000F0F0F0F0), Bits(28))
