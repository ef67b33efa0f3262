"""Columns: a piece falls into a well, and runs of three vanish in chains."""

from engine.columns.dealing import chance, new
from engine.columns.position import claims, from_json, move_from_json
from engine.columns.rules import (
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
from engine.columns.state import Falling, Move, Settings, State
from engine.columns.tables import (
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
from engine.columns.well import at_rest, floating, heights, runs, unrest
from engine.core import Rules

RULES = Rules(State, from_json, claims, move_from_json, new, moves, play, chance, outcome)
deal = RULES.deal

__all__ = [
    "BOMBS", "DIFFICULTIES", "LEVELS", "LONGEST", "MODES", "RULES", "START_SECONDS",
    "Drop", "Falling", "Move", "Settings", "State",
    "at_rest", "bomb_earned", "counter_change", "deal", "elapse", "floating", "from_json",
    "heights", "moves", "outcome", "play", "presses", "reach", "row_is_due", "runs",
    "seconds_gained", "seconds_per_row", "turns", "unrest",
]  # fmt: skip
