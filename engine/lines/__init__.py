"""Color Lines: move a ball along free cells to line up five of a colour."""

from gridsight.engine.core import Rules
from gridsight.engine.lines.balls import (
    DYNAMITE,
    GRADIENT,
    Doubles,
    colours_of,
    finished_lines,
    windows,
)
from gridsight.engine.lines.dealer import SPECIAL_SHARE, chance, new
from gridsight.engine.lines.rules import moves, outcome, play, route
from gridsight.engine.lines.state import (
    LINES,
    PRESETS,
    QUEUE_LIMIT,
    SCORINGS,
    Move,
    State,
    claims,
    from_json,
    move_from_json,
)

RULES = Rules(State, from_json, claims, move_from_json, new, moves, play, chance, outcome)
deal = RULES.deal

__all__ = [
    "DYNAMITE", "GRADIENT", "LINES", "PRESETS", "QUEUE_LIMIT", "RULES", "SCORINGS",
    "SPECIAL_SHARE", "Doubles", "Move", "State",
    "colours_of", "deal", "finished_lines", "from_json", "moves", "play", "route", "windows",
]  # fmt: skip
