"""What a reader returns. Each game's module has `read(picture, hint) -> Reading`, or raises NoBoard."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic

from engine.core import S
from engine.grid import Cell, Json
from vision.geometry import Box, Lattice, Point
from vision.picture import Pixels


@dataclass(frozen=True)
class Hint:
    """What the user says of the grid, where it cannot be found."""

    box: Box | None = None
    size: tuple[int, int] | None = None  # rows, columns


@dataclass(frozen=True)
class Evidence:
    """Why one cell was read as it was."""

    samples: tuple[Point, ...]  # where it was sampled, in the image
    colour: tuple[int, int, int]  # its typical RGB
    ratio: float  # the share of its samples that differ from the background
    method: str  # what decided, in a word or two: "ratio", "HSV", "colour", "shape"
    confidence: float  # 0 is a toss-up, 1 is certain


@dataclass(frozen=True, eq=False)
class Reading(Generic[S]):
    state: S
    image: Pixels = field(repr=False)
    lattice: Lattice  # as many rows and columns as the state's board
    evidence: Mapping[Cell, Evidence] = field(repr=False)
    doubtful: tuple[Cell, ...] = ()
    warnings: tuple[str, ...] = ()  # each says what is unsure and what to do
    # Where the things beside the board lie (tray pieces, a queue), by the key of their Part.
    parts: Mapping[str, Lattice] = field(default_factory=dict, repr=False)
    # Intermediate pictures by title, grey or RGB, of any size, for inspection.
    masks: Mapping[str, Pixels] = field(default_factory=dict, repr=False)
    # How surely the picture shows this game and no other: over 0.9 certain, under 0.5 unlikely.
    fit: float = 1.0
    other_games: tuple[str, ...] = ()  # games that the picture may show instead

    @property
    def box(self) -> Box:
        return self.lattice.box

    @property
    def sure(self) -> bool:
        return not self.doubtful and not self.warnings

    def to_json(self) -> Json:
        return {
            **self.state.to_json(),
            "box": list(self.box),
            "doubtful": [list(cell) for cell in self.doubtful],
            "warnings": list(self.warnings),
            **({"other_games": list(self.other_games)} if self.other_games else {}),
        }
