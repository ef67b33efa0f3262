"""The text form: the game's name, the board's rows, then one `key: value` line for each key.

Reading forgives what people and spreadsheets add: titles, blank lines, separators and quotes.
"""

import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field

from gridsight.engine import limits
from gridsight.engine.decoding import load_json
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import EMPTY, Json

KEY = re.compile(r'[\s"]*([A-Za-z][A-Za-z_ ]*?)"?\s*[:=](.*)')
DELIMITER = re.compile(r"[,;\t|]")
PADDING = ' \t,;|"'
DECORATION = re.compile("[\\[\\]\"'`“”‘’\ufeff\u200b\x1a]")  # noqa: RUF001
RULE = re.compile(r"\s*(```\w*|\+[-+=]+\+|={3,}|sep=.)\s*")  # a code fence, a border, Excel's hint
WORD = re.compile(r"[^\W\d_]{3,}")
CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}")
ALSO_EMPTY = dict.fromkeys("_-·", EMPTY)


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
    keys: Json = field(default_factory=dict)
    key_lines: dict[str, Line] = field(default_factory=dict)

    def located(self, error: BadPosition) -> BadPosition:
        """The error with the line that caused it, where that is known."""
        if error.row is not None and error.row < len(self.rows):
            return self.rows[error.row].error(error)
        named = [line for key, line in self.key_lines.items() if str(error).startswith(f'"{key}"')]
        return named[0].error(error) if named else error


def sort_lines(text: str, names: frozenset[str] = frozenset()) -> Typed:
    """`names` are first lines, in lower case with no spaces, that are surely titles."""
    typed = Typed()
    for number, raw in enumerate(text.splitlines(), 1):
        line = Line(number, unicodedata.normalize("NFKC", raw).lstrip("\ufeff"))
        if len(line.text) > limits.LINE_LENGTH:
            raise line.error(f"it has over {limits.LINE_LENGTH:,} characters: type one row a line")
        if number > limits.LINES:
            raise line.error(f"the text has over {limits.LINES:,} lines: give one position")
        bare = DECORATION.sub("", line.text)
        if RULE.fullmatch(line.text) or not bare.strip(" "):
            continue
        if pair := KEY.fullmatch(line.text):
            add_key(typed, line, pair[1].strip().lower(), pair[2])
        elif not typed.rows and squashed(bare) in names:
            typed.titles.append(bare)
        else:
            typed.rows.append(Line(number, bare))
    if any(re.search(r"[.0_·-]", row.text) for row in typed.rows if not WORD.search(row.text)):
        # Empty cells are spelt out here, so empty fields are only a spreadsheet's padding.
        rows = [Line(row.number, unpadded(row.text)) for row in typed.rows]
        typed.rows = [row for row in rows if row.text.strip()]
    while len(typed.rows) > 1 and is_title(typed.rows[0], typed.rows[1:]):
        typed.titles.append(typed.rows.pop(0).text)
    return typed


def squashed(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def unpadded(text: str) -> str:
    return text.strip(PADDING) if DELIMITER.search(text) else text.rstrip()


def add_key(typed: Typed, line: Line, key: str, text: str) -> None:
    text = text.strip().rstrip(",;\t ")
    if not text.strip(PADDING):
        return  # a heading, such as "board:"
    try:
        value = load_json(text)
    except BadPosition as error:
        if text[0] in "[{":
            raise line.error(str(error).removeprefix("line 1, ")) from None
        value = text.strip(PADDING)
    if typed.keys.setdefault(key, value) != value:
        raise line.error(f'"{key}" is given twice: keep one')
    typed.key_lines[key] = line


def is_title(line: Line, below: list[Line]) -> bool:
    """Words, and not a row with a slip in it: dropping that would be a silent misread."""
    letters = squashed(line.text)
    if not WORD.search(line.text) or len(set(letters)) < 3:
        return False
    width = Counter(len(letters_of(row.text)) for row in below).most_common(1)[0][0]
    rows = [row.text for row in below if len(letters_of(row.text)) == width]
    known = set("".join(row.text for row in below if not CAPITALISED.search(row.text)).lower())
    foreign = sum(letter not in known for letter in letters) / len(letters)
    if CAPITALISED.search(line.text) and not any(map(CAPITALISED.search, rows)):
        return foreign > 0.3
    return foreign > 0.5 and len(letters_of(line.text)) != width


def letters_of(text: str) -> list[str]:
    """The cells of a row of one letter a cell."""
    return list("".join(words_of(text)))


def words_of(text: str) -> list[str]:
    """The cells of a row whose cells are set apart. An empty field is an empty cell."""
    text = text.strip(" ").removeprefix("|").removesuffix("|")
    words = [word for part in DELIMITER.split(text) for word in part.split() or [EMPTY]]
    return [ALSO_EMPTY.get(word, word) for word in words]


class Notation:
    """How a game's positions are typed. It needs only the JSON form."""

    def write(self, position: Json) -> str:
        rows = [row if isinstance(row, str) else " ".join(row) for row in position["board"]]
        rest = {key: value for key, value in position.items() if key not in ("game", "board")}
        keys = [f"{key}: {self.spell(key, v)}" for key, v in rest.items() if v is not None]
        return "\n".join([position["game"], *rows, *keys])

    def spell(self, key: str, value: object) -> str:
        plain = (
            isinstance(value, str) and value.isalpha() and value not in ("null", "true", "false")
        )
        return str(value) if plain else json.dumps(value)

    def cells(self, text: str) -> list[str]:
        return [ALSO_EMPTY.get(letter, letter) for letter in letters_of(text)]

    def read(self, typed: Typed) -> Json:
        if not typed.rows and "board" not in typed.keys:
            raise BadPosition("the text holds no board: type its rows, top row first")
        board = {"board": [self.cells(row.text) for row in typed.rows]} if typed.rows else {}
        return {**typed.keys, **board}


class WordNotation(Notation):
    """For games whose codes have several letters, so that cells must be set apart."""

    def cells(self, text: str) -> list[str]:
        words = words_of(text)
        return words if len(words) > 1 else super().cells(text)
