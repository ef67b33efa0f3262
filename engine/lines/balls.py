"""What a ball counts as, and which balls vanish.

A *window* is a straight stretch of as many cells as a line needs.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from string import ascii_lowercase

from gridsight.engine.grid import EMPTY, Cell, Rows, inside, size

GRADIENT = "*"
DYNAMITE = "!"
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))

Doubles = tuple[tuple[str, str], ...]  # (a digit, its two colours), in the digits' order
Window = tuple[Cell, ...]


def colours_of(ball: str, doubles: Doubles) -> str:
    if ball in (GRADIENT, DYNAMITE):
        return ascii_lowercase
    return "" if ball == EMPTY else dict(doubles).get(ball, ball)


@cache
def windows(rows: int, columns: int, line: int) -> tuple[Window, ...]:
    return tuple(
        tuple((r + i * down, c + i * right) for i in range(line))
        for (down, right), r, c in product(DIRECTIONS, range(rows), range(columns))
        if r + (line - 1) * down < rows and 0 <= c + (line - 1) * right < columns
    )


def finished_lines(board: Rows, line: int, doubles: Doubles = ()) -> Iterator[Window]:
    """The windows that are full of balls with a colour in common."""
    for window in windows(*size(board), line):
        if all(board[r][c] != EMPTY for r, c in window):
            colours = (set(colours_of(board[r][c], doubles)) for r, c in window)
            if set.intersection(*colours):
                yield window


def blast(board: Rows, lined: Iterable[Cell]) -> frozenset[Cell]:
    """The cells that the dynamite among `lined` covers, and the dynamite that it sets off."""
    swept: set[Cell] = set()
    lit = list(lined)
    while lit:
        r, c = lit.pop()
        if board[r][c] == DYNAMITE:
            around = product(range(r - 1, r + 2), range(c - 1, c + 2))
            fresh = {cell for cell in around if inside(board, cell)} - swept
            swept |= fresh
            lit += fresh
    return frozenset(swept)
