"""Collapse's network, by TD(λ) on random levels: `python -m training.collapse collapse`."""

from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from bench.collapse.levels import random_level
from bench.collapse.speed import any_of
from gridsight.solver.bits import below, random_stream
from gridsight.solver.collapse.board import Planes, packed, unpacked
from gridsight.solver.collapse.features import FEATURES, features
from gridsight.solver.collapse.network import (
    FILE,
    HIDDEN,
    LAYOUT,
    Weights,
    estimate,
    new_room,
    weights_of,
    write,
)
from gridsight.solver.collapse.playouts import best_tap
from gridsight.solver.collapse.rules import dealt, distinct_taps, next_luck, played
from gridsight.solver.compiled import kernel
from gridsight.solver.weights import Arrays, Floats
from training import layers
from training.loop import Samples, Tensors, Trainer, main

NEW_LEVELS = 40  # in a round; drawing one takes far longer than playing it
ROUND = 8_192  # turns
LONGEST = 30  # moves in a game, after which the network's own estimate stands in
TRACE = 0.6  # λ
EXPLORE = 12  # one tap in so many is random, so that poor taps are known to be poor


@kernel
def play_level(
    planes: Planes, weights: Weights, stream: NDArray[np.uint64], seen: Floats, targets: Floats
) -> int:
    """Fill in each turn's features and the moves that were to go; return the number of turns."""
    board, turns, room = unpacked(planes), 0, new_room()
    trusted = np.zeros(LONGEST)  # how far the rest of the game says more than the next estimate
    while True:
        tap, moves = best_tap(board, weights, room)
        random = below(stream, EXPLORE) == 0 and moves > 0
        over = not tap or moves == 0 or turns == LONGEST
        if turns:
            targets[turns - 1], trusted[turns - 1] = 1 + moves, 0 if random or over else TRACE
        if over:
            break
        board = played(board, any_of(distinct_taps(board), stream) if random else tap)
        write(features(board), seen[turns])
        board, turns = dealt(board, next_luck(stream[0])), turns + 1
    for turn in range(turns - 2, -1, -1):
        targets[turn] += trusted[turn] * (1 + targets[turn + 1] - targets[turn])
    return turns


@kernel
def estimate_of(weights: Weights, room: Floats) -> np.float32:
    return estimate(weights, room)


class CollapseTrainer(Trainer):
    file, layout, rounds = FILE, LAYOUT, 1500
    batches, memory, rate = 64, 0.02, 3e-3

    def __init__(self) -> None:
        self.levels: list[Planes] = []

    def first_weights(self, rng: np.random.Generator) -> Arrays:
        arrays = {k: layers.random_weights(shape, 0.08, rng) for k, shape in LAYOUT.shapes.items()}
        arrays["moves_bias"][:] = 6
        arrays["deviation"][:] = np.inf  # it plays its first round blind
        seen = self.play(arrays, rng)["features"]
        return arrays | {"mean": seen.mean(axis=0), "deviation": seen.std(axis=0) + 0.2}

    def play(self, weights: Arrays, rng: np.random.Generator) -> Samples:
        seed, network, turns = int(rng.integers(2**62)), weights_of(weights), 0
        chance, stream = Random(seed), random_stream(seed)
        self.levels += [packed(random_level(chance)) for _ in range(NEW_LEVELS)]
        seen = np.zeros((ROUND + LONGEST, FEATURES), np.float32)
        targets = np.zeros(len(seen), np.float32)
        while turns < ROUND:
            level = chance.choice(self.levels)
            turns += play_level(level, network, stream, seen[turns:], targets[turns:])
        order = rng.permutation(ROUND)
        return {"features": seen[order], "targets": targets[order]}

    def forward(self, weights: Tensors, batch: Tensors) -> Tensor:
        inputs = (batch["features"] - weights["mean"].detach()) / weights["deviation"].detach()
        hidden = layers.rectify(layers.dense(weights["hidden"], weights["hidden_bias"], inputs))
        return layers.output(weights["moves"], hidden)[:, 0] + weights["moves_bias"]

    def kernel_forward(self, weights: Arrays, samples: Samples) -> NDArray[Any]:
        network = weights_of(weights)
        return np.array(
            [estimate_of(network, np.pad(counts, (0, HIDDEN))) for counts in samples["features"]]
        )

    def loss(self, weights: Tensors, batch: Tensors) -> Tensor:
        """Long games are noisier, and count less."""
        moves = self.forward(weights, batch)
        return ((moves - batch["targets"]).square() / (2 + moves.detach().abs())).mean()

    def progress(self, samples: Samples) -> str:
        return f"moves to go {samples['targets'].mean():.2f}"


TRAINERS = {"collapse": CollapseTrainer}

if __name__ == "__main__":
    main("training.collapse", TRAINERS)
