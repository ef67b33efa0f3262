"""From a State to its Plan, with two alternatives."""

import threading
from collections import OrderedDict
from dataclasses import replace
from functools import cache, partial

import numpy as np

from gridsight.engine.blockblast import RULES, SLOTS, Move, State
from gridsight.engine.blockblast.rules import board_bits
from gridsight.engine.core import Plan
from gridsight.solver.blockblast.choice import FINALIST, Finalist, decide, new_workspace
from gridsight.solver.blockblast.geometry import (
    GEMS,
    Geometry,
    Words,
    geometry_of,
    shape_words,
    words,
)
from gridsight.solver.blockblast.goals import Stakes, last_stakes, stakes_of
from gridsight.solver.blockblast.lookahead import looked_ahead
from gridsight.solver.blockblast.network import shipped
from gridsight.solver.blockblast.reasons import reason, shape_names
from gridsight.solver.blockblast.search import MOVE_BITS, PLACES
from gridsight.solver.budget import Budget

BREADTH = 8  # quiet places that a piece tries on a board of more than 64 cells
SHORTLIST = 64  # 12 already hold nearly every choice that the network makes among 600
FINALISTS = 10
PLANS = 3  # the plan and its alternatives
LOOK_AHEAD_FROM = 0.02  # seconds; less would sample too few trays to correct the network
LOOKED_AT = 6  # finalists
DARING = 0.05  # no points and no targets are worth this much more risk than the safest plan has
REMEMBERED = 1024  # solved positions


class Memory(threading.local):
    """Each thread's own."""

    def __init__(self) -> None:
        self.workspace = cache(partial(new_workspace, shortlist=SHORTLIST))
        self.finalists = np.zeros(FINALISTS, FINALIST)


MEMORY = Memory()
SOLVED: OrderedDict[tuple[State, float, int], Plan[State]] = OrderedDict()
SOLVED_LOCK = threading.Lock()


def usual_breadth(geometry: Geometry) -> int:
    return PLACES if geometry.area <= 64 else BREADTH


def tray_words(state: State) -> Words:
    geometry = geometry_of(state.rules)
    tray = np.array([shape_words(geometry, piece) for piece in state.pieces or (None,) * SLOTS])
    if any(state.piece_targets):
        tray[:, GEMS] = [geometry.bits(gems) for gems in state.piece_targets]
    return tray


def finalists_of(state: State, stakes: Stakes, breadth: int, wanted: int) -> list[Finalist]:
    """The best ways to play the tray, cheapest first."""
    geometry, out = geometry_of(state.rules), MEMORY.finalists
    position = (
        words(board_bits(state.board)),
        words(geometry.bits(state.targets)),
        tray_words(state),
    )
    weights, work = shipped(geometry, state.aim), MEMORY.workspace(geometry)
    count = decide(geometry, *position, breadth, wanted, stakes, weights, work, out)
    return sorted(map(Finalist._make, out[:count].tolist()))


def with_caution(state: State, finalists: list[Finalist]) -> list[Finalist]:
    """Put the safest plan before those that dare too much."""
    if finalists[0].risk <= DARING or (state.goal == "survive" and not state.gems):
        return finalists
    careful = replace(state, goal="survive", targets=frozenset(), piece_targets=State.piece_targets)
    ends = {finalist.board for finalist in finalists}
    others = finalists_of(
        careful, stakes_of(careful), usual_breadth(geometry_of(state.rules)), PLANS
    )
    choices = finalists + [other for other in others if other.board not in ends]
    bearable = min(choice.risk for choice in choices) + DARING
    return sorted(choices, key=lambda choice: choice.risk > bearable)


def ranked(state: State, budget: Budget, wanted: int = PLANS) -> list[Finalist]:
    geometry, stakes = geometry_of(state.rules), stakes_of(state)
    usual, deep = usual_breadth(geometry), budget.seconds >= LOOK_AHEAD_FROM
    breadth = PLACES if deep or state.gems else usual  # the pruning is blind to gems
    finalists = finalists_of(state, stakes, breadth, LOOKED_AT if deep else wanted)
    if finalists[0].pieces < sum(map(bool, state.pieces or ())):
        return finalists_of(state, last_stakes(state), PLACES, PLANS)
    if deep and len(finalists) > 1:
        weights = shipped(geometry, state.aim)
        finalists = looked_ahead(geometry, finalists[:LOOKED_AT], usual, stakes, weights, budget)
    return with_caution(state, finalists)


@cache
def move_of(code: int, side: int) -> Move:
    return Move(code // PLACES, divmod(code % PLACES, side))


def moves_of(state: State, finalist: Finalist) -> list[Move]:
    codes = (finalist.moves >> MOVE_BITS * later for later in reversed(range(finalist.pieces)))
    return [move_of(code % 2**MOVE_BITS, len(state.board)) for code in codes]


def plan_of(state: State, finalist: Finalist, rivals: list[Finalist]) -> Plan[State]:
    plan = RULES.replay(state, moves_of(state, finalist))
    stuck = any(plan.end.pieces or ())
    facts = {
        "complete": state.pieces is not None and not stuck,
        "risk": 1.0 if stuck else finalist.risk,
        "reason": reason(plan, finalist, rivals),
        "unfit": list(shape_names(geometry_of(state.rules), finalist.unfit)),
        "rules": state.rules,
    }
    return Plan(state, plan.steps, facts)


def best_plan(state: State, budget: Budget) -> Plan[State]:
    shown = ranked(state, budget)[:PLANS]
    best, *others = (plan_of(state, finalist, shown) for finalist in shown)
    return Plan(state, best.steps, best.facts, tuple(others))


def solve(state: State, budget: Budget) -> Plan[State]:
    """Place as many pieces as can be placed, in the way that best serves the position's goal."""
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
