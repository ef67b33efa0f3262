"""From JSON to a State: a position, a level file, or a new game's settings."""

from dataclasses import replace
from random import Random

from gridsight.engine import fields
from gridsight.engine.collapse import levels
from gridsight.engine.collapse.dealing import chance
from gridsight.engine.collapse.items import CODES, COLOURS
from gridsight.engine.collapse.state import MOST_MOVES, Move, State
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import Json


def from_json(position: Json) -> State:
    """A level file is a position too: its random cubes are always drawn the same way."""
    if levels.is_level(position):
        state = levels.start(position, Random(0))
    else:
        board = tuple(fields.board_cells(position, State.game, CODES.__contains__, levels.LEGEND))
        levels.check_bodies(board)
        state = State(board, None, fields.flag(position, "drawn"), dealt_colours(position))
    if position.get("moves") is None:
        return state
    return replace(state, moves=fields.whole(position, "moves", 0, high=MOST_MOVES))


def dealt_colours(position: Json) -> str:
    value = position.get("cubes") or ""
    if not isinstance(value, str) or not set(value.lower()) <= set(COLOURS):
        raise BadPosition(
            f'"cubes" is {fields.shown(value)}: give the colours of new cubes, such as "rgbyp"'
        )
    return value.lower()


def claims(position: Json) -> bool:
    """It is a level file, or counts moves, or has a code of several letters that is ours."""
    if levels.is_level(position) or "moves" in position:
        return True
    try:
        rows = fields.table(position.get("board"), "the board")
    except BadPosition:
        return False
    return any(len(code) > 1 and code in CODES for row in rows for code in row)


def move_from_json(move: Json) -> Move:
    return Move(fields.cell(move.get("tap"), '"tap"'))


def new(settings: Json, rng: Random) -> State:
    """The setting "level" is the number of one of ours, or a level file's JSON."""
    level = settings.get("level")
    if not isinstance(level, dict):
        level = levels.shipped(fields.whole(settings, "level", 1, 1, levels.LEVELS))
    return chance(replace(levels.start(level, rng), drawn=False), rng).state
