"""Block Blast: an 8×8 board, a tray of three pieces, and lines that clear."""

from gridsight.engine.blockblast.dealers import DEALERS, chance, new, placeable
from gridsight.engine.blockblast.rules import fits, full_lines, line_points, moves, outcome, play
from gridsight.engine.blockblast.shapes import (
    FAMILIES,
    OBSERVED,
    SHAPES,
    Piece,
    shape_name,
    trimmed,
)
from gridsight.engine.blockblast.state import (
    BLOCK,
    GOALS,
    SIDE,
    SLOTS,
    Move,
    State,
    claims,
    from_json,
    move_from_json,
)
from gridsight.engine.core import Rules

RULES = Rules(State, from_json, claims, move_from_json, new, moves, play, chance, outcome)
deal = RULES.deal

__all__ = [
    "BLOCK", "DEALERS", "FAMILIES", "GOALS", "OBSERVED", "RULES", "SHAPES", "SIDE", "SLOTS",
    "Move", "Piece", "State",
    "deal", "fits", "from_json", "full_lines", "line_points", "moves", "placeable", "play",
    "shape_name", "trimmed",
]  # fmt: skip
