"""Collapse: blast groups of cubes, make rockets and TNT, and clear every obstacle in time."""

from gridsight.engine.collapse.dealing import chance, outcome
from gridsight.engine.collapse.items import (
    ACROSS,
    COLOURS,
    CUBES,
    DOWN,
    NEW_ROCKET,
    OBSTACLES,
    SPECIALS,
    TNT,
    UNKNOWN,
    bodies,
    standing,
)
from gridsight.engine.collapse.levels import LEVELS
from gridsight.engine.collapse.positions import claims, from_json, move_from_json, new
from gridsight.engine.collapse.rules import group_at, groups, hints, moves, play
from gridsight.engine.collapse.state import Board, Move, State
from gridsight.engine.core import Rules

RULES = Rules(State, from_json, claims, move_from_json, new, moves, play, chance, outcome)
deal = RULES.deal

__all__ = [
    "ACROSS", "COLOURS", "CUBES", "DOWN", "LEVELS", "NEW_ROCKET", "OBSTACLES", "RULES", "SPECIALS",
    "TNT", "UNKNOWN", "Board", "Move", "State",
    "bodies", "deal", "from_json", "group_at", "groups", "hints", "moves", "outcome", "play",
    "standing",
]  # fmt: skip
