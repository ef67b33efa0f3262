"""Cells and boards, whatever the game."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

Json = dict[str, Any]
Cell = tuple[int, int]  # (row, column) from 0, rows from the top
Grid = Sequence[Sequence[str]]  # a tuple of strings, or of tuples where a code has several letters
Rows = tuple[str, ...]  # a Grid of one letter a cell

EMPTY = "."


def name(cell: Cell) -> str:
    """A cell as people are shown it."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if abs(number) == 1 else 's'}"


def size(board: Grid) -> tuple[int, int]:
    return len(board), len(board[0]) if board else 0


def inside(board: Grid, cell: Cell) -> bool:
    return 0 <= cell[0] < len(board) and 0 <= cell[1] < len(board[0])


def tiles(board: Grid) -> dict[Cell, str]:
    """The cells that are not empty, row by row."""
    return {
        (r, c): tile for r, row in enumerate(board) for c, tile in enumerate(row) if tile != EMPTY
    }


def with_tiles(board: Rows, changes: Mapping[Cell, str]) -> Rows:
    rows = list(board)
    for (r, c), tile in changes.items():
        rows[r] = rows[r][:c] + tile + rows[r][c + 1 :]
    return tuple(rows)


def without(board: Rows, cells: Iterable[Cell]) -> Rows:
    return with_tiles(board, dict.fromkeys(cells, EMPTY))


def neighbours(board: Grid, cell: Cell) -> Iterator[Cell]:
    r, c = cell
    return (n for n in ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)) if inside(board, n))


def region(board: Grid, start: Cell, belongs: Callable[[str], bool]) -> frozenset[Cell]:
    """`start`, and all that it reaches along edges through tiles that belong."""
    found, open_ends = {start}, [start]
    while open_ends:
        for r, c in neighbours(board, open_ends.pop()):
            if (r, c) not in found and belongs(board[r][c]):
                found.add((r, c))
                open_ends.append((r, c))
    return frozenset(found)


def falls(board: Grid, fixed: Callable[[str], bool] = lambda _: False) -> dict[Cell, Cell]:
    """Where each tile that can fall comes to rest, on the floor or on a fixed tile."""
    rows, columns = size(board)
    moves = {}
    for c in range(columns):
        floor = rows - 1
        for r in reversed(range(rows)):
            if board[r][c] == EMPTY:
                continue
            if fixed(board[r][c]):
                floor = r
            elif r != floor:
                moves[r, c] = (floor, c)
            floor -= 1
    return moves


def moved(board: Rows, moves: Mapping[Cell, Cell]) -> Rows:
    return with_tiles(without(board, moves), {to: board[r][c] for (r, c), to in moves.items()})
