"""A short word on how a move compares with the solver's. It claims only what the plans show."""

from typing import Any

from gridsight.engine.core import Plan, State, Step
from gridsight.engine.grid import counted
from gridsight.games import GAMES
from gridsight.page.practice.coach import Coach
from gridsight.page.practice.games import aids_for

AGREED = "That is the solver's move too."


def verdict_on(coach: Coach, before: State, step: Step[Any], dealt: State) -> str | None:
    """`dealt` is the state after the step and its chance. None while the solver is thinking."""
    game = GAMES[before.game]
    aids, best = aids_for(game), coach.plan(before)
    if best is None:
        return None
    if not best.steps:
        return "The solver saw no move here."
    if best.steps[0].state == step.state:
        return AGREED
    rest: Plan[Any] | None = Plan(dealt, ())
    if aids.goes_on(step.state):
        rest = coach.plan(dealt)
    if rest is None:
        return None
    yours = Plan(before, (step, *rest.steps), rest.facts)
    return aids.compare(yours, best) or preference(yours, best)


def preference(yours: Plan[Any], best: Plan[Any]) -> str:
    """Where nothing measures the two moves' futures: what the solver chose, and the points."""
    mine, its = yours.steps[0].points, best.steps[0].points
    choice = GAMES[best.start.game].describe(best.start, best.steps[0])
    if mine > its:
        return f"Yours made {counted(mine - its, 'point')} more for now. The solver's: {choice}"
    if mine < its:
        return f"The solver's made {counted(its - mine, 'point')} more. {choice}"
    return f"The solver chose otherwise. {choice}"
