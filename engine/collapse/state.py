"""Collapse's State and Move."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from gridsight.engine import core
from gridsight.engine.grid import Cell, Grid, Json
from gridsight.engine.text import Notation, WordNotation

Board = tuple[tuple[str, ...], ...]
DEFAULT_MOVES = 15
MOST_MOVES = 999


@dataclass(frozen=True)
class State(core.State):
    game: ClassVar[str] = "collapse"
    notation: ClassVar[Notation] = WordNotation()
    board: Board
    moves: int = DEFAULT_MOVES  # the moves left
    drawn: bool = False  # some cubes are one draw of a level file's `rand`, not the player's own

    def to_json(self) -> Json:
        position = {"game": self.game, "board": list(map(list, self.board)), "moves": self.moves}
        return position | ({"drawn": True} if self.drawn else {})


@dataclass(frozen=True)
class Move:
    tap: Cell

    def to_json(self) -> Json:
        return {"tap": list(self.tap)}


def changed(board: Grid, changes: Mapping[Cell, str]) -> Board:
    rows = [list(row) for row in board]
    for (r, c), code in changes.items():
        rows[r][c] = code
    return tuple(map(tuple, rows))
