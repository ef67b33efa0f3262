"""The board as sets of cells, and the way there from the plain engine's and back.

Obstacles are packed by their row in the engine's table, so the kernels know them only by their
properties.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.collapse import ACROSS, CUBES, DOWN, NEW_ROCKET, OBSTACLES, TNT, bodies
from gridsight.engine.collapse.items import Harm, life
from gridsight.engine.grid import EMPTY, Cell, Grid, size, tiles
from gridsight.solver.collapse.cells import (
    LANES,
    WORDS,
    Cells,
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
    odd: Cells  # the two bits of a cube's colour
    high: Cells


class Specials(NamedTuple):
    across: Cells  # a new rocket is in both `across` and `down`
    down: Cells
    tnt: Cells


class Small(NamedTuple):
    """Obstacles of one cell."""

    cells: Cells
    sturdy: Cells  # with a life of 2
    soft: Cells  # harmed by a blast
    loose: Cells  # they fall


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


PLANES = 16


def memberships(code: str) -> list[bool]:
    """The sets that hold a tile, in the order of Board's fields."""
    colour = list(CUBES).index(code) if code in CUBES else 0
    cubes = [code in CUBES, bool(colour & 1), bool(colour & 2)]
    specials = [code in (ACROSS, NEW_ROCKET), code in (DOWN, NEW_ROCKET), code == TNT]
    small, large = [False] * 4, [False] * 5
    if (obstacle := OBSTACLES.get(code)) and obstacle.side == 1:
        small = [True, life(code) == 2, obstacle.blast != Harm.NONE, obstacle.falls]
    elif obstacle:
        shut = obstacle.leaves != EMPTY
        large = [shut, *(bool((life(code) - shut) >> bit & 1) for bit in range(4))]
    return [True, *cubes, *specials, *small, *large]


MEMBERSHIPS = {
    code: np.array(memberships(code), np.uint16)
    for code in (EMPTY, *CUBES, ACROSS, DOWN, NEW_ROCKET, TNT, *OBSTACLES)
}


def packed(board: Grid) -> Planes:
    rows, columns = size(board)
    codes = tiles(board)
    for _, *others in bodies(board):
        codes |= dict.fromkeys(others, EMPTY)
    held = [[MEMBERSHIPS[codes.get((r, c), EMPTY)] for c in range(columns)] for r in range(rows)]
    lanes = np.zeros((PLANES, 4 * WORDS), np.uint16)
    lanes[:, :columns] = np.einsum("rcp,r->pc", held, 1 << np.arange(rows)[::-1])
    return lanes.view(np.uint64)


def cell_of(plane: Planes, rows: int) -> Cell:
    """The one cell of a set."""
    column, level = divmod(int.from_bytes(plane.tobytes(), "little").bit_length() - 1, LANES)
    return rows - 1 - level, column


def plane_of(cell: Cell, rows: int) -> Planes:
    lanes = np.zeros(4 * WORDS, np.uint16)
    lanes[cell[1]] = 1 << (rows - 1 - cell[0])
    return lanes.view(np.uint64)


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
    cubes, specials = Cubes(p[1], p[2], p[3]), Specials(p[4], p[5], p[6])
    small, large = Small(p[7], p[8], p[9], p[10]), Large(p[11], p[12], p[13], p[14], p[15])
    return Board(p[0], cubes, specials, small, large)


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
    obstacles = board.small.cells | large_cells(board.large)
    return board.cubes.cells | special_cells(board.specials) | obstacles


@step
def is_won(board: Board) -> bool:
    return not (board.small.cells | anchors(board.large))
