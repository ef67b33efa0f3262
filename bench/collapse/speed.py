"""Random moves a second, by the compiled rules and by the plain engine."""

from functools import partial
from random import Random

import numpy as np
from numpy.typing import NDArray

from bench.report import show, timed
from gridsight.engine.collapse import RULES, State, deal, outcome, play
from gridsight.solver.bits import below, random_stream
from gridsight.solver.budget import Budget, cores
from gridsight.solver.collapse import solve
from gridsight.solver.collapse.board import Planes, is_won, packed, special_cells, unpacked
from gridsight.solver.collapse.cells import Cells, count, first
from gridsight.solver.collapse.rules import dealt, next_luck, paired, played
from gridsight.solver.compiled import kernel, step

COMPILED_SHARE = 500  # so many times as many moves, so that both take about as long


@step
def any_of(cells: Cells, stream: NDArray[np.uint64]) -> Cells:
    for _ in range(below(stream, count(cells))):
        cells ^= first(cells)
    return first(cells)


@kernel
def compiled_moves(planes: Planes, length: int, moves: int, stream: NDArray[np.uint64]) -> int:
    """Play so many moves, in games of at most `length`; return the wins."""
    start = unpacked(planes)
    board, left, wins = start, length, 0
    for _ in range(moves):
        tap = any_of(paired(board.cubes) | special_cells(board.specials), stream)
        board, left = dealt(played(board, tap), next_luck(stream[0])), left - 1
        if is_won(board) or left == 0:
            board, left, wins = start, length, wins + is_won(board)
    return wins


def plain_moves(start: State, moves: int, rng: Random) -> None:
    state = start
    for _ in range(moves):
        state = deal(play(state, rng.choice(list(RULES.moves(state)))).state, rng)
        state = start if outcome(state) else state


def speed(starts: list[State], moves: int) -> None:
    """The plain engine makes `moves` from each start. One is a tap, the fall and the refill."""
    stream, many = random_stream(0), COMPILED_SHARE * moves
    compiled_moves(packed(starts[0]), 1, 1, stream)
    plain = sum(timed(partial(plain_moves, start, moves, Random(0))) for start in starts)
    compiled = sum(
        timed(partial(compiled_moves, packed(start), start.moves or 1, many, stream))
        for start in starts
    )
    slow, fast = moves * len(starts) / plain, many * len(starts) / compiled
    show("random moves a second, plain engine", f"{slow:,.0f}")
    show("random moves a second, compiled, one thread", f"{fast:,.0f} ({fast / slow:,.0f} times)")
    for threads in sorted({1, cores()}):
        playouts = sum(solve(start, Budget(0.1, threads)).facts["playouts"] for start in starts)
        show(f"playouts in 0.1 s, threads: {threads}", f"{playouts / len(starts):,.0f}")
