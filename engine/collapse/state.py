"""Collapse's State and Move."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import ClassVar

from gridsight.engine import core
from gridsight.engine.collapse.items import CODES, COLOURS, CUBES
from gridsight.engine.grid import Cell, Grid, Json
from gridsight.engine.notation import Notation
from gridsight.engine.tokens import Table, codes_of

Board = tuple[tuple[str, ...], ...]
MOST_MOVES = 999
# A board with so many cubes shows all its colours: one of four is missing by chance once in 1,400.
TELLING = 30
FEWEST_COLOURS = 3


def likely_colours(board: Grid) -> str:
    """The board's colours; where it has too few cubes to tell, made up to the usual four."""
    cubes = [code for row in board for code in row if code in COLOURS]
    colours = dict.fromkeys(cubes)
    if len(cubes) < TELLING or len(colours) < FEWEST_COLOURS:
        return in_order([*(colours | CUBES)][: max(len(colours), len(CUBES))])
    return in_order(colours)


def in_order(codes: Collection[str]) -> str:
    return "".join(colour for colour in COLOURS if colour in codes)


class WordNotation(Notation):
    """Codes have several letters. Only a token that names a hue is surely a cube."""

    colours = frozenset(COLOURS)
    hues: ClassVar[Mapping[str, str]] = {name.split()[0]: code for code, name in COLOURS.items()}
    spare = ""

    def cells(self, row: str) -> list[str]:
        return codes_of(row)

    def specials(self, position: Json) -> Collection[str]:
        return CODES - self.colours

    def likelihood(self, board: Table, position: Json) -> float:
        return 1 + super().likelihood(board, position)


@dataclass(frozen=True)
class State(core.State):
    game: ClassVar[str] = "collapse"
    notation: ClassVar[Notation] = WordNotation()
    board: Board
    moves: int | None = None  # the moves left, if they are known
    drawn: bool = False  # some cubes are one draw of a level file's `rand`, not the player's own
    cubes: str = ""  # the colours that refills bring; by default the board's

    def __post_init__(self) -> None:
        dealt = {*(self.cubes or likely_colours(self.board))}.union(*self.board)
        object.__setattr__(self, "cubes", in_order(dealt))

    def to_json(self) -> Json:
        position: Json = {"game": self.game, "board": list(map(list, self.board))}
        if self.moves is not None:
            position["moves"] = self.moves
        if self.cubes != likely_colours(self.board):
            position["cubes"] = self.cubes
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
