"""A board's *worth*: the number of free cells to expect from here on, the near future first.

A small network predicts it. Each colour's features are summed and rectified apart, with the same
weights, so that many windows which compete for the same few balls do not count as many lines.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gridsight.solver.compiled import kernel
from gridsight.solver.lines.features import ROWS, SHARED, describe
from gridsight.solver.lines.rows import WIDTH, add, add_positive, assign
from gridsight.solver.lines.rules import free_cells
from gridsight.solver.lines.shortlist import QUICK
from gridsight.solver.lines.table import Table

Weights = Any  # a record of WEIGHTS

DISCOUNT = 0.97  # a turn; a crowded board takes some 30 turns to recover or to fill
GAME_OVER = -15.0  # the worth of a full board
FILE = Path(__file__).with_name("weights.npz")  # written by bench/lines/train.py
WEIGHTS = np.dtype(
    [
        ("rows", "f4", (ROWS, WIDTH)),
        ("mix", "f4", (WIDTH, WIDTH)),
        ("bias", "f4", WIDTH),
        ("out", "f4", (2, WIDTH)),  # from the colours' sum, and from the layer after it
        ("quick", "f4", QUICK),
    ]
)


@cache
def trained(file: Path = FILE) -> Weights:
    weights = np.zeros(1, WEIGHTS)[0]
    with np.load(file) as arrays:
        for key in arrays:
            weights[key] = arrays[key]
    return weights


@kernel
def worth(table: Table, weights: Weights) -> float:
    describe(table)
    sums = table.sums
    for slot in range(SHARED + 1):
        assign(sums[slot], weights.bias, 0)
    for i in range(table.features):
        add(sums[table.feature[i, 0]], weights.rows[table.feature[i, 1]], table.amount[i])
    for colour in range(table.colours):
        add(sums[colour], sums[SHARED], 1)
    pooled, mixed = sums[SHARED], sums[0]  # these slots are free again when they are written
    assign(pooled, pooled, 0)
    for colour in range(table.colours):
        add_positive(pooled, sums[colour], 1)
    assign(mixed, weights.bias, 1)
    for lane in range(WIDTH):
        add(mixed, weights.mix[lane], pooled[lane])
    total = np.float32(free_cells(table))
    for lane in range(WIDTH):
        rectified = max(mixed[lane], np.float32(0))
        total += pooled[lane] * weights.out[0, lane] + rectified * weights.out[1, lane]
    return float(total)
