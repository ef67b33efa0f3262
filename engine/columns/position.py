"""Positions and moves from JSON."""

import re
from dataclasses import replace
from string import ascii_lowercase

from gridsight.engine import fields, limits
from gridsight.engine.columns.state import Falling, Move, Settings, State, length_shown
from gridsight.engine.columns.tables import BOMBS, LEVELS, LONGEST, MODES, RUN, START_SECONDS
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import EMPTY, Json, Rows, name, size

LEGEND = "a letter for each kind of tile and . for an empty cell"
OWN_KEYS = ("falling", "bombs", "counter", "removed")
CLOCK = r"(?:([0-9]{1,4}):)?([0-9]{1,7}(?:\.[0-9]{1,9})?)"


def from_json(position: Json) -> State:
    board = fields.board(position, State.game, ascii_lowercase + EMPTY, LEGEND)
    settings = settings_from_json(position, board)
    falling = falling_from_json(position.get("falling"), board, settings)
    coming = piece_from_json(position.get("next"), '"next"')
    first = settings.first_counter
    state = State(
        board=board,
        falling=falling,
        next=coming,
        earned=fields.choice({"earned": as_text(position.get("earned"))}, "earned", "", BOMBS)
        or None,
        length=fields.whole(position, "length", length_shown(falling, coming), 1, LONGEST),
        mode=fields.choice(position, "mode", State.mode, MODES),
        level=fields.whole(position, "level", 1, 1, LEVELS),
        removed=fields.whole(position, "removed", 0),
        seconds=clock_from_json(position.get("seconds")),
        counter=fields.whole(position, "counter", first, -limits.NUMBER, first),
        bombs=fields.flag(position, "bombs"),
        settings=settings,
    )
    seen = len(state.letters)
    if seen > limits.COLOURS:
        raise BadPosition(f"the position has {seen} kinds of tile: use at most {limits.COLOURS}")
    colors = fields.whole(position, "colors", State.colors, RUN, limits.COLOURS)
    return replace(state, colors=max(colors, seen))


def settings_from_json(position: Json, board: Rows) -> Settings:
    rows, columns = size(board)
    bounds = {
        "entry": (0, columns - 1),
        "headroom": (1, rows - LONGEST),
        "tile_points": (1, 1000),
        "target_base": (1, limits.NUMBER // 2),
        "first_counter": (1, 1000),
    }
    return Settings(**{
        key: fields.whole(position, key, default, *bounds.get(key, (0, 1000)))
        for key, default in vars(Settings()).items()
    })  # fmt: skip


def as_text(value: object) -> object:
    """A typed bomb arrives as a number."""
    return str(value) if type(value) is int and 0 <= value <= 9 else value


def piece_from_json(value: object, what: str) -> str | None:
    text = as_text(value)
    if text is None or text == "":
        return None
    if isinstance(text, str):
        tiles = "".join(text.lower().split())
        if tiles in BOMBS or re.fullmatch(f"[a-z]{{1,{LONGEST}}}", tiles):
            return tiles
    raise BadPosition(
        f"{what} is {fields.shown(value)}: give a piece as 1 to {LONGEST} letters from the top, "
        "or a bomb as 1, 2 or 3"
    )


def falling_from_json(value: object, board: Rows, settings: Settings) -> Falling | None:
    """A piece that is given by its tiles alone has just entered."""
    given = value if isinstance(value, dict) else {"tiles": value}
    tiles = piece_from_json(given.get("tiles"), "the falling piece")
    if tiles is None:
        if given is value:
            raise BadPosition('"falling" has no "tiles": give its letters from the top')
        return None
    rows, columns = size(board)
    column = fields.whole(given, "column", settings.entry, 0, columns - 1)
    row = fields.whole(given, "row", 1 - len(tiles), -rows, rows - len(tiles))
    falling = Falling(column, row, tiles)
    for r in range(1, falling.lowest + 1):  # a tile in the top row has ended the game instead
        if board[r][column] != EMPTY:
            raise BadPosition(
                f"the falling piece is not above the tile at {name((r, column))}: "
                'leave the piece out of the board, or give a smaller "row"',
                row=r,
            )
    return falling


def clock_from_json(value: object) -> float:
    """Seconds, or minutes and seconds as a game shows them."""
    if value is None:
        return START_SECONDS
    seconds = value
    if isinstance(value, str) and (typed := re.fullmatch(CLOCK, value.strip())):
        seconds = 60 * int(typed[1] or 0) + float(typed[2])
    if isinstance(seconds, bool) or not isinstance(seconds, int | float):
        seconds = -1
    if not 0 <= seconds <= limits.NUMBER:
        raise BadPosition(
            f'"seconds" is {fields.shown(value)}: give the time left, from 0 to {limits.NUMBER:,}'
        )
    return int(seconds) if seconds == int(seconds) else seconds


def claims(position: Json) -> bool:
    return any(key in position for key in OWN_KEYS) or position.get("mode") in MODES


def move_from_json(move: Json) -> Move:
    tiles = piece_from_json(move.get("tiles"), '"tiles"')
    if move.get("column") is None or tiles is None:
        raise BadPosition('a move needs "column", from 0, and "tiles", the order after cycling')
    return Move(fields.whole(move, "column", 0), tiles)
