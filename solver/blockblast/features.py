"""What the two evaluations see of a board: the numbers of the patterns that it shows.

The network sees lines, 3×3 windows and each shape's mobility. The linear model sees lines, three
counts and the boxes. A column counts as the row that it becomes when transposed.
"""

import numpy as np
from numpy.typing import NDArray

from gridsight.solver.bits import lowest, popcount
from gridsight.solver.blockblast.bitboard import Gaps, clearing, gaps_of, places, runs, transposed
from gridsight.solver.blockblast.bitboard_type import Bitboard, count, first, low
from gridsight.solver.blockblast.geometry import ACROSS, BOX, DOWN, Words
from gridsight.solver.compiled import routine, step
from gridsight.solver.weights import Floats

Numbers = NDArray[np.int16]
Index = np.uint64  # unsigned, which spares a lookup its test for negative indices

WINDOW = 512  # the patterns of 3×3 cells
COUNTS = 3

# A shape's *mobility*: how many places it has, whether two copies fit, and what it can clear.
# Counts are told apart more finely where they are small, since the last place matters most.
ROOM_STEPS = (1, 2, 3, 4, 6, 8, 11, 14, 18, 23, 30)
ROOM = np.searchsorted(ROOM_STEPS, np.arange(129), side="right")
CLEAR_CLASSES = 6  # one region at 0, 1, 2 or more places; two at once; three or more
MOBILITIES = (len(ROOM_STEPS) + 1) * 2 * CLEAR_CLASSES


@step
def line_patterns(side: int) -> int:
    return side << side


@step
def shown_count(board: Bitboard) -> int:
    """How many of the network's patterns one board shows."""
    return int(2 * board.side + (board.side - 2) ** 2 + board.kinds)


@step
def line_pattern(board: Bitboard, row: int) -> Index:
    return Index(row << board.side) + Index(low(board >> board.side * row & board.row))


@step
def window(board: Bitboard, r: int, c: int) -> Index:
    cells, skip = np.int64(low(board >> board.side * r + c)), board.side - 3
    return Index(cells & 0o7 | cells >> skip & 0o70 | cells >> 2 * skip & 0o700)


@step
def box_pattern(board: Bitboard, r: int, c: int) -> Index:
    start = line_patterns(board.side) + COUNTS * board.area + WINDOW * (board.boxes * r + c)
    return Index(start) + window(board, BOX * r, BOX * c)


@step
def count_patterns(board: Bitboard) -> tuple[Index, Index, Index]:
    """The patterns for the numbers of empty 3×3 squares, of corners, and of chequered 2×2s."""
    side, start = board.side, line_patterns(board.side)
    squares = runs(runs(~board, 1, 3), side, 3) & board.inner_3x3
    edges = board ^ board >> 1
    corners = (edges ^ edges >> side) & board.inner_2x2
    chequered = edges & edges >> side & (board ^ board >> side) & board.inner_2x2
    return (
        Index(start + count(squares)),
        Index(start + board.area + count(corners)),
        Index(start + 2 * board.area + count(chequered)),
    )


@step
def linear_cost(board: Bitboard, turned: Bitboard, weights: Floats) -> float:
    """A rough cost, cheap enough for every end of the search. `turned` is the transposed board."""
    squares, corners, chequered = count_patterns(board)
    total = weights[squares] + weights[corners] + weights[chequered]
    for i in range(board.side):
        total += weights[line_pattern(board, i)] + weights[line_pattern(turned, i)]
    for r in range(board.boxes):
        for c in range(board.boxes):
            total += weights[box_pattern(board, r, c)]
    return float(total)


@step
def fits_twice(found: Bitboard, shape: Words) -> bool:
    """Are two of these places a whole bounding box apart?"""
    if not found:
        return False
    side = found.side
    columns = low(~runs(~found, side, side) & found.row)
    below = found >> first(found) // side * side >> side * popcount(shape[ACROSS])
    return bool(below) or bool(columns >> Index(lowest(columns) + popcount(shape[DOWN])))


@step
def mobility(board: Bitboard, gaps: Gaps, shape: Words) -> int:
    found = places(board, shape)
    one, two, three = clearing(gaps, shape)
    clears = max(min(count(found & one), 3), 4 * bool(found & two), 5 * bool(found & three))
    return int((ROOM[count(found)] * 2 + fits_twice(found, shape)) * CLEAR_CLASSES + clears)


@routine
def list_patterns(board: Bitboard, row_of: Numbers, shown: Numbers) -> None:
    """Write the network's row for each pattern: lines, then windows, then mobilities."""
    side, windows, turned = board.side, board.side - 2, transposed(board)
    for i in range(side):
        shown[i] = row_of[line_pattern(board, i)]
        shown[side + i] = row_of[line_pattern(turned, i)]
    for r in range(windows):
        for c in range(windows):
            start = line_patterns(side) + WINDOW * (windows * r + c)
            shown[2 * side + windows * r + c] = row_of[Index(start) + window(board, r, c)]
    gaps = gaps_of(board)
    for kind in range(board.kinds):
        start = line_patterns(side) + WINDOW * windows**2 + MOBILITIES * kind
        pattern = start + mobility(board, gaps, board.known[kind])
        shown[2 * side + windows**2 + kind] = row_of[Index(pattern)]
