"""The rules on bits.

A *plane* is a set of cells: one lane for each column, whose lowest bit is the floor. A *board* is
one plane for each colour. A *tap* is a colour, a column and a height in one number.
"""

from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.engine import limits
from gridsight.engine.grid import Cell, Rows, tiles
from gridsight.engine.samegame import RuleSet
from gridsight.solver.bits import ONE, lowest, mixed
from gridsight.solver.compiled import step
from gridsight.solver.lanes import (
    Lanes,
    before,
    count,
    digest,
    lane_at,
    leftward,
    load,
    rightward,
    some,
    store,
    used,
    whole,
)

Board = NDArray[Any]  # colours × lanes
Numbers = NDArray[np.int64]

MOST_TILES = prod(limits.BOARDS["samegame"][1])
# An empty board that pays nothing still counts as this much, where no group pays either. That
# changes no plan's rank, but draws the estimates toward it.
CLEAR_BONUS = 10
BACKTRACK = 2  # columns by which the sweep may step back after a move


class Goal(NamedTuple):
    """The rules as kernels take them: a RuleSet's three functions, by the number of tiles."""

    group: Numbers
    left: Numbers
    colour_left: Numbers
    min_group: int


@cache
def goal_of(rules: RuleSet, min_group: int = 2) -> Goal:
    group, left, colour_left = (
        np.array([*map(points, range(MOST_TILES + 1))], np.int64)
        for points in (rules.group, rules.left, rules.colour_left)
    )
    left[0] += 0 if rules.scores_groups else CLEAR_BONUS
    return Goal(group, left, colour_left, min_group)


def packed(rows: Rows) -> Board:
    """In lanes of 16 bits where the tiles fit, since a plane is then a quarter of the size."""
    placed = {(len(rows) - 1 - r, c): tile for (r, c), tile in tiles(rows).items()}
    colours = sorted(set(placed.values()))
    side = 16 if all(max(place) < 16 for place in placed) else 32
    board = np.zeros((len(colours), side), f"uint{side}")
    for (height, column), tile in placed.items():
        board[colours.index(tile), column] |= 1 << height
    return board


def cell_of(tap: int, rows: Rows) -> Cell:
    return len(rows) - 1 - (tap & 31), tap >> 5 & 31


@step
def around(plane: Lanes) -> Lanes:
    return plane << 1 | plane >> 1 | leftward(plane) | rightward(plane)


@step
def occupied(board: Board) -> Lanes:
    plane = load(board, 0)
    for colour in range(1, len(board)):
        plane = plane | load(board, colour)
    return plane


@step
def joints(plane: Lanes) -> Lanes:
    """The tiles that touch two others. Every group of three or more has one."""
    up, down, left, right = plane << 1, plane >> 1, leftward(plane), rightward(plane)
    return plane & (up & down | left & right | (up | down) & (left | right))


@step
def in_large_groups(plane: Lanes, least: int) -> Lanes:
    waiting = joints(plane)
    if least == 3:
        return plane & (waiting | around(waiting))
    found = plane & 0
    while some(waiting):
        group = group_at(plane, first_cell(waiting))
        waiting, found = waiting & ~group, found | group if count(group) >= least else found
    return found


@step
def movable(board: Board, min_group: int) -> Lanes:
    """The tiles that are part of a group which can be tapped."""
    found = load(board, 0) & 0
    if min_group > 2:
        for colour in range(len(board)):
            found = found | in_large_groups(load(board, colour), min_group)
        return found
    for colour in range(len(board)):
        plane = load(board, colour)
        found = found | plane & around(plane)
    return found


@step
def first_cell(plane: Lanes) -> int:
    """A tap without its colour."""
    column = lowest(used(plane))
    return column << 5 | lowest(lane_at(plane, column))


@step
def flood(plane: Lanes, patch: Lanes) -> Lanes:
    while True:
        patch = plane & (patch | around(patch))  # two rings a turn: fewer branches to mispredict
        reached = plane & (patch | around(patch))
        if not some(reached ^ patch):
            return patch
        patch = reached


@step
def group_at(plane: Lanes, tap: int) -> Lanes:
    column = tap >> 5 & 31
    return flood(plane, (before(plane, column) ^ before(plane, column + 1)) & 1 << (tap & 31))


@step
def copy(board: Board, into: Board) -> None:
    for colour in range(len(board)):
        store(into, colour, load(board, colour))


@step
def drop_lowest(board: Board, group: Lanes, into: Board) -> Lanes:
    """Take the group's lowest tile out of each column; return the rest of the group."""
    below = (group & -group) - 1
    for colour in range(len(board)):
        plane = load(board, colour)
        store(into, colour, plane & below | plane >> 1 & ~below)
    return (group & group - 1) >> 1


@step
def close_columns(board: Board) -> None:
    floor = occupied(board)
    standing = used(floor)
    while standing & standing + ONE:
        kept = before(floor, lowest(~standing))
        for colour in range(len(board)):
            plane = load(board, colour)
            store(board, colour, plane & kept | leftward(plane) & ~kept)
        floor = floor & kept | leftward(floor) & ~kept
        standing = used(floor)


@step
def remove(board: Board, group: Lanes, into: Board) -> None:
    """Write the board after the move to `into`, which may be the board itself."""
    rest = drop_lowest(board, group, into)
    while some(rest):
        rest = drop_lowest(into, rest, into)
    close_columns(into)


@step
def colour_at(board: Board, cell: int) -> int:
    found = 0
    for colour in range(len(board)):
        found += colour * (int(board[colour, cell >> 5]) >> (cell & 31) & 1)
    return found


@step
def list_moves(
    board: Board, waiting: Lanes, last_tap: int, window: int, groups: Board, taps: Numbers
) -> tuple[int, bool]:
    """Fill in the next `window` of the `waiting` groups, and their taps.

    The sweep goes on from just left of the last tap, and from the last column round to the first.
    Return the number of moves, and whether they are fewer than all.
    """
    found, behind = 0, before(waiting, (last_tap >> 5 & 31) - BACKTRACK)
    while found < window and some(waiting):
        ahead = waiting & ~behind
        cell = first_cell(ahead if some(ahead) else waiting)
        colour = colour_at(board, cell)
        group = group_at(load(board, colour), cell)
        store(groups, found, group)
        taps[found] = colour << 10 | first_cell(group)
        waiting, found = waiting ^ group, found + 1
    return found, some(waiting)


@step
def column_hashes(board: Board) -> Lanes:
    hashes = load(board, 0)
    for colour in range(1, len(board)):
        hashes = hashes + (hashes << 2) + (hashes >> 7) + load(board, colour)
    return hashes


@step
def move_hash(group: Lanes, columns: Lanes, keys: Board) -> int:
    """Stands for a group with the columns in which it lies; `columns` are `column_hashes`."""
    near = (columns & whole(group)) + (group << 1) + group
    return int(np.int64(mixed(digest(near, load(keys, 0)))))


@step
def fingerprint(board: Board, keys: Board) -> int:
    """64 bits that stand for the board; `keys` is a board of random bits."""
    total = np.uint64(0)
    for colour in range(len(board)):
        total += digest(load(board, colour), load(keys, colour))
    return int(np.int64(mixed(total)))


@step
def count_colours(board: Board, counts: Numbers) -> None:
    for colour in range(len(board)):
        counts[colour] = count(load(board, colour))


@step
def points(goal: Goal, size: int) -> int:
    return int(goal.group[np.uint64(size)])


@step
def ending(counts: Numbers, goal: Goal) -> int:
    """What the game pays or costs if it ends with these numbers of tiles."""
    left = total = 0
    for number in counts:
        left += number
        total += goal.colour_left[np.uint64(number)]
    return int(total + goal.left[np.uint64(left)])


@step
def ceiling(counts: Numbers, goal: Goal) -> int:
    """The most that is still to be had: each colour in one group, if it has tiles enough."""
    total = stuck = 0
    for number in counts:
        total += points(goal, number) * (number >= goal.min_group)
        stuck += number * (number < goal.min_group)
    return int(total + goal.left[np.uint64(stuck)])
