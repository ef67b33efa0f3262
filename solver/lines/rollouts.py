"""Judging moves by the network, and playing on from them through sampled arrivals.

A *turn* is any moves that finish lines, and then the move after which the queue lands.
"""

from typing import Any

from gridsight.engine.lines import QUEUE_LIMIT
from gridsight.solver.compiled import inlined, kernel
from gridsight.solver.lines.network import DISCOUNT, GAME_OVER, Weights, worth
from gridsight.solver.lines.rules import draw_queue, free_cells, land, play, undo, wide
from gridsight.solver.lines.shortlist import shortlist
from gridsight.solver.lines.table import Table

REPLIES = 12  # the moves that the network judges at each step of a rollout
NO_MOVE = -1


@kernel
def judge(table: Table, weights: Weights, room: int) -> int:
    """Shortlist `room` moves and score each by its worth. Return the place of the best."""
    shortlist(table, weights.quick, room)
    best, before = 0, table.changes
    for place in range(table.listed):
        play(table, table.moves[place])
        table.scores[place] = worth(table, weights)
        undo(table, before)
        if table.scores[place] > table.scores[best]:
            best = place
    return best


@inlined
def take_turn(table: Table, weights: Weights, room: int) -> float:
    """Play the moves that the network likes best, and return the worth of the result."""
    while free_cells(table) < table.area:
        best = judge(table, weights, room)
        if not play(table, table.moves[best]):
            return float(table.scores[best])
    return float(table.area)


@inlined
def rollout(table: Table, weights: Weights, luck: int, turns: int) -> float:
    """One sample of the worth of a board on which the known queue is about to land."""
    for place in range(QUEUE_LIMIT):
        table.queue[place] = table.known_queue[place]
    if not table.queue[0]:
        draw_queue(table, -1 - luck)
    past, weight, last = 0.0, 1.0, 0.0
    for turn in range(turns):
        past += weight * (1 - DISCOUNT) * free_cells(table)
        weight *= DISCOUNT
        land(table, luck * turns + turn, 0 if turn else table.arrivals)
        if not free_cells(table):
            return past + weight * GAME_OVER
        last = take_turn(table, weights, wide(REPLIES))
    return past + weight * last


@kernel
def sample(
    table: Table, weights: Weights, plans: Any, luck: int, samples: int, turns: int, totals: Any
) -> None:
    """Add to each plan's total its rollouts with luck, luck + 1 and so on."""
    root = table.changes
    for plan in range(len(plans)):
        for step in range(plans.shape[1]):
            if plans[plan, step] != NO_MOVE:
                play(table, plans[plan, step])
        played = table.changes
        for number in range(samples):
            totals[plan] += rollout(table, weights, luck + number, turns)
            undo(table, played)
        undo(table, root)
