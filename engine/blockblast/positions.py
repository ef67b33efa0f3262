"""From JSON to a State or a Move."""

from gridsight.engine import fields, limits
from gridsight.engine.blockblast.notation import ALSO_EMPTY, BLOCKS
from gridsight.engine.blockblast.presets import BY_SIDE, PRESETS, Preset
from gridsight.engine.blockblast.shapes import Piece, trimmed
from gridsight.engine.blockblast.state import (
    BLOCK,
    DEALER_NAMES,
    GOALS,
    SLOTS,
    Gems,
    Move,
    State,
    Tray,
)
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import EMPTY, Json, Rows, inside, size, tiles
from gridsight.engine.tokens import BLANKS, rows_of

LEGEND = "# for a block and . for an empty cell"


def from_json(position: Json) -> State:
    board = fields.board(position, State.game, BLOCK + EMPTY, LEGEND)
    preset = preset_of(position, board)
    targets = frozenset(fields.cell(x, "a target") for x in fields.items(position, "targets"))
    for target in targets:
        if not inside(board, target):
            raise BadPosition(
                f"the target {fields.shown(target)} is off the board: count 0 to {preset.side - 1}"
            )
    pieces = None if position.get("pieces") is None else tray_from_json(position)
    return State(
        board=board,
        pieces=pieces,
        combo=combo_from_json(position, preset),
        cleared=fields.flag(position, "cleared"),
        goal=fields.choice(position, "goal", preset.goal, GOALS),
        targets=targets,
        dealer=fields.choice(position, "dealer", State.dealer, DEALER_NAMES),
        rules=preset.name,
        piece_targets=piece_targets_from_json(position, pieces),
    )


def combo_from_json(position: Json, preset: Preset) -> int | None:
    """`banner` is the number on the screen, and replaces `combo`."""
    combo = None if position.get("combo") is None else fields.whole(position, "combo", 0)
    if position.get("banner") is not None:
        banner = fields.whole(position, "banner", 0)
        combo = banner and banner + preset.scoring.banner_lag
    return combo if preset.scoring.has_combo else None


def named_preset(position: Json, default: str) -> Preset:
    name = position.get("rules")
    given = {"rules": str(name) if type(name) is int else name}  # `rules: 1010` is a number
    return PRESETS[fields.choice(given, "rules", default, PRESETS)]


def preset_of(position: Json, board: Rows) -> Preset:
    rows, columns = size(board)
    if rows != columns or rows not in BY_SIDE:
        sizes = ", ".join(f"{p.side}×{p.side} for {p.title}" for p in PRESETS.values())
        raise BadPosition(f"the board has {rows} rows and {columns} columns: give {sizes}")
    preset = named_preset(position, BY_SIDE[rows].name)
    if preset.side != rows:
        raise BadPosition(
            f'"rules" is {preset.name}, which is played on {preset.side}×{preset.side} cells, '
            f"but the board is {rows}×{rows}: correct the board, or leave the rules out"
        )
    return preset


def piece_targets_from_json(position: Json, pieces: Tray | None) -> tuple[Gems, ...]:
    slots = fields.items(position, "piece_targets")
    if len(slots) > SLOTS:
        raise BadPosition(f'"piece_targets" has {len(slots)} slots: give at most {SLOTS}')
    found = list(State.piece_targets)
    for slot, cells in enumerate(slots):
        what = f"a gem of piece {slot + 1}"
        listed = fields.items({"piece_targets": cells}, "piece_targets")
        found[slot] = frozenset(fields.cell(cell, what) for cell in listed)
        if astray := found[slot] - tiles((pieces and pieces[slot]) or ()).keys():
            raise BadPosition(
                f'"piece_targets" has {fields.shown(min(astray))} for piece {slot + 1}, which has '
                "no block there: count from 0 at the top left of the piece's bounding box"
            )
    return tuple(found)


def tray_from_json(position: Json) -> Tray:
    slots = fields.items(position, "pieces")
    if len(slots) > SLOTS:
        raise BadPosition(f"the tray has {len(slots)} pieces: give at most {SLOTS}")
    slots += [None] * (SLOTS - len(slots))
    return tuple(piece_from_json(slot, f"piece {n}") for n, slot in enumerate(slots, 1))


def piece_from_json(value: object, what: str) -> Piece | None:
    if value is None or value == []:
        return None
    rows = fields.table(value, what)
    if unknown := [code for row in rows for code in row if code not in (BLOCK, EMPTY)]:
        raise BadPosition(f"{what} holds {fields.shown(unknown[0])}: use {LEGEND}")
    piece = trimmed(rows)
    if piece and max(size(piece)) > limits.PIECE_SIDE:
        side = limits.PIECE_SIDE
        raise BadPosition(
            f"{what} is {len(piece)}×{len(piece[0])}: give a piece of at most {side}×{side} cells"
        )
    return piece


def claims(position: Json) -> bool:
    """It has a tray or our rules, or a board of one kind of block, but for a slip or two."""
    drawn = [code for row in rows_of(position.get("board")) or () for code in row]
    drawn = [code for code in drawn if code not in BLANKS]
    slips = [code for code in drawn if code not in BLOCKS | ALSO_EMPTY]
    spelt = len(slips) < 0.25 * len(drawn) and not any(str(code).isdigit() for code in slips)
    return spelt or "pieces" in position or str(position.get("rules")).lower() in PRESETS


def move_from_json(move: Json) -> Move:
    if move.get("piece") is None:
        raise BadPosition('the move has no "piece": give its slot, from 0')
    return Move(fields.whole(move, "piece", 0, high=SLOTS - 1), fields.cell(move.get("at"), '"at"'))
