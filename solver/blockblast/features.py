"""What the two evaluations see of a board: the numbers of the patterns that it shows."""

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import SIDE
from gridsight.solver.bits import ONE, lowest, popcount
from gridsight.solver.blockblast.bitboard import (
    ACROSS,
    DOWN,
    KINDS,
    KNOWN_WORDS,
    ROW,
    Bits,
    Words,
    clearing,
    gap_counts,
    places,
    transposed,
)
from gridsight.solver.compiled import routine, step

Numbers = NDArray[np.int32]
Floats = NDArray[np.float32]

LINE_PATTERNS = SIDE * 256  # a column counts as the row that it becomes when transposed
WINDOWS = SIDE - 2  # 3×3 windows along a side
WINDOW_PATTERNS = WINDOWS**2 * 512

# A shape's *outlook*: how many places it has, whether two copies fit, and what it can clear.
# Counts are told apart more finely where they are small, since the last place matters most.
ROOM_STEPS = (1, 2, 3, 4, 6, 8, 11, 14, 18, 23, 30)
ROOM = np.searchsorted(ROOM_STEPS, np.arange(SIDE**2 + 1), side="right")
CLEAR_CLASSES = 6  # one line at 0, 1, 2 or more places; two lines at once; three or more
OUTLOOKS = (len(ROOM_STEPS) + 1) * 2 * CLEAR_CLASSES

PATTERNS = LINE_PATTERNS + WINDOW_PATTERNS + KINDS * OUTLOOKS
SHOWN = 2 * SIDE + WINDOWS**2 + KINDS  # patterns that one board shows

# The glance adds a weight for each line, and for each of three counts.
COUNTS = 3
GLANCE_PATTERNS = LINE_PATTERNS + COUNTS * 64
INNER_2X2 = Bits(0x007F7F7F7F7F7F7F)
INNER_3X3 = Bits(0x00003F3F3F3F3F3F)


@step
def line_pattern(board: Bits, row: int) -> Bits:
    return Bits(256 * row) + (board >> Bits(SIDE * row) & ROW)


@step
def count_patterns(board: Bits) -> tuple[Bits, Bits, Bits]:
    """The patterns for the numbers of empty 3×3 squares, of corners, and of chequered 2×2s."""
    free = ~(board | board >> ONE | board >> Bits(2))
    squares = free & free >> Bits(SIDE) & free >> Bits(2 * SIDE) & INNER_3X3
    edges = board ^ board >> ONE
    corners = (edges ^ edges >> Bits(SIDE)) & INNER_2X2
    chequered = edges & edges >> Bits(SIDE) & (board ^ board >> Bits(SIDE)) & INNER_2X2
    return (
        Bits(LINE_PATTERNS + popcount(squares)),
        Bits(LINE_PATTERNS + 64 + popcount(corners)),
        Bits(LINE_PATTERNS + 128 + popcount(chequered)),
    )


@step
def glance(board: Bits, weights: Floats) -> float:
    """A rough cost, cheap enough for every end of the search."""
    turned = transposed(board)
    squares, corners, chequered = count_patterns(board)
    total = weights[squares] + weights[corners] + weights[chequered]
    for i in range(SIDE):
        total += weights[line_pattern(board, i)] + weights[line_pattern(turned, i)]
    return float(total)


@step
def fits_twice(found: Bits, shape: Words) -> bool:
    """Are two of these places a whole bounding box apart?"""
    columns = found | found >> Bits(32)
    columns |= columns >> Bits(16)
    columns = (columns | columns >> Bits(SIDE)) & ROW
    below = found >> Bits(lowest(found) & 56) >> Bits(SIDE * popcount(shape[ACROSS]))
    beside = columns >> Bits((lowest(columns) & 7) + popcount(shape[DOWN]))
    return bool(below | beside)


@step
def outlook(board: Bits, gaps: tuple[Bits, Bits], shape: Words) -> int:
    found = places(board, shape)
    one, two, three = clearing(gaps, shape)
    clears = max(min(popcount(found & one), 3), 4 * (found & two != 0), 5 * (found & three != 0))
    return int((ROOM[popcount(found)] * 2 + fits_twice(found, shape)) * CLEAR_CLASSES + clears)


@step
def window_pattern(board: Bits, r: int, c: int) -> Bits:
    cells = board >> Bits(SIDE * r + c)
    inside = cells & Bits(0o7) | cells >> Bits(5) & Bits(0o70) | cells >> Bits(10) & Bits(0o700)
    return Bits(LINE_PATTERNS + 512 * (WINDOWS * r + c)) + inside


@routine
def list_patterns(board: Bits, row_of: NDArray[np.int16], shown: Numbers) -> None:
    """Write the network's row for each pattern: lines, then windows, then outlooks."""
    turned = transposed(board)
    for i in range(SIDE):
        shown[i] = row_of[line_pattern(board, i)]
        shown[SIDE + i] = row_of[line_pattern(turned, i)]
    for r in range(WINDOWS):
        for c in range(WINDOWS):
            shown[2 * SIDE + WINDOWS * r + c] = row_of[window_pattern(board, r, c)]
    gaps = gap_counts(board)
    for kind in range(KINDS):
        first = LINE_PATTERNS + WINDOW_PATTERNS + OUTLOOKS * kind
        shown[SHOWN - KINDS + kind] = row_of[Bits(first + outlook(board, gaps, KNOWN_WORDS[kind]))]
