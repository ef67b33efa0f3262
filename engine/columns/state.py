"""Columns' State and Move."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from string import ascii_lowercase
from typing import Any, ClassVar

from gridsight.engine import core
from gridsight.engine.columns.tables import BOMBS, LONGEST, START_SECONDS
from gridsight.engine.grid import EMPTY, Json, Rows
from gridsight.engine.notation import Notation

ROWS, COLUMNS = 13, 6


@dataclass(frozen=True)
class Settings:
    """What ColorFun's rules leave open. Each is an optional key of a position."""

    entry: int = 2  # the column in which a piece enters
    headroom: int = 1  # the top rows, in which a resting tile ends the game
    tile_points: int = 10  # times the step of the chain
    target_base: int = 20
    target_step: int = 5  # a level needs target_base + target_step × level tiles
    chain_seconds: int = 2  # Timer: extra for each step after the first
    level_seconds: int = 15
    piece_seconds: int = 2  # 0 where `elapse` charges a real clock
    first_counter: int = 20

    def target(self, level: int) -> int:
        return self.target_base + self.target_step * level


@dataclass(frozen=True)
class Falling:
    column: int
    row: int  # of its top tile; negative above the well
    tiles: str  # from the top; a bomb is "1", "2" or "3"

    @property
    def lowest(self) -> int:
        return self.row + len(self.tiles) - 1


class WellNotation(Notation):
    def beside(self, position: Json, respell: Callable[[Any], Any]) -> Json:
        def piece(value: Any) -> Any:
            if isinstance(value, dict):
                return value | {"tiles": piece(value.get("tiles"))}
            return value if str(value).strip() in BOMBS else respell(value)

        return {key: piece(position[key]) for key in ("falling", "next") if key in position}


@dataclass(frozen=True)
class State(core.State):
    game: ClassVar[str] = "columns"
    notation: ClassVar[Notation] = WellNotation()
    board: Rows = (EMPTY * COLUMNS,) * ROWS
    falling: Falling | None = None
    next: str | None = None
    earned: str | None = None  # a bomb that follows a piece which is not known yet
    colors: int = 6
    length: int = LONGEST  # of the pieces to come
    mode: str = "classic"
    level: int = 1
    removed: int = 0  # tiles toward this level's target
    seconds: float = START_SECONDS
    counter: int = Settings.first_counter
    bombs: bool = False
    settings: Settings = Settings()

    @property
    def target(self) -> int:
        return self.settings.target(self.level)

    @property
    def room(self) -> int:
        """The tallest column that does not end the game."""
        return len(self.board) - self.settings.headroom

    @property
    def piece(self) -> Falling | None:
        """The piece to play: the falling one, or else the next as it enters."""
        return self.falling or self.entering(self.next)

    @property
    def letters(self) -> set[str]:
        """The kinds of tile in sight."""
        seen = "".join((*self.board, self.falling.tiles if self.falling else "", self.next or ""))
        return set(seen).intersection(ascii_lowercase)

    @property
    def kinds(self) -> str:
        """The kinds of tile in play: those in sight, and the first letters that are free."""
        seen = self.letters
        free = [letter for letter in ascii_lowercase if letter not in seen]
        return "".join(sorted([*seen, *free[: max(0, self.colors - len(seen))]]))

    def entering(self, tiles: str | None) -> Falling | None:
        return Falling(self.settings.entry, 1 - len(tiles), tiles) if tiles else None

    def to_json(self) -> Json:
        position = {
            "game": self.game,
            "board": list(self.board),
            "falling": self.falling and dict(vars(self.falling)),
            "next": self.next,
            "colors": self.colors,
        }
        shown = {"timer": "seconds", "rising": "counter"}.get(self.mode)
        for key in ("earned", "mode", "level", "removed", "seconds", "counter", "bombs"):
            if getattr(self, key) != getattr(State, key) or key == shown:
                position[key] = getattr(self, key)
        if self.length != length_shown(self.falling, self.next):
            position["length"] = self.length
        if self.settings != State.settings:
            position |= {
                k: v for k, v in asdict(self.settings).items() if v != getattr(Settings, k)
            }
        return {key: value for key, value in position.items() if value is not None}


def length_shown(falling: Falling | None, coming: str | None) -> int:
    """The length of pieces, as those in sight tell it."""
    pieces = (coming, falling.tiles if falling else None)
    return next((len(piece) for piece in pieces if piece and piece.isalpha()), LONGEST)


@dataclass(frozen=True)
class Move:
    column: int
    tiles: str  # the order after cycling, from the top

    def to_json(self) -> Json:
        return {"column": self.column, "tiles": self.tiles}
