"""Placing, clearing and points."""

from collections.abc import Iterator
from dataclasses import replace

from engine.blockblast.shapes import Piece
from engine.blockblast.state import BLOCK, SIDE, Move, State
from engine.core import Outcome, Phase, Step
from engine.errors import IllegalMove
from engine.grid import EMPTY, Cell, Rows, inside, name, tiles, with_tiles, without

EMPTY_BOARD_BONUS = 300
LINES = [
    *(tuple((r, c) for c in range(SIDE)) for r in range(SIDE)),
    *(tuple((r, c) for r in range(SIDE)) for c in range(SIDE)),
]


def covered(piece: Piece, at: Cell) -> list[Cell]:
    return [(at[0] + r, at[1] + c) for r, c in tiles(piece)]


def fits(board: Rows, piece: Piece) -> Iterator[Cell]:
    """Every corner at which the piece can go."""
    cells = tiles(piece)
    for top in range(SIDE - len(piece) + 1):
        for left in range(SIDE - len(piece[0]) + 1):
            if all(board[top + r][left + c] == EMPTY for r, c in cells):
                yield top, left


def full_lines(board: Rows) -> list[tuple[Cell, ...]]:
    """The cells of each full row, then of each full column."""
    return [line for line in LINES if all(board[r][c] == BLOCK for r, c in line)]


def line_points(lines: int, combo: int) -> int:
    """What clearing `lines` at once pays, `combo` being the value after the clear."""
    unit = 10 if combo <= 5 else 15 if combo <= 10 else 20
    return combo * unit * (lines if lines < 2 else lines * (lines - 1))


def moves(state: State) -> Iterator[Move]:
    for slot, piece in enumerate(state.pieces or ()):
        if piece:
            yield from (Move(slot, at) for at in fits(state.board, piece))


def checked_cells(state: State, move: Move) -> list[Cell]:
    piece = dict(enumerate(state.pieces or ())).get(move.piece)
    if not piece:
        raise IllegalMove(f"slot {move.piece + 1} of the tray holds no piece")
    cells = covered(piece, move.at)
    for r, c in cells:
        if not inside(state.board, (r, c)):
            raise IllegalMove(f"at {name(move.at)} the piece sticks out of the board")
        if state.board[r][c] != EMPTY:
            raise IllegalMove(f"the piece would cover the block at {name((r, c))}")
    return cells


def play(state: State, move: Move) -> Step[State]:
    """Place a piece, clear every full line, and keep or lose the combo."""
    placed = dict.fromkeys(checked_cells(state, move), BLOCK)
    filled = with_tiles(state.board, placed)
    lines = full_lines(filled)
    gone = frozenset(cell for line in lines for cell in line)
    board = without(filled, gone)
    combo = state.combo
    if lines:
        combo = combo + len(lines) if combo else 1
    points = len(placed) + line_points(len(lines), combo or 0)
    points += 0 if tiles(board) else EMPTY_BOARD_BONUS
    tray = tuple(None if i == move.piece else p for i, p in enumerate(state.pieces or ()))
    cleared = state.cleared or bool(lines)
    if not any(tray):
        combo, cleared = combo if cleared else 0, False
    after = replace(
        state, board=board, pieces=tray, combo=combo, cleared=cleared, targets=state.targets - gone
    )
    phases = (Phase(placed=tuple(placed.items())), *([Phase(cleared=gone)] if gone else []))
    return Step(after, points, phases, move)


def outcome(state: State) -> Outcome | None:
    return "over" if any(state.pieces or ()) and not any(moves(state)) else None
