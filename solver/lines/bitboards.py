"""Sets of cells as four words of four rows each. Cell 16 × row + column is that bit of the set.

Column 15 is never on a board, so nothing wraps round an edge and the sign bit stays clear.
"""

from typing import Any

import numpy as np

from gridsight.solver.bits import lowest, popcount
from gridsight.solver.compiled import inlined

STRIDE = 16
CELLS = 256
WORDS = 4
Bits = tuple[int, int, int, int]
NONE: Bits = (0, 0, 0, 0)


@inlined
def load(words: Any) -> Bits:
    return words[0], words[1], words[2], words[3]


@inlined
def store(words: Any, bits: Bits) -> None:
    words[0], words[1], words[2], words[3] = bits


@inlined
def both(a: Bits, b: Bits) -> Bits:
    return a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]


@inlined
def either(a: Bits, b: Bits) -> Bits:
    return a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]


@inlined
def minus(a: Bits, b: Bits) -> Bits:
    return a[0] & ~b[0], a[1] & ~b[1], a[2] & ~b[2], a[3] & ~b[3]


@inlined
def some(bits: Bits) -> bool:
    return (bits[0] | bits[1] | bits[2] | bits[3]) != 0


@inlined
def count(bits: Bits) -> int:
    low = popcount(np.uint64(bits[0])) + popcount(np.uint64(bits[1]))
    return low + popcount(np.uint64(bits[2])) + popcount(np.uint64(bits[3]))


@inlined
def holds(words: Any, cell: int) -> int:
    return int(words[(cell >> 6) & 3] >> (cell & 63) & 1)


@inlined
def low_bit(word: int) -> int:
    return lowest(np.uint64(word))


@inlined
def first(bits: Bits) -> Bits:
    """The set of the first cell alone."""
    a, b, c, d = bits
    return a & -a, 0 if a else b & -b, 0 if a | b else c & -c, 0 if a | b | c else d & -d


@inlined
def spread(bits: Bits) -> Bits:
    """The cells and their four neighbours. Mask the result: it reaches into column 15."""
    a, b, c, d = bits
    return (
        a | a << 1 | a >> 1 | a << 16 | a >> 16 | b << 48,
        b | b << 1 | b >> 1 | b << 16 | b >> 16 | c << 48 | a >> 48,
        c | c << 1 | c >> 1 | c << 16 | c >> 16 | d << 48 | b >> 48,
        d | d << 1 | d >> 1 | d << 16 | d >> 16 | c >> 48,
    )


@inlined
def flood(seed: Bits, free: Bits) -> Bits:
    """All that `seed` reaches through free cells."""
    while True:
        grown = both(spread(seed), free)
        if not some(minus(grown, seed)):
            return grown
        seed = grown


@inlined
def list_cells(words: Any, cells: Any) -> int:
    """Write a stored set's cells into `cells`, and return their number."""
    listed = 0
    for index in range(WORDS):
        word = words[index]
        while word:
            cells[listed] = 64 * index + low_bit(word)
            listed += 1
            word &= word - 1
    return listed
