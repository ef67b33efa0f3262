"""Block Blast and its siblings: a square board, a tray of three pieces, and lines that clear."""

from gridsight.engine.blockblast.dealers import DEALERS, chance, new, placeable
from gridsight.engine.blockblast.positions import claims, from_json, move_from_json
from gridsight.engine.blockblast.presets import BLOCK_BLAST, BY_SIDE, PRESETS, Preset
from gridsight.engine.blockblast.rules import fits, full_lines, moves, outcome, play
from gridsight.engine.blockblast.scoring import line_points
from gridsight.engine.blockblast.shapes import FAMILIES, Piece, shape_name, trimmed
from gridsight.engine.blockblast.state import BLOCK, GOALS, SLOTS, Move, State
from gridsight.engine.core import Rules

RULES = Rules(
    State, from_json, claims, move_from_json, new, moves, play, chance, outcome, tuple(PRESETS)
)
deal = RULES.deal

__all__ = [
    "BLOCK", "BLOCK_BLAST", "BY_SIDE", "DEALERS", "FAMILIES", "GOALS", "PRESETS", "RULES",
    "SLOTS",
    "Move", "Piece", "Preset", "State",
    "deal", "fits", "from_json", "full_lines", "line_points", "moves", "placeable", "play",
    "shape_name", "trimmed",
]  # fmt: skip
