"""What a game asks to have drawn for a step, in cells. The overlay turns it into pixels."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from gridsight.engine.grid import Cell


@dataclass(frozen=True)
class Area:
    """Cells with one outline, in the step's colour.

    "act" is where the player acts (bold), "goes" what vanishes (dashed and lightened), "builds"
    what the move prepares (dashed), "hit" what is damaged (a cross on each cell).
    """

    cells: Collection[Cell]
    role: Literal["act", "goes", "builds", "hit"] = "act"
    filled: bool = False  # tint the cells, where the picture shows none of them yet


@dataclass(frozen=True)
class Badge:
    """A few letters on a cell; with no text, the step's number."""

    cell: Cell
    text: str = ""
    small: bool = False  # in the cell's corner, leaving the tile visible


@dataclass(frozen=True)
class Ring:
    cell: Cell


@dataclass(frozen=True)
class Arrow:
    path: tuple[Cell, ...]


@dataclass(frozen=True)
class Ghost:
    """A tile painted where it will be."""

    cell: Cell
    code: str


@dataclass(frozen=True)
class PartBadge:
    """The step's number and colour on a Part beside the board."""

    key: str


@dataclass(frozen=True)
class Caption:
    """A short line above the board: key presses, points, the chance to win."""

    text: str


Mark = Area | Badge | Ring | Arrow | Ghost | PartBadge | Caption
