"""The exact chance that the next three pieces cannot all be placed.

The 41 shapes make 12,341 different trays. `stuck[a, b]` is the set of shapes c, as bits, for which
no way to place a, b and c has been found yet. Most trays fit side by side, and then so does every
tray of smaller pieces; only the others are searched with line clears.
"""

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import SIDE
from gridsight.solver.bits import ONE, ZERO, lowest
from gridsight.solver.blockblast.bitboard import (
    CELLS,
    KINDS,
    KNOWN_WORDS,
    Bits,
    Words,
    bit,
    clearing,
    full_lines,
    gap_counts,
    places,
    settled,
)
from gridsight.solver.compiled import routine, step

ALL_KINDS = Bits(2**KINDS - 1)


def next_larger() -> Words:
    """For each shape, the set of shapes that contain it with no other in between."""
    cells = KNOWN_WORDS[:, CELLS]
    # Shapes are at most 5 wide and move at most 2 to the right, so none wraps round.
    shifts = np.array([SIDE * r + c for r in range(3) for c in range(3)], Bits)
    inside = ((cells[:, None, None] << shifts) & ~cells[None, :, None] == 0).any(axis=2)
    np.fill_diagonal(inside, False)
    directly = inside & ~(inside @ inside)
    return np.asarray(directly.astype(Bits) @ (ONE << np.arange(KINDS, dtype=Bits)))


LARGER = next_larger()


@routine
def fitting(board: Bits, kinds: Bits) -> Bits:
    """Those of the shapes that fit somewhere."""
    found = ZERO
    while kinds:
        kind = lowest(kinds)
        found |= Bits(places(board, KNOWN_WORDS[kind]) != ZERO) << Bits(kind)
        kinds &= kinds - ONE
    return found


@step
def without_room(board: Bits, a: int, b: int, thirds: Bits) -> Bits:
    """Those of `thirds` that never fit beside a and b when no line clears."""
    firsts = places(board, KNOWN_WORDS[a])
    while firsts and thirds:
        with_a = board | KNOWN_WORDS[a, CELLS] << Bits(lowest(firsts))
        seconds = places(with_a, KNOWN_WORDS[b])
        while seconds and thirds:
            thirds &= ~fitting(with_a | KNOWN_WORDS[b, CELLS] << Bits(lowest(seconds)), thirds)
            seconds &= seconds - ONE
        firsts &= firsts - ONE
    return thirds


@step
def stuck_with_larger(stuck: Words, kind: int, other: int) -> Bits:
    """The thirds that are stuck with `other` and every shape that contains `kind`."""
    thirds, larger = ALL_KINDS, LARGER[kind]
    while larger:
        thirds &= stuck[min(lowest(larger), other), max(lowest(larger), other)]
        larger &= larger - ONE
    return thirds


@routine
def pack_side_by_side(board: Bits, stuck: Words) -> None:
    """Fill `stuck` for a ≤ b ≤ c as if lines never cleared, and with nothing elsewhere."""
    fit = fitting(board, ALL_KINDS)
    for a in range(KINDS):
        for b in range(a):
            stuck[a, b] = ZERO
        for b in range(a, KINDS):
            thirds = ALL_KINDS & ~(bit(b) - ONE)
            thirds &= stuck_with_larger(stuck, a, b) & stuck_with_larger(stuck, b, a)
            if thirds & fit and fit & bit(b):
                thirds = thirds & ~fit | without_room(board, a, b, thirds & fit)
            stuck[a, b] = thirds


@step
def toggle(stuck: Words, a: int, b: int, c: int, on: bool) -> None:
    """Mark one tray, in every order, as stuck or not."""
    for _ in range(3):
        stuck[a, b] = stuck[b, a] = stuck[a, b] | bit(c) if on else stuck[a, b] & ~bit(c)
        a, b, c = b, c, a


@routine
def toggle_all(stuck: Words, a: int, b: int, thirds: Bits, on: bool) -> None:
    while thirds:
        toggle(stuck, a, b, lowest(thirds), on)
        thirds &= thirds - ONE


@step
def free_after(filled: Bits, a: int, partners: Bits, stuck: Words) -> Bits:
    """Strike out the trays that a clear saves once a lies in `filled`; return partners left."""
    gone = full_lines(filled)[0]
    board = filled & ~gone
    gaps = gap_counts(board)
    left = ZERO
    while partners:
        b = lowest(partners)
        seconds = places(board, KNOWN_WORDS[b])
        if not gone:
            seconds &= clearing(gaps, KNOWN_WORDS[b])[0]
        while seconds and stuck[a, b]:
            after = settled(board | KNOWN_WORDS[b, CELLS] << Bits(lowest(seconds)))
            toggle_all(stuck, a, b, fitting(after, stuck[a, b]), False)
            seconds &= seconds - ONE
        left |= Bits(stuck[a, b] != ZERO) << Bits(b)
        partners &= partners - ONE
    return left


@routine
def find_stuck(board: Bits, stuck: Words) -> None:
    """Fill `stuck` with the trays, in every order, that cannot be placed."""
    pack_side_by_side(board, stuck)
    for a in range(KINDS):
        for b in range(a, KINDS):
            toggle_all(stuck, a, b, stuck[a, b] & ~(bit(b) - ONE), True)
    for a in range(KINDS):
        partners = ZERO
        for b in range(KINDS):
            partners |= Bits(stuck[a, b] != ZERO) << Bits(b)
        firsts = places(board, KNOWN_WORDS[a])
        while firsts and partners:
            filled = board | KNOWN_WORDS[a, CELLS] << Bits(lowest(firsts))
            partners = free_after(filled, a, partners, stuck)
            firsts &= firsts - ONE


@routine
def stuck_chance(stuck: Words, chances: NDArray[np.float64]) -> float:
    """The chance of a stuck tray when each piece is dealt by `chances`."""
    total = 0.0
    for a in range(KINDS):
        for b in range(a, KINDS):
            thirds = stuck[a, b]
            while thirds:
                total += (1 if a == b else 2) * chances[a] * chances[b] * chances[lowest(thirds)]
                thirds &= thirds - ONE
    return min(total, 1.0)
