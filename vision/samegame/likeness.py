"""How much a board looks like SameGame's, and not like another game's that was read as one."""

import math
from collections import Counter

from gridsight.engine.grid import EMPTY, Rows, falls, size, tiles
from gridsight.engine.samegame import groups, unrest


def has_line(board: Rows) -> bool:
    """Are three alike in a line? Columns and its kind leave none standing."""
    placed = tiles(board)
    return any(
        placed.get((r + down, c + right)) == tile == placed.get((r - down, c - right))
        for (r, c), tile in placed.items()
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    )


def takes_background(board: Rows) -> bool:
    """Has a board with no empty cell a group larger than chance deals?"""
    counts = Counter("".join(board))
    if EMPTY in counts or len(counts) < 3:
        return False
    largest = max(map(len, groups(board)), default=0)
    return largest > max(16, counts.total() * (0.3 if len(counts) == 3 else 0.15))


def unfair(board: Rows) -> bool:
    """A board with no empty cell is a fresh deal. Has one colour far more than its share?"""
    counts = Counter("".join(board))
    share = 1 / len(counts)
    spread = math.sqrt(counts.total() * share * (1 - share))
    return EMPTY not in counts and max(counts.values()) > counts.total() * share + 4 * spread


def unmatched(board: Rows) -> bool:
    """Are there many colours of a few tiles each, as when a cell holds parts of several tiles?"""
    counts = Counter(tiles(board).values())
    return len(counts) > 5 and counts.total() < 4 * len(counts)


def takes_frame(board: Rows) -> bool:
    """Is a long side all of one colour, though that is not a colour being saved?"""
    counts = Counter("".join(board).replace(EMPTY, ""))
    columns = ["".join(column) for column in zip(*board, strict=True)]
    return any(
        len(side) >= 7
        and side == side[0] * len(side)
        and 0 < counts[side[0]] < 0.4 * counts.total()
        for side in (board[0], board[-1], columns[0], columns[-1])
    )


def likeness(board: Rows, upright: bool) -> float:
    """From 0 to 1. `upright`: the picture is a phone's, as Block Blast's and Collapse's are."""
    (rows, columns), count = size(board), len(tiles(board))
    longest, full = max(rows, columns), board[0].count(EMPTY) < 0.3 * columns
    if count < 12 or len(falls(board)) > 0.2 * count or takes_background(board):
        return 0.3
    if columns <= 8 and not has_line(board):
        return 0.4
    if unrest(board):
        return 0.8 if longest > 10 else 0.45
    counts = Counter(tiles(board).values())
    dealt = len(counts) > 2 and max(counts.values()) * len(counts) < 2 * count
    if (longest <= 8 and upright) or (longest <= 10 and full and not dealt):
        return 0.45
    if count < 30 or longest < 10 or (full and longest == 10):
        return 0.55 if upright or unfair(board) else 0.8
    if unfair(board):
        return 0.6
    # A crowded Color Lines board has many colours and no gap; so has Collapse, on a narrow board.
    crowded = EMPTY not in "".join(board) and (len(counts) > 5 or columns < 10)
    return 0.85 if crowded or not has_line(board) else 0.97
