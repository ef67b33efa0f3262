"""The board as sets of cells, and the way there from the plain engine's and back.

Obstacles are packed by their row in the engine's table, so the kernels know them only by their
properties.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.collapse import (
    ACROSS,
    DOWN,
    NEW_ROCKET,
    OBSTACLES,
    TNT,
    UNKNOWN,
    State,
    bodies,
)
from gridsight.engine.collapse.items import CODES, Harm, life
from gridsight.engine.grid import EMPTY, Cell, size, tiles
from gridsight.solver.collapse.cells import (
    LANES,
    WORDS,
    Cells,
    count,
    from_words,
    right,
    scratch,
    up,
    word,
)
from gridsight.solver.compiled import step

Planes = NDArray[np.uint64]  # sets of cells outside a kernel: one row of words for each


class Cubes(NamedTuple):
    cells: Cells
    odd: Cells  # the three bits of a cube's place among the colours that are dealt
    high: Cells
    extra: Cells


class Specials(NamedTuple):
    across: Cells  # a new rocket is in both `across` and `down`
    down: Cells
    tnt: Cells


class Small(NamedTuple):
    """Obstacles of one cell."""

    cells: Cells
    sturdy: Cells  # with a life of 2
    soft: Cells  # harmed by a blast
    loose: Cells  # they fall; an unknown item is in this set alone


class Large(NamedTuple):
    """Obstacles of 2×2, each kept in its bottom left cell: its door, and its life in binary."""

    shut: Cells
    ones: Cells
    twos: Cells
    fours: Cells
    eights: Cells


class Board(NamedTuple):
    inside: Cells
    cubes: Cubes
    specials: Specials
    small: Small
    large: Large
    colours: int  # how many are dealt


PLANES = 18  # the Board's sets, then one with a cell for each colour


def memberships(code: str, colours: str) -> list[bool]:
    """The sets that hold a tile, in the order of Board's fields."""
    colour = [*colours].index(code) if code in {*colours} else 0
    cubes = [code in {*colours}, *(bool(colour >> bit & 1) for bit in range(3))]
    specials = [code in (ACROSS, NEW_ROCKET), code in (DOWN, NEW_ROCKET), code == TNT]
    small, large = [False, False, False, code == UNKNOWN], [False] * 5
    if (obstacle := OBSTACLES.get(code)) and obstacle.side == 1:
        small = [True, life(code) == 2, obstacle.blast != Harm.NONE, obstacle.falls]
    elif obstacle:
        shut = obstacle.leaves != EMPTY
        large = [shut, *(bool((life(code) - shut) >> bit & 1) for bit in range(4))]
    return [True, *cubes, *specials, *small, *large]


@cache
def sets_by_code(colours: str) -> dict[str, NDArray[np.uint16]]:
    return {code: np.array(memberships(code, colours), np.uint16) for code in CODES}


def packed(state: State) -> Planes:
    board, sets = state.board, sets_by_code(state.cubes)
    rows, columns = size(board)
    codes = tiles(board)
    for _, *others in bodies(board):
        codes |= dict.fromkeys(others, EMPTY)
    held = [[sets[codes.get((r, c), EMPTY)] for c in range(columns)] for r in range(rows)]
    lanes = np.zeros((PLANES, 4 * WORDS), np.uint16)
    lanes[:-1, :columns] = np.einsum("rcp,r->pc", held, 1 << np.arange(rows)[::-1])
    lanes[-1, : len(state.cubes)] = 1
    return lanes.view(np.uint64)


def cell_of(plane: Planes, rows: int) -> Cell:
    """The one cell of a set."""
    column, level = divmod(int.from_bytes(plane.tobytes(), "little").bit_length() - 1, LANES)
    return rows - 1 - level, column


@step
def loaded(planes: Planes, index: int) -> Cells:
    return from_words(planes[index, 0], planes[index, 1], planes[index, 2])


@step
def store(planes: Planes, index: int, cells: Cells) -> None:
    for n in range(WORDS):
        planes[index, n] = word(cells, n)


@step
def unpacked(planes: Planes) -> Board:
    p = scratch()
    for index in range(PLANES):
        p[index] = loaded(planes, index)
    cubes, specials = Cubes(p[1], p[2], p[3], p[4]), Specials(p[5], p[6], p[7])
    small, large = Small(p[8], p[9], p[10], p[11]), Large(p[12], p[13], p[14], p[15], p[16])
    return Board(p[0], cubes, specials, small, large, count(p[17]))


@step
def special_cells(specials: Specials) -> Cells:
    return specials.across | specials.down | specials.tnt


@step
def anchors(large: Large) -> Cells:
    return large.ones | large.twos | large.fours | large.eights


@step
def large_cells(large: Large) -> Cells:
    cells = anchors(large)
    cells |= up(cells)
    return cells | right(cells)


@step
def occupied(board: Board) -> Cells:
    obstacles = board.small.cells | board.small.loose | large_cells(board.large)
    return board.cubes.cells | special_cells(board.specials) | obstacles


@step
def is_won(board: Board) -> bool:
    return not (board.small.cells | anchors(board.large))
