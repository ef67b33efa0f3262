"""The Table: one record that holds a position and all the room that one thread's search needs.

A *ball* is a bit for each colour that it counts as. A window's *tally* packs four bits for each
colour, the number of its balls that count as it, and above those the number of all its balls.
A *region* is a connected set of empty cells, and its *shore* the balls that can move into it.
"""

from collections import Counter
from functools import lru_cache
from typing import Any

import numpy as np

from gridsight.engine import limits
from gridsight.engine.grid import Cell, size, tiles
from gridsight.engine.lines import DYNAMITE, LINES, PRESETS, QUEUE_LIMIT, State, colours_of, windows
from gridsight.solver.lines.bitboards import CELLS, STRIDE, WORDS
from gridsight.solver.lines.rows import WIDTH

Table = Any  # a record of TABLE

COLOURS = limits.COLOURS
ANY_COLOUR = 2**COLOURS - 1
FUSE = 1 << COLOURS  # set in dynamite
WALL = 2 << COLOURS  # in the cells around the board
TOTAL = 4 * COLOURS  # the shift of a tally's count of all balls
ONES = int("1" * COLOURS, 16)
TALLIES = np.array([0] + [int(f"{ball:b}", 16) + (1 << TOTAL) for ball in range(1, FUSE)])

LONGEST = LINES[1]
WINDOWS = len(windows(*limits.BOARDS["lines"][1], LINES[0]))
NOWHERE = 128  # the region of a cell that is not empty; a board has at most 113
SHORTLIST = 256
SHAPES = WINDOWS * COLOURS  # gradient balls can make a window promising in every colour
FEATURES = 3 * SHAPES + 512
JOURNAL = 4096  # a turn changes fewer than 400 cells, and a rollout has at most four
STRAIGHT, DIAGONAL, ON_EDGE = range(3)

TABLE = np.dtype(
    [
        # The game
        *[(key, "i8") for key in ("area", "line", "colours", "windows", "specials")],
        *[(key, "i8") for key in ("shortest_queue", "longest_queue")],
        ("cells", "u1", CELLS),
        ("window_cells", "u1", (WINDOWS, LONGEST + 1)),
        ("window_ends", "u1", (WINDOWS, 2)),  # the cells before and after it
        ("window_kind", "u1", WINDOWS),
        ("window_bits", "i8", (WINDOWS, WORDS)),
        ("crossings", "u1", CELLS),  # how many windows pass through each cell
        ("crossing", "u2", (CELLS, 4 * LONGEST)),
        # The position
        ("balls", "u2", CELLS),
        ("tallies", "i8", WINDOWS),
        ("free", "i8", WORDS),
        ("taken", "i8", WORDS),
        ("coloured", "i8", (COLOURS, WORDS)),
        ("queue", "u2", QUEUE_LIMIT),  # 0 after its last ball
        ("known_queue", "u2", QUEUE_LIMIT),  # the real one, where a rollout has drawn another
        ("arrivals", "i8"),
        ("known_cells", "i8", QUEUE_LIMIT),  # where so many of its first balls land
        ("changes", "i8"),
        ("journal", "u2", (JOURNAL, 2)),  # (cell, the ball that was there)
        # Regions
        ("regions", "i8"),
        ("region_of", "u1", CELLS),
        ("region_bits", "i8", (NOWHERE, WORDS)),
        ("shores", "i8", (NOWHERE + 1, WORDS)),
        # The shortlist
        ("lift", "f4", CELLS),
        ("drop", "f4", (CELLS, STRIDE)),  # for each colour, then for any ball
        ("listed", "i8"),
        ("moves", "i8", SHORTLIST),  # start × CELLS + target
        ("scores", "f4", SHORTLIST),
        # Features
        ("shapes", "u2", (SHAPES, 2)),  # (window, colour)
        ("singles", "i8", COLOURS),
        ("idle", "i8", (COLOURS, WORDS)),
        *[(key, "i8", WORDS) for key in ("busy", "useful", "mobile")],
        ("features", "i8"),
        ("feature", "u2", (FEATURES, 2)),  # (slot, row)
        ("amount", "f4", FEATURES),
        ("sums", "f4", (COLOURS + 1, WIDTH)),
        # Scratch
        *[(key, "u1", CELLS) for key in ("starts", "targets", "doomed")],
        ("stream", "u8", 1),
    ],
    align=True,
)


def index(cell: Cell) -> int:
    return STRIDE * cell[0] + cell[1]


def cell_at(number: int) -> Cell:
    return divmod(number, STRIDE)


def words(cells: list[int]) -> list[int]:
    return [sum(1 << cell % 64 for cell in cells if cell // 64 == word) for word in range(WORDS)]


@lru_cache(maxsize=32)
def bare(rows: int, columns: int, line: int) -> bytes:
    """The Table of an empty board."""
    table = np.zeros(1, TABLE)[0]
    cells = [index((r, c)) for r in range(rows) for c in range(columns)]
    table["area"], table["line"], table["free"] = len(cells), line, words(cells)
    table["cells"][: len(cells)] = cells
    table["balls"], table["region_of"] = WALL, NOWHERE
    table["balls"][cells] = 0
    for number, window in enumerate(windows(rows, columns, line)):
        (top, left), (bottom, right) = window[0], window[-1]
        on_edge = top == bottom in (0, rows - 1) or left == right in (0, columns - 1)
        slanted = top != bottom and left != right
        cells = [index(cell) for cell in window]
        step = cells[1] - cells[0]
        table["window_cells"][number, :line] = cells
        table["window_ends"][number] = (cells[0] - step) % CELLS, (cells[-1] + step) % CELLS
        table["window_kind"][number] = DIAGONAL if slanted else ON_EDGE if on_edge else STRAIGHT
        table["window_bits"][number] = words(cells)
        table["crossing"][cells, table["crossings"][cells]] = number
        table["crossings"][cells] += 1
        table["windows"] += 1
    return bytes(table.tobytes())


def queue_lengths(state: State) -> tuple[int, ...]:
    """What later queues are like. With seven colours or more, programs deal three balls."""
    if len(state.next) > 3:
        return (len(state.next),)
    classic = PRESETS["classic"]
    return classic.queues if state.colors >= classic.colours else PRESETS[state.preset].queues


def laid_out(state: State) -> tuple[Table, Any]:
    """A Table with the state's game and queue but no balls, and the ball for each of its cells."""
    table = np.frombuffer(bytearray(bare(*size(state.board), state.line)), TABLE)[0]
    letters, on_board, lengths = state.letters, tiles(state.board), queue_lengths(state)
    ball = {
        code: sum(1 << i for i, x in enumerate(letters) if x in colours_of(code, state.doubles))
        + FUSE * (code == DYNAMITE)
        for code in {*on_board.values(), *state.next}
    }
    table["colours"], table["specials"] = len(letters), state.specials
    table["shortest_queue"], table["longest_queue"] = min(lengths), max(lengths)
    arriving = [code for _, code in state.arrivals]
    queue = [
        ball[code] for code in (*arriving, *(Counter(state.next) - Counter(arriving)).elements())
    ]
    table["queue"][: len(queue)] = table["known_queue"][: len(queue)] = queue
    table["arrivals"] = len(arriving)
    table["known_cells"][: len(arriving)] = [index(cell) for cell, _ in state.arrivals]
    balls = np.zeros(CELLS, np.int64)
    balls[[index(cell) for cell in on_board]] = [ball[code] for code in on_board.values()]
    return table, balls
