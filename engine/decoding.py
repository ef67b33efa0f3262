"""Bytes → text → a value, from JSON or from a literal in a program's source."""

import ast
import json
import re
from typing import Any

from gridsight.engine import limits
from gridsight.engine.errors import BadPosition

TOO_LONG = f"the text is over {limits.TEXT_BYTES >> 20} MB: give one position at a time"
STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
MISSING_COMMA = re.compile(r"""(?<=[\w.\]'"])\s+(?=[\w\['"-])""")  # as NumPy prints an array
JSON_WORDS = {"true": True, "false": False, "null": None}


def text_of(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def is_text(data: bytes) -> bool:
    return not CONTROL.search(text_of(data[:512]))


def decode(data: bytes) -> str:
    if len(data) > limits.TEXT_BYTES:
        raise BadPosition(TOO_LONG)
    return text_of(data)


def check_nesting(text: str) -> None:
    depth = 0
    for token in STRING_OR_BRACKET.finditer(text):
        depth += {"[": 1, "{": 1, "]": -1, "}": -1}.get(token[0], 0)
        if depth > limits.NESTING:
            raise BadPosition(f"the JSON is nested over {limits.NESTING} deep: give one position")


def load_json(text: str) -> Any:
    check_nesting(text)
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


def load_literal(text: str) -> Any:
    """JSON, or lists and dicts as Python, NumPy, JavaScript or C write them. Nothing is run."""
    try:
        return load_json(text)
    except BadPosition as error:
        check_nesting(text)
        source = text if "," in text else MISSING_COMMA.sub(",", text)
        try:
            return value_of(ast.parse(source.strip().rstrip(";"), mode="eval").body)
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            raise error from None


def value_of(node: ast.expr | None, depth: int = 0) -> Any:
    """Like `ast.literal_eval`, but a name is its text, and `array(rows)` its rows."""
    if node is None or depth > limits.NESTING:
        raise ValueError
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [value_of(item, depth + 1) for item in items]
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return without_repeats(
                [(str(value_of(key, depth + 1)), value_of(v, depth + 1)) for key, v in pairs]
            )
        case ast.Name(word) | ast.Attribute(attr=word):
            return JSON_WORDS.get(word, word)
        case ast.Call(args=[ast.List() as rows, *_]):
            return value_of(rows, depth)
    return json.loads(json.dumps(ast.literal_eval(node)))


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise BadPosition(f"the JSON gives {json.dumps(key[:40])} twice: keep one")
        found[key] = value
    return found
