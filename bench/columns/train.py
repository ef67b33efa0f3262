"""Fit the Columns evaluation by self-play: `python -m bench.columns.train`.

Temporal-difference learning: after each piece, the worth of the well before it moves toward the
value of the best move. One thread and a fixed seed make the result repeatable.
"""

import argparse
import time
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from bench.report import show
from gridsight.engine.columns import MODES, RULES
from gridsight.engine.columns.state import COLUMNS
from gridsight.solver.bits import below, random_stream
from gridsight.solver.columns.encoding import terms_of, well_of
from gridsight.solver.columns.features import HIDDEN, INPUTS, PATTERNS, Scratch, new_scratch
from gridsight.solver.columns.planning import Table, new_table
from gridsight.solver.columns.search import value_moves
from gridsight.solver.columns.value import LEAK, UNIT, WEIGHTS_FILE, Weights, estimate
from gridsight.solver.columns.well import (
    CLOCK,
    LOST,
    STATUS,
    UNKNOWN,
    WEIGHTED,
    Ints,
    Terms,
    code_at,
    column_at,
    copy,
    lifted,
    lowered,
    run_chain,
    store,
)
from gridsight.solver.compiled import kernel

GAME_PIECES = 400
# In points. It is low since training knows one piece, and play survives more by knowing two.
DEATH_COST = 900.0
PATTERN_RATE = 0.25  # of the network's rate


@kernel
def learn(well: Ints, target: float, rate: float, terms: Terms, net: Weights, at: Scratch) -> None:
    """One step of gradient descent on the squared error of a well's worth."""
    guess, patterns, inputs = estimate(well, terms, net, at)
    step = rate * max(-DEATH_COST, target - guess) / UNIT
    for i in range(patterns):
        net.patterns[at.patterns[i]] += PATTERN_RATE * step
    for unit in range(HIDDEN):
        slope = 1.0 if at.hidden[unit] > 0 else LEAK
        change = step * slope * net.outputs[unit]
        net.outputs[unit] += 0.1 * step * slope * at.hidden[unit]
        at.hidden[unit] = change
    for i in range(inputs):
        row = at.inputs[i]
        if row:
            for unit in range(len(at.hidden)):
                net.inputs[row, unit] += at.hidden[unit]


@kernel
def reveal_row(well: Ints, terms: Terms, stream: NDArray[np.uint64]) -> None:
    """Give real tiles to a row that has just risen."""
    if code_at(column_at(well, 0), 0) >= UNKNOWN:
        for c in range(terms.width):
            store(well, c, lifted(lowered(column_at(well, c)), 1 + below(stream, terms.colors)))
        run_chain(well, terms.width)


@kernel
def play_and_learn(
    well: Ints, terms: Terms, rate: float, net: Weights, scratch: Scratch,
    table: Table, stream: NDArray[np.uint64],
) -> tuple[int, int]:  # fmt: skip
    """One game's pieces and points."""
    wells, gains, values = table
    points = 0
    for played in range(1, GAME_PIECES + 1):
        piece = 0
        for _ in range(terms.length):
            piece = piece << 4 | 1 + below(stream, terms.colors)
        best = value_moves(well, piece, terms, net, scratch, wells, gains, values)
        learn(well, best, rate, terms, net, scratch)
        move = 0
        while values[move] < best:
            move += 1
        clock = well[CLOCK]
        copy(wells[move], well, terms.width)
        well[CLOCK] = clock  # the search minds the clock; the network does not see it
        points += 10 * well[WEIGHTED]
        if well[STATUS] == LOST:
            return played, points
        reveal_row(well, terms, stream)
    return GAME_PIECES, points


def some_game(rng: Random) -> tuple[Ints, Terms]:
    """Mostly Hard with three tiles, which is the hardest; the rest spreads over all settings."""
    settings = {"mode": rng.choice(MODES), "level": rng.randint(1, 19)}
    if rng.random() < 0.25:
        settings |= {"colors": rng.randint(4, 7), "length": rng.choice((1, 2, 3, 3))}
    state = RULES.new(settings, rng)
    return well_of(state), terms_of(state)._replace(wary=False)


def train(pieces: int, seed: int, rate: float, rounds: int = 10) -> Weights:
    noise = np.random.default_rng(seed)
    net = Weights(
        np.zeros(PATTERNS, np.float32),
        noise.normal(0, 0.05, (INPUTS, HIDDEN)).astype(np.float32),
        np.resize(np.array([0.2, -0.2], np.float32), HIDDEN),
    )
    net.inputs[0] = 0
    rng, stream, scratch = Random(seed), random_stream(seed), new_scratch()
    table = new_table(3 * COLUMNS)
    played = 0
    for stage in range(1, rounds + 1):
        games, began = [], time.process_time()
        while played < pieces * stage // rounds:
            pace = rate * (1.01 - played / pieces)
            games.append(play_and_learn(*some_game(rng), pace, net, scratch, table, stream))
            played += games[-1][0]
        lengths, points = np.array(games).T
        show(
            f"{played:,} pieces, {time.process_time() - began:.0f} s",
            f"{points.sum() / lengths.sum():.1f} points a piece, "
            f"{np.mean(lengths < GAME_PIECES):.1%} of games lost",
        )
    return net


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pieces", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=1_000_003)
    parser.add_argument("--rate", type=float, default=0.003)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    args = parser.parse_args()
    net = train(args.pieces, args.seed, args.rate)
    patterns, inputs, outputs = (part.astype(np.float16) for part in net)
    np.savez_compressed(args.out, patterns=patterns, inputs=inputs, outputs=outputs)


if __name__ == "__main__":
    main()
