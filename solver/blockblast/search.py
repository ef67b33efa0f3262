"""The orders and placements of a tray, and a shortlist of the ends that the linear model likes.

Orders that must end alike are tried once. After a *quiet* piece, which clears nothing, the next
either clears a region through it, or is quiet too and comes later in the tray: any other pair can
be swapped with no change to the board. Only a streak's points can tell such orders apart.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import SLOTS
from gridsight.solver.bits import popcount
from gridsight.solver.blockblast.bitboard import (
    clearing,
    filled,
    full_regions,
    gaps_of,
    moved,
    places,
    read,
    transposed,
    write,
)
from gridsight.solver.blockblast.bitboard_type import Bitboard, count, first
from gridsight.solver.blockblast.features import linear_cost
from gridsight.solver.blockblast.geometry import BOX, CELLS, GEMS, TURNED, Words
from gridsight.solver.blockblast.goals import Objective
from gridsight.solver.compiled import routine, step
from gridsight.solver.weights import Floats

PLACES = 128  # on any board; a move is PLACES × slot + place
MOVE_BITS = 9
NODE = np.dtype(
    [
        ("board", np.uint64, 2),
        ("targets", np.uint64, 2),  # those not yet cleared
        ("gain", np.float64),
        ("moves", np.int32),  # the last lowest
        ("lines", np.int16),  # regions cleared
        ("used", np.int8),  # slots, as bits
        ("quiet", np.bool_),  # the last piece cleared nothing
    ]
)
Node = Any
Nodes = NDArray[Any]
STACK = 2 + (SLOTS + SLOTS - 1) * PLACES

DRY_LAST = 1e3  # keeps plans that clear nothing behind all others on the shortlist
SAME_KEY = 1e-4  # keys differ by less where only a tie-break tells two plans apart
STREAK_GOES_ON = 0.4  # about how often the next tray can start with a clear


class Shortlist(NamedTuple):
    """A heap with its worst entry on top. An entry whose key is infinite is vacant."""

    keys: NDArray[np.float64]
    entries: NDArray[np.int64]  # indices into `nodes`
    nodes: Nodes


class Tree(NamedTuple):
    """The memory of a search."""

    stack: Nodes
    ranks: NDArray[np.int32]  # room for `most_promising`
    shortlist: Shortlist


def new_tree(length: int) -> Tree:
    shortlist = Shortlist(np.zeros(length), np.zeros(length, np.int64), np.zeros(length, NODE))
    return Tree(np.zeros(STACK, NODE), np.zeros(PLACES, np.int32), shortlist)


@step
def admit(shortlist: Shortlist, key: float) -> int:
    """Drop the worst entry for one with this key, and return the index of its node."""
    keys, entries, _ = shortlist
    entry, at = int(entries[0]), 0
    while 2 * at + 1 < len(keys):
        child = 2 * at + 1
        child += keys[min(child + 1, len(keys) - 1)] > keys[child]
        if keys[child] <= key:
            break
        keys[at], entries[at] = keys[child], entries[child]
        at = child
    keys[at], entries[at] = key, entry
    return entry


@step
def listed(shortlist: Shortlist, key: float, board: Bitboard, targets: Bitboard) -> int:
    """The index of the node with this end and all but the same key; −1 if there is none."""
    for i in range(len(shortlist.keys)):
        if abs(shortlist.keys[i] - key) < SAME_KEY:
            node = shortlist.nodes[shortlist.entries[i]]
            if read(board, node.board) == board and read(board, node.targets) == targets:
                return int(shortlist.entries[i])
    return -1


@routine
def target_cost(board: Bitboard, targets: Bitboard, objective: Objective) -> float:
    cost, side = 0.0, board.side
    while targets:
        r, c = divmod(first(targets), side)
        gaps = min(count(~board & board.row << side * r), count(~board & board.column << c))
        if board.boxes:
            gaps = min(gaps, count(~board & board.box << side * (r - r % BOX) + c - c % BOX))
        cost += objective.gem + objective.gem_gap * gaps
        targets &= targets - 1
    return cost


@step
def clear_gain(
    node: Node, vanished: Bitboard, lines: int, last: bool, objective: Objective
) -> float:
    pay = objective.pays[node.lines, lines] - objective.unpaid_cell * count(vanished)
    streaks = (not node.quiet) + STREAK_GOES_ON * last * objective.later_gain
    return float(pay + objective.streak * streaks)


@step
def twins(tray: Words, a: int, b: int) -> bool:
    return bool((tray[a, CELLS] == tray[b, CELLS]) & (tray[a, GEMS] == tray[b, GEMS]))


@step
def repeats_a_slot(tray: Words, used: int, slot: int) -> bool:
    """Is the same piece still waiting in an earlier slot?"""
    repeats = False
    for earlier in range(slot):
        repeats |= twins(tray, earlier, slot) and not used >> earlier & 1
    return repeats


@step
def last_move(node: Node) -> tuple[int, int]:
    return node.moves // PLACES & 3, node.moves & PLACES - 1


@step
def worth_trying(node: Node, tray: Words, slot: int, clears: Bitboard) -> Bitboard:
    """The places that no other order covers."""
    if not (node.used and node.quiet):
        return clears.every
    last_slot, last_place = last_move(node)
    if slot < last_slot:
        return clears
    if twins(tray, slot, last_slot):
        return clears | clears.every << last_place
    return clears.every


@step
def turned_with(turned: Bitboard, shape: Words, place: int) -> Bitboard:
    r, c = divmod(np.uint64(place), np.uint64(turned.side))
    return turned | moved(turned, shape[TURNED], turned.side * np.int64(c) + np.int64(r))


@routine
def most_promising(
    board: Bitboard, shape: Words, found: Bitboard, breadth: int, weights: Floats, tree: Tree
) -> Bitboard:
    """So many of the places in `found`, all quiet, as the linear model likes best."""
    turned, ranks, number = transposed(board), tree.ranks, count(found)
    for i in range(number):
        place = first(found)
        cost = linear_cost(filled(board, shape, place), turned_with(turned, shape, place), weights)
        ranks[i] = int(1024 * cost) * PLACES + place
        found &= found - 1
    for i in range(number):
        better = 0
        for other in range(number):
            better += ranks[other] < ranks[i]
        found |= moved(board, int(better < breadth), ranks[i] & PLACES - 1)
    return found


@routine
def expand(
    empty: Bitboard,
    top: int,
    tray: Words,
    last: bool,
    breadth: int,
    objective: Objective,
    weights: Floats,
    tree: Tree,
) -> int:
    """Push the children of stack[0], or offer them to the shortlist; return the new top."""
    node, out = tree.stack[0], tree.shortlist
    before = read(empty, node.board)
    # A given board may hold full regions already, which any first piece clears.
    at_rest = bool(node.used) or not full_regions(before)[0]
    gaps = gaps_of(before if at_rest else empty)
    must_clear = empty  # cells of which a clear must take one, or another order covers it
    if node.used and node.quiet and not objective.streak:
        must_clear = filled(empty, tray[last_move(node)[0]], last_move(node)[1])
    for slot in range(SLOTS):
        if node.used >> slot & 1 or repeats_a_slot(tray, node.used, slot):
            continue
        shape = tray[slot]
        placed = node.gain + objective.cell * popcount(shape[CELLS])
        clears = clearing(gaps, shape)[0] if at_rest else empty.every
        found = places(before, shape) & worth_trying(node, tray, slot, clears)
        if last and objective.dry and not node.lines and out.keys[0] < DRY_LAST / 2:
            found &= clears  # the shortlist is full of plans that clear
        quiet = found & ~clears
        if not last and count(quiet) > breadth:
            found = found & clears | most_promising(before, shape, quiet, breadth, weights, tree)
        turned = transposed(before) if last and quiet else empty
        while found:
            place = first(found)
            found &= found - 1
            cells, gain, lines = filled(empty, shape, place), placed, 0
            board, targets = before | cells, read(empty, node.targets)
            if shape[GEMS]:
                targets |= moved(empty, shape[GEMS], place)
            if clears >> place & 1:
                gone, lines = full_regions(board)
                if must_clear and not must_clear & gone:
                    continue
                board, targets = board & ~gone, targets & ~gone
                gain += clear_gain(node, cells & gone, lines, last, objective)
                gain += 0.0 if board else objective.emptying
            if last:
                across = transposed(board) if lines else turned_with(turned, shape, place)
                key = linear_cost(board, across, weights)
                key -= gain * objective.gain * weights[len(weights) - 1]
                key += DRY_LAST * ((node.lines + lines == 0) & (objective.dry > 0))
                if key < out.keys[0] and targets:
                    key += target_cost(board, targets, objective) / 2
                if key >= out.keys[0]:
                    continue
                index = listed(out, key, board, targets)
                if index >= 0 and out.nodes[index].gain >= gain:
                    continue
                child = out.nodes[index if index >= 0 else admit(out, key)]
            else:
                top += 1
                child = tree.stack[top]
            write(child.board, board)
            write(child.targets, targets)
            child.gain, child.lines, child.quiet = gain, node.lines + lines, not lines
            child.moves = node.moves << MOVE_BITS | PLACES * slot + place
            child.used = node.used | 1 << slot
    return top


@routine
def search(
    board: Bitboard,
    targets: Bitboard,
    tray: Words,
    pieces: int,
    breadth: int,
    objective: Objective,
    weights: Floats,
    tree: Tree,
) -> int:
    """Shortlist ways to place so many pieces; return how many lead the shortlist's entries.

    A piece before the last tries all its clears, but only its `breadth` best quiet places. If
    that finds no way, all places are tried.
    """
    stack, out = tree.stack, tree.shortlist
    for i in range(len(out.keys)):
        out.keys[i], out.entries[i] = np.inf, i
    while True:
        root, top, found = stack[1], np.int64(1), 0
        write(root.board, board)
        write(root.targets, targets)
        root.gain, root.moves, root.lines, root.used = 0.0, 0, 0, 0
        root.quiet = not objective.streaking
        while top:
            stack[0] = stack[top]
            last = popcount(np.uint64(stack[0].used)) + 1 == pieces
            below = int(top) - 1
            top = np.int64(
                expand(board.empty, below, tray, last, breadth, objective, weights, tree)
            )
        for i in range(len(out.keys)):
            if out.keys[i] < np.inf:
                out.entries[found] = out.entries[i]
                found += 1
        if found or breadth >= PLACES:
            return found
        breadth = PLACES
