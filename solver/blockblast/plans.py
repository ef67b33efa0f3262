"""From a State to its Plan, with two alternatives."""

import threading
from collections import OrderedDict
from dataclasses import replace
from functools import cache, partial

import numpy as np

from gridsight.engine.blockblast import RULES, SLOTS, Move, State
from gridsight.engine.blockblast.rules import board_bits
from gridsight.engine.core import Plan
from gridsight.solver.blockblast.choice import CANDIDATE, Candidate, decide, new_workspace
from gridsight.solver.blockblast.geometry import (
    GEMS,
    Geometry,
    Words,
    geometry_of,
    shape_words,
    words,
)
from gridsight.solver.blockblast.goals import Objective, last_tray_objective, objective_of
from gridsight.solver.blockblast.lookahead import compile_lookahead, looked_ahead
from gridsight.solver.blockblast.network import shipped
from gridsight.solver.blockblast.racing import in_danger, raced
from gridsight.solver.blockblast.reasons import reason, shape_names
from gridsight.solver.blockblast.search import MOVE_BITS, PLACES
from gridsight.solver.budget import Budget

BREADTH = 8  # quiet places that a piece tries; twice as many on a board of 64 cells
SHORTLIST = 40  # 12 already hold nearly every choice that the network makes among 600
CANDIDATES = 10
PLANS = 3  # the plan and its alternatives
LOOK_AHEAD_FROM = 0.02  # seconds; with less, only a board in danger is looked ahead from
LOOKED_AT = 6  # candidates
RISK_MARGIN = (
    0.05  # no points and no targets are worth this much more risk than the safest plan has
)
CACHED = 1024  # solved positions


class Memory(threading.local):
    """Each thread's own."""

    def __init__(self) -> None:
        self.workspace = cache(partial(new_workspace, shortlist=SHORTLIST))
        self.candidates = np.zeros(CANDIDATES, CANDIDATE)


MEMORY = Memory()
SOLVED: OrderedDict[tuple[State, float, int], Plan[State]] = OrderedDict()
SOLVED_LOCK = threading.Lock()


def usual_breadth(geometry: Geometry, objective: Objective) -> int:
    if objective.later_dry:  # a missed clear would cost the combo
        return PLACES
    return 2 * BREADTH if geometry.area <= 64 else BREADTH


def tray_words(state: State) -> Words:
    geometry = geometry_of(state.rules)
    tray = np.array([shape_words(geometry, piece) for piece in state.pieces or (None,) * SLOTS])
    if any(state.piece_targets):
        tray[:, GEMS] = [geometry.bits(gems) for gems in state.piece_targets]
    return tray


def candidates_of(state: State, objective: Objective, breadth: int, wanted: int) -> list[Candidate]:
    """The best ways to play the tray, cheapest first."""
    geometry, out = geometry_of(state.rules), MEMORY.candidates
    position = (
        words(board_bits(state.board)),
        words(geometry.bits(state.targets)),
        tray_words(state),
    )
    weights, work = shipped(geometry, state.aim), MEMORY.workspace(geometry)
    count = decide(geometry, *position, breadth, wanted, objective, weights, work, out)
    return sorted(map(Candidate._make, out[:count].tolist()))


def within_risk_margin(state: State, candidates: list[Candidate]) -> list[Candidate]:
    """Put the safest plan before those that risk much more."""
    if candidates[0].risk <= RISK_MARGIN or (state.goal == "survive" and not state.gems):
        return candidates
    careful = replace(state, goal="survive", targets=frozenset(), piece_targets=State.piece_targets)
    ends = {candidate.board for candidate in candidates}
    others = candidates_of(careful, objective_of(careful), PLACES, LOOKED_AT)
    choices = candidates + [other for other in others if other.board not in ends]
    bearable = min(choice.risk for choice in choices) + RISK_MARGIN
    return sorted(choices, key=lambda choice: choice.risk > bearable)


def ranked(state: State, budget: Budget, wanted: int = PLANS) -> list[Candidate]:
    """The best ways to play the tray, best first: `wanted` or more, if there are so many."""
    geometry, objective = geometry_of(state.rules), objective_of(state)
    usual, timed = usual_breadth(geometry, objective), budget.seconds >= LOOK_AHEAD_FROM
    breadth = PLACES if timed or state.gems else usual  # the pruning is blind to gems
    candidates = candidates_of(state, objective, breadth, LOOKED_AT if timed else wanted)
    if candidates[0].pieces < sum(map(bool, state.pieces or ())):
        return candidates_of(state, last_tray_objective(state), PLACES, PLANS)
    weights, surviving = shipped(geometry, state.aim), state.aim == "survive"
    if timed or surviving:
        compile_lookahead(geometry, state.aim)
    if timed and len(candidates) > 1:
        best = candidates[:LOOKED_AT]
        candidates = looked_ahead(geometry, best, usual, objective, weights, budget)
    elif surviving and in_danger(candidates[0], objective, budget):
        best = candidates_of(state, objective, PLACES, LOOKED_AT)[:LOOKED_AT]
        candidates = raced(geometry, best, objective, weights, budget)
    return within_risk_margin(state, candidates)


@cache
def move_of(code: int, side: int) -> Move:
    return Move(code // PLACES, divmod(code % PLACES, side))


def moves_of(state: State, candidate: Candidate) -> list[Move]:
    codes = (candidate.moves >> MOVE_BITS * later for later in reversed(range(candidate.pieces)))
    return [move_of(code % 2**MOVE_BITS, len(state.board)) for code in codes]


def plan_of(state: State, candidate: Candidate, rivals: list[Candidate]) -> Plan[State]:
    plan = RULES.replay(state, moves_of(state, candidate))
    stuck = any(plan.end.pieces or ())
    facts = {
        "complete": state.pieces is not None and not stuck,
        "risk": 1.0 if stuck else candidate.risk,
        "reason": reason(plan, candidate, rivals),
        "unfit": list(shape_names(geometry_of(state.rules), candidate.unfit)),
        "rules": state.rules,
    }
    return Plan(state, plan.steps, facts)


def best_plan(state: State, budget: Budget) -> Plan[State]:
    shown = ranked(state, budget)[:PLANS]
    best, *others = (plan_of(state, candidate, shown) for candidate in shown)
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
            if len(SOLVED) > CACHED:
                SOLVED.popitem(last=False)
    if budget.progress:
        budget.progress(plan.points)
    return plan
