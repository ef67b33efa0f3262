"""The layers from which every solver's network is made, for use inside kernels.

A layer's weights are a C array with a row for each input and a column for each unit. The units
number a multiple of `lanes.UNITS`, and are worked on one vector at a time. `training/layers.py`
has the same layers for PyTorch.
"""

from typing import Any

import numpy as np

from gridsight.solver.compiled import step
from gridsight.solver.lanes import UNITS, dot, load, plus_scaled, rectified_sum, repeated, store
from gridsight.solver.weights import Floats

NOTHING, WHOLE = np.float32(0), np.float32(1)


@step
def sum_rows(table: Floats, rows: Any, count: int, sums: Floats) -> None:
    """sums = table[rows[:count]].sum(axis=0): a layer whose inputs are listed by their numbers."""
    vectors = table.shape[1] // UNITS
    for vector in range(vectors):
        even = odd = repeated(load(table, 0), NOTHING)
        for i in range(count // 2):  # two sums, so that neither waits for the other's result
            even = plus_scaled(even, load(table, rows[2 * i] * vectors + vector), WHOLE)
            odd = plus_scaled(odd, load(table, rows[2 * i + 1] * vectors + vector), WHOLE)
        if count % 2:
            even = plus_scaled(even, load(table, rows[count - 1] * vectors + vector), WHOLE)
        store(sums, vector, plus_scaled(even, odd, WHOLE))


@step
def dense(weights: Floats, bias: Floats, inputs: Any, count: int, sums: Floats) -> None:
    """sums = inputs[:count] @ weights + bias. `inputs` and `sums` must not overlap."""
    vectors = weights.shape[1] // UNITS
    for vector in range(vectors):
        even = load(bias, vector)
        odd = repeated(even, NOTHING)
        for i in range(count // 2):
            row = 2 * i * vectors + vector
            even = plus_scaled(even, load(weights, row), np.float32(inputs[2 * i]))
            odd = plus_scaled(odd, load(weights, row + vectors), np.float32(inputs[2 * i + 1]))
        if count % 2:
            last = load(weights, (count - 1) * vectors + vector)
            even = plus_scaled(even, last, np.float32(inputs[count - 1]))
        store(sums, vector, plus_scaled(even, odd, WHOLE))


@step
def rectify(sums: Floats, leak: float) -> None:
    """ReLU in place; `leak` is its slope below 0."""
    for vector in range(len(sums) // UNITS):
        values = load(sums, vector)
        zero = repeated(values, NOTHING)
        result = rectified_sum(values, zero)
        if leak:
            result = plus_scaled(zero, result, np.float32(1 - leak))
            result = plus_scaled(result, values, np.float32(leak))
        store(sums, vector, result)


@step
def output(weights: Floats, row: int, hidden: Floats) -> np.float32:
    """weights[row] @ hidden. Outputs are few, so their layer has a row for each."""
    vectors, total = weights.shape[1] // UNITS, NOTHING
    for vector in range(vectors):
        total += dot(load(weights, row * vectors + vector), load(hidden, vector))
    return total
