"""The three ways to fill an empty tray."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from gridsight.engine import fields
from gridsight.engine.blockblast.positions import named_preset
from gridsight.engine.blockblast.presets import BLOCK_BLAST
from gridsight.engine.blockblast.rules import moves, play
from gridsight.engine.blockblast.state import GOALS, SLOTS, State, Tray
from gridsight.engine.core import Step
from gridsight.engine.grid import Json


def placeable(state: State) -> bool:
    """Can the whole tray be placed, in some order?"""
    return not any(state.pieces or ()) or any(placeable(play(state, m).state) for m in moves(state))


def uniform(state: State, rng: Random) -> Tray:
    return tuple(rng.choices(state.preset.shapes, k=SLOTS))


def observed(state: State, rng: Random) -> Tray:
    chances = state.preset.chances
    return tuple(rng.choices(list(chances), list(chances.values()), k=SLOTS))


def fair(state: State, rng: Random) -> Tray:
    # On a crowded board hardly any tray can be placed. Three single cells always can, unless
    # the board is full: a board at rest has a gap in every row.
    for _ in range(10_000):
        if placeable(State(state.board, tray := observed(state, rng), rules=state.rules)):
            return tray
    return (("#",),) * SLOTS


DEALERS: dict[str, Callable[[State, Random], Tray]] = {
    "fair": fair,
    "observed": observed,
    "uniform": uniform,
}


def chance(state: State, rng: Random) -> Step[State]:
    if any(state.pieces or ()):
        return Step(state)
    return Step(replace(state, pieces=DEALERS[state.dealer](state, rng), cleared=False))


def new(settings: Json, rng: Random) -> State:
    dealer = fields.choice(settings, "dealer", State.dealer, DEALERS)
    goal = fields.choice(settings, "goal", GOALS[0], GOALS)
    preset = named_preset(settings, BLOCK_BLAST.name)
    combo = 0 if preset.scoring.has_combo else None
    start = State(preset.empty, combo=combo, goal=goal, dealer=dealer, rules=preset.name)
    return chance(start, rng).state
