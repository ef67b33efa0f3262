"""Games that the network plays against chance, kept as boards to learn from."""

from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np

from gridsight.engine.grid import EMPTY
from gridsight.engine.lines import State
from gridsight.solver.bits import below
from gridsight.solver.compiled import kernel
from gridsight.solver.lines.features import describe
from gridsight.solver.lines.network import DISCOUNT, GAME_OVER, Weights
from gridsight.solver.lines.rollouts import REPLIES, judge
from gridsight.solver.lines.rules import draw_queue, free_cells, land, play, undo, wide
from gridsight.solver.lines.table import Table, laid_out

CLASSIC = State(colors=7, preset="classic")
EPISODE = 64  # turns, after which the game may be given extra balls
EXPLORING = 8  # one turn in so many ends with a random move of the shortlist
TRACE = 0.5  # the λ of TD(λ)
ROOM = 400  # for one board's features, on average


@dataclass
class Boards:
    """Each board's features lie from its `first` to the next one's."""

    size: int
    count: int = 0
    arrays: tuple[Any, ...] = field(init=False)  # feature, amount, first, colours, free, target

    def __post_init__(self) -> None:
        room = self.size + 2 * EPISODE + 2
        features = np.zeros((room * ROOM, 2), np.uint16), np.zeros(room * ROOM, np.float32)
        counts = np.zeros(room, np.int64), np.zeros(room, np.int64)
        self.arrays = (*features, *counts, np.zeros(room, np.float32), np.zeros(room, np.float32))


@kernel
def keep(table: Table, arrays: Any, place: int) -> None:
    feature, amount, first, colours, free, _ = arrays
    describe(table)
    for i in range(table.features):
        feature[first[place] + i, 0] = table.feature[i, 0]
        feature[first[place] + i, 1] = table.feature[i, 1]
        amount[first[place] + i] = table.amount[i]
    first[place + 1] = first[place] + table.features
    colours[place], free[place] = table.colours, free_cells(table)


@kernel
def episode(table: Table, weights: Weights, luck: int, arrays: Any, start: int) -> int:
    """Play on from a board whose queue is due, and keep the boards with their TD(λ) targets."""
    free, target = arrays[4], arrays[5]
    chosen, best = np.zeros(EPISODE + 1), np.full(EPISODE + 1, GAME_OVER)
    turns = 0
    while turns <= EPISODE:
        table.changes = 0
        land(table, luck + turns, wide(0))
        if not 0 < free_cells(table) < table.area:
            break
        place = judge(table, weights, wide(REPLIES))
        while table.listed and play_if_finishing(table, place):
            place = judge(table, weights, wide(REPLIES))
        if not table.listed:
            return start
        best[turns] = table.scores[place]
        if not below(table.stream, EXPLORING):
            place = below(table.stream, table.listed)
        chosen[turns] = table.scores[place]
        play(table, table.moves[place])
        keep(table, arrays, start + turns)
        turns += 1
    if free_cells(table) == table.area:
        return start
    kept, surprise = min(turns, EPISODE), 0.0
    for turn in range(kept - 1, -1, -1):
        later = best[turn + 1] + TRACE * surprise
        target[start + turn] = (1 - DISCOUNT) * free[start + turn] + DISCOUNT * later
        surprise = target[start + turn] - chosen[turn]
    return start + kept


@kernel
def play_if_finishing(table: Table, place: int) -> bool:
    before = table.changes
    if play(table, table.moves[place]):
        return True
    undo(table, before)
    return False


def variant(rng: Random) -> State:
    """Another game than the classic one, which the same weights must also play."""
    if rng.random() < 0.4:
        return State(colors=rng.choice((6, 7, 7)), specials=rng.random() < 0.7)
    rows = rng.choice((5, 6, 7, 7, 8, 9, 9, 10, 10, 11, 13, 15))
    columns = min(15, max(5, rows + rng.choice((-2, 0, 0, 0, 2))))
    line = min(rng.choice((4, 4, 5, 5, 5, 6, 7)), max(rows, columns))
    colours = rng.choice((2, 3, 4, 5, 5, 6, 6, 7, 8, 8, 9, 10))
    return State((EMPTY * columns,) * rows, rng.choice(("", "", "", "a" * 5)), colours, line)


def opening(state: State, rng: Random) -> Table:
    table = laid_out(state)[0]
    draw_queue(table, rng.getrandbits(40))
    return table


def crowd(table: Table, share: float, rng: Random) -> None:
    """Land queues until at most this share of the cells is free, or lines keep it from that."""
    for _ in range(table["area"] // 3):
        if free_cells(table) > share * table["area"]:
            table["changes"] = 0
            land(table, rng.getrandbits(40), 0)


def self_play(weights: Weights, boards: Boards, rng: Random) -> tuple[int, int]:
    """Fill `boards`, an eighth with variants. Return the classic turns and how many were last.

    A good player is seldom in danger, so games get extra balls between their episodes.
    """
    boards.count, deaths = 0, 0
    table = opening(CLASSIC, rng)
    while boards.count < boards.size * 7 // 8:
        crowd(table, rng.uniform(0.3, 0.7), rng)
        boards.count = episode(table, weights, rng.getrandbits(40), boards.arrays, boards.count)
        if not free_cells(table) or rng.random() < 0.05:
            deaths += not free_cells(table)
            table = opening(CLASSIC, rng)
            boards.count = episode(table, weights, rng.getrandbits(40), boards.arrays, boards.count)
    turns = boards.count
    while boards.count < boards.size:
        table = opening(variant(rng), rng)
        crowd(table, rng.uniform(0.3, 1), rng)
        boards.count = episode(table, weights, rng.getrandbits(40), boards.arrays, boards.count)
    return turns, deaths
