"""What the reader takes and returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic

from gridsight.engine import fields, limits
from gridsight.engine.core import S
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import Cell, Json
from gridsight.vision.geometry import Box, Lattice, Point
from gridsight.vision.picture import Picture, Pixels


@dataclass(frozen=True)
class Hint:
    """What the user says of the grid, where it cannot be found."""

    box: Box | None = None
    size: tuple[int, int] | None = None  # rows, columns


def checked_hint(
    picture: Picture, box: Sequence[float] | None, size: Sequence[int] | None, game: str | None
) -> Hint:
    """A Hint whose box lies mostly in the picture, and whose size a board can have."""
    if size is not None:
        most = max(max(high) for _, high in limits.BOARDS.values())
        if len(size) != 2 or not all(1 <= count <= most for count in size):
            raise BadPosition(f"the size {size} is no board's: give rows and columns, 1 to {most}")
        if game:
            fields.check_size(game, *size)
    rows_and_columns = None if size is None else (int(size[0]), int(size[1]))
    if box is None:
        return Hint(None, rows_and_columns)
    if len(box) != 4 or not all(abs(edge) < limits.NUMBER for edge in box):
        raise BadPosition(f"the box {box} is no box: give x0, y0, x1, y1 in pixels")
    (x0, x1), (y0, y1) = sorted(map(round, box[::2])), sorted(map(round, box[1::2]))
    across, down = min(x1, picture.width) - max(x0, 0), min(y1, picture.height) - max(y0, 0)
    if min(across, down) < limits.IMAGE_SIDE or across * down < 0.7 * (x1 - x0) * (y1 - y0):
        raise BadPosition(
            f"the box {x0},{y0},{x1},{y1} is too small, or not inside the image of "
            f"{picture.width}×{picture.height} pixels: give the grid's opposite corners"
        )
    return Hint((x0, y0, x1, y1), rows_and_columns)


@dataclass(frozen=True)
class Evidence:
    """Why one cell was read as it was."""

    samples: tuple[Point, ...]  # where it was sampled, in the image
    colour: tuple[int, int, int]  # its typical RGB
    ratio: float  # the share of its samples that differ from the background
    method: str  # what bears the network out: "ratio", else "HSV"; "network" if neither does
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
    other_games: tuple[str, ...] = ()  # games that the picture may show instead
    score: int | None = None  # as the screen shows it; None unless it was read with certainty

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
            **({} if self.score is None else {"score": self.score}),
            **({"other_games": list(self.other_games)} if self.other_games else {}),
        }
