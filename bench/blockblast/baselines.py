"""Two simple players, compiled so that they can play long matches. Both need a full tray."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.blockblast.classic import ISOLATED, LINE, TOUCH, TRAPPED
from gridsight.engine.blockblast import SLOTS, Move, State, line_points
from gridsight.engine.blockblast.rules import board_bits
from gridsight.engine.blockblast.scoring import EMPTY_BOARD_BONUS
from gridsight.solver.blockblast.bitboard import filled, full_regions, places, read
from gridsight.solver.blockblast.bitboard_type import Bitboard, count, first
from gridsight.solver.blockblast.geometry import Words, geometry_of, words
from gridsight.solver.blockblast.plans import tray_words
from gridsight.solver.compiled import kernel, routine, step

ORDERS = np.array(list(permutations(range(SLOTS))))
clear_points = routine(line_points)


class Rewards(NamedTuple):
    greedy: bool  # the points, by the four fields below; or else the classic method's rewards
    multiplies: bool
    clears: NDArray[np.int64]
    streak: int
    pays_cleared_cells: bool


@step
def shifted(cells: Bitboard) -> tuple[Bitboard, Bitboard, Bitboard, Bitboard]:
    up, down = cells >> cells.side, cells << cells.side & cells.every
    return up, down, (cells & ~cells.column) >> 1, cells << 1 & ~cells.column & cells.every


@step
def lonely(cells: Bitboard) -> int:
    up, down, left, right = shifted(cells)
    return int(count(cells & ~(up | down | left | right)))


@step
def put(
    board: Bitboard, shape: Words, place: int, combo: int, rewards: Rewards
) -> tuple[Bitboard, int, int]:
    """The board, the combo and the player's reward after one piece."""
    cells = filled(board.empty, shape, place)
    gone, lines = full_regions(board | cells)
    after = (board | cells) & ~gone
    if not rewards.greedy:
        up, down, left, right = shifted(cells)
        free = count(up & ~board) + count(down & ~board)
        free += count(left & ~board) + count(right & ~board)
        return after, combo, LINE * lines + TOUCH * (4 * count(cells) - free)
    if not lines:
        return after, combo * rewards.multiplies, 0
    if rewards.multiplies:
        combo = combo + lines if combo else 1
        return after, combo, clear_points(lines, combo) + (0 if after else EMPTY_BOARD_BONUS)
    unpaid = 0 if rewards.pays_cleared_cells else count(cells & gone)
    return after, combo + 1, rewards.clears[lines] + rewards.streak * (combo > 0) - unpaid


@kernel
def best_moves(
    empty: Bitboard, blocks: Words, tray: Words, combo: int, rewards: Rewards
) -> NDArray[np.int64]:
    """Each move's slot and place; −1 throughout if the tray cannot be placed."""
    board, best, moves = read(empty, blocks), -np.inf, np.full((SLOTS, 2), -1)
    for order in ORDERS:
        shape_a, shape_b, shape_c = tray[order[0]], tray[order[1]], tray[order[2]]
        firsts = places(board, shape_a)
        while firsts:
            a, firsts = first(firsts), firsts & firsts - 1
            one, combo_a, reward_a = put(board, shape_a, a, combo, rewards)
            seconds = places(one, shape_b)
            while seconds:
                b, seconds = first(seconds), seconds & seconds - 1
                two, combo_b, reward_b = put(one, shape_b, b, combo_a, rewards)
                thirds = places(two, shape_c)
                while thirds:
                    c, thirds = first(thirds), thirds & thirds - 1
                    end, _, score = put(two, shape_c, c, combo_b, rewards)
                    score += reward_a + reward_b
                    if not rewards.greedy:
                        score -= ISOLATED * lonely(end) + TRAPPED * lonely(~end & end.every)
                    if score > best:
                        best = score
                        for i, place in enumerate((a, b, c)):
                            moves[i, 0], moves[i, 1] = order[i], place
    return moves


def baseline_moves(state: State, greedy: bool) -> list[Move]:
    own = state.preset.scoring
    rewards = Rewards(
        greedy, own.multiplies, np.array(own.clears), own.streak, own.pays_cleared_cells
    )
    position = words(board_bits(state.board)), tray_words(state), state.combo or 0
    moves = best_moves(geometry_of(state.rules), *position, rewards).tolist()
    return [Move(slot, divmod(place, len(state.board))) for slot, place in moves if slot >= 0]


def compiled_classic(state: State) -> list[Move]:
    """The same moves as `classic`."""
    return baseline_moves(state, greedy=False)


def most_points(state: State) -> list[Move]:
    return baseline_moves(state, greedy=True)
