"""The exact chance that the next three pieces cannot all be placed.

Block Blast's 41 shapes make 12,341 different trays. `stuck[a, b]` is the set of shapes c for which
no way to place a, b and c has been found yet. Most trays fit side by side, and then so does every
tray of smaller pieces; only the others are searched with clears.
"""

import numpy as np
from numpy.typing import NDArray

from gridsight.solver.bits import ONE, ZERO, lowest
from gridsight.solver.blockblast.bitboard import (
    clearing,
    filled,
    full_regions,
    gaps_of,
    places,
    settled,
)
from gridsight.solver.blockblast.bitboard_type import Bitboard, first
from gridsight.solver.blockblast.geometry import Words
from gridsight.solver.compiled import routine, step

Kinds = np.uint64  # a set of the preset's shapes


@step
def bit(kind: int) -> Kinds:
    return ONE << Kinds(kind)


@routine
def fitting(board: Bitboard, kinds: Kinds) -> Kinds:
    """Those of the shapes that fit somewhere."""
    found = ZERO
    while kinds:
        kind = lowest(kinds)
        found |= Kinds(bool(places(board, board.known[kind]))) << Kinds(kind)
        kinds &= kinds - ONE
    return found


@step
def without_room(board: Bitboard, a: int, b: int, thirds: Kinds) -> Kinds:
    """Those of `thirds` that never fit beside a and b when nothing clears."""
    firsts = places(board, board.known[a])
    while firsts and thirds:
        with_a = filled(board, board.known[a], first(firsts))
        seconds = places(with_a, board.known[b])
        while seconds and thirds:
            thirds &= ~fitting(filled(with_a, board.known[b], first(seconds)), thirds)
            seconds &= seconds - 1
        firsts &= firsts - 1
    return thirds


@step
def stuck_with_larger(board: Bitboard, stuck: Words, kind: int, other: int) -> Kinds:
    """The thirds that are stuck with `other` and every shape that contains `kind`."""
    thirds: Kinds = board.all_kinds
    larger = board.larger[kind]
    while larger:
        thirds &= stuck[min(lowest(larger), other), max(lowest(larger), other)]
        larger &= larger - ONE
    return thirds


@routine
def pack_side_by_side(board: Bitboard, stuck: Words) -> None:
    """Fill `stuck` as if nothing ever cleared, but only with thirds that come last of the three."""
    fit = fitting(board, board.all_kinds)
    for a in range(board.kinds):
        for b in range(a, board.kinds):
            thirds = board.all_kinds & ~(bit(b) - ONE)
            thirds &= stuck_with_larger(board, stuck, a, b) & stuck_with_larger(board, stuck, b, a)
            if thirds & fit and fit & bit(b):
                thirds = thirds & ~fit | without_room(board, a, b, thirds & fit)
            stuck[a, b] = stuck[b, a] = thirds


@step
def toggle(stuck: Words, a: int, b: int, c: int, on: bool) -> None:
    """Mark one tray, in every order, as stuck or not."""
    for _ in range(3):
        stuck[a, b] = stuck[b, a] = stuck[a, b] | bit(c) if on else stuck[a, b] & ~bit(c)
        a, b, c = b, c, a


@routine
def toggle_all(stuck: Words, a: int, b: int, thirds: Kinds, on: bool) -> None:
    while thirds:
        toggle(stuck, a, b, lowest(thirds), on)
        thirds &= thirds - ONE


@step
def free_after(with_a: Bitboard, a: int, partners: Kinds, stuck: Words) -> Kinds:
    """Strike out the trays that a clear saves once a lies in `with_a`; return partners left."""
    gone = full_regions(with_a)[0]
    board = with_a & ~gone
    gaps = gaps_of(board)
    left = ZERO
    while partners:
        b = lowest(partners)
        seconds = places(board, board.known[b])
        if not gone:
            seconds &= clearing(gaps, board.known[b])[0]
        while seconds and stuck[a, b]:
            after = settled(filled(board, board.known[b], first(seconds)))
            toggle_all(stuck, a, b, fitting(after, stuck[a, b]), False)
            seconds &= seconds - 1
        left |= Kinds(stuck[a, b] != ZERO) << Kinds(b)
        partners &= partners - ONE
    return left


@routine
def find_stuck(board: Bitboard, stuck: Words) -> None:
    """Fill `stuck` with the trays, in every order, that cannot be placed."""
    pack_side_by_side(board, stuck)
    for a in range(board.kinds):
        for b in range(a, board.kinds):
            toggle_all(stuck, a, b, stuck[a, b] & ~(bit(b) - ONE), True)
    for a in range(board.kinds):
        partners = ZERO
        for b in range(board.kinds):
            partners |= Kinds(stuck[a, b] != ZERO) << Kinds(b)
        firsts = places(board, board.known[a])
        while firsts and partners:
            with_a = filled(board, board.known[a], first(firsts))
            partners = free_after(with_a, a, partners, stuck)
            firsts &= firsts - 1


@routine
def stuck_chance(stuck: Words, chances: NDArray[np.float64]) -> float:
    """The chance of a stuck tray when each piece is dealt by `chances`."""
    total = 0.0
    for a in range(len(stuck)):
        for b in range(a, len(stuck)):
            thirds = stuck[a, b]
            while thirds:
                total += (1 if a == b else 2) * chances[a] * chances[b] * chances[lowest(thirds)]
                thirds &= thirds - ONE
    return min(total, 1.0)
