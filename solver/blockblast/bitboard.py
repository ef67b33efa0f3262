"""Placing and clearing on bitboards. `geometry.py` has the layout and the terms."""

import numpy as np

from gridsight.solver.bits import ONE, lowest, popcount
from gridsight.solver.blockblast.bitboard_type import Bitboard, count, high, joined, low
from gridsight.solver.blockblast.geometry import ACROSS, BOX, CELLS, CORNERS, COVERS, DOWN, Words
from gridsight.solver.compiled import step

Gaps = tuple[Bitboard, Bitboard, Bitboard]


@step
def read(like: Bitboard, words: Words) -> Bitboard:
    return joined(like, words[0], words[1])


@step
def write(words: Words, bits: Bitboard) -> None:
    words[0], words[1] = low(bits), high(bits)


@step
def moved(like: Bitboard, cells: int | np.uint64, place: int) -> Bitboard:
    return (like.empty | cells) << place


@step
def filled(board: Bitboard, shape: Words, place: int) -> Bitboard:
    """With the piece, and before anything clears."""
    return board | moved(board, shape[CELLS], place)


@step
def offset(cells: np.uint64) -> int:
    """Of a shape's lowest cell. A 128-bit shift is cheaper when it is known to be under 64."""
    return lowest(cells) & 63


@step
def places(board: Bitboard, shape: Words) -> Bitboard:
    """Where the shape fits."""
    found, cells = joined(board, shape[CORNERS], shape[CORNERS + 1]), shape[CELLS]
    while cells:
        found &= ~board >> offset(cells)
        cells &= cells - ONE
    return found


@step
def runs(bits: Bitboard, stride: int, length: int) -> Bitboard:
    """The bits that start a run of `length`, up to 16, with `stride` from each to the next."""
    span = 1
    for _ in range(4):
        more = min(span, length - span)
        bits &= bits >> more * stride
        span += more
    return bits


@step
def full_regions(board: Bitboard) -> tuple[Bitboard, int]:
    """The cells of the full rows, columns and boxes, and the number of these."""
    rows = runs(board, 1, board.side) & board.column
    columns = runs(board, board.side, board.side) & board.row
    cells, number = rows * board.row | columns * board.column, count(rows) + count(columns)
    if board.boxes:
        boxes = runs(runs(board, 1, BOX), board.side, BOX) & board.box_corners
        return cells | boxes * board.box, number + count(boxes)
    return cells, number


@step
def settled(board: Bitboard) -> Bitboard:
    return board & ~full_regions(board)[0]


@step
def gaps_of(board: Bitboard) -> Gaps:
    """Each line's number of gaps, laid out as a shape's ACROSS and DOWN, and the board itself.

    No region may be full.
    """
    across, down, side = board.empty, board.empty, board.side
    for i in range(side):
        across |= moved(board, 1, side * i) << (count(~board & board.row << side * i) - 1 & 63)
        down |= moved(board, 1, i) << side * (count(~board & board.column << i) - 1)
    return across, down, board


@step
def filling_box(board: Bitboard, shape: Words, corner: int) -> Bitboard:
    """The places at which the shape covers every gap of a box."""
    found = ~np.uint64(0)
    for row in range(BOX):
        found &= shape[
            COVERS + (row << BOX) + np.int64(low(board >> corner + board.side * row & 7))
        ]
    shift = corner - board.reach
    return moved(board, found, max(shift, 0)) >> max(-shift, 0)


@step
def clearing(gaps: Gaps, shape: Words) -> tuple[Bitboard, Bitboard, Bitboard]:
    """The places at which the shape, if it fits there, clears at least 1, 2 and 3 regions.

    A piece that fits fills a line exactly when it has as many cells there as the line has gaps.
    """
    across, down, board = gaps
    one = two = three = board.empty
    lines = shape[ACROSS]
    while lines:
        more = (across >> offset(lines) & board.column) * board.row
        one, two, three = one | more, two | one & more, three | two & more
        lines &= lines - ONE
    lines = shape[DOWN]
    while lines:
        more = (down >> offset(lines) & board.row) * board.column
        one, two, three = one | more, two | one & more, three | two & more
        lines &= lines - ONE
    for r in range(board.boxes):
        for c in range(board.boxes):
            corner = BOX * (board.side * r + c)
            if count(~board & board.box << corner) <= popcount(shape[CELLS]):
                more = filling_box(board, shape, corner)
                one, two, three = one | more, two | one & more, three | two & more
    return one, two, three


@step
def swapped(board: Bitboard, mask: int, distance: int) -> Bitboard:
    differing = (board ^ (board >> distance)) & mask
    return board ^ differing ^ (differing << distance)


@step
def transposed(board: Bitboard) -> Bitboard:
    if board.side == 8:  # three swaps do it, where the side is a power of two
        board = swapped(board, 0x00AA00AA00AA00AA, 7)
        board = swapped(board, 0x0000CCCC0000CCCC, 14)
        return swapped(board, 0x00000000F0F0F0F0, 28)
    turned = board.empty
    for r in range(board.side):
        # The product holds copies of the row, each with another of its cells in the first column.
        # With the row's own first cell they would overlap.
        row = board >> board.side * r & board.row
        turned |= ((row >> 1 << 1) * board.antidiagonal & board.column | row & 1) << r
    return turned
