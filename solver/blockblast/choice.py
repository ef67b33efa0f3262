"""From the shortlist to the candidates: the network's forecast first, then the exact risk."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridsight.solver.blockblast.bitboard import read
from gridsight.solver.blockblast.bitboard_type import Bitboard, high, low
from gridsight.solver.blockblast.geometry import CELLS, Geometry, Words
from gridsight.solver.blockblast.goals import Objective
from gridsight.solver.blockblast.network import (
    DRY,
    FORECASTS,
    GAIN,
    LATER,
    RISK,
    Layers,
    Weights,
    forecast,
    new_layers,
)
from gridsight.solver.blockblast.risk import find_stuck, fitting, stuck_chance
from gridsight.solver.blockblast.search import Node, Nodes, Tree, new_tree, search, target_cost
from gridsight.solver.compiled import kernel, routine, step
from gridsight.solver.weights import Floats


class Candidate(NamedTuple):
    """One way to play the tray."""

    cost: float
    future: float  # the part of the cost that is a forecast
    risk: float  # exact, under the observed dealer
    high: int  # the two words of the board that it leaves
    low: int
    unfit: int  # the shapes with no place on it, as bits
    moves: int
    pieces: int

    @property
    def board(self) -> int:
        return self.high << 64 | self.low


CANDIDATE = np.dtype({"names": Candidate._fields, "formats": ["f8"] * 3 + ["u8"] * 3 + ["i8"] * 2})


class Workspace(NamedTuple):
    """The memory that one thread works in."""

    tree: Tree
    layers: Layers
    forecasts: Floats  # of each entry of the shortlist
    costs: NDArray[np.float64]
    stuck: Words


def new_workspace(geometry: Geometry, shortlist: int) -> Workspace:
    return Workspace(
        new_tree(shortlist),
        new_layers(geometry),
        np.zeros((shortlist, FORECASTS), np.float32),
        np.zeros(shortlist),
        np.zeros((geometry.kinds, geometry.kinds), np.uint64),
    )


@step
def entry(work: Workspace, index: int) -> Node:
    return work.tree.shortlist.nodes[work.tree.shortlist.entries[index]]


@step
def future_cost(ahead: Floats, objective: Objective) -> float:
    """The cost of a forecast, apart from the next tray's risk."""
    losses = objective.death * ahead[LATER] + objective.later_dry * ahead[DRY]
    return float(losses - objective.later_gain * ahead[GAIN])


@routine
def evaluate_shortlist(
    empty: Bitboard, count: int, objective: Objective, weights: Weights, work: Workspace
) -> None:
    """Give each entry of the shortlist its forecast and its cost."""
    for i in range(count):
        node, ahead = entry(work, i), work.forecasts[i]
        board = read(empty, node.board)
        forecast(board, weights, work.layers, ahead)
        now = target_cost(board, read(empty, node.targets), objective) - objective.gain * node.gain
        now += 0.0 if node.lines else objective.dry
        work.costs[i] = now + objective.death * ahead[RISK] + future_cost(ahead, objective)


@routine
def cheapest(costs: NDArray[np.float64], count: int) -> int:
    best = 0
    for i in range(count):
        if costs[i] < costs[best]:
            best = i
    return best


@step
def record_risk(board: Bitboard, stuck: Words, candidate: Any) -> None:
    find_stuck(board, stuck)
    candidate.high, candidate.low = high(board), low(board)
    candidate.risk = stuck_chance(stuck, board.observed)
    candidate.unfit = board.all_kinds & ~fitting(board, board.all_kinds)


@step
def pick_candidates(
    empty: Bitboard, count: int, wanted: int, objective: Objective, work: Workspace, out: Nodes
) -> int:
    """Work out the exact risk of the `wanted` cheapest ends, and of others that it could save."""
    found, best = 0, np.inf
    while found < len(out):
        i = cheapest(work.costs, count)
        if work.costs[i] == np.inf:
            break
        node = entry(work, i)
        without_risk = work.costs[i] - objective.death * work.forecasts[i, RISK]
        board = read(empty, node.board)
        if found < wanted or without_risk < best:
            record_risk(board, work.stuck, out[found])
            cost = without_risk + objective.death * stuck_chance(work.stuck, objective.chances)
            out[found].cost, out[found].moves = cost, node.moves
            out[found].future = future_cost(work.forecasts[i], objective)
            found, best = found + 1, min(best, cost)
        elif work.costs[i] > best + 0.5 * (work.costs[i] - without_risk):
            break
        for other in range(count):
            if read(empty, entry(work, other).board) == board:
                work.costs[other] = np.inf
    return found


@kernel
def decide(
    empty: Bitboard,
    blocks: Words,
    gems: Words,
    tray: Words,
    breadth: int,
    wanted: int,
    objective: Objective,
    weights: Weights,
    work: Workspace,
    out: Nodes,
) -> int:
    """Fill `out` with ways to place as many pieces as can be, all ending differently."""
    board, targets = read(empty, blocks), read(empty, gems)
    pieces = count = len(tray)
    for slot in range(len(tray)):
        pieces -= tray[slot, CELLS] == 0
    while pieces:
        count = search(board, targets, tray, pieces, breadth, objective, weights.linear, work.tree)
        if count:
            break
        pieces -= 1
    for i in range(len(out)):
        out[i].cost, out[i].future, out[i].moves, out[i].pieces = 0.0, 0.0, 0, pieces
    if not pieces:
        record_risk(board, work.stuck, out[0])
        return 1
    evaluate_shortlist(empty, count, objective, weights, work)
    return pick_candidates(empty, count, wanted, objective, work, out)
