"""From a State to a Plan.

A *line* is a move for each known piece. Lines are ranked by the evaluation; then, best first and
for as long as there is time, each is valued against every piece that may come after it.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from threading import Lock
from typing import Any, NamedTuple, cast

import numpy as np

from gridsight.engine.columns import (
    RULES,
    Falling,
    Move,
    State,
    at_rest,
    bomb_earned,
    outcome,
    play,
    presses,
    reach,
    row_is_due,
    turns,
    unrest,
)
from gridsight.engine.core import Plan
from gridsight.engine.errors import BadPosition
from gridsight.solver.budget import Budget, on_threads
from gridsight.solver.columns.encoding import coming_pieces, piece_of, terms_of, well_of
from gridsight.solver.columns.features import BEST, KIND, Scratch, new_scratch
from gridsight.solver.columns.search import Floats, value_moves, value_pieces, value_replies
from gridsight.solver.columns.value import DISCOUNT, Weights, estimate, trained
from gridsight.solver.columns.well import LARGEST, PLAYING, STATUS, WELL_WORDS, Ints, Terms

LEAST_SECONDS = 0.002  # about what one line takes; with less, looking further changes nothing
MOST_THREADS = 8  # more would spend a real share of 20 ms on starting


class Table(NamedTuple):
    """For each move: the well after it, what it earns, and that plus the well's worth."""

    wells: Ints
    gains: Floats
    values: Floats


def new_table(*shape: int) -> Table:
    wells = np.zeros((*shape, WELL_WORDS), np.int64)
    return Table(wells, np.zeros(shape), np.full(shape, -np.inf))


@dataclass(frozen=True)
class Line:
    moves: tuple[int, ...]
    well: Ints  # after them
    gain: float  # what they earn
    value: float
    bomb: str | None  # the piece after them, where they make it certain


def known_lines(state: State, terms: Terms, weights: Weights) -> Iterator[Line]:
    """Search the known pieces at once; the lines follow, best first."""
    piece, kinds, count = cast(Falling, state.piece), state.kinds, 3 * terms.width
    first, second, scratch = new_table(count), new_table(count, count), new_scratch()
    value_moves(well_of(state), piece_of(piece.tiles, kinds), terms, weights, scratch, *first)
    columns = reach(state.board, piece)
    first.values[: 3 * columns.start] = first.values[3 * columns.stop :] = -np.inf
    legal = np.flatnonzero(np.isfinite(first.values))
    coming = piece_of(state.next, kinds) if state.falling and state.next else 0
    if coming:
        value_replies(first.wells, coming, terms, weights, scratch, *second, legal)
    pairs = first.gains[:, None] + DISCOUNT * second.values
    alone = np.where(np.isfinite(pairs).any(axis=1), -np.inf, first.values)
    values = np.column_stack([pairs, alone]).ravel()

    def line(index: int) -> Line:
        a, b = divmod(index, count + 1)
        if b == count:
            return Line((a,), first.wells[a], first.gains[a], values[index], None)
        gain = first.gains[a] + DISCOUNT * second.gains[a, b]
        bomb = bomb_earned(first.wells[a, LARGEST]) if state.bombs else None
        return Line((a, b), second.wells[a, b], gain, values[index], bomb)

    order = np.argsort(-values, kind="stable")[: np.isfinite(values).sum()]
    return (line(int(index)) for index in order)


def outcomes(line: Line, pieces: Ints, terms: Terms, weights: Weights, scratch: Scratch) -> Floats:
    """The line's value for each piece that may come after it."""
    if line.well[STATUS] != PLAYING:
        return np.full(len(pieces), line.value)
    tried = np.array([piece_of(line.bomb, "")]) if line.bomb else pieces
    best = np.zeros(len(tried))
    value_pieces(line.well, tried, terms, weights, scratch, *new_table(3 * terms.width), best)
    return np.broadcast_to(line.gain + DISCOUNT ** len(line.moves) * best, pieces.shape)


def chosen(tried: list[tuple[Line, Floats]], chances: Floats) -> Line:
    """The third piece is shown before the second is placed, so each gets its best second move."""
    by_first: dict[int, Floats] = {}
    for line, values in tried:
        by_first[line.moves[0]] = np.maximum(by_first.get(line.moves[0], values), values)
    return max(tried, key=lambda x: (by_first[x[0].moves[0]] @ chances, x[1] @ chances))[0]


def deepened(lines: Iterator[Line], terms: Terms, weights: Weights, budget: Budget) -> Line:
    """Look one piece further along as many lines as the budget allows."""
    deadline = time.perf_counter() + budget.seconds
    pieces, chances = coming_pieces(terms, budget.seed)
    favourite = next(lines)
    waiting, taking = chain([favourite], lines), Lock()

    def work(_: int) -> list[tuple[Line, Floats]]:
        scratch, tried, last = new_scratch(), [], 0.0
        while (now := time.perf_counter()) + last < deadline and not budget.stop.is_set():
            with taking:
                line = next(waiting, None)
            if line is None:
                break
            tried.append((line, outcomes(line, pieces, terms, weights, scratch)))
            last = time.perf_counter() - now
        return tried

    if budget.seconds < LEAST_SECONDS:
        return favourite
    tried = [
        each for share in on_threads(work, min(budget.threads, MOST_THREADS)) for each in share
    ]
    return chosen(tried, chances) if tried else favourite


def ready_chain(well: Ints, terms: Terms, weights: Weights) -> int:
    """The steps of the longest chain that one more tile would set off."""
    if well[STATUS] != PLAYING:
        return 0
    scratch = new_scratch()
    *_, count = estimate(well, terms, weights, scratch)
    return max(int(x) - KIND for x in scratch.inputs[:count] if KIND <= x < BEST)


@cache
def warm_weights() -> Weights:
    """The weights, with every kernel compiled or loaded, so that neither counts as thinking."""
    weights, state = trained(), State(next="abc")
    terms = terms_of(state)
    line = next(known_lines(replace(state, falling=state.piece), terms, weights))
    outcomes(line, np.array([1]), terms, weights, new_scratch())
    return weights


def solve(state: State, budget: Budget) -> Plan[State]:
    if outcome(state) or row_is_due(state):
        return RULES.replay(state, [])
    if state.piece is None:
        raise BadPosition(
            'there is neither a falling nor a next piece: give one from the top, as "next": "abc"'
        )
    weights, began = warm_weights(), time.perf_counter()
    reason = unrest(state.board)
    rested = replace(state, board=at_rest(state.board)[0]) if reason else state
    terms = terms_of(rested)
    lines = known_lines(rested, terms, weights)
    left = budget.seconds - (time.perf_counter() - began)
    line = deepened(lines, terms, weights, replace(budget, seconds=left))
    plan = RULES.replay(state, as_moves(state, line))
    facts: dict[str, Any] = {
        "keys": [presses(plan.before(i), step.move) for i, step in enumerate(plan.steps)]
    }
    if len(plan.steps) == len(line.moves):
        facts["chain_ready"] = ready_chain(line.well, terms, weights)
    if reason:
        facts["warnings"] = [f"{reason}, as in an animation: the plan is for the board at rest"]
    return replace(plan, facts=facts)


def as_moves(state: State, line: Line) -> list[Move]:
    """The line's moves, up to a row that rises unseen."""
    pieces = (cast(Falling, state.piece).tiles, state.next or "")
    found = [
        Move(move // 3, turns(piece)[move % 3])
        for move, piece in zip(line.moves, pieces, strict=False)
    ]
    rises = state.mode == "rising" and row_is_due(play(state, found[0]).state)
    return found[:1] if rises else found
