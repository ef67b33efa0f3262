"""Trays as they are written: `pieces: ##/#. - ###`, drawings, matrices, or lists of cells."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

from gridsight.engine import limits
from gridsight.engine.blockblast.shapes import FAMILY_OF, trimmed
from gridsight.engine.errors import BadPosition, BadTable
from gridsight.engine.grid import EMPTY, Json, size
from gridsight.engine.notation import Legend, Notation, may_be_blank, translated, under_its_name
from gridsight.engine.text import Line, Typed
from gridsight.engine.tokens import (
    BLANKS,
    DELIMITER,
    Table,
    drawn,
    rows_of,
    symbols_of,
    table_of,
    words_of,
)

BLOCK = "#"
BLOCKS = frozenset("#x1*█■")
ALSO_EMPTY = frozenset("0o")  # beside any of BLOCKS
BOARD_ROWS = limits.BOARDS["blockblast"][0][0]
TRAY_NAMES = ("pieces", "shapes", "blocks", "tray")
SLOT_NAME = re.compile(r"(piece|shape|block)[ _]?[0-9]")


class TrayNotation(Notation):
    colours = BLOCKS

    def spell(self, key: str, value: object) -> str:
        if key == "pieces" and isinstance(value, list):
            return " ".join("/".join(piece or "-") for piece in value)
        return super().spell(key, value)

    def read(self, typed: Typed) -> Json:
        """What follows the board is its tray."""
        widths = [len(symbols_of(row.text)) for row in typed.rows]
        keyed = "board" in self.tabled(typed.keys)
        listed = (keyed or typed.lists) and max(widths, default=0) <= limits.PIECE_SIDE
        count = 0 if listed else BOARD_ROWS
        while 0 < count < len(widths) and widths[count] == widths[0]:
            count += 1
        first = int(not count and not keyed)
        board = replace(typed, rows=typed.rows[:count], lists=typed.lists[:first])
        position, lists = super().read(board), typed.lists[first:]
        spaced = any(len(words_of(row.text)) > 1 for row in board.rows)
        tray = [drawing(rows, spaced) for rows in blocks(typed.rows, count)]
        tray += lists[0] if len(lists) == 1 and is_tray(lists[0]) else lists
        if tray and "pieces" in position:
            raise BadPosition('"pieces" is given, and pieces follow the board: keep one of the two')
        return position | ({"pieces": tray} if tray else {})

    def tabled(self, position: Json) -> Json:
        slots = [
            position[key] for key in sorted(position, key=str) if SLOT_NAME.fullmatch(str(key))
        ]
        position = under_its_name(super().tabled(position), "pieces", TRAY_NAMES)
        if isinstance(typed := position.get("pieces"), str | int):
            return position | {"pieces": re.findall(r"[^\s,;|]+", str(typed))}
        return {"pieces": slots} | position if slots else position

    def assigned(self, tiles: list[str]) -> Legend:
        return dict.fromkeys(tiles, BLOCK)

    def likelihood(self, board: Table, position: Json) -> float:
        """A full row would have cleared."""
        return super().likelihood(board, position) * all(EMPTY in row for row in board)

    def interpret(self, board: Table, aside: list[str], position: Json) -> tuple[Legend, list[str]]:
        seen = {tile for row in board for tile in row}
        own = dict.fromkeys(BLOCKS, BLOCK)
        if "-1" not in seen and (seen & BLOCKS or not seen & BLANKS):
            own |= dict.fromkeys(ALSO_EMPTY if seen <= BLOCKS | BLANKS | ALSO_EMPTY else "0", EMPTY)
        blanked = translated(board, {tile: code for tile, code in own.items() if code == EMPTY})
        legend, warnings = super().interpret(blanked, aside, position)
        if seen - BLANKS == {"o"} and seen & BLANKS:
            warnings = ["o was read as a block: write # for a block and . for an empty cell"]
        return legend | own, warnings

    def respelt(self, position: Json) -> tuple[Json, list[str]]:
        position = self.tabled(position)
        own, warnings = super().respelt(position)
        slots, board = position.get("pieces"), rows_of(position.get("board"))
        if not isinstance(slots, list | tuple) or not board:
            return own, warnings
        rows = zip(board, own["board"], strict=True)
        known = {tile: code for typed, ours in rows for tile, code in zip(typed, ours, strict=True)}
        pieces = [self.piece(slot, known) for slot in slots]
        placed = [from_offsets(slot) for slot in slots]
        if all(piece or not slot for piece, slot in zip(placed, slots, strict=True)) and any(
            placed
        ):
            as_offsets = merit(placed) > merit(pieces)
            if as_offsets:
                warnings.append(
                    "the pieces were read as lists of [row, column] offsets: "
                    "draw them with # and . if that is wrong"
                )
            elif [*map(trimmed_slot, pieces)] != [*map(trimmed_slot, placed)]:
                warnings.append(
                    "the pieces could be matrices or lists of [row, column] offsets, and were read "
                    "as matrices: draw them with # and . to be sure"
                )
            pieces = placed if as_offsets else pieces
        return own | {"pieces": pieces}, warnings

    def piece(self, slot: Any, known: Legend) -> Any:
        """A piece is read by the board's tokens, where it uses them."""
        flat = isinstance(slot, list) and slot and all(type(cell) is int for cell in slot)
        if not (rows := rows_of([slot] if flat else slot)):
            return slot
        gaps = all(isinstance(row, str) for row in rows) and not any(map(spells_cells, rows))
        table = drawn(rows, spaced=False) if gaps else table_of(rows)
        width = max(map(len, table))
        seen = {tile for row in table for tile in row} - BLANKS
        blanks = {tile for tile in seen if known.get(tile, EMPTY) == EMPTY and may_be_blank(tile)}
        blanks |= {"o"} if known.get("o") == EMPTY or seen & BLOCKS else set()
        legend = self.legend(seen - blanks) | dict.fromkeys(BLOCKS, BLOCK)
        legend |= dict.fromkeys(BLANKS | blanks, EMPTY)
        return [row + [EMPTY] * (width - len(row)) for row in translated(table, legend)]


def spells_cells(row: str) -> bool:
    """Its cells are set apart, or its empty ones written out, so a space in it is no cell."""
    return bool(DELIMITER.search(row) or (" " in row.strip() and (BLANKS | {"0"}) & {*row}))


def drawing(rows: list[Line], spaced: bool) -> Table:
    texts = [row.text.rstrip() for row in rows]
    if any(map(spells_cells, texts)):
        table = table_of(texts)
        if len({*map(len, table)}) == 1 or all(map(DELIMITER.search, texts)):
            return table
    else:
        table = drawn(texts, spaced)
        columns = "".join(
            EMPTY if {*column} == {EMPTY} else BLOCK for column in zip(*table, strict=True)
        )
        if not any(" " in text.strip() for text in texts) or EMPTY not in columns.strip(EMPTY):
            return table
    raise BadTable(
        f"line {rows[-1].number}: this piece's rows do not line up: type . for its empty cells, "
        "and leave a blank line between pieces"
    )


def blocks(rows: list[Line], start: int) -> list[list[Line]]:
    """The rows from `start` on, split where they lie further apart than the board's do."""
    usual = min((b.number - a.number for a, b in pairwise(rows[:start])), default=1)
    found: list[list[Line]] = []
    for row in rows[start:]:
        if not found or row.number - found[-1][-1].number > usual:
            found.append([])
        found[-1].append(row)
    return found


def is_tray(value: list[Any]) -> bool:
    """It is a list of pieces, and not one piece."""
    rows = [row for slot in value if isinstance(slot, list) for row in slot]
    return any(isinstance(row, list) or (isinstance(row, str) and len(row) > 1) for row in rows)


def from_offsets(slot: Any) -> Table | None:
    """The piece whose cells these are, if they can be: different pairs, measured from the piece."""
    listed = [row for row in rows_of(slot) or () if not isinstance(row, str)]
    pairs = [row for row in table_of(listed) if re.fullmatch("-?[0-9] -?[0-9]", " ".join(row))]
    cells = {(int(pair[0]), int(pair[1])) for pair in pairs if len(pair) == 2}
    if not cells or len(cells) < len(slot):
        return None
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    if 0 not in rows or 0 not in columns:
        return None
    return [[BLOCK if (r, c) in cells else EMPTY for c in columns] for r in rows]


def trimmed_slot(piece: Table | None) -> tuple[str, ...] | None:
    return trimmed(piece) if piece else None


def merit(pieces: list[Any]) -> int:
    """A point for each known shape, and for each piece with no empty row or column round it."""
    shapes = [(trimmed(piece), piece) for piece in pieces if piece]
    return sum((shape in FAMILY_OF) + (size(shape or ()) == size(piece)) for shape, piece in shapes)
