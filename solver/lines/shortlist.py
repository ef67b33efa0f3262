"""A quick score for every legal move, which picks the few that the network then judges.

The score is the change in a sum over windows, so it splits into the *lift* of a ball from its
start and its *drop* on the target. Only windows that hold both cells need a correction.
"""

from typing import Any

import numpy as np

from gridsight.engine.grid import EMPTY, region
from gridsight.solver.compiled import kernel, step
from gridsight.solver.lines.bitboards import CELLS, holds, list_cells, low_bit
from gridsight.solver.lines.rules import at_least, own_balls, shifted, survey
from gridsight.solver.lines.table import ANY_COLOUR, COLOURS, TALLIES, TOTAL, Table

# Where each kind of weight begins in the vector `quick`.
PROMISE = 0  # a colour in a window: 8 × the balls that it lacks + the strangers among them
CROWD = 64  # a window, by its number of balls
LIFT = 72  # a cell, by the kind of its surroundings
DROP = 97
QUICK = 122
FINISH = 1000.0  # the promise of a finished line, beyond any sum of other weights
AROUND = np.array([(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c])


def surroundings(pattern: int) -> int:
    """5 × the free cells beside a cell + the groups into which a ball there would part them."""
    ring = "".join(EMPTY if pattern >> i & 1 else "#" for i in range(8))
    board = ring[:3], f"{ring[3]}#{ring[4]}", ring[5:]
    beside = [(r, c) for r, c in ((0, 1), (1, 0), (1, 2), (2, 1)) if board[r][c] == EMPTY]
    return 5 * len(beside) + len({region(board, cell, EMPTY.__eq__) for cell in beside})


SURROUNDINGS = np.array([surroundings(pattern) for pattern in range(256)], np.uint8)


@step
def promise(quick: Any, line: int, own: int, total: int) -> Any:
    return quick[PROMISE + 8 * (line - own) + total - own] if own > 1 else np.float32(0)


@step
def window_score(quick: Any, line: int, tally: int) -> Any:
    total, colours = tally >> TOTAL, at_least(tally, 2)
    score = quick[CROWD + total]
    while colours:
        score += promise(quick, line, own_balls(tally, low_bit(colours) >> 2), total)
        colours &= colours - 1
    return score


@step
def score_window(table: Table, quick: Any, window: int) -> None:
    """Add one window's part to the lift or the drop of each of its cells."""
    line, tally, cells = table.line, table.tallies[window], table.window_cells[window]
    total, now = tally >> TOTAL, window_score(quick, line, tally)
    stranger = window_score(quick, line, tally + (1 << TOTAL)) - now if total < line else now
    for k in range(line):
        ball = table.balls[cells[k]] & ANY_COLOUR
        table.drop[cells[k], COLOURS] += stranger
        table.lift[cells[k]] += window_score(quick, line, tally - TALLIES[ball]) - now
    colours = at_least(tally, 1) if total < line else 0
    while colours:
        colour = low_bit(colours) >> 2
        own = own_balls(tally, colour)
        gain = promise(quick, line, own + 1, total + 1) - promise(quick, line, own, total + 1)
        for k in range(line):
            table.drop[cells[k], colour] += gain
        colours &= colours - 1


@kernel
def score_cells(table: Table, quick: Any) -> None:
    for i in range(table.area):
        cell, pattern = table.cells[i], 0
        for k in range(8):
            pattern |= (table.balls[shifted(table, cell, AROUND[k, 0], AROUND[k, 1])] == 0) << k
        for colour in range(table.drop.shape[1]):
            table.drop[cell, colour] = 0
        table.lift[cell] = quick[LIFT + SURROUNDINGS[pattern]]
        table.drop[cell, COLOURS] = quick[DROP + SURROUNDINGS[pattern]]
    for window in range(table.windows):
        score_window(table, quick, window)


@step
def rough_score(table: Table, start: int, target: int) -> Any:
    score, colours = (
        table.lift[start] + table.drop[target, COLOURS],
        table.balls[start] & ANY_COLOUR,
    )
    while colours:
        score += table.drop[target, low_bit(colours)]
        colours &= colours - 1
    return score


@kernel
def correction(table: Table, quick: Any, start: int, target: int) -> Any:
    """Take back what was counted for the windows inside which the ball only slides."""
    line, ball, score = table.line, TALLIES[table.balls[start] & ANY_COLOUR], np.float32(0)
    for i in range(table.crossings[target]):
        window = table.crossing[target, i]
        if holds(table.window_bits[window], start):
            tally = table.tallies[window]
            now = window_score(quick, line, tally)
            score += now - window_score(quick, line, tally + ball)
            score += now - window_score(quick, line, tally - ball)
    return score


@step
def enlist(table: Table, move: int, score: Any, room: int) -> None:
    place = min(table.listed, room - 1)
    table.listed = place + 1
    while place and table.scores[place - 1] < score:
        table.scores[place], table.moves[place] = table.scores[place - 1], table.moves[place - 1]
        place -= 1
    table.scores[place], table.moves[place] = score, move


@kernel
def shortlist(table: Table, quick: Any, room: int, waiting: bool) -> int:
    """List the best moves, best first, and return the number of all legal moves.

    If some finish a line, only those are listed: they cost no turn, so nothing else is urgent.
    With `waiting`, none of those is listed.
    """
    survey(table)
    score_cells(table, quick)
    table.listed, bar, legal = 0, np.float32(-FINISH), 0
    for number in range(table.regions):
        starts = list_cells(table.shores[number], table.starts)
        targets = list_cells(table.region_bits[number], table.targets)
        legal += starts * targets
        for i in range(starts):
            for j in range(targets):
                start, target = table.starts[i], table.targets[j]
                score = rough_score(table, start, target)
                if score > bar:
                    score += correction(table, quick, start, target)
                    if score > bar and not (waiting and score > FINISH / 2):
                        enlist(table, CELLS * start + target, score, room)
                        bar = table.scores[room - 1] if table.listed == room else bar
    while table.listed and table.scores[0] > FINISH / 2 > table.scores[table.listed - 1]:
        table.listed -= 1
    table.finishing = table.listed > 0 and table.scores[0] > FINISH / 2
    return legal
