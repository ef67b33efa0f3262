"""How a game's positions are written, and what it takes another program's tokens to mean."""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from string import ascii_lowercase
from typing import Any, ClassVar

from gridsight.engine.decoding import JSON_WORDS
from gridsight.engine.errors import BadPosition, BadTable
from gridsight.engine.grid import EMPTY, Json
from gridsight.engine.text import Typed
from gridsight.engine.tokens import (
    BLANKS,
    HUES,
    WORDS,
    Table,
    is_row,
    plain,
    rows_of,
    symbols_of,
    table_of,
    token,
)

Legend = dict[str, str]  # token → the game's own code
BOARD_NAMES = ("board", "grid", "matrix", "field", "cells", "tiles", "state")


def kind_of(tile: str) -> str | None:
    """A program writes all its tiles as one kind of token. None for one that is no tile."""
    if re.fullmatch("[0-9]+", tile):
        return "number"
    if len(tile) > 1:
        return "word" if tile in WORDS else None
    return "letter" if tile.isalpha() else None if tile in "?\ufffd" else "symbol"


def name_of(tile: str) -> list[str]:
    return (unicodedata.name(tile, "") if len(tile) == 1 else tile).lower().split()


def may_be_blank(tile: str) -> bool:
    return tile == "0" or not {"black", "white"}.isdisjoint(name_of(tile))


def under_its_name(position: Json, key: str, names: tuple[str, ...]) -> Json:
    """The position with `key`, if it has a list of rows under another name for that."""
    others = (value for name, value in position.items() if str(name).lower().endswith(names))
    found = [rows for rows in others if isinstance(rows, list) and rows and is_table(rows)]
    return position if key in position or len(found) != 1 else position | {key: found[0]}


def is_table(rows: list[Any]) -> bool:
    lists = all(isinstance(row, list | None) for row in rows)
    return lists or (all(isinstance(row, str) for row in rows) and len({*map(len, rows)}) == 1)


class Notation:
    """This one is for a game of colours, one letter a cell. A game overrides what differs."""

    colours: ClassVar[Collection[str]] = frozenset(ascii_lowercase)
    hues: ClassVar[Mapping[str, str]] = dict(zip(HUES, ascii_lowercase, strict=False))
    spare: ClassVar[str] = ascii_lowercase  # the codes for tokens that name no hue

    def write(self, position: Json) -> str:
        rows = [row if isinstance(row, str) else " ".join(row) for row in position["board"]]
        rest = {key: value for key, value in position.items() if key not in ("game", "board")}
        keys = [f"{key}: {self.spell(key, v)}" for key, v in rest.items() if v is not None]
        return "\n".join([position["game"], *rows, *keys])

    def spell(self, key: str, value: object) -> str:
        word = isinstance(value, str) and value.isidentifier() and value not in JSON_WORDS
        return str(value) if word else json.dumps(value)

    def read(self, typed: Typed) -> Json:
        """The position that typed text gives, with its tokens as they were typed."""
        rows = [row.text for row in typed.rows]
        boards = [*([rows[0] if len(rows) == 1 else rows] if rows else []), *typed.lists]
        if len(boards) > 1:
            raise BadTable("the text holds more than one board: give one position at a time")
        position = self.tabled(typed.keys | ({"board": boards[0]} if boards else {}))
        if "board" not in position:
            raise BadTable("the text holds no board: type its rows, top row first")
        return position

    def tabled(self, position: Json) -> Json:
        """With the board as a table of tokens. One that is no list of rows is left to `fields`."""
        if "grid_width" not in position:  # a level file's grid is flat
            position = under_its_name(position, "board", BOARD_NAMES)
        rows = rows_of(position.get("board"))
        return position | {"board": table_of(rows, self.cells)} if rows else position

    def cells(self, row: str) -> list[str]:
        return symbols_of(row)

    def specials(self, position: Json) -> Collection[str]:
        """The game's codes that are no colours."""
        return ()

    def beside(self, position: Json, respell: Callable[[Any], Any]) -> Json:
        """The keys that hold tiles beside the board, each row of tiles put through `respell`."""
        return {}

    def likelihood(self, board: Table, position: Json) -> float:
        """How well a reading of the board suits the rules: 0 if no game looks like that."""
        return sum(row.count(EMPTY) for row in board)

    def respelt(self, position: Json) -> tuple[Json, list[str]]:
        """The position in the game's own codes, and what had to be guessed.

        A token that has no meaning stays, so that the game names its cell.
        """
        position = self.tabled(position)
        if not (board := rows_of(position.get("board"))):
            return position, []
        aside: list[str] = []
        self.beside(position, lambda tiles: aside.extend(self.tiles(tiles)))
        legend, warnings = self.interpret(board, aside, position)

        def respell(tiles: Any) -> Any:
            found = self.tiles(tiles)
            return "".join(legend.get(tile, tile) for tile in found) if found else tiles

        own = {"board": translated(board, legend)} | self.beside(position, respell)
        return position | own, warnings

    def tiles(self, value: Any) -> list[str]:
        if type(value) is int or (isinstance(value, str) and value.strip()):
            value = symbols_of(plain(str(value)))
        return list(map(token, value)) if isinstance(value, list | tuple) and is_row(value) else []

    def interpret(self, board: Table, aside: list[str], position: Json) -> tuple[Legend, list[str]]:
        """Where nothing is plainly an empty cell, the rules say whether 0, black or white is."""
        seen = {tile for row in board for tile in row}
        tiles = seen.union(aside) - BLANKS - {*self.specials(position)}
        plain_blanks = dict.fromkeys(BLANKS, EMPTY)
        if tiles.issubset(self.colours):
            return plain_blanks, []
        if seen & BLANKS:
            return self.legend(tiles) | plain_blanks, []
        legends = {
            blank: self.legend(tiles - {blank}) | plain_blanks | {blank: EMPTY}
            for blank in (EMPTY, *sorted(filter(may_be_blank, tiles & seen)))
        }
        odds = {b: self.likelihood(translated(board, legends[b]), position) for b in legends}
        best, *others = sorted(odds, key=lambda blank: (-odds[blank], blank == EMPTY))
        if best == EMPTY and not odds[best] and legends[best].keys() >= tiles:
            raise BadPosition("the board has no empty cell: write each as ., 0 or -1")
        if not others or not odds[others[0]]:
            return legends[best], []
        doubt = others[0] if best == EMPTY else best
        taken = "a tile" if best == EMPTY else "an empty cell"
        return legends[best], [
            f"{doubt} could be a tile or an empty cell, and was read as {taken}: "
            "write letters for tiles and . for empty cells to be sure"
        ]

    def legend(self, tiles: set[str]) -> Legend:
        """A code for each token that is not ours; none where they are a slip among ours."""
        foreign = sorted(tiles.difference(self.colours), key=lambda tile: (len(tile), tile))
        kinds = {kind_of(tile) for tile in tiles}
        if len(kinds) > 1 or None in kinds or (kinds != {"number"} and len(foreign) < len(tiles)):
            return {}
        return self.assigned(foreign)

    def assigned(self, tiles: list[str]) -> Legend:
        by_code = {self.hues[w]: t for t in tiles for w in name_of(t) if w in self.hues}
        legend = {tile: code for code, tile in by_code.items()}
        free: Iterable[str] = (code for code in self.spare if code not in legend.values())
        return legend | dict(zip([t for t in tiles if t not in legend], free, strict=False))


def translated(table: Table, legend: Legend) -> Table:
    return [[legend.get(tile, tile) for tile in row] for row in table]
