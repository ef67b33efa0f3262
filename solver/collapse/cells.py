"""A set of cells as one machine vector, for kernels.

Each of its 16 lanes is a column, with the bottom row in the lowest bit. `&`, `|`, `^`, `~` and
truth work as on sets, and `+` adds lane by lane. LLVM emits whichever vector instructions the CPU
has; with AVX2, most operations on a whole board are one instruction.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, Protocol, TypeVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.misc import CPointer
from numba.extending import lower_builtin, models, register_model, type_callable

from solver.compiled import jit

F = TypeVar("F", bound=Callable[..., Any])
Emitter = Callable[..., Any]  # (LLVM's builder, *arguments) → the result

LANES = 16
WORDS = 3  # of 64 bits, which hold the 12 columns of the widest board
SCRATCH = 12 * 12 + 1  # a set for every cell, and one more
LANE, INDEX, WORD = ir.IntType(16), ir.IntType(32), ir.IntType(64)
VECTOR, AS_WORDS, AS_NUMBER = ir.VectorType(LANE, LANES), ir.VectorType(WORD, 4), ir.IntType(256)


class Cells(Protocol):
    def __and__(self, other: "Cells") -> "Cells": ...
    def __or__(self, other: "Cells") -> "Cells": ...
    def __xor__(self, other: "Cells") -> "Cells": ...
    def __add__(self, other: "Cells") -> "Cells": ...
    def __invert__(self) -> "Cells": ...
    def __bool__(self) -> bool: ...


class CellsType(types.Type):
    """Numba's name for Cells."""


CELLS = CellsType("Cells")
register_model(CellsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def inner(function: F) -> F:
    """A kernel that only kernels call. Leaving out its Python wrapper halves its compile time."""
    return jit(function, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)


def define(function: Any, result: Any, arguments: tuple[Any, ...], emit: Emitter) -> Any:
    """Teach Numba what `function` does to arguments of these types."""
    typers = {
        0: lambda: result,
        1: lambda a: result if (a,) == arguments else None,
        2: lambda a, b: result if (a, b) == arguments else None,
        3: lambda a, b, c: result if (a, b, c) == arguments else None,
    }
    type_callable(function)(lambda _: typers[len(arguments)])
    lower_builtin(function, *arguments)(lambda _, builder, __, values: emit(builder, *values))
    return function


def primitive(emit: Emitter, result: Any = CELLS, arguments: tuple[Any, ...] = (CELLS,)) -> Any:
    """A function that kernels can call, and Python cannot."""
    return define(emit, result, arguments, emit)


def everywhere(lane: int) -> Any:
    return ir.Constant(VECTOR, [lane] * LANES)


def shuffled(builder: Any, cells: Any, source: Callable[[int], int]) -> Any:
    """Each lane from another; a source beyond the vector is empty."""
    order = [source(i) if 0 <= source(i) < LANES else LANES for i in range(LANES)]
    return builder.shuffle_vector(cells, everywhere(0), ir.VectorType(INDEX, LANES)(order))


def used_lanes(builder: Any, cells: Any) -> Any:
    return builder.icmp_unsigned("!=", cells, everywhere(0))


def lowest_bits(builder: Any, value: Any) -> Any:
    return builder.and_(value, builder.sub(value.type(None), value))


def emit_truth(builder: Any, cells: Any) -> Any:
    return builder.icmp_unsigned("!=", builder.bitcast(cells, AS_NUMBER), AS_NUMBER(0))


def emit_columns(builder: Any, cells: Any) -> Any:
    return builder.sext(used_lanes(builder, cells), VECTOR)


def emit_rows(builder: Any, cells: Any) -> Any:
    for distance in (8, 4, 2, 1):
        cells = builder.or_(cells, shuffled(builder, cells, distance.__xor__))
    return cells


def emit_beneath(builder: Any, cells: Any) -> Any:
    for distance in (1, 2, 4, 8):
        cells = builder.or_(cells, builder.lshr(cells, everywhere(distance)))
    return builder.lshr(cells, everywhere(1))


def emit_first(builder: Any, cells: Any) -> Any:
    used = used_lanes(builder, cells)
    leftmost = builder.bitcast(lowest_bits(builder, builder.bitcast(used, LANE)), used.type)
    return builder.and_(lowest_bits(builder, cells), builder.sext(leftmost, VECTOR))


def emit_word(builder: Any, cells: Any, index: Any) -> Any:
    return builder.extract_element(builder.bitcast(cells, AS_WORDS), index)


def emit_count(builder: Any, cells: Any) -> Any:
    counts = (builder.ctpop(emit_word(builder, cells, INDEX(i))) for i in range(WORDS))
    return reduce(builder.add, counts)


def emit_width(builder: Any, cells: Any) -> Any:
    return builder.zext(builder.ctpop(builder.bitcast(used_lanes(builder, cells), LANE)), WORD)


def emit_height(builder: Any, cells: Any) -> Any:
    lane = builder.extract_element(emit_rows(builder, cells), INDEX(0))
    return builder.zext(builder.ctpop(lane), WORD)


def emit_from_words(builder: Any, *words: Any) -> Any:
    vector = AS_WORDS(None)
    for index, value in enumerate(words):
        vector = builder.insert_element(vector, value, INDEX(index))
    return builder.bitcast(vector, VECTOR)


for operations, emitter in (
    ((operator.and_, operator.iand), ir.IRBuilder.and_),
    ((operator.or_, operator.ior), ir.IRBuilder.or_),
    ((operator.xor, operator.ixor), ir.IRBuilder.xor),
    ((operator.add,), ir.IRBuilder.add),
):
    for operation in operations:
        define(operation, CELLS, (CELLS, CELLS), emitter)
define(operator.invert, CELLS, (CELLS,), lambda builder, cells: builder.xor(cells, everywhere(-1)))
define(bool, types.boolean, (CELLS,), emit_truth)
define(
    operator.not_, types.boolean, (CELLS,), lambda builder, c: builder.not_(emit_truth(builder, c))
)

Change = Callable[[Cells], Cells]
Measure = Callable[[Cells], int]
nothing: Callable[[], Cells] = primitive(lambda _: everywhere(0), arguments=())
up: Change = primitive(lambda builder, cells: builder.shl(cells, everywhere(1)))
down: Change = primitive(lambda builder, cells: builder.lshr(cells, everywhere(1)))
left: Change = primitive(lambda builder, cells: shuffled(builder, cells, lambda i: i + 1))
right: Change = primitive(lambda builder, cells: shuffled(builder, cells, lambda i: i - 1))
columns: Change = primitive(emit_columns)  # the whole columns that hold a cell
rows: Change = primitive(emit_rows)
beneath: Change = primitive(emit_beneath)  # all that lies lower than a cell in its column
first: Change = primitive(emit_first)  # the lowest cell of the leftmost column
count: Measure = primitive(emit_count, types.int64)
width: Measure = primitive(emit_width, types.int64)  # how many columns hold a cell
height: Measure = primitive(emit_height, types.int64)
word: Callable[[Cells, int], np.uint64] = primitive(emit_word, types.uint64, (CELLS, types.int64))
from_words: Callable[..., Cells] = primitive(emit_from_words, CELLS, (types.uint64,) * WORDS)
# Room for SCRATCH sets on the caller's stack.
scratch: Callable[[], list[Cells]] = primitive(
    lambda builder: cgutils.alloca_once(builder, VECTOR, SCRATCH), CPointer(CELLS), ()
)


@inner
def sideways(cells: Cells) -> Cells:
    return left(cells) | right(cells)


@inner
def upright(cells: Cells) -> Cells:
    return up(cells) | down(cells)


@inner
def beside(cells: Cells) -> Cells:
    return sideways(cells) | upright(cells)


@inner
def grown(cells: Cells) -> Cells:
    """The 3×3 around each cell."""
    cells |= upright(cells)
    return cells | sideways(cells)


@inner
def flooded(cells: Cells, within: Cells) -> Cells:
    """All of `within` that hangs together with the cells."""
    while True:
        more = beside(cells) & within & ~cells
        if not more:
            return cells
        cells |= more
