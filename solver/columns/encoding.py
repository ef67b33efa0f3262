"""Between the engine's State and the kernels' numbers."""

import math
from collections import Counter
from functools import cache
from itertools import product

import numpy as np

from gridsight.engine.columns import BOMBS, LEVELS, MODES, State, turns
from gridsight.engine.grid import EMPTY
from gridsight.solver.columns.search import Floats
from gridsight.solver.columns.well import CLOCK, COUNT, FIRST, WANTED, WELL_WORDS, Ints, Terms

MOST_PIECES = 120  # all there are with seven kinds; with more, a sample stands for them


def terms_of(state: State) -> Terms:
    settings = state.settings
    return Terms(
        width=len(state.board[0]),
        room=state.room,
        entry=settings.entry,
        colors=state.colors,
        length=state.length,
        mode=MODES.index(state.mode),
        bombs=state.bombs,
        chain_seconds=settings.chain_seconds,
        level_seconds=settings.level_seconds,
        # Under a real clock a piece costs what the player takes: about the same.
        piece_seconds=settings.piece_seconds or State.settings.piece_seconds,
        first_counter=settings.first_counter,
        next_target=settings.target(state.level + 1) if state.level < LEVELS else 0,
    )


def well_of(state: State) -> Ints:
    """The board must be at rest, and the game not over."""
    codes = {kind: code for code, kind in enumerate(state.kinds, 1)}
    words = [0] * WELL_WORDS
    for c, column in enumerate(zip(*state.board, strict=True)):
        low = high = filled = 0
        for tile in "".join(column).lstrip(EMPTY):
            code = codes[tile]
            low, high, filled = low << 2 | code & 3, high << 2 | code >> 2, filled << 2 | 1
        words[FIRST + 3 * c : FIRST + 3 * c + 3] = low, high, filled
    words[CLOCK], words[COUNT] = math.ceil(state.seconds), state.counter
    words[WANTED] = state.target - state.removed
    return np.array(words, np.int64)


def piece_of(tiles: str, kinds: str) -> int:
    if tiles in BOMBS:
        return -int(tiles)
    return sum((kinds.index(tile) + 1) << 4 * i for i, tile in enumerate(reversed(tiles)))


@cache
def all_pieces(colors: int, length: int) -> tuple[Ints, Floats]:
    """One order of each piece, and the chance of that piece in any order."""
    kinds = "abcdefghij"[:colors]
    counts = Counter(min(turns("".join(tiles))) for tiles in product(kinds, repeat=length))
    pieces = np.array([piece_of(tiles, kinds) for tiles in counts])
    return pieces, np.array(list(counts.values())) / colors**length


def coming_pieces(terms: Terms, seed: int) -> tuple[Ints, Floats]:
    pieces, chances = all_pieces(terms.colors, terms.length)
    if len(pieces) <= MOST_PIECES:
        return pieces, chances
    sample = np.random.default_rng(seed % 2**64).permutation(len(pieces))[:MOST_PIECES]
    return pieces[sample], chances[sample] / chances[sample].sum()
