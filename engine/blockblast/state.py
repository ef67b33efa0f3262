"""The State and the Move of Block Blast and its siblings."""

from dataclasses import dataclass
from typing import ClassVar

from gridsight.engine import core
from gridsight.engine.blockblast.notation import TrayNotation
from gridsight.engine.blockblast.presets import BLOCK_BLAST, BY_SIDE, PRESETS, Preset
from gridsight.engine.blockblast.shapes import Piece
from gridsight.engine.grid import Cell, Json, Rows

SLOTS = 3
BLOCK = "#"
GOALS = ("score", "survive")
DEALER_NAMES = ("fair", "observed", "uniform")

Tray = tuple[Piece | None, ...]  # three slots from the left; None is a used one
Gems = frozenset[Cell]


@dataclass(frozen=True)
class State(core.State):
    game: ClassVar[str] = "blockblast"
    notation: ClassVar[TrayNotation] = TrayNotation()
    board: Rows = BLOCK_BLAST.empty
    pieces: Tray | None = None  # None: no tray was seen
    combo: int | None = None  # None: not known. Points count from 0; a plan assumes that one runs
    cleared: bool = False  # this tray has already cleared a line
    goal: str = ""  # if none is given, the preset's
    targets: Gems = frozenset()  # cells that the player wants cleared
    dealer: str = "fair"
    rules: str = ""  # the preset's name; if none is given, the board's size sets it
    piece_targets: tuple[Gems, ...] = (frozenset(),) * SLOTS  # as cells of each slot's piece

    def __post_init__(self) -> None:
        if not self.rules:
            object.__setattr__(self, "rules", BY_SIDE[len(self.board)].name)
        if not self.goal:
            object.__setattr__(self, "goal", self.preset.goal)

    @property
    def preset(self) -> Preset:
        return PRESETS[self.rules]

    @property
    def banner(self) -> int | None:
        """The number in the game's "Combo N"; 0 while it shows none."""
        return self.combo and max(0, self.combo - self.preset.scoring.banner_lag)

    @property
    def gems(self) -> int:
        """How many are left to collect, on the board and in the tray."""
        return len(self.targets) + sum(map(len, self.piece_targets))

    @property
    def aim(self) -> str:
        """The goal in effect. A level with gems is won by them, so its points do not matter."""
        return "survive" if self.gems else self.goal

    @property
    def plays_for_combo(self) -> bool:
        return self.aim == "score" and self.preset.scoring.multiplies

    def to_json(self) -> Json:
        tray = self.pieces and [piece and list(piece) for piece in self.pieces]
        carried = [listed(gems) for gems in self.piece_targets]
        optional = {
            "rules": None if self.preset is BLOCK_BLAST else self.rules,
            "combo": self.combo,
            "cleared": self.cleared or None,
            "goal": None if self.goal == self.preset.goal == GOALS[0] else self.goal,
            "targets": listed(self.targets) or None,
            "piece_targets": carried if any(carried) else None,
            "dealer": None if self.dealer == State.dealer else self.dealer,
        }
        given = {key: value for key, value in optional.items() if value is not None}
        return {"game": self.game, "board": list(self.board), "pieces": tray, **given}


def listed(gems: Gems) -> list[list[int]]:
    return [list(cell) for cell in sorted(gems)]


@dataclass(frozen=True)
class Move:
    piece: int  # the slot
    at: Cell  # the top left corner of the piece's bounding box

    def to_json(self) -> Json:
        return {"piece": self.piece, "at": list(self.at)}
