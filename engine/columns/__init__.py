"""Columns: a piece falls into a well, and runs of three vanish in chains."""

from gridsight.engine.columns.dealing import chance, new
from gridsight.engine.columns.position import claims, from_json, move_from_json
from gridsight.engine.columns.rules import (
    Drop,
    elapse,
    moves,
    outcome,
    play,
    presses,
    reach,
    row_is_due,
    turns,
)
from gridsight.engine.columns.state import Falling, Move, Settings, State
from gridsight.engine.columns.tables import (
    BOMBS,
    DIFFICULTIES,
    LEVELS,
    LONGEST,
    MODES,
    START_SECONDS,
    bomb_earned,
    counter_change,
    seconds_gained,
    seconds_per_row,
)
from gridsight.engine.columns.well import at_rest, floating, heights, runs, unrest
from gridsight.engine.core import Rules

RULES = Rules(State, from_json, claims, move_from_json, new, moves, play, chance, outcome)
deal = RULES.deal

__all__ = [
    "BOMBS", "DIFFICULTIES", "LEVELS", "LONGEST", "MODES", "RULES", "START_SECONDS",
    "Drop", "Falling", "Move", "Settings", "State",
    "at_rest", "bomb_earned", "counter_change", "deal", "elapse", "floating", "from_json",
    "heights", "moves", "outcome", "play", "presses", "reach", "row_is_due", "runs",
    "seconds_gained", "seconds_per_row", "turns", "unrest",
]  # fmt: skip
