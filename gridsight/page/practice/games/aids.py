"""What a game's module gives Practice, beyond its row in the table of games."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Generic

from gridsight.engine.core import Plan, S
from gridsight.engine.grid import Json


@dataclass(frozen=True)
class Aids(Generic[S]):
    # What the engine knows and the controls show at once, such as the groups and their points.
    preview: Callable[[S], Json] = lambda _: {}
    # A position with whatever Practice needs and a deal or a picture does not give.
    complete: Callable[[S, Random], S] = lambda state, _rng: state
    # The state after some seconds of real time.
    elapse: Callable[[S, float], S] = lambda state, _seconds: state
    # Is a move that leads here judged together with the solver's plan for the next position?
    goes_on: Callable[[S], bool] = lambda _: False
    # The player's move with the solver's best sequel, against the solver's plan; "" says nothing.
    compare: Callable[[Plan[S], Plan[S]], str] = lambda _yours, _best: ""
    # The rules in a sentence or two, where a game has several.
    rules: Callable[[S], str] = lambda _: ""
