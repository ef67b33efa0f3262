"""The compiled rules. Tests hold them to the plain engine's."""

import numpy as np

from gridsight.engine.collapse.items import ROCKET_GROUP, TNT_GROUP
from gridsight.solver.bits import mixed
from gridsight.solver.collapse.board import (
    Board,
    Cubes,
    Large,
    Small,
    Specials,
    anchors,
    occupied,
    special_cells,
)
from gridsight.solver.collapse.cells import (
    Cells,
    beneath,
    columns,
    count,
    dilated,
    down,
    first,
    flooded,
    from_words,
    left,
    nothing,
    right,
    rows,
    scratch,
    sideways,
    up,
    upright,
)
from gridsight.solver.compiled import step

SHUFFLES = 20  # tries, after which a board with no tap counts as lost
STRIDE = np.uint64(0x9E3779B97F4A7C15)


@step
def alike(cubes: Cubes, other: Cubes) -> Cells:
    """The cells in which both have a cube of the same colour."""
    unlike = (cubes.odd ^ other.odd) | (cubes.high ^ other.high) | (cubes.extra ^ other.extra)
    return cubes.cells & other.cells & ~unlike


@step
def moved_left(cubes: Cubes) -> Cubes:
    return Cubes(left(cubes.cells), left(cubes.odd), left(cubes.high), left(cubes.extra))


@step
def moved_down(cubes: Cubes) -> Cubes:
    return Cubes(down(cubes.cells), down(cubes.odd), down(cubes.high), down(cubes.extra))


@step
def links(cubes: Cubes) -> tuple[Cells, Cells]:
    """The cubes that match the one to their right, and those that match the one above."""
    return alike(cubes, moved_left(cubes)), alike(cubes, moved_down(cubes))


@step
def paired(cubes: Cubes) -> Cells:
    rightward, upward = links(cubes)
    return rightward | right(rightward) | upward | up(upward)


@step
def group_at(cubes: Cubes, cell: Cells) -> Cells:
    odd = cubes.odd if cubes.odd & cell else ~cubes.odd
    high = cubes.high if cubes.high & cell else ~cubes.high
    extra = cubes.extra if cubes.extra & cell else ~cubes.extra
    return flooded(cell, cubes.cells & odd & high & extra)


@step
def feet(cells: Cells) -> Cells:
    """The lowest cell of each upright run: where a special that is made in the run lands."""
    return cells & ~up(cells)


@step
def distinct_taps(board: Board) -> Cells:
    """One tap for each different result."""
    taps, waiting = special_cells(board.specials), paired(board.cubes)
    while waiting:
        cell = first(waiting)
        group = group_at(board.cubes, cell)
        taps |= feet(group) if count(group) >= ROCKET_GROUP else cell
        waiting ^= group
    return taps


@step
def chipped(small: Small, hit: Cells) -> Small:
    keep = ~(hit & small.cells & ~small.sturdy)
    return Small(small.cells & keep, small.sturdy & ~hit, small.soft & keep, small.loose & keep)


@step
def one_less(large: Large, hit: Cells) -> Large:
    """Subtract 1 in binary from every open obstacle whose anchor is hit."""
    shut, ones, twos, fours, eights = large
    a = hit & anchors(large) & ~shut
    b = a & ~ones
    c = b & ~twos
    return Large(shut, ones ^ a, twos ^ b, fours ^ c, eights ^ (c & ~fours))


@step
def worn(large: Large, hit: Cells) -> Large:
    """Each open obstacle loses 1 for each of its cells that is hit."""
    large = one_less(one_less(large, hit), down(hit))
    return one_less(one_less(large, left(hit)), down(left(hit)))


@step
def opened(large: Large, hit: Cells) -> Large:
    hit |= down(hit)
    return Large(large.shut & ~(hit | left(hit)), large.ones, large.twos, large.fours, large.eights)


@step
def fewer(cubes: Cubes, gone: Cells) -> Cubes:
    return Cubes(cubes.cells & ~gone, cubes.odd & ~gone, cubes.high & ~gone, cubes.extra & ~gone)


@step
def blasted(board: Board, tap: Cells) -> Board:
    group = group_at(board.cubes, tap)
    flanks, ends, large = sideways(group), upright(group), board.large
    if anchors(large):  # each of a large obstacle's cells has one outer flank and one outer end
        large = opened(worn(worn(large, flanks), ends), flanks | ends)
    cubes = count(group)
    rocket = tap if ROCKET_GROUP <= cubes < TNT_GROUP else nothing()
    tnt = tap if cubes >= TNT_GROUP else nothing()
    old = board.specials
    specials = Specials(old.across | rocket, old.down | rocket, old.tnt | tnt)
    small = chipped(board.small, (flanks | ends) & board.small.soft)
    return Board(board.inside, fewer(board.cubes, group), specials, small, large, board.colours)


@step
def cross(cells: Cells) -> Cells:
    return rows(cells) | columns(cells)


@step
def pattern(specials: Specials, centre: Cells, used: Cells) -> Cells:
    tnts = count(used & specials.tnt)
    if tnts > 1:
        return dilated(dilated(dilated(centre)))
    if used ^ centre:
        return cross(dilated(centre) if tnts else centre)
    if tnts:
        return dilated(dilated(centre))
    return rows(centre) if centre & specials.across else columns(centre)


@step
def first_read(cells: Cells) -> Cells:
    """The leftmost cell of the top row."""
    return first(cells & ~beneath(rows(cells)))


@step
def exploded(board: Board, tap: Cells) -> Board:
    inside, cubes, specials, small, large, _ = board
    used = flooded(tap, special_cells(specials))
    idle = special_cells(specials) ^ used
    queue, fired, lit = scratch(), 0, 1
    queue[0] = tap
    while fired < lit:
        centre = queue[fired]
        swept = pattern(specials, centre, centre if fired else used)
        cubes, small = fewer(cubes, swept), chipped(small, swept)
        large = opened(worn(large, swept), swept)
        fired += 1
        while idle & swept:
            queue[lit] = first_read(idle & swept)
            idle ^= queue[lit]
            lit += 1
    specials = Specials(specials.across & idle, specials.down & idle, specials.tnt & idle)
    return Board(inside, cubes, specials, small, large, board.colours)


@step
def lowered(cells: Cells, falling: Cells) -> Cells:
    return (cells & ~falling) | down(cells & falling)


@step
def settled(board: Board) -> Board:
    """Everything that can fall goes down a row, in all columns at once, until nothing can."""
    inside, (cubes, odd, high, extra), (across, downward, tnt), small, large, colours = board
    cells, sturdy, soft, loose = small
    movable = cubes | across | downward | tnt | loose
    fixed = occupied(board) ^ movable
    while True:
        over_a_gap = up(inside & ~(movable | fixed)) & movable
        falling = movable & ~(movable + over_a_gap)  # the carry runs up through each stack
        if not falling:
            break
        movable, cubes = lowered(movable, falling), lowered(cubes, falling)
        odd, high = lowered(odd, falling), lowered(high, falling)
        across, downward = lowered(across, falling), lowered(downward, falling)
        tnt, cells = lowered(tnt, falling), lowered(cells, falling)
        sturdy, soft = lowered(sturdy, falling), lowered(soft, falling)
        loose, extra = lowered(loose, falling), lowered(extra, falling)
    small = Small(cells, sturdy, soft, loose)
    specials = Specials(across, downward, tnt)
    return Board(inside, Cubes(cubes, odd, high, extra), specials, small, large, colours)


@step
def played(board: Board, tap: Cells) -> Board:
    return settled(blasted(board, tap) if tap & board.cubes.cells else exploded(board, tap))


@step
def open_to_the_top(board: Board) -> Cells:
    taken = occupied(board)
    return board.inside & ~(taken | beneath(taken))


@step
def next_luck(luck: np.uint64) -> np.uint64:
    return mixed(luck + STRIDE)


@step
def noise(luck: np.uint64) -> Cells:
    return from_words(mixed(luck), mixed(luck + STRIDE), mixed(luck - STRIDE))


@step
def coloured(cubes: Cubes, new: Cells, colours: int, luck: np.uint64) -> Cubes:
    """Each new cube draws two bits, or three, until they make one of the colours."""
    while new:
        cells, odd, high, extra = fewer(cubes, new)
        odd, high = odd | (new & noise(luck * STRIDE)), high | (new & noise(~luck))
        extra |= new & noise(~luck * STRIDE) if colours > 4 else nothing()
        cubes, luck = Cubes(cells | new, odd, high, extra), next_luck(~luck)
        new &= beyond(cubes, colours)
    return cubes


@step
def beyond(cubes: Cubes, colours: int) -> Cells:
    """The cubes whose bits make `colours` or more: compared from the lowest bit up."""
    found = cubes.odd if colours & 1 else cubes.cells
    found = found & cubes.high if colours & 2 else found | cubes.high
    return found & cubes.extra if colours & 4 else found | cubes.extra


@step
def dealt(board: Board, luck: np.uint64) -> Board:
    """The refill, which depends on `luck` alone, so that rival taps can meet the same one.

    A shuffle is rare, and is taken for new colours at random.
    """
    across, downward, tnt = board.specials
    new = across & downward
    odd_luck = luck & np.uint64(1)
    specials = (
        Specials(across ^ new, downward, tnt) if odd_luck else Specials(across, downward ^ new, tnt)
    )
    cubes = coloured(board.cubes, open_to_the_top(board), board.colours, luck)
    for _ in range(SHUFFLES):
        if paired(cubes) | special_cells(specials):
            break
        luck = next_luck(luck)
        cubes = coloured(cubes, cubes.cells, board.colours, luck)
    return Board(board.inside, cubes, specials, board.small, board.large, board.colours)
