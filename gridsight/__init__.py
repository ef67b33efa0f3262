"""Gridsight: the best moves of a grid puzzle game, from a screenshot.

reading = gridsight.read("shot.png")
plan = gridsight.solve(reading.state)
gridsight.overlay(reading, plan).save("hints.png")
"""

from pathlib import Path

# In a checkout, engine/, solver/ and vision/ lie beside this package. Links in it lead mypy and
# editors to them, but git makes no links on Windows, so the import system is told as well.
if (Path(__file__).parent / "engine").is_file():
    __path__.append(str(Path(__file__).parent.parent))

from gridsight.api import detection, explain, overlay, read, solve
from gridsight.engine.core import Plan, State, Step
from gridsight.engine.errors import (
    BadFile,
    BadPosition,
    CannotWrite,
    GridsightError,
    IllegalMove,
    NoBoard,
)
from gridsight.games import GAMES
from gridsight.positions import parse
from gridsight.sample_files import sample_files

__version__ = "0.1.0"
__all__ = [
    "GAMES", "BadFile", "BadPosition", "CannotWrite", "GridsightError", "IllegalMove", "NoBoard",
    "Plan", "State", "Step",
    "detection", "explain", "overlay", "parse", "read", "sample_files", "solve",
]  # fmt: skip
