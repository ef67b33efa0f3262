"""Columns: the stacks in the well, the piece in the air, and the next piece."""

from collections.abc import Iterator

import numpy as np

from gridsight.engine.columns import LONGEST, Falling, State, floating, runs
from gridsight.engine.grid import counted, tiles
from gridsight.vision.cells import SURE, Cells
from gridsight.vision.classes import Holds
from gridsight.vision.crops import Floats
from gridsight.vision.games import AGAIN, allowed
from gridsight.vision.sighting import Decoded, Piece, Sighting, as_piece

FRAMED = True


def sizes(rows: int, columns: int) -> float:
    return allowed(State.game, rows, columns)


def in_the_air(board: Cells) -> Floats:
    """How much of each cell the falling piece fills. A tile over an empty cell is part of it."""
    resting = np.cumprod(board.taken[::-1] > 0.5, axis=0)[::-1]
    air = board.holds[..., Holds.FALLING] + board.taken * (1 - resting)
    column, row = air.sum(0).argmax(), np.convolve(air.sum(1), np.ones(LONGEST), "same").argmax()
    rows, columns = np.indices(air.shape)
    return np.asarray(air * (columns == column) * (np.abs(rows - row) < LONGEST), np.float32)


def piece_warnings(state: State, falling: Piece | None, coming: list[Piece]) -> Iterator[str]:
    if state.piece is None:
        yield f"neither a falling nor a next piece shows: enter one, or {AGAIN}"
    elif state.falling is None:
        yield "no piece is in the air, so the next is played: if one is landing, try again"
    elif len(state.falling.tiles) < (state.length if coming or state.falling.row > 0 else LONGEST):
        if state.falling.row <= 0:
            yield "the falling piece may reach above the well: enter all of it, or try again"
        else:
            yield "the falling piece is shorter than the next: enter a bomb as 1, 2 or 3"
    elif len(state.falling.tiles) > state.length or (falling and falling.chance < SURE):
        yield "the falling piece is unclear: check it"
    if len(coming) > 1 or any(piece.chance < SURE for piece in coming):
        yield "the next piece is unclear: check it"


def decode(seen: Sighting, board: Cells) -> Decoded[State]:
    air, flying = in_the_air(board), None
    if length := min(LONGEST, round(float(air.sum()))):  # it may lie between rows: look again
        top = air.sum(1) @ (np.arange(len(air)) + 0.5) / air.sum() - length / 2
        window = board.window.part(top, int(air.sum(0).argmax()), length, 1)
        seen, board = seen.with_piece(board, window.padded())
        flying = as_piece(seen.candidates[-1], 1)
        flying = (
            flying
            if flying and flying.mask.shape[1] == 1 and len(flying.mask) <= LONGEST
            else Piece(seen.candidates[-1].part(1, 1, length, 1), 0)
        )
    coming = [
        p
        for p in seen.pieces
        if p.mask.shape[1] == 1 and len(p.mask) <= LONGEST and not p.lies_on(board)
    ]
    shown = {
        key: piece
        for key, piece in (("falling", flying), ("next", next(iter(coming), None)))
        if piece
    }
    stacked = (board.taken > 0.5) & (air < 0.3)
    grids = [
        (board, stacked),
        *((piece.cells, np.ones_like(piece.mask)) for piece in shown.values()),
    ]
    (rows, alike), *named = seen.lettered(grids, State.colors)
    texts = {key: "".join(text) for key, (text, _) in zip(shown, named, strict=True)}
    falling = None
    if flying:
        x, y = flying.centre_on(board)
        falling = Falling(
            min(max(int(x), 0), len(rows[0]) - 1),
            min(round(y - len(flying.mask) / 2), len(rows) - len(flying.mask)),
            texts["falling"],
        )
    entering = falling is None or falling.row <= 0
    length = len(texts.get("next") or ("x" * LONGEST if entering else texts["falling"]))
    state = State(rows, falling, texts.get("next"), length=length)
    state = State(
        rows, falling, state.next, colors=max(State.colors, len(state.letters)), length=length
    )
    warnings = list(piece_warnings(state, flying, coming))
    if any(chances.min() < SURE for _, chances in named):
        warnings.append("the colours of a piece are unclear: check them")
    if loose := floating(rows):
        warnings.append(
            f"the well has {counted(len(loose), 'tile')} in the air besides any piece: {AGAIN}"
        )
    if matched := runs(tiles(rows)):
        warnings.append(f"a run of three is still on the board: {AGAIN}")
    chances = np.minimum(np.where(air > 0.3, 1, np.maximum(board.taken, 1 - board.taken)), alike)
    parts = {key: piece.cells.window for key, piece in shown.items()}
    return Decoded(state, board, chances, (*loose, *matched), tuple(warnings), parts)
