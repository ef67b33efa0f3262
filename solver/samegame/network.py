"""The estimate of what a board will still bring: a small network, trained by bench/samegame.

It has two hidden layers, and gives the share that it expects of each stake.
"""

from functools import cache
from pathlib import Path

import numpy as np

from gridsight.solver.compiled import step
from gridsight.solver.lanes import UNITS, Lanes, dot, load, plus_scaled, rectified_sum, store
from gridsight.solver.samegame.board import Board, Goal, Numbers
from gridsight.solver.samegame.features import FEATURES, STAKES, Floats, describe

# The weights are rows of UNITS numbers. Each hidden layer has a row for each input, then its bias,
# then a row of zeros. The output has a row for each stake, then its biases, then the prices.
SECOND = FEATURES + 2
OUTPUT = SECOND + UNITS + 2
BIASES = OUTPUT + STAKES
PRICES = BIASES + 1
ROWS = PRICES + 1
ONE, HALF = np.float32(1), np.float32(0.5)


def weights_file(goal: Goal) -> Path:
    return Path(__file__).with_name("score.npy" if goal.scores_groups else "clear.npy")


def aligned(shape: tuple[int, ...], kind: np.dtype[np.generic]) -> Board:
    """Zeros that begin on a cache line, so that no vector lies across two."""
    size = int(np.prod(shape)) * kind.itemsize
    raw = np.zeros(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size].view(kind).reshape(shape)


@cache
def trained(goal: Goal) -> Floats:
    weights = aligned((ROWS, UNITS), np.dtype(np.float32))
    weights[:] = np.load(weights_file(goal))
    return weights


@step
def layer(weights: Floats, at: int, inputs: Floats, length: int) -> Lanes:
    even, odd = load(weights, at + length), load(weights, at + length + 1)
    for half in range(length // 2):  # two sums, so that neither waits for the other's result
        even = plus_scaled(even, load(weights, at + 2 * half), inputs[2 * half])
        odd = plus_scaled(odd, load(weights, at + 2 * half + 1), inputs[2 * half + 1])
    return rectified_sum(even, odd)


@step
def share(weights: Floats, stake: int, hidden: Lanes) -> np.float32:
    """From 0 to 1."""
    x = dot(load(weights, OUTPUT + stake), hidden) + weights[BIASES, stake]
    return np.float32((ONE + x / np.sqrt(ONE + x * x)) * HALF)


@step
def estimate(
    board: Board, counts: Numbers, groups: Lanes, favourite: int, weights: Floats, scratch: Floats
) -> float:
    """The first two rows of `scratch` are left holding the board's features and its stakes."""
    features, stakes, first = scratch[0], scratch[1], scratch[2]
    describe(board, counts, groups, favourite, features, stakes)
    store(first, 0, layer(weights, 0, features, FEATURES))
    second = layer(weights, SECOND, first, UNITS)
    total = 0.0
    for stake in range(STAKES):
        total += stakes[stake] * weights[PRICES, stake] * share(weights, stake, second)
    return total
