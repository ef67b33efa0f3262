"""Sets of cells as vectors with a lane for each row. Cell stride × row + column is that bit.

The stride is 16 where the board fits, or else 32: kernels take it from their Table's type. The last
row and the last column are never on a board, so no cell's neighbour lies round an edge.
"""

from typing import Any

import numpy as np

from gridsight.solver import lanes
from gridsight.solver.bits import lowest
from gridsight.solver.compiled import step
from gridsight.solver.lanes import before, leftward, rightward, some, used

Bits = lanes.Lanes
STRIDES = 16, 32
CELLS = STRIDES[-1] ** 2  # on any board


@step
def load(rows: Any) -> Bits:
    return lanes.load(rows, 0)


@step
def store(rows: Any, bits: Bits) -> None:
    lanes.store(rows, 0, bits)


@step
def holds(rows: Any, cell: int) -> int:
    row, column = divmod(np.uint64(cell), np.uint64(len(rows)))
    return int(np.int64(rows[row] >> column) & 1)


@step
def flip(rows: Any, cell: int) -> None:
    row, column = divmod(np.uint64(cell), np.uint64(len(rows)))
    rows[row] ^= np.uint64(1) << column


@step
def low_bit(word: int) -> int:
    return lowest(np.uint64(word))


@step
def first(bits: Bits) -> Bits:
    """The set of the first cell alone."""
    return bits & -bits & before(bits, lowest(used(bits)) + 1)


@step
def spread(bits: Bits) -> Bits:
    """The cells and their four neighbours. Mask the result: it reaches beyond the board."""
    return bits | bits << 1 | bits >> 1 | leftward(bits) | rightward(bits)


@step
def flood(seed: Bits, free: Bits) -> Bits:
    """All that `seed` reaches through free cells."""
    while True:
        reached = spread(seed) & free
        if not some(reached ^ seed):
            return reached
        seed = reached


@step
def list_cells(rows: Any, cells: Any) -> int:
    """Write a stored set's cells into `cells`, and return their number."""
    listed, waiting = 0, int(np.int64(used(load(rows))))
    while waiting:
        row = low_bit(waiting)
        word, waiting = int(np.int64(rows[row])), waiting & waiting - 1
        while word:
            cells[listed] = len(rows) * row + low_bit(word)
            listed += 1
            word &= word - 1
    return listed
