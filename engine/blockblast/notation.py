"""Typed trays: `pieces: ##/#. - ###`, or the pieces under the board with blank lines between."""

import re
from dataclasses import replace
from itertools import pairwise

from gridsight.engine import limits
from gridsight.engine.grid import Json
from gridsight.engine.text import Line, Notation, Typed

BOARD_ROWS = limits.BOARDS["blockblast"][0][0]
SEPARATED = re.compile(r"\S[\s,;|]+\S")


class TrayNotation(Notation):
    def spell(self, key: str, value: object) -> str:
        if key == "pieces" and isinstance(value, list):
            return " ".join("/".join(piece or "-") for piece in value)
        return super().spell(key, value)

    def read(self, typed: Typed) -> Json:
        count = BOARD_ROWS
        while count < len(typed.rows) and self.too_wide_for_piece(typed.rows, count):
            count += 1
        position = super().read(replace(typed, rows=typed.rows[:count]))
        if "pieces" in position:
            if typed.rows[count:]:
                raise typed.rows[count].error('"pieces" is given too: keep one of the two')
            if not isinstance(position["pieces"], list | None):
                slots = re.findall(r"[^\s,;|]+", str(position["pieces"]))
                position["pieces"] = [slot.split("/") for slot in slots]
        elif typed.rows[count:]:
            spaced = any(SEPARATED.search(row.text) for row in typed.rows[:count])
            position["pieces"] = [self.piece(rows, spaced) for rows in blocks(typed.rows, count)]
        return position

    def too_wide_for_piece(self, rows: list[Line], index: int) -> bool:
        return len(self.cells(rows[index].text)) == len(self.cells(rows[0].text))

    def piece(self, rows: list[Line], spaced: bool) -> list[list[str]]:
        cells = [self.cells(row.text) for row in rows]
        indents = [len(row.text) - len(row.text.lstrip(" ")) for row in rows]
        for row, own, indent in zip(rows, cells, indents, strict=True):
            apart = re.search(
                r"\S\s{2,}\S|[^\s,;|]{2}\s" if spaced else SEPARATED, row.text.strip()
            )
            if apart or len(own) != len(cells[0]) or indent != indents[0]:
                raise row.error(
                    "this piece's rows do not line up: type . for its empty cells, "
                    "and leave a blank line between pieces"
                )
        return cells


def blocks(rows: list[Line], start: int) -> list[list[Line]]:
    """The rows from `start` on, split where they lie further apart than rows usually do."""
    usual = min(below.number - above.number for above, below in pairwise(rows))
    found = [[rows[start]]]
    for above, row in pairwise(rows[start:]):
        if row.number - above.number > usual:
            found.append([])
        found[-1].append(row)
    return found
