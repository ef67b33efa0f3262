"""Reading Block Blast: the 8×8 lattice, each cell, and the tray beside it."""

from collections.abc import Iterator

import numpy as np

from gridsight.engine.blockblast import SIDE, State, full_lines
from gridsight.engine.errors import NoBoard
from gridsight.engine.grid import EMPTY, counted, falls, size
from gridsight.vision.blockblast.background import length
from gridsight.vision.blockblast.board import Board
from gridsight.vision.blockblast.locating import MAY_GO_ON, RULED, marked, searched
from gridsight.vision.blockblast.pieces import FUSED
from gridsight.vision.blockblast.tray import Seen, Tray
from gridsight.vision.lattice import Found
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Hint, Reading

OWN_GRID = 0.9  # a lattice's score: real boards have 1.15 or more, parts of others up to 0.8


def read(picture: Picture, hint: Hint) -> Reading[State]:
    if hint.size not in (None, (SIDE, SIDE)):
        raise NoBoard("a Block Blast board is 8×8: leave out the size, or choose another game")
    best = marked(picture, hint.box) if hint.box else searched(picture)
    found, board, tray = best.found, best.board, best.tray
    slots = tuple(seen.shape.piece if seen else None for seen in tray.slots) if tray.slots else None
    parts = {
        f"piece {slot}": seen.candidate.area.lattice(found.lattice, *size(seen.shape.piece))
        for slot, seen in enumerate(tray.slots or ())
        if seen
    }
    return Reading(
        State(board.rows, slots),
        picture.pixels,
        found.lattice,
        board.evidence,
        board.doubtful,
        (*board_warnings(picture, found, board, tray), *tray.warnings),
        parts,
        board.masks | tray.masks,
        fit(found, board, tray),
    )


def board_warnings(picture: Picture, found: Found, board: Board, tray: Tray) -> Iterator[str]:
    x0, y0, x1, y1 = found.lattice.box
    guessed = found.ruled < 0.25 and tray.proof < 2  # an outline, with little to bear it out
    if max(-x0, -y0, x1 - picture.width, y1 - picture.height) > 0.3 * found.lattice.pitch:
        yield "the board is cut off: send a screenshot that shows all of it"
    elif found.framed < 0.5 or found.continued > MAY_GO_ON or board.astray or guessed:
        yield "the board's outline is unclear: check the grid, or mark the board"
    if board.margin < 2:
        yield "blocks and empty cells look much alike: check that they are not swapped"
    if any(like_a_panel(seen, board) for seen in tray.pieces):
        yield "a piece has the empty cells' colour, and may be its slot: check the pieces"
    if full_lines(board.rows):
        yield "a line is full, so it may be clearing: wait a moment, and take the screenshot again"
    if board.doubtful:
        yield (
            f"{counted(len(board.doubtful), 'cell')} may be covered by a dragged piece, a banner "
            "or an effect: check the board, or take the screenshot when it is still"
        )


def like_a_panel(seen: Seen, board: Board) -> bool:
    """A dim piece hardly shows on its slot's panel, which is then read as a square of blocks."""
    if EMPTY in "".join(seen.shape.piece) or (seen.shape.seams or 1) >= FUSED:
        return False
    empty = [one.colour for (r, c), one in board.evidence.items() if board.rows[r][c] == EMPTY]
    return bool(empty and length(np.median(empty, axis=0) - seen.candidate.colour) < 25)


def within_a_cell(seen: Seen) -> bool:
    return max(seen.candidate.area.width, seen.candidate.area.height) < 1


def fit(found: Found, board: Board, tray: Tray) -> float:
    """A tray of pieces beside an 8×8 grid is this game. A bare board may be another's."""
    at_rest = not full_lines(board.rows) and len(board.doubtful) < SIDE
    alone = found.continued < MAY_GO_ON
    proved = alone and at_rest and tray.proof > bool(tray.warnings)
    if board.square < 0.5:  # balls; those of a ninth row or column pass for small pieces
        return 0.6 if proved and not all(map(within_a_cell, tray.pieces)) else 0.3
    if proved and found.score > OWN_GRID:
        return 0.98
    if proved:  # a corner of another game's board makes a faint grid, and the tiles by it a tray
        return 0.6 if found.continued > 0.25 else 0.85
    if found.ruled >= RULED and tray.proof > 1:
        return 0.85
    if not (alone and at_rest and found.framed > 0.7 and not board.doubtful):
        return 0.45
    # Square blocks that do not fall belong to none of the other games.
    floating = len(falls(board.rows)) > 3 and board.square > 0.9 and found.ruled > 0.7
    return 0.92 if floating else 0.7
