"""A hint for each position, soon enough to play by."""

from dataclasses import dataclass, replace
from typing import Any

from gridsight import api
from gridsight.answers import Answer
from gridsight.engine.core import Plan
from gridsight.engine.errors import IllegalMove
from gridsight.engine.grid import Json
from gridsight.follow.tracker import Position, Tracker
from gridsight.follow.watcher import Rest
from gridsight.games import GAMES

LIVE_SECONDS = 0.1  # the most thinking time, unless the user gives another


@dataclass(frozen=True)
class Advice:
    rest: Rest
    answer: Answer

    def to_json(self) -> Json:
        when = {"frame": self.rest.frame, "seconds": round(self.rest.seconds, 3)}
        return with_history(self.answer, self.rest.position) | when


def with_history(answer: Answer, position: Position) -> Json:
    played = position.played
    steps = {"played": [step.to_json() for step in played.steps]} if played else {}
    return answer.to_json() | {"link": position.link} | steps


class Adviser:
    def __init__(self, tracker: Tracker, most_seconds: float = LIVE_SECONDS) -> None:
        self.tracker, self.most_seconds = tracker, most_seconds

    def answer(self, file: str, position: Position) -> Answer:
        """For the position that the tracker has just taken."""
        request, state = self.tracker.request, position.state
        usual = min(GAMES[state.game].seconds, self.most_seconds)
        seconds = usual if request.seconds is None else request.seconds
        plan = api.solve(state, seconds=seconds, threads=request.threads, seed=request.seed)
        earlier = remainder(self.tracker.hint, position)
        self.tracker.hint = earlier if earlier and earlier.points >= plan.points else plan
        return Answer(file, state, position.reading, self.tracker.hint, position.assumed)


def remainder(plan: Plan[Any] | None, position: Position) -> Plan[Any] | None:
    """The rest of a plan for the whole game that the player follows: a new search may find less."""
    rules, played = GAMES[position.state.game].rules, position.played
    if not plan or not played or plan.start != played.start or not rules.outcome(plan.end):
        return None
    done = len(played.steps)
    if done >= len(plan.steps) or plan.before(done) != played.end:
        return None
    if played.end.to_json() | {"board": ()} != position.state.to_json() | {"board": ()}:
        return None  # the player has chosen other rules
    try:
        rest = rules.replay(position.state, (step.move for step in plan.steps[done:]))
    except IllegalMove:  # a doubtful cell was read otherwise
        return None
    return replace(rest, facts=plan.facts)
