"""Collapse: blast groups of cubes, make rockets and TNT, and clear every obstacle in time."""

from engine.collapse.dealing import chance, outcome
from engine.collapse.items import (
    ACROSS,
    CUBES,
    DOWN,
    NEW_ROCKET,
    OBSTACLES,
    SPECIALS,
    TNT,
    bodies,
    standing,
)
from engine.collapse.levels import LEVELS
from engine.collapse.positions import claims, from_json, move_from_json, new
from engine.collapse.rules import group_at, groups, hints, moves, play
from engine.collapse.state import Board, Move, State
from engine.core import Rules

RULES = Rules(State, from_json, claims, move_from_json, new, moves, play, chance, outcome)
deal = RULES.deal

__all__ = [
    "ACROSS", "CUBES", "DOWN", "LEVELS", "NEW_ROCKET", "OBSTACLES", "RULES", "SPECIALS", "TNT",
    "Board", "Move", "State",
    "bodies", "deal", "from_json", "group_at", "groups", "hints", "moves", "outcome", "play",
    "standing",
]  # fmt: skip
