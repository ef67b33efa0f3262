"""From the shortlist to the finalists: the network's forecast first, then the exact risk."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.solver.blockblast.bitboard import CELLS, KINDS, Bits, Words
from gridsight.solver.blockblast.features import SHOWN, Floats
from gridsight.solver.blockblast.goals import COMBO, DEATH, OBSERVED_CHANCES, Stakes
from gridsight.solver.blockblast.network import (
    DRY,
    FORECASTS,
    GAIN,
    LATER,
    RISK,
    WIDTH,
    Layers,
    Weights,
    forecast,
)
from gridsight.solver.blockblast.risk import ALL_KINDS, find_stuck, fitting, stuck_chance
from gridsight.solver.blockblast.search import (
    NODE,
    STACK,
    Node,
    Nodes,
    Shortlist,
    search,
    target_cost,
)
from gridsight.solver.compiled import kernel, routine, step

SHORTLIST = 64  # 12 already hold nearly every choice that the network makes among 600
FINALISTS = 10


class Finalist(NamedTuple):
    """One way to play the tray."""

    cost: float
    future: float  # the part of the cost that is a forecast
    risk: float  # exact, under the observed dealer
    board: int
    unfit: int  # the shapes with no place on it, as bits
    moves: int
    pieces: int


FINALIST = np.dtype(list(zip(Finalist._fields, ["f8"] * 3 + ["u8"] * 2 + ["i8"] * 2, strict=True)))


class Desk(NamedTuple):
    """The memory that one thread works in."""

    stack: Nodes
    shortlist: Shortlist
    layers: Layers
    forecasts: Floats  # of each entry of the shortlist
    costs: NDArray[np.float64]
    stuck: Words


def new_desk(shortlist: int) -> Desk:
    return Desk(
        np.zeros(STACK, NODE),
        Shortlist(np.zeros(shortlist), np.zeros(shortlist, np.int64), np.zeros(shortlist, NODE)),
        Layers(np.zeros(SHOWN, np.int32), np.zeros(SHOWN, np.float32), np.zeros(WIDTH, np.float32)),
        np.zeros((shortlist, FORECASTS), np.float32),
        np.zeros(shortlist),
        np.zeros((KINDS, KINDS), Bits),
    )


@step
def entry(desk: Desk, index: int) -> Node:
    return desk.shortlist.nodes[desk.shortlist.entries[index]]


@step
def future_cost(ahead: Floats, stakes: Stakes) -> float:
    """The cost of a forecast, apart from the next tray's risk."""
    return float(DEATH * ahead[LATER] + stakes.combo * (ahead[DRY] - ahead[GAIN] / COMBO))


@routine
def appraise(count: int, stakes: Stakes, weights: Weights, desk: Desk) -> None:
    """Give each entry of the shortlist its forecast and its cost."""
    for i in range(count):
        node, ahead = entry(desk, i), desk.forecasts[i]
        forecast(node.board, weights, desk.layers, ahead)
        now = target_cost(node.board, node.targets) - stakes.gain * node.gain
        now += 0.0 if node.lines else stakes.dry
        desk.costs[i] = now + DEATH * ahead[RISK] + future_cost(ahead, stakes)


@routine
def cheapest(costs: NDArray[np.float64], count: int) -> int:
    best = 0
    for i in range(count):
        if costs[i] < costs[best]:
            best = i
    return best


@step
def examine(board: Bits, stuck: Words, finalist: Any) -> None:
    find_stuck(board, stuck)
    finalist.board, finalist.risk = board, stuck_chance(stuck, OBSERVED_CHANCES)
    finalist.unfit = ALL_KINDS & ~fitting(board, ALL_KINDS)


@step
def pick_finalists(count: int, wanted: int, stakes: Stakes, desk: Desk, out: Nodes) -> int:
    """Work out the exact risk of the `wanted` cheapest ends, and of others that it could save."""
    found, best = 0, np.inf
    while found < len(out):
        i = cheapest(desk.costs, count)
        if desk.costs[i] == np.inf:
            break
        node, without_risk = entry(desk, i), desk.costs[i] - DEATH * desk.forecasts[i, RISK]
        if found < wanted or without_risk < best:
            examine(node.board, desk.stuck, out[found])
            cost = without_risk + DEATH * stuck_chance(desk.stuck, stakes.chances)
            out[found].cost, out[found].moves = cost, node.moves
            out[found].future = future_cost(desk.forecasts[i], stakes)
            found, best = found + 1, min(best, cost)
        elif desk.costs[i] > best + 0.5 * (desk.costs[i] - without_risk):
            break
        for other in range(count):
            if entry(desk, other).board == node.board:
                desk.costs[other] = np.inf
    return found


@kernel
def decide(
    board: Bits,
    targets: Bits,
    tray: Words,
    wanted: int,
    stakes: Stakes,
    weights: Weights,
    desk: Desk,
    out: Nodes,
) -> int:
    """Fill `out` with ways to place as many pieces as can be, all ending differently."""
    pieces = count = len(tray)
    for slot in range(len(tray)):
        pieces -= tray[slot, CELLS] == 0
    while pieces:
        count = search(
            board, targets, tray, pieces, stakes, weights.glance, desk.stack, desk.shortlist
        )
        if count:
            break
        pieces -= 1
    for i in range(len(out)):
        out[i].cost, out[i].future, out[i].moves, out[i].pieces = 0.0, 0.0, 0, pieces
    if not pieces:
        examine(board, desk.stuck, out[0])
        return 1
    appraise(count, stakes, weights, desk)
    return pick_finalists(count, wanted, stakes, desk, out)
