"""What the estimate sees of a board: counts of tiles with some property, as logarithms.

One colour, usually the commonest, is *saved* for one large group; the others are *minor*. The
search works from left to right, so the *front* is the first column with a minor group, and what
lies behind it will hardly change until the saved colour goes.
"""

import numpy as np

from gridsight.solver.bits import lowest
from gridsight.solver.compiled import step
from gridsight.solver.lanes import (
    Lanes,
    before,
    count,
    leftward,
    load,
    rightward,
    some,
    used,
    whole,
)
from gridsight.solver.samegame.board import (
    MOST_TILES,
    Board,
    Goal,
    Numbers,
    around,
    first_cell,
    flood,
    group_at,
    joints,
    occupied,
    points,
)
from gridsight.solver.weights import Floats

Traits = tuple[Lanes, ...]

TRAITS = 11
# The groups of features, in their order, and how many each has.
GROUPS = {
    "saved traits": TRAITS, "minor traits": TRAITS, "behind the front": 8, "up to its end": 8,
    "layout": 9, "counts": 7, "second colour": 2, "unity": 6,
}  # fmt: skip
FEATURES = sum(GROUPS.values())
STAKES = 6
FRONT = 3  # columns
LOGARITHMS = np.log1p(np.arange(MOST_TILES + 1) / 2).astype(np.float32)


@step
def beside(plane: Lanes) -> Lanes:
    return leftward(plane) | rightward(plane)


@step
def upward(plane: Lanes) -> Lanes:
    """Each column from its lowest tile up."""
    return plane | -plane


@step
def bridged(plane: Lanes, bridge: Lanes) -> Lanes:
    """The tiles with only a run of `bridge` between them and the next of their colour below."""
    return ((plane << 1 & bridge) + bridge) & plane  # the carry runs up the bridge


@step
def traits(plane: Lanes, saved: Lanes, loose: Lanes, stirred: Lanes) -> Traits:
    """Sets of one colour's tiles.

    `loose` are the minor groups, and `stirred` the cells whose neighbours change when those go.
    """
    sides = beside(plane)
    lone = plane & ~around(plane)
    contacts = plane & leftward(plane)
    slanted = sides << 1 | sides >> 1
    bottom = plane & -plane
    only = plane & ~whole(plane ^ bottom)
    return (
        plane & ~(plane << 1),  # upright runs
        contacts & ~(contacts << 1),  # joints between runs
        lone,
        lone & ~(slanted | plane << 2 | plane >> 2),  # with none of its colour near
        lone & ~stirred,
        bottom,  # columns
        bottom & ~whole(rightward(plane)),  # stretches of columns
        only & ~whole(sides),  # with none of its colour in three columns
        only & lone & ~upward(sides),  # below all of its colour in three columns
        bridged(plane, saved),
        bridged(plane, loose & ~plane),
    )


@step
def joined(a: Traits, b: Traits) -> Traits:
    return (
        a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3], a[4] | b[4], a[5] | b[5],
        a[6] | b[6], a[7] | b[7], a[8] | b[8], a[9] | b[9], a[10] | b[10],
    )  # fmt: skip


@step
def note(features: Floats, index: int, number: int) -> None:
    features[np.uint64(index)] = LOGARITHMS[np.uint64(number)]


@step
def note_traits(features: Floats, at: int, found: Traits) -> None:
    runs = count(found[0])
    note(features, at, runs)
    note(features, at + 1, max(runs - count(found[1]), 0))  # patches, less the holes in them
    note(features, at + 2, count(found[2]))
    note(features, at + 3, count(found[3]))
    note(features, at + 4, count(found[4]))
    note(features, at + 5, count(found[5]))
    note(features, at + 6, count(found[6]))
    note(features, at + 7, count(found[7]))
    note(features, at + 8, count(found[8]))
    note(features, at + 9, count(found[9]))
    note(features, at + 10, count(found[10]))


@step
def ranked(counts: Numbers, favourite: int) -> tuple[int, int]:
    """The saved colour and the commonest other. The favourite's tiles count half as much again."""
    first = second = 0
    for colour in range(len(counts)):
        key = counts[colour] * (3 if colour == favourite else 2) << 4 | colour
        second = max(second, min(first, key))
        first = max(first, key)
    return first & 15, second & 15


@step
def note_counts(features: Floats, at: int, counts: Numbers, first: int, second: int) -> None:
    tiles = colours = singles = threes = 0
    for number in counts:
        tiles += number
        colours += number > 0
        singles += number == 1
        threes += number == 3
    note(features, at, counts[first])
    note(features, at + 1, counts[second])
    note(features, at + 2, tiles - counts[first])
    note(features, at + 3, tiles)
    note(features, at + 4, colours)
    note(features, at + 5, 8 * min(singles, 1))
    note(features, at + 6, threes)


@step
def note_layout(features: Floats, at: int, saved: Lanes, minor: Lanes, lone: Lanes) -> None:
    """`lone` are the minor tiles that are in no group."""
    tiles = saved | minor
    note(features, at, count(tiles & 1))
    note(features, at + 1, count(tiles & ~(leftward(tiles) & rightward(tiles))))  # the skyline
    note(features, at + 2, count(lone & ~whole(leftward(tiles))))
    note(features, at + 3, count(lone & 3))
    note(features, at + 4, count(lone & ~around(minor)))  # walled in
    note(features, at + 5, count(minor & upward(saved)))
    note(features, at + 6, count(saved & ~upward(minor)))  # with nowhere left to fall
    note(features, at + 7, count(saved & ~upward(beside(saved))))
    note(features, at + 8, count(minor & ~whole(saved)))  # in columns that part the saved colour


@step
def patches(found: Traits, zone: Lanes) -> int:
    return max(count(found[0] & zone) - count(found[1] & zone), 0)


@step
def note_zone(
    features: Floats, at: int, zone: Lanes, minor: Lanes, own: Traits, others: Traits
) -> None:
    note(features, at, count(minor & zone))
    note(features, at + 1, patches(others, zone))
    note(features, at + 2, count(others[3] & zone))
    note(features, at + 3, count(others[8] & zone))
    note(features, at + 4, count(minor & zone & ~upward(own[5])))  # below all saved tiles
    note(features, at + 5, patches(own, zone))
    note(features, at + 6, count(minor & zone & -minor & ~whole(own[1])))  # no joint to the right
    note(features, at + 7, count((minor | own[5]) & zone & 1))


@step
def largest_group(plane: Lanes, tiles: int) -> tuple[Lanes, int]:
    """And its size; nothing if no group has three tiles."""
    waiting, largest, most = joints(plane), plane & 0, 0
    while some(waiting) and tiles > most:
        group = group_at(plane, first_cell(waiting))
        waiting, size = waiting & ~group, count(group)
        largest, most, tiles = group if size > most else largest, max(size, most), tiles - size
    return largest, most


@step
def note_unity(features: Floats, at: int, plane: Lanes, number: int) -> int:
    """How near a colour is to being one group. Return the size of its largest."""
    largest, size = largest_group(plane, number)
    near = plane | plane >> 1
    nearer = near | plane << 1
    bottom, right = plane & -plane, leftward(plane)
    note(features, at, number - size)
    note(features, at + 1, number - count(plane & flood(near, largest)))
    note(features, at + 2, count(bottom & ~whole(plane & right)))  # columns that miss the next
    note(features, at + 3, count(bottom & ~whole(nearer & right)))
    note(features, at + 4, count(bottom & ~whole((nearer | nearer << 1 | nearer >> 1) & right)))
    note(features, at + 5, count(plane & ~flood(whole(plane), whole(largest))))  # cut off
    return size


@step
def note_stakes(
    stakes: Floats, goal: Goal, counts: Numbers, first: int, second: int, largest: int
) -> None:
    """The sums of which the estimate expects a share each, before a price is put on them."""
    tiles = total = 0
    for number in counts:
        tiles += number
        total += points(goal, number)
    runner_up = points(goal, counts[second]) if second != first else 0
    stakes[0] = points(goal, largest)
    stakes[1] = points(goal, counts[first]) - points(goal, largest)
    stakes[2] = runner_up
    stakes[3] = total - points(goal, counts[first]) - runner_up
    stakes[4] = 1  # the bonus
    stakes[5] = -tiles


@step
def describe(
    board: Board,
    goal: Goal,
    counts: Numbers,
    groups: Lanes,
    favourite: int,
    features: Floats,
    stakes: Floats,
) -> None:
    """`groups` are the movable tiles, of which there must be some."""
    first, second = ranked(counts, favourite)
    saved, next_ = load(board, first), load(board, second)
    minor = occupied(board) ^ saved
    loose = groups & minor
    stirred = upward(loose) | beside(upward(loose))
    own = traits(saved, next_ & minor, loose, stirred)
    others = traits(saved & 0, saved, loose, stirred)
    for colour in range(len(board)):
        if colour != first:
            others = joined(others, traits(load(board, colour), saved, loose, stirred))
    note_traits(features, 0, own)
    note_traits(features, TRAITS, others)
    at, front = 2 * TRAITS, lowest(used(loose))
    note_zone(features, at, before(saved, front), minor, own, others)
    note_zone(features, at + 8, before(saved, front + FRONT), minor, own, others)
    note_layout(features, at + 16, saved, minor, minor ^ loose)
    note_counts(features, at + 25, counts, first, second)
    note(features, at + 32, patches(others, next_))
    note(features, at + 33, count(others[6] & next_))
    largest = note_unity(features, at + 34, saved, counts[first])
    note_stakes(stakes, goal, counts, first, second, largest)
