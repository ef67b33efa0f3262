"""Judging moves by the network, and playing on from them through sampled arrivals.

A *turn* is any moves that finish lines, and then the move after which the queue lands.
"""

from typing import Any

import numpy as np

from gridsight.engine.lines import QUEUE_LIMIT
from gridsight.solver.compiled import kernel, step
from gridsight.solver.lines.network import DISCOUNT, Weights, game_over, reward, worth
from gridsight.solver.lines.rules import draw_queue, flag, free_cells, land, play, undo, wide
from gridsight.solver.lines.shortlist import shortlist
from gridsight.solver.lines.table import Table

REPLIES = 12  # the moves that the network judges at each step of a rollout
NO_MOVE = -1


@kernel
def judge(table: Table, weights: Weights, room: int, waiting: bool) -> int:
    """Shortlist `room` moves, score each by its premium and worth, and return the best's place."""
    shortlist(table, weights.quick, room, waiting)
    best, before = 0, table.changes
    for place in range(table.listed):
        premium = table.premium[play(table, table.moves[place])]
        table.scores[place] = premium + worth(table, weights)
        undo(table, before)
        if table.scores[place] > table.scores[best]:
            best = place
    return best


@kernel
def begin_turn(table: Table, weights: Weights, room: int) -> tuple[float, int, float]:
    """Finish the lines that the network would not wait with.

    Return their premium, the move that is to end the turn, and the worth after it.
    """
    premium, best, changes = 0.0, (0.0, NO_MOVE, -np.inf), table.changes
    while free_cells(table) < table.area:
        place = judge(table, weights, room, flag(False))
        finishing, move = table.finishing, table.moves[place]
        if finishing and table.patient:
            place = judge(table, weights, room, flag(True))
        if (
            table.listed
            and not table.finishing
            and premium + table.scores[place] > best[0] + best[2]
        ):
            best, changes = (
                (premium, table.moves[place], np.float64(table.scores[place])),
                table.changes,
            )
        if not finishing:
            undo(table, changes)
            return best
        premium += table.premium[play(table, move)]
    return premium, NO_MOVE, float(table.area)


@step
def rollout(table: Table, weights: Weights, luck: int, turns: int) -> float:
    """One sample of the worth of a board on which the known queue is about to land."""
    for place in range(QUEUE_LIMIT):
        table.queue[place] = table.known_queue[place]
    if not table.queue[0]:
        draw_queue(table, -1 - luck)
    past, weight, last = 0.0, 1.0, 0.0
    for turn in range(turns):
        past += weight * reward(table)
        weight *= DISCOUNT
        vanished = land(table, luck * turns + turn, 0 if turn else table.arrivals)
        past += weight * table.premium[vanished]
        if not free_cells(table):
            return float(past + weight * game_over(table))
        premium, move, last = begin_turn(table, weights, wide(REPLIES))
        past += weight * premium
        if move != NO_MOVE:
            play(table, move)
    return float(past + weight * last)


@kernel
def sample(
    table: Table, weights: Weights, plans: Any, luck: int, samples: int, turns: int, totals: Any
) -> None:
    """Add to each plan's total its rollouts with luck, luck + 1 and so on."""
    root = table.changes
    for plan in range(len(plans)):
        for place in range(plans.shape[1]):
            if plans[plan, place] != NO_MOVE:
                totals[plan] += samples * table.premium[play(table, plans[plan, place])]
        played = table.changes
        for number in range(samples):
            totals[plan] += rollout(table, weights, luck + number, turns)
            undo(table, played)
        undo(table, root)
