"""Arithmetic on rows of WIDTH floats, as LLVM vectors.

Numba unrolls so short a loop and then leaves it scalar. LLVM splits a vector into whatever
registers the CPU has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

WIDTH = 32
VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
ZEROS = ir.Constant(VECTOR, None)


def row_operation(result: Callable[[Any, Any, Any, Any], Any]) -> Any:
    """A kernel's function (row, other, amount) that stores `result` of those three in the row."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = zip(signature.args[:2], arguments[:2], strict=True)
        data = [context.make_array(kind)(context, builder, value).data for kind, value in arrays]
        row, other = (builder.bitcast(pointer, VECTOR.as_pointer()) for pointer in data)
        lane = ir.IntType(32)
        amounts = builder.shuffle_vector(
            builder.insert_element(ZEROS, arguments[2], lane(0)),
            ZEROS,
            ir.Constant(ir.VectorType(lane, WIDTH), None),
        )
        values = builder.load(row, align=4), builder.load(other, align=4)
        builder.store(result(builder, *values, amounts), row, align=4)
        return context.get_dummy_value()

    def typed(_: Any, row: Any, other: Any, amount: Any) -> Any:
        return types.none(row, other, types.float32), generate

    return intrinsic(typed)


def scaled(builder: Any, _: Any, other: Any, amounts: Any) -> Any:
    return builder.fmul(other, amounts)


def plus_scaled(builder: Any, row: Any, other: Any, amounts: Any) -> Any:
    return builder.fadd(row, builder.fmul(other, amounts))


def plus_positive(builder: Any, row: Any, other: Any, amounts: Any) -> Any:
    positive = builder.select(builder.fcmp_ordered(">", other, ZEROS), other, ZEROS)
    return plus_scaled(builder, row, positive, amounts)


assign = row_operation(scaled)  # row = amount × other
add = row_operation(plus_scaled)  # row += amount × other
add_positive = row_operation(plus_positive)  # row += amount × max(other, 0)
