"""Block Blast and its siblings: each is a size, regions that clear, shapes and a scoring."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from gridsight.engine.blockblast.scoring import AT_ONCE, ComboScoring, TableScoring
from gridsight.engine.blockblast.shapes import FAMILIES, Piece, orientations
from gridsight.engine.grid import EMPTY, Cell, Rows

Region = tuple[Cell, ...]


@dataclass(frozen=True, eq=False)
class Preset:
    name: str
    title: str
    side: int
    weights: Mapping[str, int]  # of each family of shapes, shared by its orientations
    scoring: ComboScoring | TableScoring
    box: int = 0  # the side of the boxes that clear as rows and columns do; 0 for none
    goal: str = "survive"  # where a position gives none

    @cached_property
    def empty(self) -> Rows:
        return (EMPTY * self.side,) * self.side

    @cached_property
    def regions(self) -> dict[str, Region]:
        """What clears when it is full, by name: the rows, the columns, then the boxes."""
        span = range(self.side)
        found = {f"row {r + 1}": tuple((r, c) for c in span) for r in span}
        found |= {f"column {c + 1}": tuple((r, c) for r in span) for c in span}
        starts, inside = span[:: self.box] if self.box else (), range(self.box)
        boxes = [
            tuple((top + r, left + c) for r in inside for c in inside)
            for top in starts
            for left in starts
        ]
        return found | {f"box {number}": box for number, box in enumerate(boxes, 1)}

    @cached_property
    def chances(self) -> dict[Piece, float]:
        """Each shape's chance under the `observed` dealer."""
        total = sum(self.weights.values())
        return {
            shape: weight / total / len(orientations(FAMILIES[family]))
            for family, weight in self.weights.items()
            for shape in orientations(FAMILIES[family])
        }

    @cached_property
    def shapes(self) -> tuple[Piece, ...]:
        return tuple(self.chances)


# Counts among 978 logged pieces of the real app (github.com/Kucze3205/ReinforcmentBlockBlast).
BLOCK_BLAST = Preset(
    "blockblast",
    "Block Blast",
    side=8,
    weights={
        "L": 141, "bar of 4": 135, "2×3": 116, "2×2": 100, "T": 89, "S": 79, "bar of 2": 60,
        "bar of 5": 58, "bar of 3": 56, "3×3": 53, "small corner": 33, "big corner": 32,
        "single cell": 13, "diagonal of 2": 7, "diagonal of 3": 6,
    },
    scoring=ComboScoring(),
    goal="score",  # the app seldom deals a tray that does not fit
)  # fmt: skip

WOODOKU = Preset(
    "woodoku",
    "Woodoku",
    side=9,
    box=3,
    weights={
        "L": 8, "small corner": 4, "T": 4, "S": 4, "big T": 4, "U": 4, "big corner": 4,
        "bar of 2": 2, "bar of 3": 2, "bar of 4": 2, "bar of 5": 2, "diagonal of 2": 2,
        "diagonal of 3": 2, "single cell": 1, "2×2": 1, "plus": 1,
    },
    scoring=TableScoring(
        tuple(n * (18 if n <= 2 else 36 if n <= 4 else 54 if n <= 7 else 72) for n in AT_ONCE),
        streak=9,
        pays_cleared_cells=False,
    ),
)  # fmt: skip

TEN_TEN = Preset(
    "1010",
    "1010!",
    side=10,
    weights={
        "single cell": 2, "bar of 2": 6, "bar of 3": 6, "bar of 4": 4, "bar of 5": 4,
        "small corner": 8, "big corner": 4, "2×2": 6, "3×3": 2,
    },
    scoring=TableScoring(tuple(5 * n * (n + 1) for n in AT_ONCE)),
)  # fmt: skip

PRESETS = {preset.name: preset for preset in (BLOCK_BLAST, WOODOKU, TEN_TEN)}
BY_SIDE = {preset.side: preset for preset in reversed(PRESETS.values())}  # the first of each size
