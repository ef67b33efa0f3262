"""Solving in the background, so that Hints and Practice answer taps meanwhile."""

from collections.abc import Sequence
from threading import Event, Thread
from typing import Any

import gridsight
from gridsight.engine.core import Plan, State
from gridsight.games import GAMES
from gridsight.page.words import explained

SLOW = 0.6  # seconds of thinking that feel like a wait
FIRST_PASS = 0.15  # seconds for a first plan, in a game that thinks so long
LONGER = 3.0, 20.0  # the least and the most seconds of "Think longer"


class Search:
    """Each pass thinks for its seconds, and replaces `plan`. One that is stopped does not."""

    def __init__(
        self,
        state: State,
        passes: Sequence[float],
        plan: Plan[Any] | None = None,
        threads: int | None = None,
    ) -> None:
        self.state, self.plan, self.failure = state, plan, ""
        self.done, self.answered, self.stop = Event(), Event(), Event()
        if plan:
            self.answered.set()
        if passes:
            Thread(target=self.run, args=(passes, threads), daemon=True).start()
        else:
            self.done.set()

    @classmethod
    def of(cls, state: State) -> "Search":
        seconds = GAMES[state.game].seconds
        return cls(state, (FIRST_PASS, seconds) if seconds > SLOW else (seconds,))

    def longer(self) -> "Search":
        self.stop.set()
        seconds = min(max(10 * GAMES[self.state.game].seconds, LONGER[0]), LONGER[1])
        return Search(self.state, (seconds,), self.plan)

    @property
    def running(self) -> bool:
        return not (self.done.is_set() or self.stop.is_set())

    def run(self, passes: Sequence[float], threads: int | None) -> None:
        try:
            for seconds in passes:
                plan = gridsight.solve(self.state, seconds=seconds, threads=threads, stop=self.stop)
                if self.stop.is_set():
                    return
                self.plan = plan
                if seconds == passes[-1]:
                    self.done.set()
                self.answered.set()
        except Exception as error:
            self.failure = explained(error)
        finally:
            self.done.set()
            self.answered.set()
