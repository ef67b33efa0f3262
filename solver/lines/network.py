"""A board's *worth*: the number of free cells to expect from here on, the near future first.

Where a longer line pays more, the premiums to expect are added. A small network predicts the sum.
Each colour's features are summed and rectified apart, with the same weights, so that many windows
which compete for the same few balls do not count as many lines.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gridsight.solver import weights as weight_files
from gridsight.solver.compiled import kernel, step
from gridsight.solver.lanes import UNITS, load, plus_scaled, rectified_sum, repeated, store
from gridsight.solver.lines.features import GROUPS, ROWS, SHARED, describe
from gridsight.solver.lines.rules import free_cells
from gridsight.solver.lines.shortlist import QUICK
from gridsight.solver.lines.table import PRIZES, Table
from gridsight.solver.network import NOTHING, WHOLE, dense, output, rectify

Weights = Any  # a record of WEIGHTS, which kernels pass on as one pointer

DISCOUNT = 0.97  # a turn; a crowded board takes some 30 turns to recover or to fill
GAME_OVER = -15.0  # the worth of a full board
# A patient player spends free cells on premiums. It minds the last ones more, and the first less.
PATIENT_GAME_OVER = -50.0
ROOMY, SPARE_CELL = 0.52, 0.3  # from this share of the board on, what a free cell still counts
LAYOUT = weight_files.Layout(
    GROUPS,
    {
        "rows": (ROWS, UNITS),
        "mix": (UNITS, UNITS),
        "bias": (UNITS,),
        "out": (2, UNITS),  # from the colours' sum, and from the layer after it
        "odds": (1, PRIZES),  # of winning each kind of prize
        "quick": (QUICK,),
    },
    halved=("rows",),
)
WEIGHTS = np.dtype([(name, "f4", shape) for name, shape in LAYOUT.shapes.items()])


def weights_file(patient: bool) -> Path:
    return Path(__file__).with_name("patient.npz" if patient else "plain.npz")


def weights_of(arrays: weight_files.Arrays) -> Weights:
    record = weight_files.aligned(np.zeros(1, WEIGHTS), WEIGHTS)[0]
    for name, array in arrays.items():
        record[name] = array
    return record


@cache
def trained(patient: bool = False) -> Weights:
    return weights_of(weight_files.load(weights_file(patient), LAYOUT))


@step
def reward(table: Table) -> float:
    """A turn's part of the worth, premiums aside."""
    free = free_cells(table)
    spare = max(0.0, free - ROOMY * table.area) if table.patient else 0.0
    return (1 - DISCOUNT) * (free - (1 - SPARE_CELL) * spare)


@step
def game_over(table: Table) -> float:
    return PATIENT_GAME_OVER if table.patient else GAME_OVER


@kernel
def network(table: Table, weights: Weights) -> float:
    """What the features that the Table lists add to its free cells."""
    sums, pooled = table.sums, repeated(load(table.sums, 0), NOTHING)
    for slot in range(SHARED + 1):
        store(sums, slot, pooled)
    for i in range(table.features):
        slot, row = table.feature[i, 0], load(weights.rows, table.feature[i, 1])
        store(sums, slot, plus_scaled(load(sums, slot), row, table.amount[i]))
    for colour in range(table.colours):
        pooled = plus_scaled(pooled, rectified_sum(load(sums, colour), load(sums, SHARED)), WHOLE)
    store(sums, 0, pooled)
    dense(weights.mix, weights.bias, sums[0], UNITS, sums[1])
    rectify(sums[1], 0.0)
    prizes = output(weights.odds, 0, table.prizes)
    return float(output(weights.out, 0, sums[0]) + output(weights.out, 1, sums[1]) + prizes)


@kernel
def worth(table: Table, weights: Weights) -> float:
    describe(table)
    return free_cells(table) + network(table, weights)
