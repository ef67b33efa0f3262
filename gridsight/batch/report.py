"""results.csv and index.html. File names stay text in both."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import PurePath

from gridsight.answers import doubts
from gridsight.engine.grid import Json, counted
from gridsight.files import printable
from gridsight.games import title_of
from gridsight.templates import rendered

REPORTS = ("results.csv", "index.html")
STATUSES = ("failed", "unsure", "solved")
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")  # noqa: RUF001


@dataclass(frozen=True)
class Row:
    """One input, as a line of results.csv."""

    file: str
    status: str  # one of STATUSES
    game: str = ""
    moves: int | None = None
    points: int | None = None
    message: str = ""  # why it failed, or what is unsure
    label: str = ""  # "right" or "wrong: ...", where a label lies beside the image
    picture: str = ""  # its path in the output
    step_pictures: str = ""  # paths, with spaces between them
    closeup: str = field(default="", metadata={"csv": False})  # the board alone, for the sheet
    title: str = field(default="", metadata={"csv": False})  # of the game

    @classmethod
    def of(cls, record: Json, label: str = "") -> "Row":
        if "error" in record:
            picture = record.get("picture", "")
            return cls(
                record["file"], "failed", message=record["error"], label=label, picture=picture
            )
        unsure, plan = doubts(record), record["plan"]
        return cls(
            record["file"],
            "unsure" if unsure else "solved",
            record["game"],
            len(plan["steps"]),
            plan["points"],
            "; ".join(unsure),
            label,
            record["overlay"],
            " ".join(record["step_pictures"]),
            record.get("closeup", ""),
            title_of(record),
        )

    @property
    def name(self) -> str:
        return PurePath(self.file).name or self.file

    @property
    def plan(self) -> str:
        """In a few words. The points of an unsure reading would be a promise."""
        if not self.game:
            return ""
        points = f", {counted(self.points or 0, 'point')}" if self.status == "solved" else ""
        return f"{self.title}: {counted(self.moves or 0, 'move')}{points}"

    @property
    def urgency(self) -> tuple[bool, int]:
        """Failures, doubts and wrong readings sort first."""
        fine = self.status == "solved" and not self.label.startswith("wrong")
        return fine, STATUSES.index(self.status)


def tally(rows: Sequence[Row]) -> str:
    counts = Counter(row.status for row in rows)
    words = f"{counted(len(rows), 'file')}: " + ", ".join(
        f"{counts[s]} {s}" for s in STATUSES[::-1]
    )
    if labelled := [row for row in rows if row.label]:
        right = sum(row.label == "right" for row in labelled)
        silent = sum(row.label != "right" and row.status == "solved" for row in labelled)
        words += (
            f". Against their labels: {right} of {len(labelled)} right "
            f"({right / len(labelled):.1%}), {silent} wrong with no warning"
        )
    return words + "."


def reports(rows: Sequence[Row]) -> dict[str, bytes]:
    """Each report by its file's name. The CSV's byte order mark tells Excel that it is UTF-8."""
    return dict(zip(REPORTS, (table(rows).encode("utf-8-sig"), sheet(rows).encode()), strict=True))


def table(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    # Quoted, so that no spreadsheet starts a new cell at a semicolon in a name.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    columns = [column.name for column in fields(Row) if column.metadata.get("csv", True)]
    writer.writerow(columns)
    for row in rows:
        values = (getattr(row, column) for column in columns)
        writer.writerow([inert(x) if isinstance(x, str) else x for x in values])
    return text.getvalue()


def inert(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    return "'" * text.lstrip().startswith(FORMULA_STARTS) + printable(text)


def sheet(rows: Sequence[Row]) -> str:
    return rendered(
        "batch/sheet.html", tally=tally(rows), rows=sorted(rows, key=lambda r: r.urgency)
    )
