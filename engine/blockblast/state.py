"""Block Blast's State and Move, and their JSON forms."""

from dataclasses import dataclass
from typing import ClassVar

from gridsight.engine import core, fields, limits
from gridsight.engine.blockblast.notation import TrayNotation
from gridsight.engine.blockblast.shapes import Piece, trimmed
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import EMPTY, Cell, Json, Rows, inside, size

SIDE = 8
SLOTS = 3
BLOCK = "#"
GOALS = ("score", "survive")
DEALER_NAMES = ("fair", "observed", "uniform")
SPELLINGS = dict.fromkeys("#x1*█■", BLOCK) | dict.fromkeys(".0o_-·□", EMPTY)
LEGEND = "# for a block and . for an empty cell"

Tray = tuple[Piece | None, ...]  # three slots from the left; None is a used one


@dataclass(frozen=True)
class State(core.State):
    game: ClassVar[str] = "blockblast"
    notation: ClassVar[TrayNotation] = TrayNotation()
    board: Rows = (EMPTY * SIDE,) * SIDE
    pieces: Tray | None = None  # None: no tray was seen
    combo: int | None = None  # None: not known. Points count from 0; a plan assumes that one runs
    cleared: bool = False  # this tray has already cleared a line
    goal: str = "score"
    targets: frozenset[Cell] = frozenset()  # cells that the player wants cleared
    dealer: str = "fair"

    def to_json(self) -> Json:
        tray = self.pieces and [piece and list(piece) for piece in self.pieces]
        optional = {
            "combo": self.combo,
            "cleared": self.cleared or None,
            "goal": None if self.goal == State.goal else self.goal,
            "targets": [list(cell) for cell in sorted(self.targets)] or None,
            "dealer": None if self.dealer == State.dealer else self.dealer,
        }
        given = {key: value for key, value in optional.items() if value is not None}
        return {"game": self.game, "board": list(self.board), "pieces": tray, **given}


@dataclass(frozen=True)
class Move:
    piece: int  # the slot
    at: Cell  # the top left corner of the piece's bounding box

    def to_json(self) -> Json:
        return {"piece": self.piece, "at": list(self.at)}


def from_json(position: Json) -> State:
    typed = fields.board(position, State.game, "".join(SPELLINGS), LEGEND)
    board = tuple("".join(SPELLINGS[code] for code in row) for row in typed)
    targets = frozenset(fields.cell(x, "a target") for x in fields.items(position, "targets"))
    for target in targets:
        if not inside(board, target):
            raise BadPosition(f"the target {fields.shown(target)} is off the board: count 0 to 7")
    return State(
        board=board,
        pieces=None if position.get("pieces") is None else tray_from_json(position),
        combo=None if position.get("combo") is None else fields.whole(position, "combo", 0),
        cleared=fields.flag(position, "cleared"),
        goal=fields.choice(position, "goal", State.goal, GOALS),
        targets=targets,
        dealer=fields.choice(position, "dealer", State.dealer, DEALER_NAMES),
    )


def tray_from_json(position: Json) -> Tray:
    slots = fields.items(position, "pieces")
    if len(slots) > SLOTS:
        raise BadPosition(f"the tray has {len(slots)} pieces: give at most {SLOTS}")
    slots += [None] * (SLOTS - len(slots))
    return tuple(piece_from_json(slot, f"piece {n}") for n, slot in enumerate(slots, 1))


def piece_from_json(value: object, what: str) -> Piece | None:
    if value is None or value == []:
        return None
    rows = fields.table(value, what)
    if unknown := [code for row in rows for code in row if code not in SPELLINGS]:
        raise BadPosition(f"{what} holds {fields.shown(unknown[0])}: use {LEGEND}")
    piece = trimmed([[SPELLINGS[code] for code in row] for row in rows])
    if piece and max(size(piece)) > limits.PIECE_SIDE:
        side = limits.PIECE_SIDE
        raise BadPosition(
            f"{what} is {len(piece)}×{len(piece[0])}: give a piece of at most {side}×{side} cells"
        )
    return piece


def claims(position: Json) -> bool:
    """It has a tray, or its board is spelt as ours are, but for a slip or two."""
    drawn = [code for code in str(position.get("board")).lower() if code not in "[]()', ."]
    ours = sum(code in SPELLINGS for code in drawn)
    return "pieces" in position or (bool(drawn) and ours >= 0.75 * len(drawn))


def move_from_json(move: Json) -> Move:
    if move.get("piece") is None:
        raise BadPosition('the move has no "piece": give its slot, from 0')
    return Move(fields.whole(move, "piece", 0, high=SLOTS - 1), fields.cell(move.get("at"), '"at"'))
