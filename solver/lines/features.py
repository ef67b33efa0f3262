"""What the network is told of a board on which the queue is about to land.

A feature is a row of weights that is added, times an amount, to one *slot*: a colour's, or the
slot that all colours share. A *shape* is a window with two or more balls of one colour and few
*strangers*; its *gaps* are the cells that lack that colour. A shape is *strong* if two moves can
finish it. Its balls are then *busy*, and the balls that can reach its gaps are *useful*.
"""

from itertools import accumulate, product

import numpy as np

from gridsight.engine.lines import QUEUE_LIMIT
from gridsight.solver.compiled import kernel, step
from gridsight.solver.lanes import count, some
from gridsight.solver.lines.bitboards import (
    CELLS,
    Bits,
    holds,
    list_cells,
    load,
    low_bit,
    spread,
    store,
)
from gridsight.solver.lines.prizes import PRIZE_KINDS, longest_lines, note_prize
from gridsight.solver.lines.rules import at_least, beside, own_balls, shifted, survey
from gridsight.solver.lines.table import COLOURS, FUSE, TOTAL, WALL, Table

SHARED = COLOURS  # the slot

# What a gap can be. The first five are empty cells, by the balls that can move there.
UNREACHED, BY_BUSY_ONLY, BY_ONE, BY_TWO, BY_MANY = range(1, 6)
STUCK_STRANGER, REMOTE_STRANGER, STRANGER, USEFUL_STRANGER, BUSY_STRANGER = range(6, 11)
GAP_KINDS = 11  # 0 is no gap
# The number of each set of three gaps, from their kinds as the digits of one number.
TRIPLES = np.sort([*product(range(GAP_KINDS), repeat=3)]) @ (GAP_KINDS**2, GAP_KINDS, 1)
GAP_SET = np.unique(TRIPLES, return_inverse=True)[1]
REGION_CLASS = np.searchsorted([1, 2, 3, 4, 6, 9, 14, 20, 30], np.arange(CELLS)).astype(np.uint8)
LARGEST_AREA = 15 * 15  # of the boards in training
MOST = 15  # where the counts of one colour are cut off

(
    GAPS,  # a shape: its gaps, and the window's kind
    ENDS,  # a shape: its numbers of gaps and strangers, and what lies at its ends
    ACCESS,  # a strong shape: its number of gaps, and the free cells beside the tightest
    BALLS,  # a colour: the number of its balls
    ASHORE,  # those on the largest region's shore
    BUSY,
    USEFUL,
    IDLE,  # those in no shape that is free of strangers
    SINGLES,  # the windows in which one of its balls is alone
    QUEUED,
    FREE,  # the board: the share of free cells, in ninths
    REGION,
    CROWDS,  # windows, by their number of balls
    MOBILITY,  # balls that cannot move, balls ashore, and free cells with no ball beside them
    WILD,  # a gradient ball; dynamite, by the number of balls around it
    LINE,
    PALETTE,
    DEALT,
    AREA,
    PRIZE,  # a colour: the longest line that so many moves can finish, and the balls to spare
    ROWS,
) = GROUPS = tuple(
    accumulate(
        (
            3 * (int(GAP_SET.max()) + 1),
            5 * 3 * 36,
            3 * 5,
            *[MOST + 1] * 5,
            1,
            1,
            11,
            10,
            4,
            3,
            10,
            8,
            11,
            9,
            1,
            PRIZE_KINDS,
        ),
        initial=0,
    )
)


@step
def tell(table: Table, slot: int, row: int, amount: float) -> None:
    place = np.uint32(table.features)
    table.feature[place, 0], table.feature[place, 1], table.amount[place] = slot, row, amount
    table.features += 1


@step
def free_beside(table: Table, cell: int) -> int:
    free = 0
    for way in range(4):
        free += table.balls[beside(table, cell, way)] == 0
    return free


@step
def note_strong(table: Table, window: int, colour: int) -> None:
    inside, own = load(table.window_bits[window]), load(table.coloured[colour])
    store(table.busy, load(table.busy) | (own & inside))
    reach, tightest = inside & 0, 4
    for k in range(table.line):
        cell = table.window_cells[window, k]
        if not table.balls[cell] >> colour & 1:
            reach = reach | load(table.shores[table.region_of[cell]])
            tightest = min(tightest, free_beside(table, cell))
    gaps = table.line - own_balls(table.tallies[window], colour)
    if own_balls(table.tallies[window], colour) == table.tallies[window] >> TOTAL:
        store(table.keystones[colour], load(table.keystones[colour]) | inside & ~own)
    tell(table, colour, ACCESS + 5 * gaps + tightest, 1.0)
    store(table.useful, load(table.useful) | (reach & (own & ~inside)))


@step
def find_shapes(table: Table) -> int:
    """List the shapes, and return their number. Also count singles, and mark the strong."""
    nothing = load(table.free) & 0
    store(table.busy, nothing)
    store(table.useful, nothing)
    for colour in range(COLOURS):
        table.singles[colour] = 0
        store(table.keystones[colour], nothing)
        store(table.idle[colour], load(table.coloured[colour]))
    shapes, crowds = 0, 0  # 12 bits for each number of balls
    for window in range(table.windows):
        tally = table.tallies[window]
        total = tally >> TOTAL
        crowds += 1 << 12 * min(total, 4)
        table.singles[min(low_bit(tally) >> 2, COLOURS - 1)] += total == 1
        colours = at_least(tally, max(2, total // 2 + 1, total - 2))
        while colours:
            colour = low_bit(colours) >> 2
            table.shapes[shapes, 0], table.shapes[shapes, 1] = window, colour
            shapes += 1
            if table.line + total - 2 * own_balls(tally, colour) <= 2:
                note_strong(table, window, colour)
            colours &= colours - 1
    for total in range(4):
        tell(table, SHARED, CROWDS + total, 8 * (crowds >> 12 * total & 4095) / table.windows)
    return shapes


@step
def gap_kind(table: Table, cell: int, spare: Bits) -> int:
    """What stands between a gap and the `spare` balls of the colour that it needs."""
    if table.balls[cell] == 0:
        able = spare & load(table.shores[table.region_of[cell]])
        return BY_BUSY_ONLY + min(count(able & ~load(table.busy)), 3) - (not some(able))
    if not holds(table.mobile, cell):
        return STUCK_STRANGER
    reach = spare & 0
    for way in range(4):
        reach = reach | load(table.shores[table.region_of[beside(table, cell, way)]])
    if not some(reach & spare):
        return REMOTE_STRANGER
    return BUSY_STRANGER if holds(table.busy, cell) else STRANGER + holds(table.useful, cell)


@step
def end_kind(table: Table, inner: int, outer: int, colour: int) -> int:
    """Whether the window's end holds the colour, and whether the line can go on beyond it."""
    beyond = table.balls[outer]
    return int(3 * (table.balls[inner] >> colour & 1) + 2 * (beyond >> colour & 1) + (beyond == 0))


@step
def tell_shape(table: Table, window: int, colour: int) -> None:
    line, tally, cells = table.line, table.tallies[window], table.window_cells[window]
    own = own_balls(tally, colour)
    one = end_kind(table, cells[0], table.window_ends[window, 0], colour)
    other = end_kind(table, cells[line - 1], table.window_ends[window, 1], colour)
    make_up = 3 * (line - own - 1) + (tally >> TOTAL) - own
    tell(table, colour, ENDS + 36 * make_up + 6 * min(one, other) + max(one, other), 1.0)
    if own == tally >> TOTAL:
        store(table.idle[colour], load(table.idle[colour]) & ~load(table.window_bits[window]))
    if line - own <= 3:
        spare, gaps = load(table.coloured[colour]) & ~load(table.window_bits[window]), 0
        for k in range(line):
            if not table.balls[cells[k]] >> colour & 1:
                gaps = GAP_KINDS * gaps + gap_kind(table, cells[k], spare)
        tell(table, colour, GAPS + 3 * GAP_SET[gaps] + table.window_kind[window], 1.0)


@step
def tell_regions(table: Table) -> Bits:
    """Tell of the free cells, and return the largest region's shore."""
    free, taken, scale = load(table.free), load(table.taken), 9 / table.area
    largest, ashore = 0, free & 0
    for region in range(table.regions):
        cells = count(load(table.region_bits[region]))
        tell(table, SHARED, REGION + REGION_CLASS[cells], 1.0)
        if cells > largest:
            largest, ashore = cells, load(table.shores[region])
    ninths = count(free) * scale
    tell(table, SHARED, FREE + int(ninths), 1 - (ninths - int(ninths)))
    tell(table, SHARED, FREE + int(ninths) + 1, ninths - int(ninths))
    store(table.mobile, spread(free) & taken)
    tell(table, SHARED, MOBILITY, count(taken & ~load(table.mobile)) * scale)
    tell(table, SHARED, MOBILITY + 1, count(ashore) * scale)
    tell(table, SHARED, MOBILITY + 2, count(free & ~spread(taken)) * scale)
    return ashore


@step
def tell_colour(table: Table, colour: int, ashore: Bits) -> None:
    own = load(table.coloured[colour])
    tell(table, colour, BALLS + min(count(own), MOST), 1.0)
    tell(table, colour, ASHORE + min(count(own & ashore), MOST), 1.0)
    tell(table, colour, BUSY + min(count(own & load(table.busy)), MOST), 1.0)
    tell(table, colour, USEFUL + min(count(own & load(table.useful)), MOST), 1.0)
    tell(table, colour, IDLE + min(count(load(table.idle[colour])), MOST), 1.0)
    tell(table, colour, SINGLES, table.singles[colour] / 4)
    queued = 0
    for place in range(QUEUE_LIMIT):
        queued += table.queue[place] >> colour & 1
    tell(table, colour, QUEUED, float(queued))
    if table.patient and some(load(table.keystones[colour])):
        lengths, shorter = longest_lines(table, colour), 0
        for ahead, balls in enumerate(lengths):
            kind = note_prize(table, ahead, balls, shorter, count(own) + queued)
            tell(table, colour, PRIZE + kind, 1.0)
            shorter = balls


@step
def tell_wild_balls(table: Table) -> None:
    wild = load(table.taken)
    for colour in range(table.colours):
        wild = wild & load(table.coloured[colour])
    store(table.mobile, wild)
    for i in range(list_cells(table.mobile, table.starts)):
        cell, covered = table.starts[i], 0
        for k in range(9 if table.balls[cell] & FUSE else 0):
            covered += 0 < table.balls[shifted(table, cell, k // 3 - 1, k % 3 - 1)] < WALL
        tell(table, SHARED, WILD + covered, 1.0)


@kernel
def describe(table: Table) -> None:
    survey(table)
    table.features = 0
    for prize in range(len(table.prizes)):
        table.prizes[prize] = 0
    tell(table, SHARED, LINE + table.line, 1.0)
    tell(table, SHARED, PALETTE + table.colours, 1.0)
    tell(table, SHARED, DEALT + min(table.shortest_queue + table.longest_queue, 8), 1.0)
    tell(table, SHARED, AREA, min(table.area, LARGEST_AREA) / 81 - 1)
    tell_wild_balls(table)
    ashore = tell_regions(table)
    for shape in range(find_shapes(table)):
        tell_shape(table, table.shapes[shape, 0], table.shapes[shape, 1])
    for colour in range(table.colours):
        tell_colour(table, colour, ashore)
