"""The learnt evaluation: a small network that forecasts how play goes on from a board.

Its first layer adds one row of weights for each pattern that the board shows; patterns that a
turn or a mirror makes alike share a row. Two dense layers follow.
"""

import math
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from gridsight.solver.blockblast.bitboard import Bits
from gridsight.solver.blockblast.features import SHOWN, Floats, Numbers, list_patterns
from gridsight.solver.compiled import routine, step

WIDTH = 64
LAYER = WIDTH + 1  # a dense layer's rows: one for each input, then its bias

# A forecast. Trays after the next count less and less, by the goal's discount.
RISK = 0  # the chance that the next tray cannot be placed
LATER = 1  # the same for the trays after it
DRY = 2  # the chance of a tray without a clear
GAIN = 3  # what clears will pay
FORECASTS = 4


class Weights(NamedTuple):
    row_of: NDArray[np.int16]  # each pattern's row of `table`
    table: Floats  # the patterns' rows, then two dense layers
    glance: Floats  # a weight for each of the glance's patterns, and last for a unit of gain


class Layers(NamedTuple):
    """Room for one pass through the network."""

    rows: Numbers
    scales: Floats
    sums: Floats


def weights_file(goal: str) -> Path:
    return Path(__file__).with_name(f"{goal}.npz")


def aligned(table: NDArray[Any]) -> Floats:
    """A float32 copy whose rows start on cache lines."""
    room = np.empty(table.size + 16, np.float32)
    copy = room[-room.ctypes.data % 64 // 4 :][: table.size].reshape(table.shape)
    copy[:] = table
    return copy


def load(file: Path) -> Weights:
    with np.load(file) as saved:
        return Weights(saved["row_of"], aligned(saved["table"]), saved["glance"])


@cache
def shipped(goal: str) -> Weights:
    return load(weights_file(goal))


def add_rows_code(context: Any, builder: Any, signature: Any, values: Any) -> None:
    table, rows, scales, sums = (
        context.make_array(kind)(context, builder, value).data
        for kind, value in zip(signature.args[:4], values[:4], strict=True)
    )
    row_type = ir.VectorType(ir.FloatType(), WIDTH)
    all_first = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None)
    table = builder.bitcast(table, row_type.as_pointer())
    total = cgutils.alloca_once_value(builder, row_type(None))
    with cgutils.for_range(builder, values[4]) as loop:
        index, scale = (builder.load(builder.gep(data, [loop.index])) for data in (rows, scales))
        scale = builder.insert_element(row_type(None), scale, ir.IntType(32)(0))
        row = builder.load(builder.gep(table, [index]), align=4)
        scaled = builder.fmul(row, builder.shuffle_vector(scale, scale, all_first))
        builder.store(builder.fadd(builder.load(total), scaled), total)
    builder.store(builder.load(total), builder.bitcast(sums, row_type.as_pointer()), align=4)


def add_rows_type(_: Any, table: Any, rows: Any, scales: Any, sums: Any, count: Any) -> Any:
    return types.void(table, rows, scales, sums, types.intp), add_rows_code


# add_rows(table, rows, scales, sums, count) is sums[:] = scales[:count] @ table[rows[:count]].
# Written as a loop, it would keep the sums in memory; as one LLVM vector they stay in registers.
add_rows = intrinsic(add_rows_type)


@step
def dense_layer(table: Floats, first_row: int, layers: Layers) -> None:
    """Feed the sums that are positive, and the bias, through the layer at `first_row`."""
    rows, scales, sums = layers
    count = 0
    for i in range(WIDTH):
        rows[Bits(count)], scales[Bits(count)] = first_row + i, sums[i]
        count += sums[i] > 0
    rows[count], scales[count] = first_row + WIDTH, 1.0
    add_rows(table, rows, scales, sums, count + 1)


@routine
def forecast(board: Bits, weights: Weights, layers: Layers, result: Floats) -> None:
    list_patterns(board, weights.row_of, layers.rows)
    for i in range(SHOWN):
        layers.scales[i] = 1.0
    add_rows(weights.table, layers.rows, layers.scales, layers.sums, SHOWN)
    for remaining in range(2, 0, -1):
        dense_layer(weights.table, len(weights.table) - remaining * LAYER, layers)
    for chance in range(GAIN):  # learnt as logarithms
        result[chance] = math.exp(min(layers.sums[chance], np.float32(1.0)))
    result[GAIN] = layers.sums[GAIN]
