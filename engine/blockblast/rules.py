"""Placing, clearing and points."""

from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter

from gridsight.engine.blockblast.shapes import Piece
from gridsight.engine.blockblast.state import BLOCK, SIDE, SLOTS, Move, State
from gridsight.engine.core import Outcome, Phase, Step
from gridsight.engine.errors import IllegalMove
from gridsight.engine.grid import EMPTY, Cell, Rows, name, tiles, with_tiles, without

EMPTY_BOARD_BONUS = 300
FULL = BLOCK * SIDE
COLUMNS_OF = itemgetter(*(slice(c, None, SIDE) for c in range(SIDE)))  # of the rows joined
LINES = [
    *(tuple((r, c) for c in range(SIDE)) for r in range(SIDE)),
    *(tuple((r, c) for r in range(SIDE)) for c in range(SIDE)),
]


@lru_cache(maxsize=1024)
def cells_of(piece: Piece) -> tuple[Cell, ...]:
    return tuple(tiles(piece))


def fits(board: Rows, piece: Piece) -> Iterator[Cell]:
    """Every corner at which the piece can go."""
    cells = cells_of(piece)
    for top in range(SIDE - len(piece) + 1):
        for left in range(SIDE - len(piece[0]) + 1):
            for r, c in cells:
                if board[top + r][left + c] != EMPTY:
                    break
            else:
                yield top, left


def full_lines(board: Rows) -> list[tuple[Cell, ...]]:
    """The cells of each full row, then of each full column."""
    texts = (*board, *COLUMNS_OF("".join(board)))
    if FULL not in texts:
        return []
    return [line for line, text in zip(LINES, texts, strict=True) if text == FULL]


def line_points(lines: int, combo: int) -> int:
    """What clearing `lines` at once pays, `combo` being the value after the clear."""
    unit = 10 if combo <= 5 else 15 if combo <= 10 else 20
    return combo * unit * (lines if lines < 2 else lines * (lines - 1))


def moves(state: State) -> Iterator[Move]:
    for slot, piece in enumerate(state.pieces or ()):
        if piece:
            yield from (Move(slot, at) for at in fits(state.board, piece))


def checked_cells(state: State, move: Move) -> list[Cell]:
    piece = state.pieces[move.piece] if state.pieces and 0 <= move.piece < SLOTS else None
    if not piece:
        raise IllegalMove(f"slot {move.piece + 1} of the tray holds no piece")
    top, left = move.at
    if not (0 <= top <= SIDE - len(piece) and 0 <= left <= SIDE - len(piece[0])):
        raise IllegalMove(f"at {name(move.at)} the piece sticks out of the board")
    cells = [(top + r, left + c) for r, c in cells_of(piece)]
    for r, c in cells:
        if state.board[r][c] != EMPTY:
            raise IllegalMove(f"the piece would cover the block at {name((r, c))}")
    return cells


def play(state: State, move: Move) -> Step[State]:
    """Place a piece, clear every full line, and keep or lose the combo."""
    placed = dict.fromkeys(checked_cells(state, move), BLOCK)
    board = with_tiles(state.board, placed)
    combo, cleared, targets, points = state.combo, state.cleared, state.targets, len(placed)
    phases = [Phase(placed=tuple(placed.items()))]
    if lines := full_lines(board):
        gone = frozenset[Cell]().union(*lines)
        board, cleared, targets = without(board, gone), True, targets - gone
        combo = combo + len(lines) if combo else 1
        points += line_points(len(lines), combo) + EMPTY_BOARD_BONUS * (board == State.board)
        phases.append(Phase(cleared=gone))
    tray = list(state.pieces or ())
    tray[move.piece] = None
    if not any(tray):
        combo, cleared = combo if cleared else 0, False
    after = State(board, tuple(tray), combo, cleared, state.goal, targets, state.dealer)
    return Step(after, points, tuple(phases), move)


def outcome(state: State) -> Outcome | None:
    return "over" if any(state.pieces or ()) and not any(moves(state)) else None
