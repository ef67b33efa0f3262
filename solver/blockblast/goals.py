"""What each goal cares about. Costs are in *lines*: what one line pays at the present combo."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import State
from gridsight.engine.blockblast.scoring import (
    AT_ONCE,
    EMPTY_BOARD_BONUS,
    ComboScoring,
    Placement,
    TableScoring,
)
from gridsight.solver.blockblast.geometry import Geometry, geometry_of

# A lost combo forgoes its pay on every later line: some 300 in half a game of 300 trays.
COMBO = 300.0
DEATH = 2 * COMBO
# Emptying the board pays a fixed sum, and leaves the next tray little to clear. This much, divided
# by the combo, takes the sum while the combo is short and cheap to lose.
EMPTYING = 1500.0
ASSUMED_COMBO = 5  # where the position gives none
# Where no combo multiplies them, points come only from large clears, which need a crowded board.
CROWDED_DEATH = 15.0
LEVEL_DEATH = 6000.0  # beside gems; at 600, levels take as many pieces, and twice as many are lost
TIE_BREAK = 1e-7  # a gain that only orders plans that end alike
OVERRIDING = 1e6  # a gain so large that one point outweighs all that the linear model says
BEFORE = range(2 * len(AT_ONCE))  # regions that a tray can have cleared before a piece

Reals = NDArray[np.float64]


class Objective(NamedTuple):
    """The weights of all that makes up a plan's cost."""

    chances: Reals  # of each shape in later trays
    pays: Reals  # a clear's gain, by the regions that the tray cleared before it, and by its own
    death: float
    gain: float  # the worth of what this tray's clears pay
    later_gain: float = 0.0
    cell: float = 0.0  # the gain of each cell placed; all plans that place the tray gain alike
    unpaid_cell: float = 0.0  # the loss of one that vanishes at once
    dry: float = 0.0  # the cost of this tray without a clear
    later_dry: float = 0.0
    emptying: float = 0.0  # the gain of emptying the board
    streak: float = 0.0  # the gain of a clear that follows a clear
    streaking: bool = False  # the piece before this tray cleared
    gem: float = 10.0  # the cost of a target left on the board
    gem_gap: float = 1.0  # and of each gap in the fullest of its regions
    discount: float = 0.85  # a tray's weight against the one before
    prior_trays: int = 300  # the network's forecast counts as much as this many sampled trays
    # Nearly all trouble comes from a few shapes, so sampled trays have more of those with few
    # places (by this power of their number), and of those that clear nothing (by this share).
    oversampling: tuple[float, float] = (0.0, 0.0)


@lru_cache(maxsize=64)
def exact_pays(scoring: ComboScoring | TableScoring, combo: int) -> Reals:
    """`Objective.pays` by the rules, from this combo on, for a tray's first two clears.

    The search adds a streak's points itself.
    """
    clears = [Placement(0, 0, regions, False) for regions in BEFORE]
    combos = [scoring.score(before, combo)[1] if scoring.multiplies else 0 for before in clears]
    points = [[scoring.score(clears[n], then)[0] for n in AT_ONCE] for then in combos]
    return np.asarray(np.array(points) / scoring.clears[1])


@cache
def goal_objective(geometry: Geometry, goal: str) -> Objective:
    scoring, observed = geometry.preset.scoring, geometry.observed
    # A large clear is best made last, and each line gains 1 more where it adds to the combo.
    pays = np.outer(1 + 0.001 * np.array(BEFORE), scoring.clears) / scoring.clears[1]
    pays += scoring.multiplies * np.array(AT_ONCE)
    unpaid = (not scoring.pays_cleared_cells) / scoring.clears[1]
    objective = Objective(observed, pays, DEATH, 1.0, unpaid_cell=unpaid)
    if goal == "survive":  # ready for any dealer, with a lean to the real one
        chances = 0.75 / geometry.kinds + 0.25 * observed
        return objective._replace(
            chances=chances, gain=TIE_BREAK, prior_trays=60, oversampling=(1.0, 0.3)
        )
    objective = objective._replace(later_gain=1.0, streak=scoring.streak / scoring.clears[1])
    if scoring.multiplies:
        return objective._replace(dry=COMBO, later_dry=COMBO, oversampling=(0.3, 1.0))
    return objective._replace(death=CROWDED_DEATH, discount=0.9)


def objective_of(state: State) -> Objective:
    objective = goal_objective(geometry_of(state.rules), state.aim)
    if state.gems:
        return objective._replace(death=LEVEL_DEATH)
    if not state.preset.scoring.multiplies:
        return objective._replace(streaking=state.combo != 0)
    running = ASSUMED_COMBO if state.combo is None else state.combo
    # With no combo nothing is lost by a dry tray, but the combo starts later.
    dry = 0.0 if state.cleared else objective.dry if running else objective.dry / 20
    return objective._replace(dry=dry, emptying=EMPTYING / max(running, 1))


def last_tray_objective(state: State) -> Objective:
    """The game ends with this tray: only its gems count, and then its exact points."""
    geometry, scoring = geometry_of(state.rules), state.preset.scoring
    objective = goal_objective(geometry, "score")
    pays = exact_pays(scoring, state.combo or 0)
    emptying = EMPTY_BOARD_BONUS * scoring.multiplies / scoring.clears[1]
    return Objective(
        geometry.observed,
        pays,
        death=0.0,
        gain=OVERRIDING,
        cell=1 / scoring.clears[1],
        unpaid_cell=objective.unpaid_cell,
        emptying=emptying,
        streak=objective.streak,
        streaking=bool(state.combo),
        gem=100 * OVERRIDING * float(pays.max()),  # more than all the points of a tray
        gem_gap=0.0,
    )
