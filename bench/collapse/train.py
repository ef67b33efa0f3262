"""Train Collapse's network by TD(λ) on random levels: `python -m bench.collapse.train`."""

import argparse
from collections import deque
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from bench.collapse.speed import any_of
from bench.report import show
from gridsight.solver.bits import below, random_stream
from gridsight.solver.collapse import network
from gridsight.solver.collapse.board import Planes, packed, unpacked
from gridsight.solver.collapse.features import FEATURES, features
from gridsight.solver.collapse.network import HIDDEN, Weights
from gridsight.solver.collapse.playouts import best_tap
from gridsight.solver.collapse.rules import dealt, distinct_taps, next_luck, played
from gridsight.solver.compiled import kernel
from samples.drawer.collapse.levels import random_level

Table = NDArray[np.float32]
LEVELS = 30_000
ROUND = 8_192  # turns played between updates
MEMORY = 12  # rounds from which updates draw
UPDATES, BATCH = 64, 512
LONGEST = 30  # moves in a game, after which the network's own estimate stands in
TRACE = 0.6  # λ
EXPLORE = 12  # one tap in so many is random, so that poor taps are known to be poor
RATES = 3e-3, 5e-5  # at the start and at the end


@kernel
def play_level(
    planes: Planes, weights: Weights, stream: NDArray[np.uint64], seen: Table, aims: Table
) -> int:
    """Fill in each turn's features and the moves that were to go; return the number of turns."""
    board, turns = unpacked(planes), 0
    trusted = np.zeros(LONGEST)  # how far the rest of the game says more than the next estimate
    while True:
        tap, moves = best_tap(board, weights)
        random = below(stream, EXPLORE) == 0 and moves > 0
        over = not tap or moves == 0 or turns == LONGEST
        if turns:
            aims[turns - 1], trusted[turns - 1] = 1 + moves, 0 if random or over else TRACE
        if over:
            break
        board = played(board, any_of(distinct_taps(board), stream) if random else tap)
        for index, value in enumerate(features(board)):
            seen[turns, index] = value
        board, turns = dealt(board, next_luck(stream[0])), turns + 1
    for turn in range(turns - 2, -1, -1):
        aims[turn] += trusted[turn] * (1 + aims[turn + 1] - aims[turn])
    return turns


def experience(
    levels: list[Planes], weights: Weights, stream: NDArray[np.uint64], rng: Random
) -> tuple[Table, Table]:
    seen, aims = np.zeros((ROUND + LONGEST, FEATURES), "f4"), np.zeros(ROUND + LONGEST, "f4")
    turns = 0
    while turns < ROUND:
        turns += play_level(rng.choice(levels), weights, stream, seen[turns:], aims[turns:])
    return seen[:ROUND], aims[:ROUND]


class Learner:
    """Adam on the network's table, with features scaled to a mean of 0 and a deviation of 1."""

    def __init__(self, seen: Table, rng: np.random.Generator) -> None:
        self.centre, self.scale = seen.mean(axis=0), seen.std(axis=0) + 0.2
        self.table = rng.normal(0, 0.08, (FEATURES + 3, HIDDEN)).astype("f4")
        self.table[-1] = 0
        self.table[-1, 0] = 6
        self.drift, self.spread = np.zeros_like(self.table), np.full_like(self.table, 1e-3)

    def weights(self) -> Weights:
        """The same network on unscaled features."""
        weights = self.table.copy()
        weights[:FEATURES] /= self.scale[:, None]
        weights[FEATURES] -= self.centre @ weights[:FEATURES]
        return weights

    def learn(self, seen: Table, aims: Table, rate: float) -> None:
        inputs, (biases, outputs, last) = (seen - self.centre) / self.scale, self.table[FEATURES:]
        hidden = np.maximum(inputs @ self.table[:FEATURES] + biases, 0)
        guesses = hidden @ outputs + last[0]
        errors = (guesses - aims) / (2 + np.abs(guesses)) / len(aims)  # long games are noisier
        back = np.outer(errors, outputs) * (hidden > 0)
        slope = np.vstack([inputs.T @ back, back.sum(axis=0), errors @ hidden, np.zeros_like(last)])
        slope[-1, 0] = errors.sum()
        self.drift += 0.1 * (slope - self.drift)
        self.spread += 0.002 * (slope**2 - self.spread)
        self.table -= rate * self.drift / (np.sqrt(self.spread) + 1e-8)


def train(rounds: int, seed: int) -> Weights:
    rng, shuffler, stream = Random(seed), np.random.default_rng(seed), random_stream(seed)
    levels = [packed(random_level(rng)) for _ in range(LEVELS)]
    blank = np.zeros((FEATURES + 3, HIDDEN), "f4")
    learner = Learner(experience(levels, blank, stream, rng)[0], shuffler)
    memory: deque[tuple[Table, Table]] = deque(maxlen=MEMORY)
    for done, rate in enumerate(np.geomspace(*RATES, rounds).tolist()):
        memory.append(experience(levels, learner.weights(), stream, rng))
        seen, aims = (np.concatenate(part) for part in zip(*memory, strict=True))
        for batch in shuffler.integers(len(aims), size=(UPDATES, BATCH)):
            learner.learn(seen[batch], aims[batch], rate)
        if done % (rounds // 10 or 1) == 0:
            show(f"round {done}: moves to go, on average", f"{aims.mean():.2f}")
    return learner.weights()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1500, help=f"of {ROUND} turns each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=network.FILE)
    arguments = parser.parse_args()
    np.save(arguments.out, train(arguments.rounds, arguments.seed))


if __name__ == "__main__":
    main()
