"""The rules, compiled.

A tile is a code of four bits. A *column* is three words with two bits for each of 32 cells, from
the floor: the low halves of the codes, the high halves, and a mask of the cells that are filled.
A *well* is an array of a few counts followed by the columns. A *piece* is its codes from the
lowest tile up, four bits each; a bomb is minus its strength.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.columns.tables import COUNTER, SECONDS
from gridsight.solver.bits import popcount
from gridsight.solver.compiled import kernel, step

Ints = NDArray[np.int64]
Column = tuple[int, int, int]

CLASSIC, TIMER, RISING = range(3)
PLAYING, LOST, WON = range(3)
# A well's counts: how the game stands, and what the last chain did.
STATUS, CLOCK, COUNT, WANTED, STEPS, TILES, WEIGHTED, GAINED, LARGEST = range(9)
FIRST = 9
WELL_WORDS = FIRST + 3 * 13  # twelve columns, and an empty one that ends every scan
BELOW_SIGN = 2**62 - 1  # makes a shift by one cell logical
UNKNOWN = 11  # this code and the next two fill a row that has yet to rise, and match nothing

SECONDS_BY_TILES = np.array(SECONDS)
COUNTER_BY_TILES = np.array(COUNTER)


class Terms(NamedTuple):
    """What stays the same throughout a search."""

    width: int
    room: int
    entry: int
    colors: int
    length: int
    mode: int
    bombs: bool
    chain_seconds: int
    level_seconds: int
    piece_seconds: int
    first_counter: int
    next_target: int  # 0 at the last level
    wary: bool = True  # of rows that rise; training is not


@step
def column_at(well: Ints, c: int) -> Column:
    at = np.uint64(FIRST + 3 * c)  # unsigned, or Numba checks each index for a minus sign
    return well[at], well[at + np.uint64(1)], well[at + np.uint64(2)]


@step
def store(well: Ints, c: int, column: Column) -> None:
    at = np.uint64(FIRST + 3 * c)
    well[at], well[at + np.uint64(1)], well[at + np.uint64(2)] = column


@step
def copy(source: Ints, target: Ints, width: int) -> None:
    for word in range(FIRST + 3 * width):
        target[word] = source[word]


@step
def height(column: Column) -> int:
    return popcount(np.uint64(column[2]))


@step
def code_at(column: Column, level: int) -> int:
    return (column[0] >> 2 * level) & 3 | ((column[1] >> 2 * level) & 3) << 2


@step
def topped(column: Column, code: int) -> Column:
    at = 2 * height(column)
    return column[0] | (code & 3) << at, column[1] | (code >> 2) << at, column[2] | 1 << at


@step
def lifted(column: Column, code: int) -> Column:
    return column[0] << 2 | code & 3, column[1] << 2 | code >> 2, column[2] << 2 | 1


@step
def shortened(column: Column, tiles: int) -> Column:
    filled = column[2] >> 2 * tiles
    return column[0] & filled * 3, column[1] & filled * 3, filled


@step
def lowered(column: Column) -> Column:
    return column[0] >> 2, column[1] >> 2, column[2] >> 2


@step
def same(a: Column, b: Column) -> int:
    """The cells in which two columns hold the same tile."""
    differ = (a[0] ^ b[0]) | (a[1] ^ b[1])
    return ~(differ | differ >> 1) & a[2] & b[2]


@step
def collapse(well: Ints, c: int, gone: int) -> int:
    """Take cells out of a column, and count them."""
    low, high, filled = column_at(well, c)
    tiles = 0
    while gone:
        under = (gone & -gone) - 1
        over = ~under & BELOW_SIGN
        low, high = low & under | (low >> 2) & over, high & under | (high >> 2) & over
        gone = (gone & (gone - 1)) >> 2
        tiles += 1
    store(well, c, (low, high, filled >> 2 * tiles))
    return tiles


@step
def sweep(well: Ints, width: int) -> int:
    """One step of a chain. Runs are found by their middle tiles, column by column."""
    tiles = gone_left = gone = was_flat = was_up = was_down = 0
    here = column_at(well, 0)
    for c in range(width):
        right = column_at(well, c + 1)
        flat, up = same(here, right), same(here, lowered(right))
        down = same(lowered(here), right) << 2
        across, rising, sinking = flat & was_flat, up & was_up << 2, down & was_down >> 2
        pairs = same(here, lowered(here))
        upright = pairs & pairs << 2
        gone_left |= across | rising >> 2 | sinking << 2
        gone |= across | rising | sinking | upright | upright << 2 | upright >> 2
        if gone_left:
            tiles += collapse(well, c - 1, gone_left)
        gone_left, gone = gone, across | rising << 2 | sinking >> 2
        here, was_flat, was_up, was_down = right, flat, up, down
    return tiles + collapse(well, width - 1, gone_left)


@kernel
def run_chain(well: Ints, width: int) -> None:
    steps = total = weighted = seconds = largest = 0
    while True:
        tiles = sweep(well, width)
        if not tiles:
            break
        steps += 1
        total += tiles
        weighted += steps * tiles
        seconds += SECONDS_BY_TILES[min(tiles, len(SECONDS_BY_TILES) - 1)]
        largest = max(largest, tiles)
    well[STEPS], well[TILES], well[WEIGHTED] = steps, total, weighted
    well[GAINED], well[LARGEST] = seconds, largest


@step
def tallest(well: Ints, width: int) -> int:
    filled = 0
    for c in range(width):
        filled |= column_at(well, c)[2]
    return popcount(np.uint64(filled))


@step
def counter_change(well: Ints) -> int:
    return int(COUNTER_BY_TILES[min(well[TILES], len(COUNTER_BY_TILES) - 1)])


@step
def keep_accounts(well: Ints, terms: Terms) -> None:
    """The clock, the counter, the level and the end of the game, after a chain."""
    well[GAINED] += terms.chain_seconds * max(0, well[STEPS] - 1)
    well[CLOCK] += well[GAINED] - terms.piece_seconds
    well[COUNT] = min(terms.first_counter, well[COUNT] + counter_change(well))
    well[WANTED] -= well[TILES]
    if well[WANTED] <= 0:
        if not terms.next_target:
            well[STATUS] = WON
            return
        well[WANTED] += terms.next_target
        well[CLOCK] += terms.level_seconds
        well[COUNT] = terms.first_counter
    top = tallest(well, terms.width)
    if terms.mode == RISING and well[COUNT] <= 0 and top <= terms.room:
        well[COUNT], top = terms.first_counter, top + 1
        for c in range(terms.width):
            store(well, c, lifted(column_at(well, c), UNKNOWN + c % 3))
    if top > terms.room or (terms.mode == TIMER and well[CLOCK] <= 0):
        well[STATUS] = LOST


@kernel
def drop(source: Ints, well: Ints, c: int, piece: int, terms: Terms) -> None:
    """Make `well` what `source` becomes when the piece lands in column c."""
    copy(source, well, terms.width)
    column = column_at(source, c)
    if piece < 0:
        column = shortened(column, -piece)
    while piece > 0:
        column, piece = topped(column, piece & 15), piece >> 4
    store(well, c, column)
    run_chain(well, terms.width)
    keep_accounts(well, terms)


@step
def cycled(piece: int) -> int:
    """The top tile goes to the bottom."""
    if piece < 16:
        return piece
    top = 8 if piece >= 256 else 4
    return (piece & ((1 << top) - 1)) << 4 | piece >> top


@step
def orders(piece: int) -> int:
    """How many different orders cycling gives."""
    return 1 if cycled(piece) == piece else 3 if piece >= 256 else 2
