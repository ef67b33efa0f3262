"""Vectors as values in kernels, which Numba lacks.

They are LLVM's own vectors, so they compile for any CPU: one AVX2 register holds all the tiles of
one colour on a board of up to 16×16. Operators work lane by lane; a vector with any bit is true.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

Lanes = Any  # exists only inside kernels
UNITS = 32  # lanes of a vector of floats; one of whole numbers has as many lanes as bits
I32, I64 = ir.IntType(32), ir.IntType(64)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Lanes({item})")


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesType) -> None:
        count = UNITS if kind.item == types.float32 else kind.item.bitwidth
        super().__init__(manager, kind, ir.VectorType(manager[kind.item].get_value_type(), count))


def primitive(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(builder, *values)` callable in kernels. `result` maps its types to its own."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def typed(*kinds: Any) -> Any:
            return result(*kinds)(*kinds), lambda _, builder, __, values: emit(builder, *values)

        by_arity = (
            lambda _: typed(),
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
        )
        return cast(Callable[..., Any], intrinsic(by_arity[emit.__code__.co_argcount - 1]))

    return define


like_first = primitive(lambda first, *_: first)


def constant(like: Any, values: Any) -> Any:
    return ir.Constant(like.type, values if isinstance(values, int) else list(values))


def spread(builder: Any, like: Any, value: Any) -> Any:
    """`value` in every lane."""
    if isinstance(like.type.element, ir.IntType):
        value = builder.trunc(value, like.type.element)
    first = builder.insert_element(ir.Constant(like.type, None), value, I32(0))
    return builder.shuffle_vector(
        first, first, ir.Constant(ir.VectorType(I32, len(like.type)), None)
    )


def call(builder: Any, name: str, result: Any, *values: Any, **flags: Any) -> Any:
    """One of LLVM's own functions, for the vector type of the last value."""
    vector = values[-1].type
    kind = ir.FunctionType(result, [value.type for value in values])
    name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values, **flags)


def words(builder: Any, lanes: Any) -> Any:
    return builder.bitcast(lanes, ir.VectorType(I64, len(lanes.type) ** 2 // 64))


def row_pointer(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    vector = context.get_value_type(LanesType(kind.dtype))
    data = context.make_array(kind)(context, builder, array).data
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


def typed_load(_: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(row_pointer(context, builder, array, *values), align=1)

    return LanesType(array.dtype)(array, types.intp), emit


def typed_store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(values[2], row_pointer(context, builder, array, *values[:2]), align=1)

    return types.void(array, types.intp, lanes), emit


load = intrinsic(typed_load)  # (array, row): a row of a C array whose rows are one vector long
store = intrinsic(typed_store)  # (array, row, lanes)


def shuffled(builder: Any, lanes: Any, source: Callable[[int], int]) -> Any:
    """Each lane from another; a source beyond the vector is 0."""
    count = len(lanes.type)
    order = [source(i) if 0 <= source(i) < count else count for i in range(count)]
    return builder.shuffle_vector(lanes, constant(lanes, 0), ir.VectorType(I32, count)(order))


def nonzero(builder: Any, lanes: Any) -> Any:
    return builder.icmp_unsigned("!=", lanes, constant(lanes, 0))


def any_bit(builder: Any, lanes: Any) -> Any:
    joined = call(builder, "vector.reduce.or", I64, words(builder, lanes))
    return builder.icmp_unsigned("!=", joined, I64(0))


@like_first
def rightward(builder: Any, lanes: Any) -> Any:
    """Each lane moved to the next."""
    return shuffled(builder, lanes, lambda i: i - 1)


@like_first
def leftward(builder: Any, lanes: Any) -> Any:
    return shuffled(builder, lanes, lambda i: i + 1)


@like_first
def whole(builder: Any, lanes: Any) -> Any:
    """All bits of each lane that has any."""
    return builder.sext(nonzero(builder, lanes), lanes.type)


@like_first
def before(builder: Any, like: Any, lane: Any) -> Any:
    """All bits of the lanes before `lane`."""
    numbers = constant(like, range(len(like.type)))
    return builder.sext(builder.icmp_signed("<", numbers, spread(builder, like, lane)), like.type)


@like_first
def repeated(builder: Any, like: Any, value: Any) -> Any:
    return spread(builder, like, value)


@primitive(lambda *_: types.uint64)
def lane_at(builder: Any, lanes: Any, index: Any) -> Any:
    return builder.zext(builder.extract_element(lanes, index), I64)


@primitive(lambda _: types.uint64)
def used(builder: Any, lanes: Any) -> Any:
    """A bit for each lane that is not 0."""
    return builder.zext(builder.bitcast(nonzero(builder, lanes), ir.IntType(len(lanes.type))), I64)


some = primitive(lambda _: types.boolean)(any_bit)


@primitive(lambda _: types.int64)
def count(builder: Any, lanes: Any) -> Any:
    """The bits that are set, in all lanes together."""
    bits = words(builder, lanes)
    return call(builder, "vector.reduce.add", I64, call(builder, "ctpop", bits.type, bits))


@primitive(lambda *_: types.uint64)
def digest(builder: Any, lanes: Any, key: Any) -> Any:
    """A keyed hash, as in XXH3: the sum over words of their two halves' product, and themselves."""
    bits = builder.xor(words(builder, lanes), words(builder, key))
    low, high = (
        builder.and_(bits, constant(bits, 2**32 - 1)),
        builder.lshr(bits, constant(bits, 32)),
    )
    return call(builder, "vector.reduce.add", I64, builder.add(builder.mul(low, high), bits))


@like_first
def plus_scaled(builder: Any, total: Any, lanes: Any, factor: Any) -> Any:
    return call(builder, "fmuladd", total.type, lanes, spread(builder, lanes, factor), total)


@like_first
def rectified_sum(builder: Any, a: Any, b: Any) -> Any:
    total, zero = builder.fadd(a, b), constant(a, 0)
    return builder.select(builder.fcmp_ordered(">", total, zero), total, zero)


@primitive(lambda *_: types.float32)
def dot(builder: Any, a: Any, b: Any) -> Any:
    item = a.type.element
    return call(builder, "vector.reduce.fadd", item, item(0), builder.fmul(a, b), fastmath=["fast"])


def define_unary(symbol: Any, function: Callable[..., Any]) -> None:
    overload(symbol)(lambda a: (lambda a: function(a)) if isinstance(a, LanesType) else None)


def define_binary(instruction: str, *symbols: Any) -> None:
    """The right operand may be a number, which stands for itself in every lane."""

    @like_first
    def function(builder: Any, a: Any, b: Any) -> Any:
        return getattr(builder, instruction)(a, b if b.type == a.type else spread(builder, a, b))

    for symbol in symbols:
        overload(symbol)(
            lambda a, b: (lambda a, b: function(a, b)) if isinstance(a, LanesType) else None
        )


define_unary(bool, some)
define_unary(operator.not_, primitive(lambda _: types.boolean)(lambda b, a: b.not_(any_bit(b, a))))
define_unary(operator.invert, like_first(lambda builder, a: builder.xor(a, constant(a, -1))))
define_unary(operator.neg, like_first(lambda builder, a: builder.sub(constant(a, 0), a)))
define_binary("and_", operator.and_, operator.iand)
define_binary("or_", operator.or_, operator.ior)
define_binary("xor", operator.xor, operator.ixor)
define_binary("add", operator.add)
define_binary("sub", operator.sub)
define_binary("shl", operator.lshift)
define_binary("lshr", operator.rshift)
