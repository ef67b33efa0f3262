"""What a placement pays. All points are estimates, fitted to logs or taken from public solvers."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

EMPTY_BOARD_BONUS = 300
AT_ONCE = range(33)  # regions cleared: a typed board may be full already


class Placement(NamedTuple):
    cells: int
    kept: int  # those of its cells that are still there afterwards
    regions: int  # the rows, columns and boxes that it clears
    empties: bool  # it leaves the board empty


def line_points(lines: int, combo: int) -> int:
    """What clearing `lines` at once pays in Block Blast, `combo` being the value afterwards."""
    unit = 10 if combo <= 5 else 15 if combo <= 10 else 20
    return combo * unit * (lines if lines < 2 else lines * (lines - 1))


@dataclass(frozen=True)
class ComboScoring:
    """Clears are multiplied by a combo, which lasts for as long as every tray clears a line."""

    has_combo: ClassVar[bool] = True
    multiplies: ClassVar[bool] = True
    banner_lag: ClassVar[int] = 1  # the app's "Combo N" banner shows this much less than the combo
    # As in TableScoring, at a combo of 1.
    clears: ClassVar[tuple[int, ...]] = tuple(line_points(n, 1) for n in AT_ONCE)
    streak: ClassVar[int] = 0
    pays_cleared_cells: ClassVar[bool] = True

    def score(self, placement: Placement, combo: int | None) -> tuple[int, int | None]:
        """The points, and the combo afterwards."""
        if not placement.regions:
            return placement.cells, combo
        combo = combo + placement.regions if combo else 1
        bonus = EMPTY_BOARD_BONUS * placement.empties
        return placement.cells + line_points(placement.regions, combo) + bonus, combo


@dataclass(frozen=True)
class TableScoring:
    """Clears pay by a table. The combo, if there is one, counts pieces in a row that clear."""

    multiplies: ClassVar[bool] = False
    banner_lag: ClassVar[int] = 0
    clears: tuple[int, ...]  # by the number of regions cleared at once
    streak: int = 0  # more, if the piece before cleared too
    pays_cleared_cells: bool = True  # a piece's cells pay a point each even if they vanish at once

    @property
    def has_combo(self) -> bool:
        return self.streak > 0

    def score(self, placement: Placement, combo: int | None) -> tuple[int, int | None]:
        """The points, and the combo afterwards."""
        points = placement.cells if self.pays_cleared_cells else placement.kept
        if placement.regions:
            points += self.clears[placement.regions] + (self.streak if combo else 0)
        if not self.has_combo:
            return points, None
        return points, (combo or 0) + 1 if placement.regions else 0
