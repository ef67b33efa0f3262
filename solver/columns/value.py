"""What a move earns, and what the well that it leaves is worth. Both are in points.

The worth is a sum over the tiles' patterns, plus a small network on the inputs.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from gridsight.solver.columns.features import (
    GROUPS,
    HIDDEN,
    INPUTS,
    PATTERNS,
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
from gridsight.solver.compiled import kernel, step
from gridsight.solver.network import output, rectify, sum_rows
from gridsight.solver.weights import Floats, Layout, load

FILE = Path(__file__).with_name("weights.npz")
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


LAYOUT = Layout(
    GROUPS,
    {"patterns": (PATTERNS,), "inputs": (INPUTS, HIDDEN), "outputs": (1, HIDDEN)},
    halved=("patterns", "inputs"),
)


class Weights(NamedTuple):
    patterns: Floats
    inputs: Floats  # its first row is 0
    outputs: Floats


@cache
def trained() -> Weights:
    return Weights(**load(FILE, LAYOUT))


@step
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


@step
def network(weights: Weights, scratch: Scratch, patterns: int, inputs: int) -> float:
    """Of so many patterns and inputs that are listed in `scratch`."""
    sum_rows(weights.inputs, scratch.inputs, inputs, scratch.hidden)
    rectify(scratch.hidden, LEAK)
    total = float(output(weights.outputs, 0, scratch.hidden))
    for i in range(patterns):
        total += weights.patterns[scratch.patterns[i]]
    return total


@kernel
def estimate(
    well: Ints, terms: Terms, weights: Weights, scratch: Scratch
) -> tuple[float, int, int]:
    """The learned worth, and how many patterns and inputs it has left listed in `scratch`."""
    fill_masks(well, scratch.masks, terms.width)
    patterns = list_patterns(well, scratch.masks, terms.width, scratch.patterns)
    inputs = list_chains(well, terms, scratch, list_outline(well, terms, scratch.inputs))
    return UNIT * network(weights, scratch, patterns, inputs), patterns, inputs


@step
def threat(well: Ints, terms: Terms) -> float:
    """What is near but beyond the search's sight: the clock's end, or a row under a full column."""
    if terms.mode == TIMER:
        shortage = max(0, LOW_CLOCK - well[CLOCK])
        return float(2.0 * shortage * shortage)
    if terms.mode == RISING and terms.wary and tallest(well, terms.width) == terms.room:
        return float(ROW_THREAT * max(0, LOW_COUNTER - well[COUNT]))
    return 0.0


@step
def worth(well: Ints, terms: Terms, weights: Weights, scratch: Scratch) -> float:
    if well[STATUS] == LOST:
        return DEATH
    if well[STATUS] == WON:
        return WIN
    return estimate(well, terms, weights, scratch)[0] - threat(well, terms)
