"""What each goal cares about. Costs are in *lines*: what one line pays at the present combo."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import OBSERVED, State
from gridsight.solver.blockblast.bitboard import KINDS, KNOWN

OBSERVED_CHANCES = np.array([OBSERVED[piece] for piece in KNOWN])
UNIFORM_CHANCES = np.full(KINDS, 1 / KINDS)

# A lost combo forgoes its pay on every later line: some 300 in half a game of 300 trays.
COMBO = 300.0
DEATH = 2 * COMBO
# Emptying the board pays a fixed sum, and leaves the next tray little to clear. This much, divided
# by the combo, takes the sum while the combo is short and cheap to lose.
EMPTYING = 1500.0
ASSUMED_COMBO = 5  # where the position gives none
BESIDE_TARGETS = 0.05  # a level with gems is short and is won by them, so its combo matters little


class Stakes(NamedTuple):
    chances: NDArray[np.float64]  # of each shape in later trays
    gain: float  # the worth of what this tray's clears pay
    combo: float  # the cost of a later tray without a clear; at 0, later clears are worth nothing
    dry: float  # the cost of this tray without a clear
    emptying: float = 0.0  # the gain of emptying the board


STAKES = {
    "score": Stakes(OBSERVED_CHANCES, gain=1.0, combo=COMBO, dry=COMBO),
    # Ready for any dealer, with a lean to the real one. Gain only orders plans that end alike.
    "survive": Stakes(0.75 * UNIFORM_CHANCES + 0.25 * OBSERVED_CHANCES, 1e-7, 0.0, 0.0),
}
LAST_STAKES = Stakes(OBSERVED_CHANCES, 1e3, 0.0, 0.0, 30.0)  # the game ends: only points count


def stakes_of(state: State) -> Stakes:
    chances, gain, combo, dry, _ = STAKES[state.goal]
    running = ASSUMED_COMBO if state.combo is None else state.combo
    if state.targets:
        combo, dry = combo * BESIDE_TARGETS, dry * BESIDE_TARGETS
    if state.cleared:
        dry = 0.0
    elif not running:
        dry /= 20  # nothing is lost, but the combo starts later
    return Stakes(chances, gain, combo, dry, EMPTYING / max(running, 1))
