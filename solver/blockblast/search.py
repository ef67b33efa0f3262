"""Every order and placement of a tray, and a shortlist of the ends that look best at a glance.

Orders that must end alike are tried once. After a piece that clears nothing, the next either
clears a line through it, or clears nothing too and comes later in the tray: any other pair can be
swapped with no change to the board and no loss of points.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import SIDE, SLOTS
from gridsight.solver.bits import ONE, ZERO, lowest, popcount
from gridsight.solver.blockblast.bitboard import (
    CELLS,
    COLUMN,
    EVERY,
    ROW,
    Bits,
    Words,
    bit,
    clearing,
    full_lines,
    gap_counts,
    places,
)
from gridsight.solver.blockblast.features import Floats, glance
from gridsight.solver.blockblast.goals import Stakes
from gridsight.solver.compiled import routine, step

NODE = np.dtype(
    [
        ("board", np.uint64),
        ("targets", np.uint64),  # those not yet cleared
        ("quiet", np.uint64),  # the last piece's cells, if it cleared nothing
        ("gain", np.float64),
        ("moves", np.int32),  # a byte each, the last lowest: 64 × slot + place
        ("lines", np.int16),
        ("used", np.int16),  # slots, as bits
    ]
)
Node = Any
Nodes = NDArray[Any]
STACK = 2 + (SLOTS + SLOTS - 1) * SIDE**2

TARGET = 10.0  # the cost of a target left on the board
TARGET_GAP = 0.75  # and of each gap in the fuller of its two lines
DRY_LAST = 1e3  # keeps plans that clear nothing behind all others on the shortlist


class Shortlist(NamedTuple):
    """A heap with its worst entry on top. An entry whose key is infinite is vacant."""

    keys: NDArray[np.float64]
    entries: NDArray[np.int64]  # indices into `nodes`
    nodes: Nodes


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


@routine
def target_cost(board: Bits, targets: Bits) -> float:
    cost = 0.0
    while targets:
        cell = lowest(targets)
        across = popcount(~board & ROW << Bits(cell & 56))
        down = popcount(~board & COLUMN << Bits(cell & 7))
        cost += TARGET + TARGET_GAP * min(across, down)
        targets &= targets - ONE
    return cost


@step
def clear_gain(lines: int, earlier: int) -> float:
    """What a clear pays, and what it adds to the combo. A large one is best made last."""
    return max(1, lines * (lines - 1)) * (1 + 0.001 * earlier) + lines


@step
def repeats_a_slot(tray: Words, used: int, slot: int) -> bool:
    """Is the same shape still waiting in an earlier slot?"""
    repeats = False
    for earlier in range(slot):
        repeats |= tray[earlier, CELLS] == tray[slot, CELLS] and not used >> earlier & 1
    return repeats


@step
def worth_trying(node: Node, tray: Words, slot: int, clears: Bits) -> Bits:
    """The places of this slot's piece that no other order covers."""
    found = places(node.board, tray[slot])
    if not node.quiet:
        return found
    last_slot, last_place = node.moves >> 6 & 3, node.moves & 63
    if slot < last_slot:
        return found & clears
    if tray[slot, CELLS] == tray[last_slot, CELLS]:
        return found & (clears | ~(bit(last_place) - ONE))
    return found


@step
def glance_key(
    board: Bits, targets: Bits, gain: float, dry: bool, stakes: Stakes, weights: Floats
) -> float:
    key = glance(board, weights) - gain * stakes.gain * weights[len(weights) - 1]
    if targets:
        key += target_cost(board, targets) / 2
    return float(key + DRY_LAST * (dry & (stakes.dry > 0)))


@routine
def expand(
    stack: Nodes, top: int, tray: Words, last: bool, stakes: Stakes, weights: Floats, out: Shortlist
) -> int:
    """Push the children of stack[0], or offer them to the shortlist; return the new top."""
    node = stack[0]
    gaps = gap_counts(node.board) if node.used else (ZERO, ZERO)
    for slot in range(SLOTS):
        if node.used >> slot & 1 or repeats_a_slot(tray, node.used, slot):
            continue
        # A given board may hold full lines already, which any first piece clears.
        clears = clearing(gaps, tray[slot])[0] if node.used else EVERY
        found = worth_trying(node, tray, slot, clears)
        if last and stakes.dry and not node.lines and out.keys[0] < DRY_LAST / 2:
            found &= clears  # the shortlist is full of plans that clear
        while found:
            place = lowest(found)
            found &= found - ONE
            cells = tray[slot, CELLS] << Bits(place)
            gone, lines = full_lines(node.board | cells) if clears & bit(place) else (ZERO, 0)
            board, targets, gain = (node.board | cells) & ~gone, node.targets & ~gone, node.gain
            if gone:
                if node.quiet and not node.quiet & gone:
                    continue
                gain += clear_gain(lines, node.lines) + (0.0 if board else stakes.emptying)
            if last:
                key = glance_key(board, targets, gain, node.lines + lines == 0, stakes, weights)
                if key >= out.keys[0]:
                    continue
                child = out.nodes[admit(out, key)]
            else:
                top += 1
                child = stack[top]
            child.board, child.targets, child.quiet = board, targets, ZERO if gone else cells
            child.gain, child.lines = gain, node.lines + lines
            child.moves, child.used = node.moves << 8 | slot << 6 | place, node.used | 1 << slot
    return top


@routine
def search(
    board: Bits,
    targets: Bits,
    tray: Words,
    pieces: int,
    stakes: Stakes,
    weights: Floats,
    stack: Nodes,
    out: Shortlist,
) -> int:
    """Shortlist ways to place so many pieces; return how many lead `out.entries`."""
    for i in range(len(out.keys)):
        out.keys[i], out.entries[i] = np.inf, i
    root = stack[1]
    root.board, root.targets, root.quiet = board, targets, ZERO
    root.gain, root.moves, root.lines, root.used = 0.0, 0, 0, 0
    top = np.int64(1)
    while top:
        stack[0] = stack[top]
        last = popcount(Bits(stack[0].used)) + 1 == pieces
        top = np.int64(expand(stack, int(top) - 1, tray, last, stakes, weights, out))
    count = 0
    for i in range(len(out.keys)):
        if out.keys[i] < np.inf:
            out.entries[count] = out.entries[i]
            count += 1
    return count
