"""Checked access to the keys of a position. Whatever the JSON holds, only BadPosition comes out.

A key that is missing or null takes its default.
"""

import json
from collections.abc import Callable, Collection
from typing import Any

from gridsight.engine import limits
from gridsight.engine.errors import BadPosition, BadTable
from gridsight.engine.grid import Cell, Json, Rows, counted, name


def shown(value: object) -> str:
    """A user's value, short and printable, for a message."""
    text = json.dumps(value, default=repr, ensure_ascii=False, skipkeys=True)
    text = "".join(letter if letter.isprintable() else "?" for letter in text)
    return text if len(text) <= 40 else text[:37] + "..."


def whole(position: Json, key: str, default: int, low: int = 0, high: int = limits.NUMBER) -> int:
    value = position.get(key)
    if value is None:
        return default
    if isinstance(value, str) and value.isascii() and value.removeprefix("-").isdigit():
        value = int(value) if len(value) < 20 else value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not low <= value <= high:
        raise BadPosition(f'"{key}" is {shown(value)}: give a whole number from {low} to {high:,}')
    return value


def flag(position: Json, key: str, default: bool = False) -> bool:
    value = position.get(key)
    if value is None:
        return default
    word = str(value).lower() if isinstance(value, int | str) else ""
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise BadPosition(f'"{key}" is {shown(value)}: give true or false')
    return word in ("true", "yes", "on", "1")


def choice(position: Json, key: str, default: str, choices: Collection[str]) -> str:
    value = position.get(key)
    if value is None:
        return default
    if not isinstance(value, str) or value.strip().lower() not in choices:
        raise BadPosition(f'"{key}" is {shown(value)}: give one of {", ".join(choices)}')
    return value.strip().lower()


def cell(value: object, what: str) -> Cell:
    """A [row, column] pair; whether it lies on the board is the caller's question."""
    match value:
        case [int(r), int(c)] if not isinstance(r, bool) and not isinstance(c, bool):
            return r, c
    raise BadPosition(f"{what} is {shown(value)}: give a cell as [row, column], from 0")


def items(position: Json, key: str) -> list[Any]:
    value = position.get(key)
    if value is None:
        return []
    if not isinstance(value, list | tuple):
        raise BadPosition(f'"{key}" is {shown(value)}: give a list')
    return list(value)


def table(value: object, what: str) -> list[list[str]]:
    """Rows of equal length, each given as a string or as a list of codes; in lower case."""
    if not isinstance(value, list | tuple) or not value:
        raise BadTable(f"{what} is {shown(value)}: give a list of rows, top row first")
    rows = []
    for r, row in enumerate(value):
        if not isinstance(row, str | list | tuple) or any(type(x) not in (str, int) for x in row):
            raise BadTable(f"row {r + 1} of {what} is {shown(row)}: give its cells as text")
        rows.append([str(code).lower() for code in row])
    lengths = [len(row) for row in rows]
    usual = max(dict.fromkeys(lengths), key=lengths.count)
    for r, length in enumerate(lengths):
        if length != usual:
            raise BadTable(
                f"row {r + 1} of {what} has {counted(length, 'cell')} where others have {usual}: "
                "make all rows the same length, with . for an empty cell",
                row=r if what == "the board" else None,
            )
    return rows


def board_cells(position: Json, game: str, known: Callable[[str], bool], legend: str) -> list[Rows]:
    """The board, within the game's limits, of known codes. `legend` says what may be used."""
    if "board" not in position:
        raise BadTable('the position has no "board": give its rows, top row first')
    rows = table(position["board"], "the board")
    check_size(game, len(rows), len(rows[0]))
    for r, row in enumerate(rows):
        for c, code in enumerate(row):
            if not known(code):
                raise BadPosition(f"{name((r, c))} holds {shown(code)}: use {legend}", row=r)
    return [tuple(row) for row in rows]


def board(position: Json, game: str, letters: str, legend: str) -> Rows:
    """A board of one letter a cell."""
    return tuple(map("".join, board_cells(position, game, set(letters).__contains__, legend)))


def check_size(game: str, rows: int, columns: int) -> None:
    low, high = limits.BOARDS[game]
    if not (low[0] <= rows <= high[0] and low[1] <= columns <= high[1]):
        allowed = f"{low[0]}×{low[1]}" + ("" if low == high else f" to {high[0]}×{high[1]}")
        raise BadPosition(
            f"the board has {counted(rows, 'row')} and {counted(columns, 'column')}: "
            f"give one of {allowed} (rows × columns)"
        )
