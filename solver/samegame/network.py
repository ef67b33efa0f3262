"""The estimate of what a board will still bring: a small network, trained by training/samegame.

It has two hidden layers, and gives the share that it expects of each stake.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridsight.engine.samegame import RuleSet
from gridsight.solver.compiled import step
from gridsight.solver.lanes import UNITS, Lanes
from gridsight.solver.network import dense, output, rectify
from gridsight.solver.samegame.board import CLEAR_BONUS, Board, Goal, Numbers
from gridsight.solver.samegame.features import FEATURES, GROUPS, STAKES, describe
from gridsight.solver.weights import Arrays, Floats, Layout, aligned, load

# The features are much alike, so the first layer is trained, and stored, for whitened ones.
LAYOUT = Layout(
    GROUPS,
    {
        "mean": (FEATURES,),
        "whitening": (FEATURES, FEATURES),
        "first": (FEATURES, UNITS),
        "first_bias": (UNITS,),
        "second": (UNITS, UNITS),
        "second_bias": (UNITS,),
        "shares": (STAKES, UNITS),
        "share_bias": (STAKES,),
    },
)
ONE, HALF = np.float32(1), np.float32(0.5)


class Weights(NamedTuple):
    first: Floats
    first_bias: Floats
    second: Floats
    second_bias: Floats
    shares: Floats
    share_bias: Floats
    prices: Floats  # of the stakes


def weights_of(arrays: Arrays, bonus: float, tile: float) -> Weights:
    """For plain features, and with prices for an empty board and for a tile that is left."""
    first = arrays["whitening"] @ arrays["first"]
    own = {"first": first, "first_bias": arrays["first_bias"] - arrays["mean"] @ first}
    known = arrays | own | {"prices": np.array([1, 1, 1, 1, bonus, tile], np.float32)}
    return Weights(*(aligned(known[name]) for name in Weights._fields))


def weights_file(network: str) -> Path:
    return Path(__file__).with_name(f"{network}.npz")


@cache
def trained(rules: RuleSet, min_group: int = 2) -> Weights:
    """The network that was trained for rules most like these, with prices in their points."""
    bonus, unit = rules.left(0), rules.group(100) / 100**2
    if not rules.scores_groups:
        network, prices = "clear", (float(CLEAR_BONUS), 1.0)
    elif min_group > 2:
        network, prices = "triples", (0.1 * bonus, 8 * unit)
    elif not bonus:
        network, prices = "jawbreaker", (0, 5 * unit)
    else:
        network, prices = "score", (0.3 * bonus, 0.03 * bonus)
    return weights_of(load(weights_file(network), LAYOUT), *prices)


@step
def expected(weights: Weights, features: Floats, stakes: Floats, hidden: Floats) -> float:
    """The stakes at their prices, each by a share from 0 to 1. `hidden` has two rows of room."""
    first, second = hidden[0], hidden[1]
    dense(weights.first, weights.first_bias, features, FEATURES, first)
    rectify(first, 0.0)
    dense(weights.second, weights.second_bias, first, UNITS, second)
    rectify(second, 0.0)
    total = 0.0
    for stake in range(STAKES):
        x = output(weights.shares, stake, second) + weights.share_bias[stake]
        total += stakes[stake] * weights.prices[stake] * (ONE + x / np.sqrt(ONE + x * x)) * HALF
    return total


class Scratch(NamedTuple):
    features: Floats
    stakes: Floats
    hidden: Floats


def new_scratch() -> Scratch:
    return Scratch(*(aligned(np.zeros(shape)) for shape in (FEATURES, STAKES, (2, UNITS))))


@step
def estimate(
    board: Board, goal: Goal, counts: Numbers, groups: Lanes, favourite: int,
    weights: Weights, scratch: Scratch,
) -> float:  # fmt: skip
    """`scratch` is left holding the board's features and stakes."""
    describe(board, goal, counts, groups, favourite, scratch.features, scratch.stakes)
    return expected(weights, scratch.features, scratch.stakes, scratch.hidden)
