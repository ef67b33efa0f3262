"""What a move earns, and what the well that it leaves is worth. Both are in points.

The worth is a sum over the tiles' patterns, plus a small network on the inputs.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.solver.columns.features import (
    USUAL_ROOM,
    Scratch,
    fill_masks,
    list_chains,
    list_outline,
    list_patterns,
)
from gridsight.solver.columns.well import (
    CLOCK,
    COUNT,
    GAINED,
    LOST,
    RISING,
    STATUS,
    TIMER,
    WEIGHTED,
    WON,
    Ints,
    Terms,
    column_at,
    counter_change,
    height,
    tallest,
)
from gridsight.solver.compiled import inlined, kernel

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
UNIT = 300.0  # points in one unit of the network's output
DISCOUNT = 0.98
USUAL_GAIN = 55.0  # taken off every move, which keeps the network's outputs near 0
SECOND_POINTS = 15.0  # what a second of Timer is worth
COUNTER_POINTS = 10.0  # and one of Rising's counter, beside the rows that it holds off
CROWDING_POINTS = 2.0  # times the square of a column's tiles in the last three rows of its room
LOW_CLOCK = 45  # seconds under which Timer's clock matters more than any chain to come
LOW_COUNTER = 14  # under this, each unit of the counter costs a full column ROW_THREAT points
ROW_THREAT = 80.0
WIN = 3_000.0
DEATH = -100_000.0  # more than any chain pays
LEAK = 0.05  # the slope of a hidden unit below 0


class Weights(NamedTuple):
    patterns: NDArray[np.float32]
    inputs: NDArray[np.float32]  # inputs × hidden units
    outputs: NDArray[np.float32]


@cache
def load_weights(file: Path = WEIGHTS_FILE) -> Weights:
    with np.load(file) as stored:
        return Weights(*(stored[name].astype(np.float32) for name in Weights._fields))


@inlined
def gain(well: Ints, terms: Terms) -> float:
    """What the last move earned in the mode's own currency, less a charge for tall columns."""
    points = 10.0 * well[WEIGHTED] - USUAL_GAIN
    if terms.mode == TIMER:
        points += SECOND_POINTS * (well[GAINED] - 3)
    if terms.mode == RISING:
        points += COUNTER_POINTS * (counter_change(well) + 1)
    for c in range(terms.width):
        excess = max(0, height(column_at(well, c)) + 3 - min(terms.room, USUAL_ROOM))
        points -= CROWDING_POINTS * excess * excess
    return float(points)


@inlined
def network(weights: Weights, scratch: Scratch, count: int) -> float:
    inputs, hidden, rows = scratch.inputs, scratch.hidden, weights.inputs
    inputs[count] = inputs[count + 1] = inputs[count + 2] = 0
    for unit in range(len(hidden)):
        hidden[unit] = 0
    for i in range(0, count, 4):
        a, b, c, d = inputs[i], inputs[i + 1], inputs[i + 2], inputs[i + 3]
        for unit in range(len(hidden)):
            hidden[unit] += (rows[a, unit] + rows[b, unit]) + (rows[c, unit] + rows[d, unit])
    total = np.float32(0)
    for unit in range(len(hidden)):
        total += weights.outputs[unit] * max(hidden[unit], np.float32(LEAK) * hidden[unit])
    return float(total)


@kernel
def estimate(
    well: Ints, terms: Terms, weights: Weights, scratch: Scratch
) -> tuple[float, int, int]:
    """The learned worth, and how many patterns and inputs it has left listed in `scratch`."""
    fill_masks(well, scratch.masks, terms.width)
    patterns = list_patterns(well, scratch.masks, terms.width, scratch.patterns)
    inputs = list_chains(well, terms, scratch, list_outline(well, terms, scratch.inputs))
    total = network(weights, scratch, inputs)
    for i in range(patterns):
        total += weights.patterns[scratch.patterns[i]]
    return UNIT * total, patterns, inputs


@inlined
def threat(well: Ints, terms: Terms) -> float:
    """What is near but beyond the search's sight: the clock's end, or a row under a full column."""
    if terms.mode == TIMER:
        shortage = max(0, LOW_CLOCK - well[CLOCK])
        return float(2.0 * shortage * shortage)
    if terms.mode == RISING and terms.wary and tallest(well, terms.width) == terms.room:
        return float(ROW_THREAT * max(0, LOW_COUNTER - well[COUNT]))
    return 0.0


@inlined
def worth(well: Ints, terms: Terms, weights: Weights, scratch: Scratch) -> float:
    if well[STATUS] == LOST:
        return DEATH
    if well[STATUS] == WON:
        return WIN
    return estimate(well, terms, weights, scratch)[0] - threat(well, terms)
