"""The network that estimates how many more moves a board needs: one hidden layer of rectifiers."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from gridsight.solver.collapse.features import FEATURES, GROUPS
from gridsight.solver.compiled import kernel, step
from gridsight.solver.network import dense, output, rectify
from gridsight.solver.weights import Arrays, Floats, Layout, aligned, load

FILE = Path(__file__).with_name("weights.npz")
HIDDEN = 64
# The hidden layer is trained, and stored, for features of mean 0 and deviation 1.
LAYOUT = Layout(
    GROUPS,
    {
        "mean": (FEATURES,),
        "deviation": (FEATURES,),
        "hidden": (FEATURES, HIDDEN),
        "hidden_bias": (HIDDEN,),
        "moves": (1, HIDDEN),
        "moves_bias": (1,),
    },
)


class Weights(NamedTuple):
    hidden: Floats
    hidden_bias: Floats
    moves: Floats
    moves_bias: Floats


def weights_of(arrays: Arrays) -> Weights:
    """The same network for plain counts."""
    hidden = arrays["hidden"] / arrays["deviation"][:, None]
    bias = arrays["hidden_bias"] - arrays["mean"] @ hidden
    return Weights(*map(aligned, (hidden, bias, arrays["moves"], arrays["moves_bias"])))


@cache
def trained() -> Weights:
    return weights_of(load(FILE, LAYOUT))


def typed_write(_: Any, counts: Any, floats: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        data = context.make_array(floats)(context, builder, values[1]).data
        for index, count in enumerate(cgutils.unpack_tuple(builder, values[0])):
            value = builder.sitofp(count, ir.FloatType())
            builder.store(value, cgutils.gep_inbounds(builder, data, index))

    return types.void(counts, floats), emit


# (counts, floats), unrolled: a loop over a tuple would branch at each item.
write = intrinsic(typed_write)


@kernel
def new_room() -> Floats:
    """For the inputs, and for the hidden layer."""
    return np.zeros(FEATURES + HIDDEN, np.float32)


@step
def estimate(weights: Weights, room: Floats) -> np.float32:
    """Of the features that are written in `room`."""
    sums = room[FEATURES:]
    dense(weights.hidden, weights.hidden_bias, room, FEATURES, sums)
    rectify(sums, 0.0)
    return np.float32(output(weights.moves, 0, sums) + weights.moves_bias[0])
