"""A set of cells as one machine vector, for kernels.

Each of its 16 lanes is a column, with the bottom row in the lowest bit. `&`, `|`, `^`, `~` and
truth work as on sets, and `+` adds lane by lane.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.misc import CPointer

from gridsight.solver import lanes
from gridsight.solver.compiled import step
from gridsight.solver.lanes import I32, I64, constant, like_first, nonzero, primitive, shuffled

LANES = 16
WORDS = 3  # of 64 bits, which hold the 12 columns of the widest board
SCRATCH = 12 * 12 + 1  # a set for every cell, and one more
LANE = ir.IntType(16)
VECTOR = ir.VectorType(LANE, LANES)
CELLS = lanes.LanesType(types.uint16)


class Cells(Protocol):
    def __and__(self, other: "Cells") -> "Cells": ...
    def __or__(self, other: "Cells") -> "Cells": ...
    def __xor__(self, other: "Cells") -> "Cells": ...
    def __add__(self, other: "Cells") -> "Cells": ...
    def __invert__(self) -> "Cells": ...
    def __bool__(self) -> bool: ...


def lowest_bits(builder: Any, value: Any) -> Any:
    return builder.and_(value, builder.sub(value.type(None), value))


def emit_rows(builder: Any, cells: Any) -> Any:
    for distance in (8, 4, 2, 1):
        cells = builder.or_(cells, shuffled(builder, cells, distance.__xor__))
    return cells


def emit_beneath(builder: Any, cells: Any) -> Any:
    for distance in (1, 2, 4, 8):
        cells = builder.or_(cells, builder.lshr(cells, constant(cells, distance)))
    return builder.lshr(cells, constant(cells, 1))


def emit_first(builder: Any, cells: Any) -> Any:
    used = nonzero(builder, cells)
    leftmost = builder.bitcast(lowest_bits(builder, builder.bitcast(used, LANE)), used.type)
    return builder.and_(lowest_bits(builder, cells), builder.sext(leftmost, VECTOR))


def emit_word(builder: Any, cells: Any, index: Any) -> Any:
    return builder.extract_element(lanes.words(builder, cells), index)


def emit_width(builder: Any, cells: Any) -> Any:
    return builder.zext(builder.ctpop(builder.bitcast(nonzero(builder, cells), LANE)), I64)


def emit_height(builder: Any, cells: Any) -> Any:
    lane = builder.extract_element(emit_rows(builder, cells), I32(0))
    return builder.zext(builder.ctpop(lane), I64)


def emit_from_words(builder: Any, low: Any, middle: Any, high: Any) -> Any:
    vector = ir.VectorType(I64, 4)(None)
    for index, value in enumerate((low, middle, high)):
        vector = builder.insert_element(vector, value, I32(index))
    return builder.bitcast(vector, VECTOR)


Change = Callable[[Cells], Cells]
Measure = Callable[[Cells], int]
making, measuring = primitive(lambda *_: CELLS), primitive(lambda _: types.int64)
nothing: Callable[[], Cells] = making(lambda _: VECTOR(None))
up: Change = like_first(lambda builder, cells: builder.shl(cells, constant(cells, 1)))
down: Change = like_first(lambda builder, cells: builder.lshr(cells, constant(cells, 1)))
left: Change = lanes.leftward
right: Change = lanes.rightward
columns: Change = lanes.whole  # the whole columns that hold a cell
rows: Change = like_first(emit_rows)
beneath: Change = like_first(emit_beneath)  # all that lies lower than a cell in its column
first: Change = like_first(emit_first)  # the lowest cell of the leftmost column
count: Measure = lanes.count
width: Measure = measuring(emit_width)  # how many columns hold a cell
height: Measure = measuring(emit_height)
word: Callable[[Cells, int], np.uint64] = primitive(lambda *_: types.uint64)(emit_word)
from_words: Callable[..., Cells] = making(emit_from_words)
# Room for SCRATCH sets on the caller's stack.
scratch: Callable[[], list[Cells]] = primitive(lambda: CPointer(CELLS))(
    lambda builder: cgutils.alloca_once(builder, VECTOR, SCRATCH)
)


@step
def sideways(cells: Cells) -> Cells:
    return left(cells) | right(cells)


@step
def upright(cells: Cells) -> Cells:
    return up(cells) | down(cells)


@step
def beside(cells: Cells) -> Cells:
    return sideways(cells) | upright(cells)


@step
def dilated(cells: Cells) -> Cells:
    """The 3×3 around each cell."""
    cells |= upright(cells)
    return cells | sideways(cells)


@step
def flooded(cells: Cells, within: Cells) -> Cells:
    """All of `within` that hangs together with the cells."""
    while True:
        more = beside(cells) & within & ~cells
        if not more:
            return cells
        cells |= more
