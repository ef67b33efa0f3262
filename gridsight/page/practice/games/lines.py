"""Color Lines in Practice."""

from random import Random

from gridsight.engine.lines import State
from gridsight.engine.lines.dealer import with_queue
from gridsight.page.practice.games.aids import Aids


def complete(state: State, rng: Random) -> State:
    """A screenshot may show no queue, and a game always has one."""
    return state if state.next else with_queue(state, rng)


AIDS = Aids(complete=complete)
