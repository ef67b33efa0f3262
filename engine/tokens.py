"""Rows of cells, however they are written → one table of tokens.

A *token* is what stands for one cell, in lower case: a letter, a number, a symbol or a word.
"""

import csv
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from gridsight.engine.grid import EMPTY

Table = list[list[str]]

BLANKS = frozenset({EMPTY, *"_-–—·□", "-1", "none", "null", "nan", "empty"})
# In the order of the letters that are drawn in them.
HUES = ("red", "blue", "yellow", "green", "purple", "cyan", "orange", "pink", "white", "brown")
WORDS = BLANKS | {*HUES, "black", "grey", "gray", "magenta", "violet", "true", "false"}
NUMBER = re.compile(r"(-?[0-9]{1,2})(?:\.0*)?(?:[eE]\+00)?")
DELIMITER = re.compile(r"[,;\t|]")
INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\ufeff\u200b\x1a"))


def plain(text: str) -> str:
    """Without what an editor's typography or an emoji keyboard adds."""
    return unicodedata.normalize("NFKC", text).translate(INVISIBLE)


@lru_cache(maxsize=512, typed=True)
def token(cell: str | float | None) -> str:
    word = plain(str(cell)).strip().lower()
    if number := NUMBER.fullmatch(word):
        return str(int(number[1]))
    return {"true": "1", "false": "0", "": EMPTY}.get(word, word)


def is_token(word: str) -> bool:
    return len(word) == 1 or word.lower() in WORDS or bool(NUMBER.fullmatch(word))


def words_of(row: str) -> list[str]:
    """What delimiters or spaces set apart. An empty field is an empty cell."""
    row = row.strip(" ").removeprefix("|").removesuffix("|")
    line = DELIMITER.sub(",", " ".join(row[: csv.field_size_limit()].splitlines()))
    fields = next(csv.reader([line]), [])
    return [word for field in fields for word in field.split() or [EMPTY]] or [EMPTY]


def symbols_of(row: str) -> list[str]:
    """The cells of a row: its words if each is a token, or else its characters."""
    words = words_of(row)
    if DELIMITER.search(row) and sum(word != EMPTY and is_token(word) for word in words) > 1:
        return words  # a longer field among them is a slip, to be named
    apart = all(map(is_token, words)) if len(words) > 1 else words[0].lower() in HUES
    return words if apart else list("".join(words))


def codes_of(row: str) -> list[str]:
    """The cells of a row in a game whose codes have several letters."""
    words = words_of(row)
    return words if len(words) > 1 else symbols_of(row)


def drawn(rows: Sequence[str], spaced: bool) -> Table:
    """Rows in which a space is an empty cell. If `spaced`, another may stand between cells."""
    placed = [dict(columns_of(row)) for row in rows]
    used = {column for row in placed for column in row}
    wide = any(width_of(symbol) > 1 for row in rows for symbol in row)
    pitch = 2 if (spaced or wide) and len({column % 2 for column in used}) == 1 else 1
    end = max(sum(map(width_of, row)) for row in rows)
    columns = range(min(used, default=0) % pitch, end, pitch)
    return [[token(row.get(column, EMPTY)) for column in columns] for row in placed]


def width_of(symbol: str) -> int:
    return 2 if unicodedata.east_asian_width(symbol) == "W" else 1


def columns_of(row: str) -> list[tuple[int, str]]:
    """Each symbol but the spaces, with the column in which a terminal shows it."""
    found, column = [], 0
    for symbol in row:
        if symbol != " ":
            found.append((column, symbol))
        column += width_of(symbol)
    return found


def has_gaps(rows: Sequence[str]) -> bool:
    """The rows are equally long only if their spaces count as cells."""
    return (
        len({len(row) for row in rows}) == 1
        and len({len(symbols_of(row)) for row in rows}) > 1
        and not any(DELIMITER.search(row) or BLANKS.intersection(row) for row in rows)
    )


def is_row(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(isinstance(cell, str | int | float | None) for cell in value)
    return isinstance(value, str)


def rows_of(value: object) -> list[Any] | None:
    """A list of rows, or one text with a line or a slash for each; None for anything else."""
    if isinstance(value, str):
        value = re.split(r"\r?\n|/", value.strip("\r\n"))
    if isinstance(value, list | tuple) and value and all(map(is_row, value)):
        return [plain(row) if isinstance(row, str) else row for row in value]
    return None


def table_of(rows: Sequence[Any], split: Callable[[str], list[str]] = symbols_of) -> Table:
    if all(isinstance(row, str) for row in rows) and " " in "".join(rows) and has_gaps(rows):
        return drawn(rows, spaced=True)
    return [list(map(token, split(row) if isinstance(row, str) else row)) for row in rows]
