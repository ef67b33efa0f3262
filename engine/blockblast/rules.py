"""Placing and clearing."""

from collections.abc import Iterator
from functools import cache, lru_cache

from gridsight.engine.blockblast.presets import BY_SIDE, Preset, Region
from gridsight.engine.blockblast.scoring import Placement
from gridsight.engine.blockblast.shapes import Piece
from gridsight.engine.blockblast.state import BLOCK, SLOTS, Move, State
from gridsight.engine.core import Outcome, Phase, Step
from gridsight.engine.errors import IllegalMove
from gridsight.engine.grid import EMPTY, Cell, Rows, name, tiles, with_tiles, without

AS_DIGITS = str.maketrans({BLOCK: "1", EMPTY: "0"})


@lru_cache(maxsize=1024)
def cells_of(piece: Piece) -> tuple[Cell, ...]:
    return tuple(tiles(piece))


def board_bits(board: Rows) -> int:
    """The blocks as bits, row by row from the lowest."""
    return int("".join(board).translate(AS_DIGITS)[::-1], 2)


@cache
def region_bits(preset: Preset) -> dict[int, Region]:
    return {
        sum(1 << preset.side * r + c for r, c in region): region
        for region in preset.regions.values()
    }


def fits(board: Rows, piece: Piece) -> Iterator[Cell]:
    """Every corner at which the piece can go."""
    cells = cells_of(piece)
    for top in range(len(board) - len(piece) + 1):
        for left in range(len(board) - len(piece[0]) + 1):
            for r, c in cells:
                if board[top + r][left + c] != EMPTY:
                    break
            else:
                yield top, left


def full_lines(board: Rows, preset: Preset | None = None) -> list[Region]:
    """The cells of each full row, column and box, by the preset that the board's size implies."""
    blocks, regions = board_bits(board), region_bits(preset or BY_SIDE[len(board)])
    return [region for bits, region in regions.items() if blocks & bits == bits]


def moves(state: State) -> Iterator[Move]:
    for slot, piece in enumerate(state.pieces or ()):
        if piece:
            yield from (Move(slot, at) for at in fits(state.board, piece))


def checked_cells(state: State, move: Move) -> list[Cell]:
    piece = state.pieces[move.piece] if state.pieces and 0 <= move.piece < SLOTS else None
    if not piece:
        raise IllegalMove(f"slot {move.piece + 1} of the tray holds no piece")
    (top, left), side = move.at, len(state.board)
    if not (0 <= top <= side - len(piece) and 0 <= left <= side - len(piece[0])):
        raise IllegalMove(f"at {name(move.at)} the piece sticks out of the board")
    cells = [(top + r, left + c) for r, c in cells_of(piece)]
    for r, c in cells:
        if state.board[r][c] != EMPTY:
            raise IllegalMove(f"the piece would cover the block at {name((r, c))}")
    return cells


def play(state: State, move: Move) -> Step[State]:
    """Place a piece, clear every full region, collect its gems, and keep or lose the combo."""
    preset, placed = state.preset, dict.fromkeys(checked_cells(state, move), BLOCK)
    board = with_tiles(state.board, placed)
    tray, carried = list(state.pieces or ()), list(state.piece_targets)
    targets, kept = state.targets, len(placed)
    if gems := carried[move.piece]:
        targets |= {(move.at[0] + r, move.at[1] + c) for r, c in gems}
    tray[move.piece], carried[move.piece] = None, frozenset()
    phases = [Phase(placed=tuple(placed.items()))]
    if lines := full_lines(board, preset):
        gone = frozenset[Cell]().union(*lines)
        board, targets, kept = without(board, gone), targets - gone, len(placed.keys() - gone)
        phases.append(Phase(cleared=gone))
    placement = Placement(len(placed), kept, len(lines), board == preset.empty)
    points, combo = preset.scoring.score(placement, state.combo)
    cleared = state.cleared or bool(lines)
    if not any(tray):
        combo, cleared = combo if cleared or not preset.scoring.has_combo else 0, False
    after = State(
        board, tuple(tray), combo, cleared, state.goal, targets, state.dealer, state.rules,
        tuple(carried),
    )  # fmt: skip
    return Step(after, points, tuple(phases), move)


def outcome(state: State) -> Outcome | None:
    return "over" if any(state.pieces or ()) and not any(moves(state)) else None
