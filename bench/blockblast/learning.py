"""Gradients and their descent, for the network and for the glance."""

import math

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import SIDE
from gridsight.solver.blockblast.bitboard import Words, transposed
from gridsight.solver.blockblast.choice import Desk, entry
from gridsight.solver.blockblast.features import (
    SHOWN,
    Floats,
    Numbers,
    count_patterns,
    glance,
    line_pattern,
    list_patterns,
)
from gridsight.solver.blockblast.goals import DEATH, Stakes
from gridsight.solver.blockblast.network import (
    DRY,
    FORECASTS,
    GAIN,
    LATER,
    LAYER,
    RISK,
    WIDTH,
    add_rows,
)
from gridsight.solver.compiled import jit, kernel

WORST_SURPRISE = 25.0  # a sample this many times its forecast pulls no harder for being more


class Adam:
    def __init__(self, values: Floats, decay: float = 0.0) -> None:
        self.values, self.decay, self.steps = values.reshape(-1), decay, 0
        self.mean, self.square = np.zeros_like(self.values), np.zeros_like(self.values)

    def descend(self, gradient: Floats, rate: float) -> None:
        """Take one step, and set the gradient back to zero."""
        self.steps += 1
        size = rate * math.sqrt(1 - 0.999**self.steps) / (1 - 0.9**self.steps)
        keep = np.float32(1 - rate * self.decay)
        adam_step(self.values, gradient.reshape(-1), self.mean, self.square, np.float32(size), keep)


@kernel
def adam_step(
    values: Floats, slope: Floats, mean: Floats, square: Floats, size: np.float32, keep: np.float32
) -> None:
    tiny = np.float32(1e-15)  # keeps the averages of unseen patterns from going subnormal, and slow
    for i in range(len(values)):
        mean[i] += np.float32(0.1) * (slope[i] + tiny - mean[i])
        square[i] += np.float32(0.001) * (slope[i] * slope[i] + tiny - square[i])
        values[i] = keep * values[i] - size * mean[i] / (np.sqrt(square[i]) + np.float32(1e-2))
        slope[i] = 0


@kernel
def patterns_of(boards: Words, row_of: NDArray[np.int16]) -> Numbers:
    shown = np.empty((len(boards), SHOWN), np.int32)
    for i in range(len(boards)):
        list_patterns(boards[i], row_of, shown[i])
    return shown


@kernel
def first_layer(table: Floats, shown: Numbers) -> Floats:
    sums, ones = np.empty((len(shown), WIDTH), np.float32), np.ones(SHOWN, np.float32)
    for i in range(len(shown)):
        add_rows(table, shown[i], ones, sums[i], SHOWN)
    return sums


@kernel
def spread(slopes: Floats, shown: Numbers, gradient: Floats) -> None:
    for i in range(len(shown)):
        for j in range(SHOWN):
            row = np.uint64(shown[i, j])
            for k in range(slopes.shape[1]):
                gradient[row, k] += slopes[i, k]


def forward(table: Floats, shown: Numbers) -> tuple[Floats, Floats, Floats]:
    """Both hidden layers and the forecasts, for many boards at once."""
    middle, last = table[-2 * LAYER : -LAYER], table[-LAYER:, :FORECASTS]
    first = np.maximum(first_layer(table, shown), 0)
    second = np.maximum(first @ middle[:-1] + middle[-1], 0)
    forecasts = second @ last[:-1] + last[-1]
    forecasts[:, :GAIN] = np.exp(np.minimum(forecasts[:, :GAIN], 1))
    return first, second, forecasts


def errors(forecasts: Floats, targets: Floats, stakes: Stakes) -> Floats:
    """The loss's slope at each output. It is zero where a forecast is its targets' mean.

    A chance's error is taken relative to the board's whole peril, so that safe boards, among
    which nearly all choices lie, count as much as desperate ones.
    """
    worth = np.array([DEATH, DEATH, stakes.combo], np.float32)
    peril = forecasts[:, [RISK, LATER, DRY]] @ worth + 1e-3
    slopes = forecasts - targets
    slopes[:, :GAIN] *= worth / peril[:, None]
    slopes[:, GAIN] *= 0.25 * stakes.gain
    return slopes.clip(min=-WORST_SURPRISE)


def add_gradient(
    table: Floats, shown: Numbers, targets: Floats, stakes: Stakes, gradient: Floats
) -> None:
    first, second, forecasts = forward(table, shown)
    at_last = errors(forecasts, targets, stakes)
    at_second = at_last @ table[-LAYER:-1, :FORECASTS].T * (second > 0)
    at_first = at_second @ table[-2 * LAYER : -LAYER - 1].T * (first > 0)
    gradient[-LAYER:, :FORECASTS] = np.vstack([second.T @ at_last, at_last.sum(axis=0)])
    gradient[-2 * LAYER : -LAYER] = np.vstack([first.T @ at_second, at_second.sum(axis=0)])
    spread(at_first, shown, gradient)


@jit
def add_glance_gradient(
    desk: Desk, count: int, best: int, stakes: Stakes, weights: Floats, gradient: Floats
) -> None:
    """Teach the glance to pick the network's choice from the shortlist (a softmax's log loss)."""
    odds = np.zeros(count)
    chosen = entry(desk, best)
    for i in range(count):
        node = entry(desk, i)
        if not stakes.dry or (node.lines == 0) == (chosen.lines == 0):
            lead = glance(chosen.board, weights) - glance(node.board, weights)
            odds[i] = math.exp(lead + (node.gain - chosen.gain) * stakes.gain * weights[-1])
    total = odds.sum()
    for i in range(count):
        node, slope = entry(desk, i), (i == best) - odds[i] / total
        turned = transposed(node.board)
        for line in range(SIDE):
            gradient[line_pattern(node.board, line)] += slope
            gradient[line_pattern(turned, line)] += slope
        for pattern in count_patterns(node.board):
            gradient[pattern] += slope
        gradient[-1] -= slope * node.gain * stakes.gain
