"""The solver, thinking in the background while the player does."""

from dataclasses import replace
from typing import Any

from gridsight.engine.core import Plan, State, Step
from gridsight.engine.errors import GridsightError
from gridsight.games import GAMES
from gridsight.page.search import Search

SECONDS = 0.3  # the most for one position: about as long as a move's animation
PATIENCE = 0.1  # the longest that a request waits for a plan; a move may be queued behind it
REMEMBERED = 32  # plans for each visitor, so that Hint after Undo repeats the coach's choice
RUNNING = 3  # searches at once; a player who outruns the solver leaves no backlog


class Coach:
    """One visitor's plans. One thread at a time calls it."""

    def __init__(self) -> None:
        self.searches: dict[State, Search] = {}  # the least recently wanted first

    def think(self, state: State) -> Search:
        """Begin on a state, unless its plan is made or under way."""
        search = self.searches.pop(state, None)
        if not search or (search.stop.is_set() and not search.plan):
            search = Search(state, [min(GAMES[state.game].seconds, SECONDS)], threads=1)
        self.searches = dict([*self.searches.items(), (state, search)][-REMEMBERED:])
        for old in list(self.searches.values())[:-RUNNING]:
            old.stop.set()
        return search

    def plan(self, state: State) -> Plan[Any] | None:
        """The plan for a state; None if it is not ready in a moment."""
        search = self.think(state)
        search.answered.wait(PATIENCE)
        if search.failure:
            del self.searches[state]
            raise GridsightError(search.failure)
        return search.plan

    def follow(self, before: State, step: Step[Any]) -> None:
        """After the solver's own move, keep the rest of its plan: a new search may find less."""
        plan = self.searches[before].plan if before in self.searches else None
        if plan and len(plan.steps) > 1 and plan.steps[0].state == step.state:
            rest = replace(plan, start=step.state, steps=plan.steps[1:], alternatives=())
            self.searches[step.state] = Search(step.state, (), rest)
