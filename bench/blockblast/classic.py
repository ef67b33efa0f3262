"""The classic method in plain Python: every order and placement, scored by rules of thumb."""

from functools import cache
from itertools import chain, permutations

from gridsight.engine.blockblast import BLOCK, Move, State
from gridsight.engine.blockblast.presets import Region
from gridsight.engine.grid import Cell, tiles

Board = list[list[bool]]
Choice = tuple[float, list[Move]]

LINE = 50
TOUCH = 2  # for each side of a piece that lies against a block or the border
ISOLATED = 5  # a block with no block beside it
TRAPPED = 10  # an empty cell with no empty cell beside it


@cache
def beside(side: int) -> dict[Cell, list[Cell]]:
    cells = [(r, c) for r in range(side) for c in range(side)]
    return {(r, c): [(y, x) for y, x in cells if abs(y - r) + abs(x - c) == 1] for r, c in cells}


def touches(board: Board, cells: list[Cell]) -> int:
    near = beside(len(board))
    return sum(4 - sum(not board[y][x] for y, x in near[cell]) for cell in cells)


def placed(board: Board, cells: list[Cell], boxes: list[Region]) -> tuple[Board, int]:
    """The board after a piece and its clears, and the number of lines and boxes cleared."""
    board = [row[:] for row in board]
    for r, c in cells:
        board[r][c] = True
    rows = [r for r, row in enumerate(board) if all(row)]
    columns = [c for c, column in enumerate(zip(*board, strict=True)) if all(column)]
    full = [box for box in boxes if all(board[r][c] for r, c in box)]
    for r in rows:
        board[r] = [False] * len(board)
    for c in columns:
        for row in board:
            row[c] = False
    for r, c in chain(*full):
        board[r][c] = False
    return board, len(rows) + len(columns) + len(full)


def penalty(board: Board) -> int:
    total = 0
    for (r, c), near in beside(len(board)).items():
        filled = board[r][c]
        for y, x in near:
            if board[y][x] == filled:
                break
        else:
            total += ISOLATED if filled else TRAPPED
    return total


def best_in_order(
    board: Board, pieces: tuple[tuple[int, list[Cell]], ...], boxes: list[Region]
) -> Choice:
    if not pieces:
        return -penalty(board), []
    slot, shape = pieces[0]
    best: Choice = (float("-inf"), [])
    for top in range(len(board) - max(r for r, _ in shape)):
        for left in range(len(board) - max(c for _, c in shape)):
            cells = [(top + r, left + c) for r, c in shape]
            if any(board[r][c] for r, c in cells):
                continue
            after, lines = placed(board, cells, boxes)
            score, moves = best_in_order(after, pieces[1:], boxes)
            score += LINE * lines + TOUCH * touches(board, cells)
            if score > best[0]:
                best = score, [Move(slot, (top, left)), *moves]
    return best


def classic(state: State) -> list[Move]:
    """The best way to place the whole tray; no moves if there is none."""
    board = [[code == BLOCK for code in row] for row in state.board]
    pieces = [(slot, list(tiles(piece))) for slot, piece in enumerate(state.pieces or ()) if piece]
    boxes = list(state.preset.regions.values())[2 * len(board) :]
    choices = (best_in_order(board, order, boxes) for order in permutations(pieces))
    return max(choices, key=lambda choice: choice[0])[1]
