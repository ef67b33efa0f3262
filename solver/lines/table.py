"""The Table: one record that holds a position and all the room that one thread's search needs.

A *ball* is a bit for each colour that it counts as. A window's *tally* packs four bits for each
colour, the number of its balls that count as it, and above those the number of all its balls.
A *region* is a connected set of empty cells, and its *shore* the balls that can move into it.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridsight.engine import limits
from gridsight.engine.grid import Cell, size, tiles
from gridsight.engine.lines import (
    DYNAMITE,
    LINES,
    PRESETS,
    QUEUE_LIMIT,
    SCORINGS,
    State,
    colours_of,
    windows,
)
from gridsight.solver.lanes import UNITS
from gridsight.solver.lines.bitboards import CELLS, STRIDES

Table = Any  # a record of a `table_type`

COLOURS = limits.COLOURS
ANY_COLOUR = 2**COLOURS - 1
FUSE = 1 << COLOURS  # set in dynamite
WALL = 2 << COLOURS  # in the cells around the board
TOTAL = 4 * COLOURS  # the shift of a tally's count of all balls
ONES = int("1" * COLOURS, 16)
TALLIES = np.array([0] + [int(f"{ball:b}", 16) + (1 << TOTAL) for ball in range(1, FUSE)])

LONGEST = LINES[1]
NOWHERE = 255  # the region of a cell that is not empty; a board has at most 200
SHORTLIST = 256
JOURNAL = 4096  # a turn changes fewer than 800 cells, and a rollout has at most four
STRAIGHT, DIAGONAL, ON_EDGE = range(3)
MOVES_AHEAD = 4  # in which a long line may be finished
PRIZES = MOVES_AHEAD * 16
# A ball's pay in free cells. More makes for longer lines, and for fuller boards.
GREED = 0.5
MOST_PREMIUM = 40  # in balls


@cache
def table_type(stride: int) -> np.dtype[Any]:
    side = min(stride - 1, *limits.BOARDS["lines"][1])
    cells, most = stride**2, len(windows(side, side, LINES[0]))
    shapes = most * COLOURS  # gradient balls can make a window promising in every colour
    features, bits = 3 * shapes + 2 * cells, f"uint{stride}"
    fields: list[Any] = [
        # The game
        *[(key, "i8") for key in ("area", "line", "colours", "windows", "specials")],
        *[(key, "i8") for key in ("shortest_queue", "longest_queue")],
        ("patient", "i8"),  # a longer line pays more a ball
        ("premium", "f4", cells),  # what so many balls pay beyond their share of a shortest line
        ("cells", "u2", cells),
        ("window_cells", "u2", (most, LONGEST + 1)),
        ("window_ends", "u2", (most, 2)),  # the cells before and after it
        ("window_kind", "u1", most),
        ("window_bits", bits, (most, stride)),
        ("crossings", "u1", cells),  # how many windows pass through each cell
        ("crossing", "u2", (cells, 4 * LONGEST)),
        # The position
        ("balls", "u2", cells),
        ("tallies", "i8", most),
        ("free", bits, stride),
        ("taken", bits, stride),
        ("coloured", bits, (COLOURS, stride)),
        ("queue", "u2", QUEUE_LIMIT),  # 0 after its last ball
        ("known_queue", "u2", QUEUE_LIMIT),  # the real one, where a rollout has drawn another
        ("arrivals", "i8"),
        ("known_cells", "i8", QUEUE_LIMIT),  # where so many of its first balls land
        ("changes", "i8"),
        ("journal", "u2", (JOURNAL, 2)),  # (cell, the ball that was there)
        # Regions
        ("regions", "i8"),
        ("region_of", "u1", cells),
        ("region_bits", bits, (NOWHERE, stride)),
        ("shores", bits, (NOWHERE + 1, stride)),
        # The shortlist
        ("lift", "f4", cells),
        ("drop", "f4", (cells, 16)),  # for each colour, then for any ball
        ("listed", "i8"),
        ("finishing", "i8"),  # the listed moves finish lines
        ("moves", "i8", SHORTLIST),  # start × CELLS + target
        ("scores", "f4", SHORTLIST),
        # Features
        ("shapes", "u2", (shapes, 2)),  # (window, colour)
        ("singles", "i8", COLOURS),
        *[(key, bits, (COLOURS, stride)) for key in ("idle", "keystones")],
        *[(key, bits, stride) for key in ("busy", "useful", "mobile")],
        ("features", "i8"),
        ("feature", "u2", (features, 2)),  # (slot, row)
        ("amount", "f4", features),
        ("prizes", "f4", PRIZES),
        ("sums", "f4", (COLOURS + 1, UNITS)),
        # Scratch
        *[(key, "u2", cells) for key in ("starts", "targets", "doomed")],
        ("stream", "u8", 1),
    ]
    return np.dtype(fields, align=True)


def stride_of(rows: int, columns: int) -> int:
    return next(stride for stride in STRIDES if max(rows, columns) < stride)


def index(table: Table, cell: Cell) -> int:
    return len(table["free"]) * cell[0] + cell[1]


def cell_at(table: Table, number: int) -> Cell:
    return divmod(number, len(table["free"]))


def mark(rows: Any, cells: Iterable[Cell]) -> None:
    for r, c in cells:
        rows[r] |= 1 << c


@cache
def premiums(scoring: str, line: int) -> NDArray[np.float32]:
    """Every ball vanishes once, so only what a line pays beyond its balls' usual pay is a gain."""
    pay, usual = SCORINGS[scoring], max(line, State.line)
    beyond = [pay(n) * usual / pay(usual) - n if n >= line else 0 for n in range(CELLS)]
    return np.array(GREED * np.minimum(beyond, MOST_PREMIUM), np.float32)


@lru_cache(maxsize=32)
def bare(rows: int, columns: int, line: int) -> bytes:
    """The Table of an empty board."""
    table = np.zeros(1, table_type(stride_of(rows, columns)))[0]
    mark(table["free"], product(range(rows), range(columns)))
    cells = [index(table, cell) for cell in product(range(rows), range(columns))]
    table["area"], table["line"], span = len(cells), line, len(table["balls"])
    table["cells"][: len(cells)] = cells
    table["balls"], table["region_of"] = WALL, NOWHERE
    table["balls"][cells] = 0
    for number, window in enumerate(windows(rows, columns, line)):
        (top, left), (bottom, right) = window[0], window[-1]
        on_edge = top == bottom in (0, rows - 1) or left == right in (0, columns - 1)
        slanted = top != bottom and left != right
        cells = [index(table, cell) for cell in window]
        step = cells[1] - cells[0]
        table["window_cells"][number, :line] = cells
        table["window_ends"][number] = (cells[0] - step) % span, (cells[-1] + step) % span
        table["window_kind"][number] = DIAGONAL if slanted else ON_EDGE if on_edge else STRAIGHT
        mark(table["window_bits"][number], window)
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
    kind = table_type(stride_of(*size(state.board)))
    table = np.frombuffer(bytearray(bare(*size(state.board), state.line)), kind)[0]
    table["premium"] = premiums(state.scoring, state.line)[: len(table["premium"])]
    table["patient"] = table["premium"].any()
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
    table["known_cells"][: len(arriving)] = [index(table, cell) for cell, _ in state.arrivals]
    balls = np.zeros(len(table["balls"]), np.int64)
    balls[[index(table, cell) for cell in on_board]] = [ball[code] for code in on_board.values()]
    return table, balls
