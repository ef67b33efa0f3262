"""The three ways to fill an empty tray."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from gridsight.engine import fields
from gridsight.engine.blockblast.rules import moves, play
from gridsight.engine.blockblast.shapes import OBSERVED, SHAPES
from gridsight.engine.blockblast.state import GOALS, SLOTS, State, Tray
from gridsight.engine.core import Step
from gridsight.engine.grid import Json, Rows


def placeable(state: State) -> bool:
    """Can the whole tray be placed, in some order?"""
    return not any(state.pieces or ()) or any(placeable(play(state, m).state) for m in moves(state))


def uniform(board: Rows, rng: Random) -> Tray:
    return tuple(rng.choices(SHAPES, k=SLOTS))


def observed(board: Rows, rng: Random) -> Tray:
    return tuple(rng.choices(list(OBSERVED), list(OBSERVED.values()), k=SLOTS))


def fair(board: Rows, rng: Random) -> Tray:
    # On a crowded board hardly any tray can be placed. Three single cells always can, unless
    # the board is full: a board at rest has a gap in every row.
    for _ in range(10_000):
        if placeable(State(board, tray := observed(board, rng))):
            return tray
    return (("#",),) * SLOTS


DEALERS: dict[str, Callable[[Rows, Random], Tray]] = {
    "fair": fair,
    "observed": observed,
    "uniform": uniform,
}


def chance(state: State, rng: Random) -> Step[State]:
    if any(state.pieces or ()):
        return Step(state)
    return Step(replace(state, pieces=DEALERS[state.dealer](state.board, rng), cleared=False))


def new(settings: Json, rng: Random) -> State:
    dealer = fields.choice(settings, "dealer", State.dealer, DEALERS)
    goal = fields.choice(settings, "goal", State.goal, GOALS)
    return chance(State(combo=0, goal=goal, dealer=dealer), rng).state
