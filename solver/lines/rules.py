"""The rules on a Table. Every change goes into its journal, and can be undone."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from gridsight.engine.lines import QUEUE_LIMIT, SPECIAL_SHARE
from gridsight.solver.bits import below, mixed
from gridsight.solver.compiled import kernel, step
from gridsight.solver.lanes import count, some
from gridsight.solver.lines.bitboards import (
    CELLS,
    first,
    flip,
    flood,
    list_cells,
    load,
    low_bit,
    spread,
    store,
)
from gridsight.solver.lines.table import ANY_COLOUR, FUSE, NOWHERE, ONES, TALLIES, WALL, Table

SPECIAL_PERCENT = round(100 * SPECIAL_SHARE)
# Numba compiles a function anew for each constant and each integer type that it is called with.
wide = cast(Callable[[Any], int], np.int64)
flag = cast(Callable[[bool], bool], np.bool_)


@step
def shifted(table: Table, cell: int, down: int, right: int) -> int:
    """Beside the board, this is a cell that holds a WALL."""
    return wide(cell) + down * len(table.free) + right & len(table.balls) - 1


@step
def beside(table: Table, cell: int, way: int) -> int:
    """One of a cell's four neighbours."""
    return shifted(table, cell, (2 * way + 1) // 3 - 1, (2 * way + 1) % 3 - 1)


@step
def at_least(tally: int, balls: int) -> int:
    """Bit 4 × colour + 3 for each colour of which a window has so many balls."""
    return (tally + (8 - balls) * ONES) & 8 * ONES


@step
def own_balls(tally: int, colour: int) -> int:
    return tally >> 4 * colour & 15


@kernel
def swap(table: Table, cell: int, ball: int) -> None:
    """Put a ball on an empty cell, or 0 on a taken one."""
    old = wide(table.balls[cell])
    table.balls[cell] = ball
    change = TALLIES[ball & ANY_COLOUR] - TALLIES[old & ANY_COLOUR]
    for i in range(table.crossings[cell]):
        table.tallies[table.crossing[cell, i]] += change
    colours = (ball | old) & ANY_COLOUR
    flip(table.free, cell)
    flip(table.taken, cell)
    while colours:
        flip(table.coloured[low_bit(colours)], cell)
        colours &= colours - 1


@step
def put(table: Table, cell: int, ball: int) -> None:
    table.journal[table.changes, 0] = cell
    table.journal[table.changes, 1] = table.balls[cell]
    table.changes += 1
    swap(table, cell, ball)


@kernel
def undo(table: Table, changes: int) -> None:
    """Go back to the time when the journal had so many changes."""
    while table.changes > changes:
        table.changes -= 1
        cell, ball = table.journal[table.changes, 0], table.journal[table.changes, 1]
        swap(table, wide(cell), wide(ball))


@kernel
def fill(table: Table, balls: Any) -> None:
    for cell in range(len(balls)):
        if balls[cell]:
            swap(table, cell, balls[cell])


@step
def doom(table: Table, cell: int, doomed: int) -> int:
    """Add a cell to the first `doomed` cells that are to vanish, if it holds a further ball."""
    if table.balls[cell] == 0 or table.balls[cell] == WALL:
        return doomed
    for i in range(doomed):
        if table.doomed[i] == cell:
            return doomed
    table.doomed[doomed] = cell
    return doomed + 1


@kernel
def settle(table: Table, since: int) -> int:
    """Remove the lines through the cells that changed `since`; return the number of balls."""
    doomed = wide(0)
    for change in range(since, table.changes):
        cell = table.journal[change, 0]
        for i in range(table.crossings[cell]):
            window = table.crossing[cell, i]
            if at_least(table.tallies[window], table.line):
                for k in range(table.line):
                    doomed = doom(table, wide(table.window_cells[window, k]), doomed)
    done = 0
    while done < doomed:
        centre = wide(table.doomed[done])
        if table.balls[centre] & FUSE:
            for k in range(9):
                doomed = doom(table, shifted(table, centre, k // 3 - 1, k % 3 - 1), doomed)
        put(table, centre, wide(0))
        done += 1
    return done


@kernel
def play(table: Table, move: int) -> int:
    """Make a move that is known to have a path, and return the number of balls that vanish."""
    start, target = move // CELLS, move % CELLS
    put(table, target, wide(table.balls[start]))
    put(table, start, wide(0))
    return settle(table, table.changes - 2)


@kernel
def free_cells(table: Table) -> int:
    return wide(count(load(table.free)))


@kernel
def survey(table: Table) -> None:
    """Find the regions and their shores."""
    free, taken = load(table.free), load(table.taken)
    for cell in range(len(table.balls)):
        table.region_of[cell] = NOWHERE
    table.regions, left = 0, free
    while some(left):
        region = flood(first(left), free)
        store(table.region_bits[table.regions], region)
        store(table.shores[table.regions], spread(region) & taken)
        for i in range(list_cells(table.region_bits[table.regions], table.targets)):
            table.region_of[table.targets[i]] = table.regions
        table.regions += 1
        left = left & ~region


@step
def restart(table: Table, luck: int) -> None:
    table.stream[0] = mixed(np.uint64(luck))


@kernel
def draw_queue(table: Table, luck: int) -> None:
    restart(table, ~luck)
    colours, stream = table.colours, table.stream
    length = table.shortest_queue + below(stream, table.longest_queue - table.shortest_queue + 1)
    for place in range(QUEUE_LIMIT):
        colour = below(stream, colours)
        ball, kind = 1 << colour, below(stream, 100) // SPECIAL_PERCENT
        if table.specials and kind == 0:
            ball |= 1 << (colour + 1 + below(stream, colours - 1)) % colours
        elif table.specials and kind <= 2:
            ball = (1 << colours) - 1 + FUSE * (kind - 1)
        table.queue[place] = ball if place < length else 0


@kernel
def land(table: Table, luck: int, known: int) -> int:
    """Land the queue, its first `known` balls on their known cells, and draw the next.

    Return the number of balls that vanish. Each ball takes the first free cell of its own random
    sequence. Two boards that differ by a move thus get nearly the same arrivals from the same
    `luck`, and compare with little noise.
    """
    since = table.changes
    for place in range(known):
        cell = table.known_cells[place]
        if table.balls[cell] == 0:
            put(table, cell, wide(table.queue[place]))
            table.queue[place] = 0
    for place in range(QUEUE_LIMIT):
        restart(table, luck * QUEUE_LIMIT + place)
        while table.queue[place] and some(load(table.free)):
            cell = wide(table.cells[below(table.stream, table.area)])
            if table.balls[cell] == 0:
                put(table, cell, wide(table.queue[place]))
                table.queue[place] = 0
    draw_queue(table, luck)
    return settle(table, since)
