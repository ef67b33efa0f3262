"""Arithmetic on rows of WIDTH floats. Numba would unroll so short a loop and leave it scalar."""

import numpy as np
from numpy.typing import NDArray

from gridsight.solver.compiled import step
from gridsight.solver.lanes import UNITS, load, plus_scaled, rectified_sum, repeated, store

WIDTH = UNITS
Row = NDArray[np.float32]


@step
def assign(row: Row, other: Row, amount: float) -> None:
    """row = amount × other"""
    values = load(other, 0)
    store(row, 0, plus_scaled(repeated(values, np.float32(0)), values, np.float32(amount)))


@step
def add(row: Row, other: Row, amount: float) -> None:
    """row += amount × other"""
    store(row, 0, plus_scaled(load(row, 0), load(other, 0), np.float32(amount)))


@step
def add_positive(row: Row, other: Row, amount: float) -> None:
    """row += amount × max(other, 0)"""
    values = load(other, 0)
    positive = rectified_sum(values, repeated(values, np.float32(0)))
    store(row, 0, plus_scaled(load(row, 0), positive, np.float32(amount)))
