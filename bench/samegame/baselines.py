"""What the solver is measured against: random playouts that save the commonest colour, and nested
rollout policy adaptation (Rosin 2011) with the same rule. Both play on the solver's own bitboards.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.samegame import State
from gridsight.solver.bits import below, random_stream
from gridsight.solver.budget import on_threads
from gridsight.solver.compiled import kernel, step
from gridsight.solver.lanes import count, digest, load, some
from gridsight.solver.samegame.board import (
    Board,
    Goal,
    Numbers,
    colour_at,
    copy,
    count_colours,
    ending,
    first_cell,
    goal_of,
    group_at,
    movable,
    packed,
    points,
    remove,
)

CODES = 2**16  # places in a policy
ITERATIONS = 100  # at each level
LEVELS = 3
Policy = NDArray[np.float64]


class Table(NamedTuple):
    """A board, and the record of the last game that was played on it."""

    start: Board
    goal: Goal
    saved: int
    keys: Board
    stream: NDArray[np.uint64]
    board: Board
    counts: Numbers
    cells: Numbers
    codes: Numbers  # for each turn: how many moves, the one chosen, then the code of each


def table_of(state: State, seed: int, thread: int) -> Table:
    start, rng = packed(state.board), np.random.default_rng([seed, thread])
    counts = np.bitwise_count(start).sum(axis=1, dtype=np.int64)
    most = int(counts.sum()) // 2 + 3
    keys = rng.integers(0, 1 << start.shape[1], start.shape, start.dtype)
    goal, stream = goal_of(state.rule_set, state.min_group), random_stream(seed, thread)
    room = np.zeros(most, np.int64), np.zeros((most, most), np.int64)
    return Table(start, goal, int(counts.argmax()), keys, stream, start.copy(), counts, *room)


@step
def list_moves(table: Table, codes: Numbers) -> int:
    """Those of other colours than the saved one; or its own, if there are none."""
    waiting, saved = movable(table.board, table.goal.min_group), load(table.board, table.saved)
    waiting, found = waiting & ~saved if some(waiting & ~saved) else waiting, 0
    while some(waiting):
        table.cells[found] = cell = first_cell(waiting)
        colour = colour_at(table.board, cell)
        group = group_at(load(table.board, colour), cell)
        codes[2 + found] = digest(group, load(table.keys, colour)) >> np.uint64(24) & CODES - 1
        waiting, found = waiting ^ group, found + 1
    return found


@step
def chosen(table: Table, codes: Numbers, moves: int, policy: Policy) -> int:
    """A move by its weight in the policy; evenly, if that is empty."""
    if not len(policy):
        return below(table.stream, moves)
    total = 0.0
    for move in range(moves):
        total += policy[codes[2 + move]]
    total *= below(table.stream, 2**30) / 2**30
    for move in range(moves - 1):
        total -= policy[codes[2 + move]]
        if total < 0:
            return move
    return moves - 1


@kernel
def best_playout(table: Table, policy: Policy, games: int) -> int:
    best, board = -(2**40), table.board
    for _ in range(games):
        copy(table.start, board)
        score = 0
        for codes in table.codes:
            codes[0] = list_moves(table, codes)
            if not codes[0]:
                break
            codes[1] = chosen(table, codes, codes[0], policy)
            cell = table.cells[codes[1]]
            group = group_at(load(board, colour_at(board, cell)), cell)
            score += points(table.goal, count(group))
            remove(board, group, board)
        count_colours(board, table.counts)
        best = max(best, score + ending(table.counts, table.goal))
    return best


@kernel
def adapt(policy: Policy, game: Numbers) -> None:
    """Draw a policy, which holds the exponentials of its weights, toward a game's moves."""
    for codes in game:
        if not codes[0]:
            break
        total = 0.0
        for move in range(codes[0]):
            total += policy[codes[2 + move]]
        for move in range(codes[0]):
            code = codes[2 + move]
            policy[code] *= np.exp((move == codes[1]) - policy[code] / total)


def playouts(table: Table, in_time: Callable[[], bool]) -> int:
    best = best_playout(table, np.zeros(0), 1)
    while in_time():
        best = max(best, best_playout(table, np.zeros(0), 200))
    return best


def nested(table: Table, in_time: Callable[[], bool]) -> int:
    def search(level: int, policy: Policy) -> tuple[int, Numbers]:
        if not level:
            return best_playout(table, policy, 1), table.codes
        best, game, policy = -(2**40), table.codes, policy.copy()
        for _ in range(ITERATIONS):
            score, moves = search(level - 1, policy)
            if score >= best:
                best, game = score, moves.copy()
            if not in_time():
                break
            adapt(policy, game)
        return best, game

    best = search(LEVELS, np.ones(CODES))[0]
    while in_time():
        best = max(best, search(LEVELS, np.ones(CODES))[0])
    return best


def score(
    method: Callable[[Table, Callable[[], bool]], int],
    state: State,
    seconds: float,
    threads: int,
    clock: Callable[[], float] = time.perf_counter,
) -> int:
    table = table_of(state, 0, 0)
    best_playout(table, np.zeros(0), 1)  # compile before the clock starts
    adapt(np.ones(CODES), table.codes)
    deadline = clock() + seconds

    def work(thread: int) -> int:
        return method(table_of(state, 0, thread), lambda: clock() < deadline)

    return max(on_threads(work, threads))
