"""The network that estimates how many more moves a board needs: one hidden layer of rectifiers.

Its weights are one table: a row for each feature, the hidden biases, the output weights, and a row
that starts with the output's bias. `python -m bench.collapse.train` writes it.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic
from numpy.typing import NDArray

Weights = NDArray[np.float32]
FILE = Path(__file__).with_name("weights.npy")
HIDDEN = 64  # as fast as 32 with AVX2, where eight sums can be under way at once
FLOAT, INDEX = ir.FloatType(), ir.IntType(32)
LAYER = ir.VectorType(FLOAT, HIDDEN)
FUSED = ("contract",)


@cache
def trained() -> Weights:
    return np.ascontiguousarray(np.load(FILE), np.float32)


def shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(INDEX, len(order))(order))


def total(builder: Any, vector: Any) -> Any:
    while (half := vector.type.count // 2) > 0:
        halves = (shuffled(builder, vector, [*range(start, start + half)]) for start in (0, half))
        vector = builder.fadd(*halves)
    return builder.extract_element(vector, INDEX(0))


def emit_estimate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Unrolled, so that the hidden layer never leaves the registers."""
    counts, features = values[0], len(signature.args[0])
    table = context.make_array(signature.args[1])(context, builder, values[1]).data

    def row(index: int) -> Any:
        start = builder.gep(table, [INDEX(index * HIDDEN)])
        return builder.load(builder.bitcast(start, LAYER.as_pointer()), align=4, typ=LAYER)

    sums = row(features)
    for index in range(features):
        value = builder.sitofp(builder.trunc(builder.extract_value(counts, index), INDEX), FLOAT)
        spread = shuffled(
            builder, builder.insert_element(LAYER(None), value, INDEX(0)), [0] * HIDDEN
        )
        sums = builder.fadd(sums, builder.fmul(spread, row(index), flags=FUSED), flags=FUSED)
    active = builder.select(builder.fcmp_ordered(">", sums, LAYER(None)), sums, LAYER(None))
    bias = builder.extract_element(row(features + 2), INDEX(0))
    return builder.fadd(bias, total(builder, builder.fmul(active, row(features + 1))))


def type_estimate(_: Any, counts: Any, weights: Any) -> Any:
    return types.float32(counts, weights), emit_estimate


estimate = intrinsic(type_estimate)  # (counts, weights) → moves; for kernels only
