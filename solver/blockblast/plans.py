"""From a State to its Plan, with two alternatives."""

import threading
from collections import OrderedDict
from dataclasses import replace

import numpy as np

from gridsight.engine.blockblast import BLOCK_BLAST, RULES, SIDE, SLOTS, Move, State
from gridsight.engine.core import Plan
from gridsight.engine.errors import BadPosition
from gridsight.solver.blockblast.bitboard import Bits, board_bits, cell_bits, shape_words
from gridsight.solver.blockblast.choice import (
    FINALIST,
    FINALISTS,
    SHORTLIST,
    Finalist,
    decide,
    new_desk,
)
from gridsight.solver.blockblast.goals import LAST_STAKES, Stakes, stakes_of
from gridsight.solver.blockblast.lookahead import looked_ahead
from gridsight.solver.blockblast.network import shipped
from gridsight.solver.blockblast.reasons import reason, shape_names
from gridsight.solver.budget import Budget

PLANS = 3  # the plan and its alternatives
LOOK_AHEAD_FROM = 0.02  # seconds; less would sample too few trays to correct the network
LOOKED_AT = 6  # finalists
DARING = 0.05  # no points and no targets are worth this much more risk than the safest plan has
REMEMBERED = 1024  # solved positions

MOVES = [Move(slot, divmod(place, SIDE)) for slot in range(SLOTS) for place in range(SIDE**2)]


class Memory(threading.local):
    """Each thread's own."""

    def __init__(self) -> None:
        self.desk, self.finalists = new_desk(SHORTLIST), np.zeros(FINALISTS, FINALIST)


MEMORY = Memory()
SOLVED: OrderedDict[tuple[State, float, int], Plan[State]] = OrderedDict()
SOLVED_LOCK = threading.Lock()


def finalists_of(state: State, stakes: Stakes, wanted: int) -> list[Finalist]:
    """The best ways to play the tray, cheapest first."""
    tray = np.array([shape_words(piece) for piece in state.pieces or (None,) * SLOTS], Bits)
    board, targets = Bits(board_bits(state.board)), Bits(cell_bits(state.targets))
    weights, out = shipped(state.goal), MEMORY.finalists
    count = decide(board, targets, tray, wanted, stakes, weights, MEMORY.desk, out)
    return sorted(map(Finalist._make, out[:count].tolist()))


def with_caution(state: State, finalists: list[Finalist]) -> list[Finalist]:
    """Put the safest plan before those that dare too much."""
    if finalists[0].risk <= DARING or (state.goal == "survive" and not state.targets):
        return finalists
    careful = replace(state, goal="survive", targets=frozenset())
    ends = {finalist.board for finalist in finalists}
    others = finalists_of(careful, stakes_of(careful), PLANS)
    choices = finalists + [other for other in others if other.board not in ends]
    bearable = min(choice.risk for choice in choices) + DARING
    return sorted(choices, key=lambda choice: choice.risk > bearable)


def ranked(state: State, budget: Budget) -> list[Finalist]:
    stakes, deep = stakes_of(state), budget.seconds >= LOOK_AHEAD_FROM
    finalists = finalists_of(state, stakes, LOOKED_AT if deep else PLANS)
    if finalists[0].pieces < sum(map(bool, state.pieces or ())):
        return finalists_of(state, LAST_STAKES, PLANS)
    if deep and len(finalists) > 1:
        finalists = looked_ahead(finalists[:LOOKED_AT], stakes, shipped(state.goal), budget)
    return with_caution(state, finalists)


def moves_of(finalist: Finalist) -> list[Move]:
    return [MOVES[byte] for byte in finalist.moves.to_bytes(finalist.pieces, "big")]


def plan_of(state: State, finalist: Finalist, rivals: list[Finalist]) -> Plan[State]:
    plan = RULES.replay(state, moves_of(finalist))
    stuck = any(plan.end.pieces or ())
    facts = {
        "complete": state.pieces is not None and not stuck,
        "risk": 1.0 if stuck else finalist.risk,
        "reason": reason(plan, finalist, rivals),
        "unfit": list(shape_names(finalist.unfit)),
    }
    return Plan(state, plan.steps, facts)


def best_plan(state: State, budget: Budget) -> Plan[State]:
    shown = ranked(state, budget)[:PLANS]
    best, *others = (plan_of(state, finalist, shown) for finalist in shown)
    return Plan(state, best.steps, best.facts, tuple(others))


def solve(state: State, budget: Budget) -> Plan[State]:
    """Place as many pieces as can be placed, in the way that best serves the position's goal."""
    if state.preset is not BLOCK_BLAST:
        raise BadPosition(f"there is no solver for {state.preset.title}: give an 8×8 board")
    key = (state, budget.seconds, budget.seed)
    with SOLVED_LOCK:
        plan = SOLVED.pop(key, None)
    plan = plan or best_plan(state, budget)
    if not budget.stop.is_set():
        with SOLVED_LOCK:
            SOLVED[key] = plan
            if len(SOLVED) > REMEMBERED:
                SOLVED.popitem(last=False)
    if budget.progress:
        budget.progress(plan.points)
    return plan
