"""Bytes → text → JSON, within the limits, as any editor on any system saves them."""

import codecs
import json
import re
from typing import Any

from gridsight.engine import limits
from gridsight.engine.errors import BadPosition

TOO_LONG = f"the text is over {limits.TEXT_BYTES >> 20} MB: give one position at a time"
BYTE_ORDER_MARKS = {  # UTF-32's begins with UTF-16's, so it comes first
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")


def encoding_of(start: bytes) -> str:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    if len(start) >= 4 and not any(start[1:4:2]) and all(start[0:4:2]):
        return "utf-16-le"
    if len(start) >= 4 and not any(start[0:4:2]) and all(start[1:4:2]):
        return "utf-16-be"
    return "utf-8-sig"


def is_text(data: bytes) -> bool:
    start = data[:512].decode(encoding_of(data), errors="replace")
    return not CONTROL.search(start) and not data.startswith((b"\xff\xd8", b"\x89PNG"))


def decode(data: bytes) -> str:
    if len(data) > limits.TEXT_BYTES:
        raise BadPosition(TOO_LONG)
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def load_json(text: str) -> Any:
    depth = 0
    for token in STRING_OR_BRACKET.finditer(text):
        depth += {"[": 1, "{": 1, "]": -1, "}": -1}.get(token[0], 0)
        if depth > limits.NESTING:
            raise BadPosition(f"the JSON is nested over {limits.NESTING} deep: give one position")
    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise BadPosition(
            f"line {error.lineno}, column {error.colno}: the JSON is broken "
            f"({cause[0].lower()}{cause[1:]}): mend it there"
        ) from None
    except BadPosition:
        raise
    except ValueError:
        raise BadPosition("the JSON holds a number of thousands of digits: shorten it") from None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise BadPosition(f"the JSON gives {json.dumps(key[:40])} twice: keep one")
        found[key] = value
    return found
