"""One decoder for each game.

Each has `sizes(rows, columns)`, the log prior of a board's size, and `decode(seen, board)`, which
applies the game's rules to what the networks saw; it gives None if that is no game in play.
`FRAMED` says whether the board's edges matter. If they do and its size varies, `USUAL` has the rows
and columns that most of its boards reach.
"""

import math
from importlib import import_module
from types import ModuleType

import numpy as np

from gridsight.engine import limits
from gridsight.engine.grid import EMPTY, Grid

AGAIN = "take the screenshot again when the game is still"


def decoder(game: str) -> ModuleType:
    return import_module(f"gridsight.vision.games.{game}")


def allowed(game: str, rows: int, columns: int) -> float:
    """0 for a size within the game's limits, and −inf for any other."""
    (least_rows, least_columns), (most_rows, most_columns) = limits.BOARDS[game]
    fits = least_rows <= rows <= most_rows and least_columns <= columns <= most_columns
    return 0 if fits else -math.inf


def runs_missed(rows: Grid) -> float:
    """On a full board with no three alike in a line, the runs that a random deal would have."""
    kinds = np.array([list(row) for row in rows])
    runs = np.concatenate(
        [((x[:-2] == x[1:-1]) & (x[:-2] == x[2:])).ravel() for x in (kinds, kinds.T)]
    )
    share = 1 / len(np.unique(kinds))
    return 0 if EMPTY in kinds or runs.any() else len(runs) * share**2 * (1 - share)
