"""One input → what `read`, `solve` and `batch` say of it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gridsight import api
from gridsight.engine.core import Plan, State
from gridsight.engine.decoding import is_text
from gridsight.engine.errors import BadFile
from gridsight.engine.grid import Json, name
from gridsight.files import IMAGE_SUFFIXES
from gridsight.games import GAMES
from gridsight.pixels import with_pixels
from gridsight.positions import parse

if TYPE_CHECKING:
    from gridsight.vision.picture import Pixels
    from gridsight.vision.reading import Reading


@dataclass(frozen=True)
class Request:
    """What the user asks for all inputs alike."""

    game: str | None = None
    box: tuple[int, ...] | None = None
    size: tuple[int, ...] | None = None
    options: Json = field(default_factory=dict)
    seconds: float | None = None
    threads: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Answer:
    file: str
    state: State
    reading: "Reading[Any] | None" = None  # None for a typed position
    plan: Plan[Any] | None = None
    assumed: str = ""  # of what was counted on from earlier pictures

    @property
    def sure(self) -> bool:
        return not self.reading or self.reading.sure

    def solved(self, request: Request, **watching: Any) -> "Answer":
        spend: Json = {"seconds": request.seconds, "threads": request.threads, "seed": request.seed}
        return replace(self, plan=api.solve(self.state, **spend, **watching))

    def to_json(self) -> Json:
        typed = [*self.state.warnings, *(self.plan.facts.get("warnings", []) if self.plan else [])]
        unseen = {"box": None, "doubtful": [], "warnings": typed}
        position = self.reading.to_json() if self.reading else self.state.to_json() | unseen
        position |= {"assumed": self.assumed} if self.assumed else {}
        if not self.plan:
            return {"file": self.file, **position}
        if not self.reading:
            return {"file": self.file, **position, "plan": self.plan.to_json()}
        plan = with_pixels(self.plan, self.reading.lattice, self.reading.parts)
        return {"file": self.file, **position, "plan": plan}


def read_as(image: "bytes | Pixels", request: Request) -> "Reading[Any]":
    return api.read(image, request.game, box=request.box, size=request.size, **request.options)


def understood(file: str, data: bytes, request: Request) -> Answer:
    """Read an image, or parse a position: the bytes decide which."""
    if not data or not is_text(data):
        reading = read_as(data, request)
        return Answer(file, reading.state, reading)
    if Path(file).suffix.lower() in IMAGE_SUFFIXES:
        raise BadFile("this is text, not an image: save or send the screenshot again")
    return Answer(file, parse(data, request.game, **request.options))


def summary(plan: Plan[Any], sure: bool) -> list[str]:
    """What the plan comes to. Of a board that may be misread, it promises nothing."""
    if sure:
        return GAMES[plan.start.game].summary(plan)
    found = "These moves are for the board" if plan.steps else "There is no move on the board"
    return [f"{found} as it was read: check it first."]


def failure(file: str, error: Exception) -> Json:
    return {"file": file, "error": str(error)}


def doubts(record: Json) -> list[str]:
    """All that an answer's JSON says is unsure, in words."""
    cells = [name(cell) for cell in record["doubtful"]]
    more = f" and {len(cells) - 4} more" if len(cells) > 4 else ""
    unsure = [f"unsure of {'; '.join(cells[:4])}{more}: check the board"] if cells else []
    return [*record["warnings"], *unsure]


def caveats(record: Json) -> list[str]:
    """Its doubts, and what it assumes."""
    return [*doubts(record), *filter(None, [record.get("assumed")])]
