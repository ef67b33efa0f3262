"""The bitboard as a value in kernels: 64 bits where the board fits, and 128 where it does not.

Each preset has a type of its own, so one source compiles to a kernel for each, in which the
attributes of its `Geometry` are constants. A `Geometry` passed to a kernel arrives as its empty
board. The right operand of an operator may be a plain number; a shift must be under the width.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import typeof, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)

from gridsight.solver.blockblast.geometry import Geometry, Mask, geometry_of
from gridsight.solver.lanes import I64, like_first, primitive

Bitboard = Any  # exists only inside kernels


class BitboardType(types.Type):  # type: ignore[misc]
    def __init__(self, rules: str) -> None:
        self.rules = rules
        super().__init__(f"Bitboard({rules})")


def llvm_type(kind: BitboardType) -> Any:
    return ir.IntType(64 if geometry_of(kind.rules).area <= 64 else 128)


@register_model(BitboardType)
class BitboardModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: BitboardType) -> None:
        super().__init__(manager, kind, llvm_type(kind))


@infer_getattr
class BitboardAttributes(AttributeTemplate):  # type: ignore[misc]
    key = BitboardType

    def generic_resolve(self, kind: BitboardType, name: str) -> Any:
        value = getattr(geometry_of(kind.rules), name)
        return kind if isinstance(value, Mask) else typeof(value)


def attribute(context: Any, builder: Any, kind: BitboardType, _: Any, name: str) -> Any:
    value = getattr(geometry_of(kind.rules), name)
    if isinstance(value, Mask):
        return llvm_type(kind)(int(value))
    return context.get_constant_generic(builder, typeof(value), value)


lower_getattr_generic(BitboardType)(attribute)
typeof_impl.register(Geometry)(lambda geometry, _: BitboardType(geometry.rules))
unbox(BitboardType)(lambda kind, *_: NativeValue(llvm_type(kind)(0)))


def define(symbols: list[Any], emit: Callable[..., Any], test: bool = False) -> None:
    """Make operators of `emit(builder, *values)`, which gives a truth value or else a bitboard."""

    def typer(a: Any, b: Any = None) -> Any:
        return (types.boolean if test else a) if isinstance(a, BitboardType) else None

    def lower(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return emit(builder, *(builder.zext(value, values[0].type) for value in values))

    for symbol in symbols:
        type_callable(symbol)(lambda _: typer)
        for others in ((), (BitboardType,), (types.Integer,)):
            lower_builtin(symbol, BitboardType, *others)(lower)


define([operator.and_, operator.iand], ir.IRBuilder.and_)
define([operator.or_, operator.ior], ir.IRBuilder.or_)
define([operator.xor], ir.IRBuilder.xor)
define([operator.sub], ir.IRBuilder.sub)
define([operator.mul], ir.IRBuilder.mul)
define([operator.lshift], ir.IRBuilder.shl)
define([operator.rshift], ir.IRBuilder.lshr)
define([operator.invert], ir.IRBuilder.not_)
define([operator.eq], lambda builder, a, b: builder.icmp_unsigned("==", a, b), test=True)
define([bool], lambda builder, a: builder.icmp_unsigned("!=", a, a.type(0)), test=True)
define([operator.not_], lambda builder, a: builder.icmp_unsigned("==", a, a.type(0)), test=True)


@like_first
def joined(builder: Any, like: Any, low: Any, high: Any) -> Any:
    """Two words as a bitboard of the same type as `like`."""
    low, high = (builder.zext(word, ir.IntType(128)) for word in (low, high))
    return builder.trunc(builder.or_(low, builder.shl(high, high.type(64))), like.type)


@primitive(lambda _: types.uint64)
def low(builder: Any, bits: Any) -> Any:
    return builder.trunc(bits, I64)


@primitive(lambda _: types.uint64)
def high(builder: Any, bits: Any) -> Any:
    wide = builder.zext(bits, ir.IntType(128))
    return builder.trunc(builder.lshr(wide, wide.type(64)), I64)


@primitive(lambda _: types.int64)
def count(builder: Any, bits: Any) -> Any:
    return builder.trunc(builder.ctpop(bits), I64)


@primitive(lambda _: types.int64)
def first(builder: Any, bits: Any) -> Any:
    """The lowest cell of a set that has one."""
    return builder.trunc(builder.cttz(bits, ir.IntType(1)(1)), I64)
