"""Gridsight: the best moves of a grid puzzle game, from a screenshot.

reading = gridsight.read("shot.png")
plan = gridsight.solve(reading.state)
gridsight.overlay(reading, plan).save("hints.png")
"""

from engine.core import Plan, State, Step
from engine.errors import BadFile, BadPosition, CannotWrite, GridsightError, IllegalMove, NoBoard
from gridsight.api import detection, explain, overlay, read, solve
from gridsight.games import GAMES
from gridsight.positions import parse
from gridsight.sample_files import sample_files

__version__ = "0.1.0"
__all__ = [
    "GAMES", "BadFile", "BadPosition", "CannotWrite", "GridsightError", "IllegalMove", "NoBoard",
    "Plan", "State", "Step",
    "detection", "explain", "overlay", "parse", "read", "sample_files", "solve",
]  # fmt: skip
