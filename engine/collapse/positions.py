"""From JSON to a State: a position, a level file, or a new game's settings."""

from dataclasses import replace
from random import Random

from gridsight.engine import fields
from gridsight.engine.collapse import levels
from gridsight.engine.collapse.dealing import chance
from gridsight.engine.collapse.items import CODES
from gridsight.engine.collapse.state import DEFAULT_MOVES, MOST_MOVES, Move, State
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import Json


def from_json(position: Json) -> State:
    """A level file is a position too: its random cubes are always drawn the same way."""
    if levels.is_level(position):
        state = levels.start(position, Random(0))
    else:
        board = tuple(fields.board_cells(position, State.game, CODES.__contains__, levels.LEGEND))
        levels.check_bodies(board)
        state = State(board, DEFAULT_MOVES, fields.flag(position, "drawn"))
    return replace(state, moves=fields.whole(position, "moves", state.moves, high=MOST_MOVES))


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
