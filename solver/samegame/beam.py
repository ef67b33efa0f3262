"""Beam search with one layer for each number of tiles left.

Each layer is a heap of its best candidates, the worst on top. A candidate is two numbers: its
*rank* (estimated final score, then score so far) and its *link* (its parent, then the tap). Its
board is made when its layer's turn comes, and kept only while children are likely to need it.

The boards of a layer differ in a few columns only, so most moves come up again and again in the
same columns. The beam remembers what each did to the estimate, its *gain*, and does not play it
again where that gain would not get the child into its layer.
"""

from typing import NamedTuple

import numpy as np

from gridsight.solver.compiled import kernel, step
from gridsight.solver.lanes import count, load, some
from gridsight.solver.samegame.board import (
    Board,
    Goal,
    Numbers,
    ceiling,
    column_hashes,
    copy,
    count_colours,
    ending,
    fingerprint,
    group_at,
    list_moves,
    movable,
    move_hash,
    points,
    remove,
)
from gridsight.solver.samegame.network import Scratch, Weights, estimate, new_scratch
from gridsight.solver.weights import CACHE_LINE

SCORE_BITS = 23  # 1,024 tiles of one colour score 5,242,880 in PopStar
SCORE = (1 << SCORE_BITS) - 1
TAP_BITS = 14
SLOT_BITS = 24
FINE = 4096  # ranks hold estimates in parts of a point
RECENT = 8  # layers whose boards are kept; a larger group's parent is replayed from the start
SEEN = 64  # entries in the table of boards for each place in a layer
GAINS = 4  # the same, in the table of moves
WINDOW = 6
NOTHING = -(1 << 40)

# The places in Beam.status.
LAYER, SLOT, BEST, BEST_LINK, POSITIONS, VISITS, DROPPED = range(7)


class Beam(NamedTuple):
    start: Board
    goal: Goal
    weights: Weights
    keys: Board  # of fingerprints
    favourite: int  # the colour to save
    window: int  # how many groups are tried on each board
    heaps: Numbers  # layers × places × (rank, link)
    filled: Numbers  # how many candidates each layer has
    widths: Numbers  # how many it may have
    boards: Board  # recent layers × places
    seen: Numbers  # fingerprints, with the best score so far in their low bits
    gains: Numbers  # entries × (a move's hash, its gain)
    status: Numbers
    groups: Board  # the moves of one board
    children: Board
    notes: Numbers  # for each move: its tap, hash and size, its child's fingerprint and entry
    counts: Numbers
    path: Numbers
    scratch: Scratch


def aligned_zeros(shape: tuple[int, ...], kind: np.dtype[np.generic]) -> Board:
    """They begin on a cache line, and take no memory until they are written."""
    size = int(np.prod(shape)) * kind.itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    return raw[-raw.ctypes.data % CACHE_LINE :][:size].view(kind).reshape(shape)


def bytes_per_place(start: Board, tiles: int) -> int:
    return 16 * (tiles + 1) + RECENT * start.nbytes + 2 * (8 * SEEN + 16 * GAINS)


def new_beam(
    start: Board,
    goal: Goal,
    weights: Weights,
    width: int,
    rng: np.random.Generator,
    favourite: int = -1,
    window: int = WINDOW,
    to_beat: int = NOTHING,
    recent: int = RECENT,
) -> Beam:
    """With no favourite, the commonest colour is saved."""
    tiles = int(np.bitwise_count(start).sum())
    filled = np.zeros(tiles + 1, np.int64)
    filled[tiles] = 1
    return Beam(
        start=start,
        goal=goal,
        weights=weights,
        keys=rng.integers(0, 1 << start.shape[1], start.shape, start.dtype),
        favourite=favourite,
        window=window,
        heaps=np.zeros((tiles + 1, width, 2), np.int64),
        filled=filled,
        widths=np.full(tiles + 1, width, np.int64),
        boards=aligned_zeros((recent, width, *start.shape), start.dtype),
        seen=np.zeros(1 << (SEEN * (width + 16)).bit_length(), np.int64),
        gains=np.zeros((1 << (GAINS * (width + 16)).bit_length(), 2), np.int64),
        status=np.array([tiles, 1, to_beat, 0, 0, 0, 0], np.int64),
        groups=aligned_zeros((tiles // 2 + 1, start.shape[1]), start.dtype),
        children=aligned_zeros((tiles // 2 + 1, *start.shape), start.dtype),
        notes=np.zeros((5, tiles // 2 + 1), np.int64),
        counts=np.zeros(len(start), np.int64),
        path=np.zeros(tiles // 2 + 1, np.int64),
        scratch=new_scratch(),
    )


def best_taps(beam: Beam) -> list[int]:
    """The best finished game; none if no game beat the score that was to be beaten."""
    return [int(tap) for tap in beam.path[: trace(beam.heaps, beam.status[BEST_LINK], beam.path)]][
        ::-1
    ]


@step
def parent_of(link: int) -> tuple[int, int]:
    return link >> TAP_BITS + SLOT_BITS, link >> TAP_BITS & (1 << SLOT_BITS) - 1


@step
def trace(heaps: Numbers, link: int, path: Numbers) -> int:
    """Write the taps that lead to a link, the last one first; return how many."""
    length = 0
    while link:
        path[length] = link & (1 << TAP_BITS) - 1
        layer, slot = parent_of(link)
        link = heaps[layer, slot, 1]
        length += 1
    return length


@step
def sink(heap: Numbers, size: int, rank: int, link: int) -> None:
    """Put a candidate in the place of the worst."""
    at = 0
    while 2 * at + 1 < size:
        below = 2 * at + 1
        below += heap[min(below + 1, size - 1), 0] < heap[below, 0]
        if heap[below, 0] >= rank:
            break
        heap[at, 0], heap[at, 1] = heap[below, 0], heap[below, 1]
        at = below
    heap[at, 0], heap[at, 1] = rank, link


@step
def rise(heap: Numbers, at: int, rank: int, link: int) -> None:
    while at:
        above = at - 1 >> 1
        if heap[above, 0] <= rank:
            break
        heap[at, 0], heap[at, 1] = heap[above, 0], heap[above, 1]
        at = above
    heap[at, 0], heap[at, 1] = rank, link


@step
def offer(beam: Beam, layer: int, rank: int, link: int) -> None:
    heap, size = beam.heaps[layer], beam.filled[layer]
    if size < beam.widths[layer]:
        rise(heap, size, rank, link)
        beam.filled[layer] += 1
        return
    beam.status[DROPPED] = 1
    if rank > heap[0, 0]:
        sink(heap, size, rank, link)


@step
def narrow(beam: Beam, layer: int) -> None:
    """Drop the worst candidates of a layer whose width was cut after it filled."""
    heap = beam.heaps[layer]
    while beam.filled[layer] > beam.widths[layer]:
        beam.filled[layer] -= 1
        size = beam.filled[layer]
        sink(heap, size, heap[size, 0], heap[size, 1])
        beam.status[DROPPED] = 1


@step
def rebuild(beam: Beam, layer: int, link: int, board: Board) -> None:
    above, slot = parent_of(link)
    if link and above - layer < len(beam.boards):
        copy(beam.boards[above % len(beam.boards), slot], board)
        beam.path[0], length = link & (1 << TAP_BITS) - 1, 1
    else:
        copy(beam.start, board)
        length = trace(beam.heaps, link, beam.path)
    for index in range(length - 1, -1, -1):
        tap = beam.path[index]
        remove(board, group_at(load(board, tap >> 10), tap), board)


@step
def best_seen(entry: int, mark: int) -> int:
    """The best score with which a board was reached before, or −1."""
    return -1 if (entry ^ mark) >> SCORE_BITS else entry & SCORE


@step
def evaluate(beam: Beam, child: Board, layer: int, score: int, link: int) -> int:
    """Record a finished game, or offer the board to its layer; return its estimated final score.

    `beam.counts` are the child's.
    """
    groups = movable(child, beam.goal.min_group)
    if not some(groups):
        total = score + ending(beam.counts, beam.goal)
        if total > beam.status[BEST]:
            beam.status[BEST], beam.status[BEST_LINK] = total, link
        return total * FINE
    rest = estimate(
        child, beam.goal, beam.counts, groups, beam.favourite, beam.weights, beam.scratch
    )
    worth = int((score + rest) * FINE)
    offer(beam, layer, worth << SCORE_BITS | score, link)
    return worth


@step
def cutoff(beam: Beam, layer: int) -> int:
    """The estimate that gets a board into a layer."""
    full = beam.filled[layer] >= beam.widths[layer]
    return int(beam.heaps[layer, 0, 0] >> SCORE_BITS) if full else NOTHING


@step
def expand(beam: Beam, board: Board, layer: int, worth: int, link: int) -> int:
    """Play the moves that are new or have gained enough before; return how many."""
    taps, hashes, sizes = beam.notes[0], beam.notes[1], beam.notes[2]
    waiting, columns = movable(board, beam.goal.min_group), column_hashes(board)
    listed, cut = list_moves(board, waiting, link, beam.window, beam.groups, taps)
    played, own_cutoff = 0, cutoff(beam, layer)
    for move in range(listed):
        group = load(beam.groups, move)
        size, key = count(group), move_hash(group, columns, beam.keys)
        entry = beam.gains[key & len(beam.gains) - 1]
        # A layer that is still filling will end with about the cutoff of this one.
        needed = max(cutoff(beam, layer - size), own_cutoff)
        if entry[0] != key or worth + entry[1] >= needed or not beam.filled[layer - size]:
            taps[played], hashes[played], sizes[played] = taps[move], key, size
            remove(board, group, beam.children[played])
            played += 1
    beam.status[DROPPED] |= cut or played < listed
    beam.status[POSITIONS] += played
    return played


@step
def visit(beam: Beam, layer: int, slot: int) -> None:
    """Try the moves of one candidate."""
    rank, link = beam.heaps[layer, slot, 0], beam.heaps[layer, slot, 1]
    worth, score, mask = rank >> SCORE_BITS, rank & SCORE, len(beam.seen) - 1
    board = beam.boards[layer % len(beam.boards), slot]
    rebuild(beam, layer, link, board)
    mark = fingerprint(board, beam.keys)
    if best_seen(beam.seen[mark & mask], mark) > score:
        return
    count_colours(board, beam.counts)
    if score + ceiling(beam.counts, beam.goal) <= beam.status[BEST]:
        return
    moves, notes = expand(beam, board, layer, worth, link), beam.notes
    taps, hashes, sizes, marks, entries = notes[0], notes[1], notes[2], notes[3], notes[4]
    for move in range(moves):  # in a loop of their own, the reads of memory overlap
        marks[move] = fingerprint(beam.children[move], beam.keys)
        entries[move] = beam.seen[marks[move] & mask]
    for move in range(moves):
        tap, size, mark = taps[move], sizes[move], marks[move]
        total = score + points(beam.goal, size)
        if best_seen(entries[move], mark) >= total:
            continue
        beam.seen[mark & mask] = mark & ~SCORE | total
        beam.counts[tap >> 10] -= size
        if total + ceiling(beam.counts, beam.goal) > beam.status[BEST]:
            link = (layer << SLOT_BITS | slot) << TAP_BITS | tap
            gain = evaluate(beam, beam.children[move], layer - size, total, link) - worth
            entry = beam.gains[hashes[move] & len(beam.gains) - 1]
            entry[0], entry[1] = hashes[move], gain
        beam.counts[tap >> 10] += size


@kernel
def advance(beam: Beam, visits: int) -> bool:
    """Visit so many more candidates; say whether any are left."""
    status = beam.status
    until = status[VISITS] + visits
    while status[VISITS] < until:
        if status[SLOT]:
            status[SLOT] -= 1  # the better candidates lie toward the heap's end
            status[VISITS] += 1
            visit(beam, status[LAYER], status[SLOT])
        elif status[LAYER]:
            status[LAYER] -= 1
            narrow(beam, status[LAYER])
            status[SLOT] = beam.filled[status[LAYER]]
        else:
            return False
    return True
