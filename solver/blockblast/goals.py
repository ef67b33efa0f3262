"""What each goal cares about. Costs are in *lines*: what one line pays at the present combo."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import State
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


class Stakes(NamedTuple):
    chances: NDArray[np.float64]  # of each shape in later trays
    death: float
    gain: float  # the worth of what this tray's clears pay
    later_gain: float = 0.0
    dry: float = 0.0  # the cost of this tray without a clear
    later_dry: float = 0.0
    emptying: float = 0.0  # the gain of emptying the board
    streak: float = 0.0  # the gain of a clear that follows a clear
    streaking: bool = False  # the piece before this tray cleared
    gem: float = 10.0  # the cost of a target left on the board
    gem_gap: float = 1.0  # and of each gap in the fullest of its regions
    discount: float = 0.85  # a tray's weight against the one before
    # Nearly all trouble comes from a few shapes, so sampled trays have more of those with few
    # places (by this power of their number), and of those that clear nothing (by this share).
    tilt: tuple[float, float] = (0.0, 0.0)


@cache
def goal_stakes(geometry: Geometry, goal: str) -> Stakes:
    scoring, observed = geometry.preset.scoring, geometry.observed
    if goal == "survive":  # ready for any dealer, with a lean to the real one
        return Stakes(0.75 / geometry.kinds + 0.25 * observed, DEATH, TIE_BREAK, tilt=(1.0, 0.3))
    if scoring.multiplies:
        return Stakes(observed, DEATH, 1.0, 1.0, dry=COMBO, later_dry=COMBO, tilt=(0.3, 1.0))
    streak = scoring.streak / scoring.clears[1]
    return Stakes(observed, CROWDED_DEATH, 1.0, 1.0, streak=streak, discount=0.9)


def stakes_of(state: State) -> Stakes:
    stakes = goal_stakes(geometry_of(state.rules), state.aim)
    if state.gems:
        return stakes._replace(death=LEVEL_DEATH)
    if not state.preset.scoring.multiplies:
        return stakes._replace(streaking=state.combo != 0)
    running = ASSUMED_COMBO if state.combo is None else state.combo
    # With no combo nothing is lost by a dry tray, but the combo starts later.
    dry = 0.0 if state.cleared else stakes.dry if running else stakes.dry / 20
    return stakes._replace(dry=dry, emptying=EMPTYING / max(running, 1))


def last_stakes(state: State) -> Stakes:
    """The game ends with this tray: only its gems count, or else its points."""
    geometry = geometry_of(state.rules)
    return Stakes(
        geometry.observed,
        death=0.0,
        gain=1e-3 if state.gems else 1e3,
        emptying=30.0 * state.preset.scoring.multiplies,
        streak=goal_stakes(geometry, "score").streak,
        streaking=bool(state.combo),
        gem_gap=0.0,
    )
