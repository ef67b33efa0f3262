"""Games played out by the network: at each turn, the tap that leaves the fewest moves to go."""

import numpy as np
from numpy.typing import NDArray

from gridsight.solver.collapse.board import Board, Planes, is_won, loaded, store, unpacked
from gridsight.solver.collapse.cells import Cells, first, nothing
from gridsight.solver.collapse.features import features
from gridsight.solver.collapse.network import Weights, estimate, new_room, write
from gridsight.solver.collapse.rules import dealt, distinct_taps, next_luck, played
from gridsight.solver.compiled import kernel, step

Floats = NDArray[np.float64]
Room = NDArray[np.float32]  # the network's working memory
STUCK = 40.0  # the moves to go on a board where nothing can be tapped


@step
def to_go(board: Board, weights: Weights, room: Room) -> float:
    """The moves that a board still needs, before its refill. Only a won board needs under 1."""
    if is_won(board):
        return 0.0
    write(features(board), room)
    return max(1.0, float(estimate(weights, room)))


@step
def best_tap(board: Board, weights: Weights, room: Room) -> tuple[Cells, float]:
    """The network's choice, and the moves to go after it."""
    taps, best, least = distinct_taps(board), nothing(), np.inf
    while taps and least > 0:
        tap = first(taps)
        taps ^= tap
        moves = to_go(played(board, tap), weights, room)
        if moves < least:
            best, least = tap, moves
    return best, least if best else STUCK


@kernel
def list_taps(planes: Planes, taps: Planes) -> int:
    """Fill `taps` with one tap for each different result; return how many there are."""
    waiting, found = distinct_taps(unpacked(planes)), 0
    while waiting:
        store(taps, found, first(waiting))
        waiting ^= first(waiting)
        found += 1
    return found


@kernel
def play_out(
    planes: Planes, taps: Planes, lucks: NDArray[np.uint64], weights: Weights, trails: Floats
) -> None:
    """Play on from each tap with each luck.

    trails[tap, luck, n] becomes the moves to go after n more moves; it must start as 0.
    """
    start, room = unpacked(planes), new_room()
    for t in range(len(taps)):
        tapped = played(start, loaded(taps, t))
        guess = to_go(tapped, weights, room)
        for k in range(len(lucks)):
            board, luck, moves = tapped, lucks[k], guess
            trails[t, k, 0] = guess
            for turn in range(1, trails.shape[2]):
                if moves == 0:
                    break
                board, luck = dealt(board, luck), next_luck(luck)
                tap, moves = best_tap(board, weights, room)
                board = played(board, tap) if tap else board
                trails[t, k, turn] = moves
