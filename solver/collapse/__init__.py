"""The tap that is likeliest to win a level of Collapse or, with the moves unknown, wins soonest."""

import time
from dataclasses import replace
from functools import cache
from random import Random

from gridsight.engine.collapse import (
    RULES,
    UNKNOWN,
    Move,
    State,
    deal,
    from_json,
    outcome,
    standing,
)
from gridsight.engine.core import Plan
from gridsight.solver.budget import Budget
from gridsight.solver.collapse.search import Meter, Search

__all__ = ["solve"]


@cache
def load_kernels() -> None:
    """Compiling and loading are not thinking time, so they happen before the clock starts."""
    Search(from_json({"board": ["rr", "ss"]}), lambda _: 1).verdict()


def clock(budget: Budget) -> Meter:
    began = time.perf_counter()

    def spent(_turns: int) -> float:
        elapsed = time.perf_counter() - began
        return 1 if budget.stop.is_set() or elapsed >= budget.seconds else elapsed / budget.seconds

    return spent


def odds(state: State, chance: float) -> dict[str, float]:
    """No chance is stated without the moves, nor beside an item that the level may ask for."""
    known = state.moves is not None and not any(UNKNOWN in row for row in state.board)
    return {"win_chance": round(chance, 3)} if known else {}


def largest_blast(state: State) -> Plan[State]:
    """For a board with no obstacle, whose game asks for something else, such as points."""
    plans = (RULES.replay(state, [move]) for move in RULES.moves(state))
    return max(plans, key=lambda plan: len(plan.steps[0].cleared))


def solve(state: State, budget: Budget) -> Plan[State]:
    """One step, since the refill is unknown; none where nothing can be tapped."""
    if not standing(state.board) and any(RULES.moves(state)):
        return largest_blast(state)
    if result := outcome(state):
        return RULES.replay(state, [], **odds(state, float(result == "won")))
    if not any(RULES.moves(state)):  # a refill or a shuffle is due: judge one that might come
        return RULES.replay(state, [], **solve(deal(state, Random(budget.seed)), budget).facts)
    load_kernels()
    verdict = Search(state, clock(budget), budget.threads, budget.seed).verdict()
    plan = RULES.replay(
        state,
        [Move(verdict.tap)],
        **odds(state, verdict.win_chance),
        moves_needed=round(verdict.moves_needed, 1),
        playouts=verdict.playouts,
    )
    others = (
        RULES.replay(state, [Move(tap)], **odds(state, chance))
        for tap, chance in verdict.runners_up
    )
    return replace(plan, alternatives=tuple(others))
