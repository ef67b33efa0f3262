"""Train a goal's weights by self-play: `python -m bench.blockblast.train GOAL`.

Many games run side by side. In each round every game's board gets its exact risk and plays a few
sampled trays; what these bear out is the board's target, and one of them carries the game on.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from bench.blockblast.learning import Adam, add_glance_gradient, add_gradient, forward, patterns_of
from bench.blockblast.symmetry import digits, glance_classes, network_rows
from gridsight.engine.blockblast import GOALS, SIDE
from gridsight.solver.blockblast.bitboard import Bits, Words
from gridsight.solver.blockblast.choice import Desk, cheapest, entry, new_desk
from gridsight.solver.blockblast.features import GLANCE_PATTERNS, LINE_PATTERNS, Floats
from gridsight.solver.blockblast.goals import STAKES, Stakes
from gridsight.solver.blockblast.lookahead import Reals, awkwardness, play_tray, sample_trays
from gridsight.solver.blockblast.network import (
    FORECASTS,
    GAIN,
    LAYER,
    RISK,
    WIDTH,
    Weights,
    aligned,
    load,
    weights_file,
)
from gridsight.solver.blockblast.risk import find_stuck, stuck_chance
from gridsight.solver.compiled import kernel

GAMES = 512
TRAYS = 4  # sampled for each board
SHORTLIST = 14
STRAY = 0.3  # how often a game goes on from any entry of the shortlist, not from the best
BATCH = 512
BATCHES = 5  # a round
RATE, GLANCE_RATE, DECAY = 2e-3, 0.02, 0.1
MEMORY = 0.25  # the share of all samples so far, the latest, that batches are drawn from


def first_weights(rng: np.random.Generator) -> Weights:
    """A random network, and a glance that dislikes blocks and ragged lines."""
    row_of = network_rows().astype(np.int16)
    table = rng.normal(0, 0.02, (row_of.max() + 1 + 2 * LAYER, WIDTH)).astype(np.float32)
    table[-2 * LAYER : -LAYER - 1] *= 8
    table[-LAYER:, FORECASTS:] = 0
    table[-1, :FORECASTS] = -5, -5, -4, 20
    walled = np.pad(digits(SIDE), ((0, 0), (1, 1)), constant_values=1)
    rough = 0.3 * np.abs(np.diff(walled)).sum(axis=1) + 0.1 * walled.sum(axis=1)
    glance = np.zeros(GLANCE_PATTERNS + 1, np.float32)
    glance[:LINE_PATTERNS], glance[-1] = np.tile(rough, SIDE), 0.5
    return Weights(row_of, aligned(table), glance)


@kernel
def play_round(
    boards: Words,
    trays: Words,
    strays: Reals,
    stakes: Stakes,
    weights: Weights,
    desk: Desk,
    glance_gradient: Floats,
) -> tuple[Floats, Reals, Words]:
    """What each tray bears out, each board's exact risk, and the boards that come next."""
    results = np.empty((len(boards), TRAYS, FORECASTS), np.float32)
    risks, following = np.empty(len(boards)), np.zeros(len(boards), Bits)
    for i in range(len(boards)):
        find_stuck(boards[i], desk.stuck)
        risks[i] = stuck_chance(desk.stuck, stakes.chances)
        for j in range(TRAYS):
            count = play_tray(boards[i], trays[i, j], stakes, weights, desk, results[i, j])
            if count:
                best = cheapest(desk.costs, count)
                add_glance_gradient(desk, count, best, stakes, weights.glance, glance_gradient)
                taken = int(strays[i] / STRAY * count) if strays[i] < STRAY else best
                following[i] = entry(desk, taken).board
    return results, risks, following


class Trainer:
    def __init__(self, goal: str, weights: Weights, rounds: int, rng: np.random.Generator) -> None:
        self.stakes, self.weights, self.rng = STAKES[goal], weights, rng
        self.desk, self.boards = new_desk(SHORTLIST), np.zeros(GAMES, Bits)
        self.seen, self.count = np.zeros(rounds * GAMES, Bits), 0
        self.targets = np.zeros((rounds * GAMES, FORECASTS), np.float32)
        self.gradient, self.descent = np.zeros_like(weights.table), Adam(weights.table, DECAY)
        self.glance_gradient = np.zeros_like(weights.glance)
        self.glance_descent, self.alike = Adam(weights.glance), glance_classes()

    def play(self) -> None:
        boards, stakes, weights = self.boards, self.stakes, self.weights
        tilt = awkwardness(boards, stakes.combo > 0)
        trays, odds = sample_trays(tilt, stakes.chances, TRAYS, self.rng)
        results, risks, self.boards = play_round(
            boards, trays, self.rng.random(GAMES), stakes, weights, self.desk, self.glance_gradient
        )
        # Only the difference from a usual result is weighted, so the odds add little noise.
        usual = forward(weights.table, patterns_of(boards, weights.row_of))[2]
        usual[:, :GAIN] *= 0.5
        targets = usual + (odds[..., None] * (results - usual[:, None])).mean(axis=1)
        targets[:, RISK] = risks
        latest = slice(self.count, self.count + GAMES)
        self.seen[latest], self.targets[latest], self.count = boards, targets, latest.stop

    def learn(self, pace: float) -> None:
        for _ in range(BATCHES):
            batch = self.rng.integers(int(self.count * (1 - MEMORY)), self.count, BATCH)
            shown = patterns_of(self.seen[batch], self.weights.row_of)
            add_gradient(self.weights.table, shown, self.targets[batch], self.stakes, self.gradient)
            self.descent.descend(self.gradient, pace * RATE)
        self.glance_gradient[:] = np.bincount(self.alike, self.glance_gradient)[self.alike]
        self.glance_descent.descend(self.glance_gradient, pace * GLANCE_RATE)


def save(weights: Weights, file: Path) -> None:
    table = weights.table.astype(np.float16)
    np.savez_compressed(file, row_of=weights.row_of, table=table, glance=weights.glance)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("goal", choices=GOALS)
    parser.add_argument("--rounds", type=int, default=2400)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--out", type=Path, help="by default, the weights that the solver uses")
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    weights = load(args.start) if args.start else first_weights(rng)
    trainer = Trainer(args.goal, weights, args.rounds, rng)
    for done in range(1, args.rounds + 1):
        trainer.play()
        trainer.learn(pace=min(done / 20, 1.01 - done / args.rounds))
        if done % 100 == 0 or done == args.rounds:
            save(weights, args.out or weights_file(args.goal))
            typical = np.median(trainer.targets[: trainer.count][-50 * GAMES :], axis=0)
            print(f"round {done}, {time.process_time():.0f} s: median target {typical}", flush=True)


if __name__ == "__main__":
    main()
