"""The long lines that are within reach, for scorings under which they are worth waiting for.

A *keystone* is an empty cell that a colour's line would get last. Through it run stretches of that
colour and of empty cells, in up to four directions at once. What those would pay is a *prize*.
"""

from gridsight.solver.compiled import step
from gridsight.solver.lanes import count
from gridsight.solver.lines.bitboards import list_cells, load
from gridsight.solver.lines.rules import shifted
from gridsight.solver.lines.table import MOVES_AHEAD, Table

Lengths = tuple[int, int, int, int]  # with no other empty cell filled, then with 1, 2 and 3
PRIZE_KINDS = MOVES_AHEAD * 7 * 4


@step
def arm(table: Table, cell: int, colour: int, down: int, right: int) -> Lengths:
    """How far the line can run on from a keystone. A longer arm would be a line by itself."""
    a = b = c = d = gaps = 0
    for length in range(1, table.line):
        ball = table.balls[shifted(table, cell, length * down, length * right)]
        gaps += ball == 0
        if gaps == MOVES_AHEAD or not (ball == 0 or ball >> colour & 1):
            break
        a, b, c, d = a + (gaps < 1), b + (gaps < 2), c + (gaps < 3), length
    return a, b, c, d


@step
def joined(x: Lengths, y: Lengths) -> Lengths:
    """Both together, with the moves shared between them in the best way."""
    return (
        x[0] + y[0],
        max(x[1] + y[0], x[0] + y[1]),
        max(x[2] + y[0], x[1] + y[1], x[0] + y[2]),
        max(x[3] + y[0], x[2] + y[1], x[1] + y[2], x[0] + y[3]),
    )


@step
def longest_lines(table: Table, colour: int) -> Lengths:
    """The most balls that can vanish together after 1, 2, 3 and 4 moves."""
    best, least = (1, 1, 1, 1), table.line - 1
    for i in range(list_cells(table.keystones[colour], table.starts)):
        cell, total = table.starts[i], (1, 1, 1, 1)
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
            one, other = (
                arm(table, cell, colour, down, right),
                arm(table, cell, colour, -down, -right),
            )
            a, b, c, d = joined(one, other)
            total = joined(
                total, (a * (a >= least), b * (b >= least), c * (c >= least), d * (d >= least))
            )
        best = (
            max(best[0], total[0]), max(best[1], total[1]),
            max(best[2], total[2]), max(best[3], total[3]),
        )  # fmt: skip
    return best


@step
def note_prize(table: Table, ahead: int, balls: int, shorter: int, supply: int) -> int:
    """Add what this line pays beyond the `shorter` one of a move less, and return its kind.

    Prizes are summed by the moves ahead, the colour's `supply` of balls, and the board's room.
    """
    spare = min(3, max(0, supply - balls + 2))
    room = min(3, max(0, 7 * count(load(table.free)) // table.area - 2))
    table.prizes[16 * ahead + 4 * spare + room] += table.premium[balls] - table.premium[shorter]
    return int(4 * (7 * ahead + min(6, max(0, balls - table.line + 1))) + spare)
