"""One decoder for each game.

Each has `sizes(rows, columns)`, the log prior of a board's size, and `decode(seen, board)`, which
applies the game's rules to what the networks saw; it gives None if that is no game in play.
`FRAMED` says whether the board's edges matter.
"""

import math
from importlib import import_module
from types import ModuleType

from gridsight.engine import limits

AGAIN = "take the screenshot again when the game is still"


def decoder(game: str) -> ModuleType:
    return import_module(f"gridsight.vision.games.{game}")


def allowed(game: str, rows: int, columns: int) -> float:
    """0 for a size within the game's limits, and −inf for any other."""
    (least_rows, least_columns), (most_rows, most_columns) = limits.BOARDS[game]
    fits = least_rows <= rows <= most_rows and least_columns <= columns <= most_columns
    return 0 if fits else -math.inf
