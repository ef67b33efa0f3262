"""The solver, thinking in the background while the player does."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Any

from gridsight.engine.core import Plan, State, Step
from gridsight.games import GAMES
from gridsight.solver.budget import Budget, cores

SECONDS = 0.3  # the most for one position: about as long as a move's animation
PATIENCE = 0.1  # the longest that a request waits for a plan; a move may be queued behind it
REMEMBERED = 32  # plans for each visitor, so that Hint after Undo repeats the coach's choice
WAITING = 3  # plans not yet begun; a player who outruns the solver leaves no backlog
POOL = ThreadPoolExecutor(cores(), thread_name_prefix="coach")


def solve(state: State) -> Plan[Any]:
    game = GAMES[state.game]
    return game.solve(state, Budget(min(game.seconds, SECONDS), threads=1))


class Coach:
    """One visitor's plans. One thread at a time calls it."""

    def __init__(self) -> None:
        self.plans: dict[State, Future[Plan[Any]]] = {}  # the least recently wanted first

    def think(self, state: State) -> Future[Plan[Any]]:
        """Begin on a state, unless its plan is made or under way."""
        future = self.plans.pop(state, None)
        if future is None or future.cancelled():
            future = POOL.submit(solve, state)
        self.plans[state] = future
        for old in list(self.plans.values())[:-WAITING]:
            old.cancel()
        self.plans = dict(list(self.plans.items())[-REMEMBERED:])
        return future

    def plan(self, state: State) -> Plan[Any] | None:
        """The plan for a state; None if it is not ready in a moment."""
        future = self.think(state)
        if not wait([future], PATIENCE).done:
            return None
        if future.exception():
            del self.plans[state]
        return future.result()

    def follow(self, before: State, step: Step[Any]) -> None:
        """After the solver's own move, keep the rest of its plan: a new search may find less."""
        future = self.plans.get(before)
        if not future or not future.done() or future.cancelled() or future.exception():
            return
        plan = future.result()
        if len(plan.steps) > 1 and plan.steps[0].state == step.state:
            rest: Future[Plan[Any]] = Future()
            rest.set_result(replace(plan, start=step.state, steps=plan.steps[1:], alternatives=()))
            self.plans[step.state] = rest
