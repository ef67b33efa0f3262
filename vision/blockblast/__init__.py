"""Reading Block Blast: the 8×8 lattice, the tray beside it, then each cell."""

from collections.abc import Iterator

import numpy as np

from engine.blockblast import SIDE, State, full_lines
from engine.errors import NoBoard
from engine.grid import counted, size
from vision.blockblast.board import Board, read_board
from vision.blockblast.tray import Tray, clear, read_tray
from vision.geometry import Lattice
from vision.lattice import Found, find_lattices, fitted
from vision.picture import Picture
from vision.reading import Hint, Reading

NO_BOARD = "no 8×8 Block Blast board shows: send a screenshot of the whole board, or mark it"
SMALLEST_CELL = 8  # pixels
RULED = 0.25  # below this a grid is only an outline, and needs a tray to be believed
GOES_ON = 0.5


def read(picture: Picture, hint: Hint) -> Reading[State]:
    found = locate(picture, hint)
    tray = read_tray(picture, found.lattice)
    if not hint.box and found.ruled < RULED and not any(map(clear, tray.pieces)):
        raise NoBoard(NO_BOARD)
    colours = np.array([seen.candidate.colour for seen in tray.pieces], np.float32)
    board = read_board(picture, found.lattice, colours)
    if not hint.box and len(board.doubtful) > SIDE * SIDE // 2:
        raise NoBoard(
            "most of the board is covered or unclear: close any dialog, and take the screenshot again"
        )
    slots = tray.slots and tuple(seen and seen.shape.piece for seen in tray.slots)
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
        (*board_warnings(picture, found, board), *tray.warnings),
        parts,
        board.masks | tray.masks,
        fit(found, board, tray),
    )


def locate(picture: Picture, hint: Hint) -> Found:
    if hint.size not in (None, (SIDE, SIDE)):
        raise NoBoard("a Block Blast board is 8×8: leave out the size, or choose another game")
    if hint.box:
        found = fitted(picture, Lattice.in_box(hint.box, SIDE, SIDE))
    else:
        candidates = find_lattices(picture, (SIDE, SIDE))
        if not candidates or candidates[0].score < 0.3:
            raise NoBoard(NO_BOARD)
        found = candidates[0]
        if found.continued > max(GOES_ON, 0.7 * found.ruled):
            raise NoBoard("the grid is larger than Block Blast's 8×8: choose another game")
    if found.lattice.pitch < SMALLEST_CELL:
        raise NoBoard("the board is too small to read: send the screenshot at its full size")
    return found


def board_warnings(picture: Picture, found: Found, board: Board) -> Iterator[str]:
    x0, y0, x1, y1 = found.lattice.box
    if max(-x0, -y0, x1 - picture.width, y1 - picture.height) > 0.3 * found.lattice.pitch:
        yield "the board is cut off: send a screenshot that shows all of it"
    elif found.score < 0.38 or found.continued > 0.35:
        yield "the board's outline is unclear: check the grid, or mark the board"
    if board.inverted:
        yield "blocks and empty cells look much alike: check that they are not swapped"
    if full_lines(board.rows):
        yield "a line is full, so it may be clearing: wait a moment, and take the screenshot again"
    if board.doubtful:
        yield (
            f"{counted(len(board.doubtful), 'cell')} may be covered by a dragged piece, a banner "
            "or an effect: check the board, or take the screenshot when it is still"
        )


def fit(found: Found, board: Board, tray: Tray) -> float:
    """A tray of pieces beside an 8×8 grid is this game. A bare board may be another's."""
    pieces = [seen for seen in tray.pieces if clear(seen) and seen.shape.piece != ("#",)]
    at_rest = not full_lines(board.rows) and len(board.doubtful) < SIDE
    if len(pieces) > 1 or (pieces and not tray.warnings):
        return 0.98 if at_rest else 0.85
    if board.square < 0.5 or found.ruled < RULED:
        return 0.3
    return 0.7 if at_rest else 0.45
