"""Color Lines in Practice."""

from random import Random

from gridsight.engine.lines import State
from gridsight.engine.lines.dealer import with_queue
from gridsight.page.practice.games.aids import Aids


def complete(state: State, rng: Random) -> State:
    """A screenshot may show no queue, and a game always has one."""
    return state if state.next else with_queue(state, rng)


def rules(state: State) -> str:
    pays = ", ".join(f"{n} pay {state.points(n)}" for n in range(state.line, state.line + 3))
    return f"{state.line} or more of a colour in a line vanish: {pays}."


AIDS = Aids(complete=complete, rules=rules)
