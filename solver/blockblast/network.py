"""The learnt evaluation: a small network that forecasts how play goes on from a board.

Its first layer adds one row of weights for each pattern that the board shows; patterns that a
turn or a mirror makes alike share a row. Two dense layers follow.
"""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridsight.solver.blockblast.bitboard_type import Bitboard
from gridsight.solver.blockblast.features import ROOM_STEPS, Numbers, list_patterns, shown_count
from gridsight.solver.blockblast.geometry import Geometry
from gridsight.solver.blockblast.symmetry import linear_entries, network_rows
from gridsight.solver.compiled import routine
from gridsight.solver.network import dense, output, rectify, sum_rows
from gridsight.solver.weights import Arrays, Floats, Layout, aligned, load

WIDTH = 64  # of each hidden layer, but for a first one that is listed here
FIRST_WIDTHS = {("blockblast", "survive"): 256}
STEP = 2**-8  # a wide layer is rounded to this, which halves its file and moves a forecast by 1 %

# A forecast. Trays after the next count less and less, by the goal's discount.
RISK = 0  # the chance that the next tray cannot be placed
LATER = 1  # the same for the trays after it
DRY = 2  # the chance of a tray without a clear
GAIN = 3  # what clears will pay
FORECASTS = 4


class Weights(NamedTuple):
    row_of: Numbers  # each pattern's row of `patterns`
    patterns: Floats
    hidden: Floats
    hidden_bias: Floats
    outputs: Floats
    output_bias: Floats
    linear: Floats  # a weight for each of the linear model's patterns, and last for a unit of gain


class Layers(NamedTuple):
    """Room for one pass through the network."""

    shown: Numbers
    first: Floats
    second: Floats


def new_layers(geometry: Geometry) -> Layers:
    shown = np.zeros(shown_count(geometry), np.int16)
    return Layers(shown, aligned(np.zeros(max(FIRST_WIDTHS.values()))), aligned(np.zeros(WIDTH)))


def layout(geometry: Geometry, goal: str) -> Layout:
    first = FIRST_WIDTHS.get((geometry.rules, goal), WIDTH)
    rows, entries = network_rows(geometry), linear_entries(geometry)
    shapes = {
        "patterns": (int(rows.max()) + 1, first),
        "hidden": (first, WIDTH),
        "hidden_bias": (WIDTH,),
        "outputs": (FORECASTS, WIDTH),
        "output_bias": (FORECASTS,),
        "linear": (int(entries.max()) + 1,),
    }
    features = [geometry.pieces, ROOM_STEPS, rows, entries]
    return Layout(features, shapes, halved=("patterns",), step=STEP * (first > WIDTH))


def weights_file(geometry: Geometry, goal: str) -> Path:
    return Path(__file__).with_name("weights") / f"{geometry.rules}-{goal}.npz"


def for_kernels(geometry: Geometry, arrays: Arrays) -> Weights:
    linear = arrays["linear"][linear_entries(geometry)]
    return Weights(network_rows(geometry), **(arrays | {"linear": linear}))


@cache
def shipped(geometry: Geometry, goal: str) -> Weights:
    return for_kernels(geometry, load(weights_file(geometry, goal), layout(geometry, goal)))


@routine
def forecast(board: Bitboard, weights: Weights, layers: Layers, result: Floats) -> None:
    list_patterns(board, weights.row_of, layers.shown)
    first = layers.first[: len(weights.hidden)]
    sum_rows(weights.patterns, layers.shown, shown_count(board), first)
    rectify(first, 0.0)
    dense(weights.hidden, weights.hidden_bias, first, len(first), layers.second)
    rectify(layers.second, 0.0)
    for i in range(FORECASTS):
        result[i] = output(weights.outputs, i, layers.second) + weights.output_bias[i]
    for chance in range(GAIN):  # learnt as logarithms
        result[chance] = math.exp(min(result[chance], np.float32(1.0)))
