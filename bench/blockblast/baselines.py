"""Two simple players, compiled so that they can play long matches. Both need a full tray."""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from bench.blockblast.classic import ISOLATED, LINE, TOUCH, TRAPPED
from gridsight.engine.blockblast import SIDE, SLOTS, Move, State, line_points
from gridsight.engine.blockblast.scoring import EMPTY_BOARD_BONUS
from gridsight.solver.bits import ONE, lowest, popcount
from gridsight.solver.blockblast.bitboard import (
    CELLS,
    COLUMN,
    Bits,
    Words,
    board_bits,
    full_lines,
    places,
    shape_words,
)
from gridsight.solver.compiled import inlined, kernel

ORDERS = np.array(list(permutations(range(SLOTS))))
clear_points = kernel(line_points)


@inlined
def shifted(cells: Bits) -> tuple[Bits, Bits, Bits, Bits]:
    return (
        cells >> Bits(SIDE),
        cells << Bits(SIDE),
        (cells & ~COLUMN) >> ONE,
        cells << ONE & ~COLUMN,
    )


@inlined
def lonely(cells: Bits) -> int:
    up, down, left, right = shifted(cells)
    return popcount(cells & ~(up | down | left | right))


@inlined
def put(board: Bits, cells: Bits, combo: int, greedy: bool) -> tuple[Bits, int, int]:
    """The board, the combo and the player's reward after one piece."""
    gone, lines = full_lines(board | cells)
    after = (board | cells) & ~gone
    if not greedy:
        touches = 4 * popcount(cells)
        for side in shifted(cells):
            touches -= popcount(side & ~board)
        return after, combo, LINE * lines + TOUCH * touches
    if lines:
        combo = combo + lines if combo else 1
    return after, combo, clear_points(lines, combo) + (0 if after else EMPTY_BOARD_BONUS)


@kernel
def best_moves(board: Bits, tray: Words, combo: int, greedy: bool) -> NDArray[np.int64]:
    """Each move's slot and place; −1 throughout if the tray cannot be placed."""
    best, moves = -np.inf, np.full((SLOTS, 2), -1)
    for order in ORDERS:
        firsts = places(board, tray[order[0]])
        while firsts:
            a, firsts = lowest(firsts), firsts & (firsts - ONE)
            one, combo_a, reward_a = put(board, tray[order[0], CELLS] << Bits(a), combo, greedy)
            seconds = places(one, tray[order[1]])
            while seconds:
                b, seconds = lowest(seconds), seconds & (seconds - ONE)
                two, combo_b, reward_b = put(one, tray[order[1], CELLS] << Bits(b), combo_a, greedy)
                thirds = places(two, tray[order[2]])
                while thirds:
                    c, thirds = lowest(thirds), thirds & (thirds - ONE)
                    end, _, score = put(two, tray[order[2], CELLS] << Bits(c), combo_b, greedy)
                    score += reward_a + reward_b
                    score -= 0 if greedy else ISOLATED * lonely(end) + TRAPPED * lonely(~end)
                    if score > best:
                        best = score
                        for i, place in enumerate((a, b, c)):
                            moves[i, 0], moves[i, 1] = order[i], place
    return moves


def baseline_moves(state: State, greedy: bool) -> list[Move]:
    tray = np.array([shape_words(piece) for piece in state.pieces or ()], Bits)
    moves = best_moves(Bits(board_bits(state.board)), tray, state.combo or 0, greedy)
    return [Move(slot, divmod(place, SIDE)) for slot, place in moves.tolist() if slot >= 0]


def compiled_classic(state: State) -> list[Move]:
    """The same moves as `classic`."""
    return baseline_moves(state, greedy=False)


def most_points(state: State) -> list[Move]:
    return baseline_moves(state, greedy=True)
