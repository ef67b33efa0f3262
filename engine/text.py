"""Typed text, sorted into titles, `key: value` lines and rows of cells.

It forgives what people, programs and spreadsheets add: blank lines, borders, quotes, brackets, a
line with the board's size, and the numbers of rows and columns.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, takewhile
from string import ascii_lowercase
from typing import Any

from gridsight.engine import limits
from gridsight.engine.decoding import load_json, load_literal
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import EMPTY, Json
from gridsight.engine.tokens import DELIMITER, WORDS, has_gaps, plain, symbols_of, words_of

KEY = re.compile(r'[\s"]*([A-Za-z][\w ]*?)"?\s*[:=](.*)', re.DOTALL)
DECLARATION = re.compile(r"[\w\s\[\]<>:,]*=(?=\s*[\[{])")  # such as `int board[9][9] =`
LITERAL = re.compile(r"""\s*[\w.]*\(?\s*[\[{(]""")  # such as `[` or `np.array([`
NEXT_ROW = re.compile(r"(?<=[\]})])[\s,]*(?=[\[{(])|\n")
PADDING = ' \t,;|"'
DECORATION = re.compile("[\\[\\]{}()\"'`“”‘’]")  # noqa: RUF001
# A code fence, a border, the line under a Markdown table's head, Excel's hint.
RULE = re.compile(r"\s*(```\w*|\+[-+=]+\+|={3,}|[─-╿]+|\|( ?:?-{3,}:? ?\|){2,}|sep=.)\s*")
WORD = re.compile(r"[^\W\d_]{3,}")
PROSE = re.compile(r"[^\W\d_]{4,}")  # longer than any code
CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}")
SIZE = re.compile(r"[\s,;]*[0-9]{1,3}(?:[\sx×,;]+[0-9]{1,9}){0,3}[\s,;]*")
LABEL = re.compile(r"[\s|]*([0-9]{1,2})(?:\s*[,;|:]|\s)(.*)")


@dataclass(frozen=True)
class Line:
    number: int
    text: str

    def error(self, message: object) -> BadPosition:
        return BadPosition(f"line {self.number}: {message}")


@dataclass
class Typed:
    """Typed text, sorted into its kinds of line."""

    titles: list[str] = field(default_factory=list)
    rows: list[Line] = field(default_factory=list)
    lists: list[list[Any]] = field(default_factory=list)  # of rows, given without a key
    keys: Json = field(default_factory=dict)
    key_lines: dict[str, Line] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def located(self, error: BadPosition) -> BadPosition:
        """The error with the line that caused it, where that is known."""
        if error.row is not None and error.row < len(self.rows):
            return self.rows[error.row].error(error)
        named = [line for key, line in self.key_lines.items() if str(error).startswith(f'"{key}"')]
        return named[0].error(error) if named else error


def sort_lines(text: str, names: Collection[str] = ()) -> Typed:
    """`names` are first lines, in lower case with no spaces, that are titles."""
    typed = Typed()
    lines = [line for line in statements(text) if not RULE.fullmatch(line.text)]
    loose = [line for line in lines if not add_key(typed, line)]
    alone = sum(bool(LITERAL.match(line.text)) for line in loose) == 1
    for line in loose:
        if listed := rows_listed(line, alone):
            typed.lists.append(listed)
        else:
            typed.rows += bare_rows(line)
    typed.rows = unpadded(typed.rows)
    while typed.rows and (is_name(typed.rows, names) or is_title(typed)):
        typed.titles.append(typed.rows.pop(0).text)
    for row in typed.rows:
        if "\ufffd" in row.text:
            raise row.error("it is not in UTF-8: save the file as UTF-8")
    drop_size(typed)
    drop_labels(typed)
    if has_gaps([row.text for row in typed.rows]):
        typed.warnings.append(
            "spaces were read as empty cells, and lines of nothing else were left out: "
            "type . for an empty cell"
        )
    return typed


def statements(text: str) -> Iterator[Line]:
    """The lines; those between a bracket and its match are one."""
    lines = plain(text).replace("│", "|").splitlines()
    if len(lines) > limits.LINES:
        raise BadPosition(f"the text has over {limits.LINES:,} lines: give one position")
    opened = [sum(map(line.count, "[{")) - sum(map(line.count, "]}")) for line in lines]
    start = 0
    while start < len(lines):
        ends = (end for end, depth in enumerate(accumulate(opened[start:]), start) if depth <= 0)
        end = next(ends, start) + 1
        yield Line(start + 1, "\n".join(lines[start:end]))
        start = end


def add_key(typed: Typed, line: Line) -> bool:
    """Say whether the line gives a key, or is a heading such as "board:"."""
    if not (pair := KEY.fullmatch(line.text)):
        return False
    key, text = pair[1].strip().lower(), pair[2].strip().rstrip(",;\t ")
    if not text.strip(PADDING):
        return True
    try:
        value = (load_literal if LITERAL.match(text) else load_json)(text)
    except BadPosition as error:
        if text[0] in "[{":
            raise line.error(str(error).removeprefix("line 1, ")) from None
        value = text.strip(PADDING + "'")
    if typed.keys.setdefault(key, value) != value:
        raise line.error(f'"{key}" is given twice: keep one')
    typed.key_lines[key] = line
    return True


def rows_listed(line: Line, alone: bool) -> list[Any]:
    """A list of rows. A list of strings is one row itself, unless it stands `alone`."""
    text = DECLARATION.sub("", line.text, 1) if DECLARATION.match(line.text) else line.text
    try:
        value = load_literal(text.rstrip(", ")) if LITERAL.match(text) else None
    except BadPosition:
        return []
    if not isinstance(value, list):
        return []
    strings = alone and all(isinstance(row, str) and len(row) > 1 for row in value)
    return value if strings or any(isinstance(row, list) for row in value) else []


def bare_rows(line: Line) -> Iterator[Line]:
    for offset, text in enumerate(line.text.split("\n")):
        for row in NEXT_ROW.split(text):
            listed = re.search(r"[\]})],\s*$", row)
            bare = Line(
                line.number + offset, DECORATION.sub("", row.rstrip(", ") if listed else row)
            )
            if len(row) > limits.LINE_LENGTH:
                raise bare.error(
                    f"it has over {limits.LINE_LENGTH:,} characters: type one row a line"
                )
            if bare.text.strip(" "):
                yield bare


def unpadded(rows: list[Line]) -> list[Line]:
    """Without a spreadsheet's column of remarks, and without empty fields that are no cells."""
    rows = [Line(row.number, without_remark(row.text)) for row in rows]
    cells = [row.text for row in rows if not is_prose(row.text)]
    filled = [text for text in cells if text.strip(PADDING)]
    spelt_out = any(re.search(r"[.0_·-]", text) for text in filled)
    fields = [words_of(text.rstrip(PADDING)) for text in filled]
    margin = len(cells) - len(filled) <= 3 and any(map(DELIMITER.search, filled))
    full = margin and len({*map(len, fields)}) == 1 and not any(EMPTY in row for row in fields)
    if not spelt_out and not full:
        return rows
    indent = min(len(text) - len(text.lstrip(",;\t")) for text in filled)
    return [
        Line(row.number, re.sub(rf"^[,;\t]{{0,{indent}}}", "", row.text).rstrip(PADDING))
        for row in rows
        if row.text.strip(PADDING)
    ]


def without_remark(text: str) -> str:
    *cells, last = DELIMITER.split(text)
    remark = len(cells) > 2 and is_prose(last) and not is_prose(cells[0])
    return text[: -len(last) - 1] if remark else text


def is_prose(text: str) -> bool:
    return not WORDS.issuperset(PROSE.findall(text.lower()))


def squashed(text: str) -> str:
    return re.sub(r"[\W_]", "", plain(text)).lower()


def is_name(rows: list[Line], names: Collection[str]) -> bool:
    """A name that is a number, as 1010 is, may be a row of a board as narrow."""
    word, widths = squashed(rows[0].text), {len(symbols_of(row.text)) for row in rows[:2]}
    return word in names and (not word.isdigit() or len(rows) == 1 or len(widths) > 1)


def is_title(typed: Typed) -> bool:
    """Words, and not a row with a slip in it: dropping that would be a silent misread."""
    line, *below = typed.rows
    letters = squashed(line.text)
    if not WORD.search(line.text) or len(set(letters)) < 3:
        return False
    if WORDS.issuperset(words_of(line.text.lower())):
        return False
    if not below:
        return bool(typed.lists) or any(isinstance(value, list) for value in typed.keys.values())
    width = Counter(len(symbols_of(row.text)) for row in below).most_common(1)[0][0]
    rows = [row.text for row in below if len(symbols_of(row.text)) == width]
    known = set("".join(row.text for row in below if not CAPITALISED.search(row.text)).lower())
    foreign = sum(letter not in known for letter in letters) / len(letters)
    if CAPITALISED.search(line.text) and not any(map(CAPITALISED.search, rows)):
        return foreign > 0.3
    return foreign > 0.5 and len(symbols_of(line.text)) != width


def shape(row: Line) -> tuple[int, int]:
    return len(words_of(row.text)), len(symbols_of(row.text))


def drop_size(typed: Typed) -> None:
    """Leave out first lines that give the rows and columns, and perhaps the colours."""
    for count in range(1, min(4, len(typed.rows))):
        head, rest = typed.rows[:count], typed.rows[count:]
        if not SIZE.fullmatch(said := " ".join(row.text for row in head)):
            return
        width = shape(rest[0])[1]
        board = [*takewhile(lambda row: shape(row)[1] == width, rest)]  # noqa: B023
        numbers = [int(number) for number in re.findall("[0-9]+", said)]
        if Counter([len(board), width]) - Counter(numbers * (2 if len(numbers) == 1 else 1)):
            continue
        if all(shape(row) != shape(board[0]) for row in head):
            typed.rows = rest
        elif count == 1:
            tiles = {tile for row in board for tile in symbols_of(row.text)}
            is_size = not tiles.issuperset(symbols_of(said)) or numbers[2:] == [len(tiles)]
            typed.rows = rest if is_size else typed.rows
            typed.warnings.append(
                f"line {head[0].number} could be the board's size or its top row, and was read as "
                f"{'its size' if is_size else 'a row'}: give the rows as a list to be sure"
            )
        return


def counts_up(labels: Sequence[str]) -> bool:
    """They are 0, 1, 2 …, or 1, 2, 3 …, or a, b, c …"""
    runs = [*map(str, range(len(labels)))], [*map(str, range(1, len(labels) + 1))]
    return len(labels) > 1 and [*labels] in (*runs, [*ascii_lowercase[: len(labels)]])


def drop_labels(typed: Typed) -> None:
    """Leave out the numbers of rows and columns: where both are given, or one cannot be tiles."""
    if len(typed.rows) < 3:
        return
    heads = symbols_of(typed.rows[0].text.lower().lstrip(PADDING))
    headed = counts_up(heads)
    body = typed.rows[headed:]
    labelled = [*takewhile(bool, (LABEL.fullmatch(row.text) for row in body))]
    labels = [match[1] for match in labelled if match]
    bare = [Line(row.number, m[2]) for row, m in zip(body, labelled, strict=False) if m]
    if counts_up(labels) or counts_up(labels[::-1]):
        if headed and len(heads) == shape(bare[0])[1]:
            typed.rows = bare + body[len(bare) :]
            return
        if not headed and are_no_tiles(labels, bare):
            typed.rows = bare + body[len(bare) :]
    elif headed and heads[0].isdigit() and are_no_tiles(heads, body):
        typed.rows = body


def are_no_tiles(labels: Sequence[str], rows: list[Line]) -> bool:
    return len(set(labels).difference(*(symbols_of(row.text) for row in rows))) > 2
