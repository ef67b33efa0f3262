"""Block Blast and its siblings: the board's size picks the preset."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from gridsight.engine.blockblast import BY_SIDE, SLOTS, State, full_lines
from gridsight.engine.grid import Rows
from gridsight.engine.limits import PIECE_SIDE
from gridsight.vision.cells import SURE, Cells, Flags
from gridsight.vision.games import AGAIN
from gridsight.vision.locate import TRAY_COVER
from gridsight.vision.sighting import Decoded, Piece, Sighting, cells_of

FRAMED = True
SLOT_PITCH = 0.3  # the usual distance between slots, in boards
GEM = 0.8  # the least chance of a gem


def sizes(rows: int, columns: int) -> float:
    return 0 if rows == columns and rows in BY_SIDE else -math.inf


def text(blocks: Flags) -> Rows:
    return tuple("".join(row) for row in np.where(blocks, "#", "."))


def in_slots(pieces: list[Piece], board: Cells) -> tuple[dict[int, Piece], bool]:
    """Each piece by its slot, and whether that is clear. A tray lies along a side of the board."""
    places = np.array([piece.centre_on(board) for piece in pieces]) / board.window.rows - 0.5
    spread = np.ptp(places, axis=0) if len(pieces) > 1 else -np.abs(places[0])
    along = places[:, spread.argmax()]
    ways = list(itertools.combinations(range(SLOTS), len(pieces)))
    errors = [np.abs(np.sort(along) - (np.array(way) - 1) * SLOT_PITCH).sum() for way in ways]
    best, *others = np.sort(errors)
    slots = dict(
        zip(ways[int(np.argmin(errors))], (pieces[n] for n in along.argsort()), strict=True)
    )
    in_line = len(pieces) == 1 or spread.min() < 0.3
    return slots, in_line and (not others or others[0] - best > 0.06)


def tray_warnings(seen: Sighting, board: Cells, pieces: list[Piece]) -> Iterator[str]:
    if (seen.view.chances(TRAY_COVER) > 0.5).sum() > 4:
        yield "something covers the tray: check the pieces, or move it and take another screenshot"
    elif any(piece.lies_on(board) for piece in seen.pieces):
        yield f"a piece seems to be dragged over the board: {AGAIN}"
    elif len(seen.pieces) > len(pieces) or any(piece.chance < SURE for piece in pieces):
        yield "a piece is unclear or cut off: check the pieces"
    elif (
        not pieces
        and board.window.part(board.window.rows, 0, 3, board.window.columns)
        .visible(seen.view.picture)
        .mean()
        > 0.8
    ):
        yield "no piece was found: enter the pieces, or take the screenshot when the tray shows"


def decode(seen: Sighting, board: Cells) -> Decoded[State]:
    blocks = board.taken > 0.5
    pieces = [p for p in seen.pieces if not p.lies_on(board) and max(p.mask.shape) <= PIECE_SIDE][
        :SLOTS
    ]
    slots, clear = in_slots(pieces, board) if pieces else ({}, True)
    tray = [slots.get(slot) for slot in range(SLOTS)]
    state = State(
        text(blocks),
        tuple(piece and text(piece.mask) for piece in tray) if slots else None,
        targets=frozenset(cells_of(blocks & (board.gem > GEM))),
        piece_targets=tuple(
            frozenset(cells_of(p.mask & (p.cells.gem > GEM)) if p else ()) for p in tray
        ),
    )
    warnings = list(tray_warnings(seen, board, pieces))
    if not clear:
        warnings.append("the pieces lie between the tray's slots: check them and their order")
    if full_lines(state.board):
        warnings.append(f"a line is full, so it may be clearing: {AGAIN}")
    parts = {f"piece {slot}": piece.cells.window for slot, piece in slots.items()}
    chances = np.maximum(board.taken, 1 - board.taken)
    return Decoded(state, board, chances, (), tuple(warnings), parts, seen.number())
