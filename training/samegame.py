"""SameGame's networks, by TD(λ): `python -m training.samegame NETWORK`.

The network plays greedy games, from new boards and from boards that a narrow beam reached, and is
drawn toward what the rest of each game brought.
"""

from collections import deque
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from gridsight.engine.samegame import RULE_SETS, RuleSet
from gridsight.solver.compiled import kernel, step
from gridsight.solver.lanes import UNITS, some
from gridsight.solver.samegame.beam import BEST, Beam, advance, new_beam
from gridsight.solver.samegame.board import (
    CLEAR_BONUS,
    MOST_TILES,
    Board,
    copy,
    count_colours,
    ending,
    expand,
    goal_of,
    movable,
    points,
)
from gridsight.solver.samegame.features import FEATURES, STAKES, ranked
from gridsight.solver.samegame.network import (
    LAYOUT,
    Scratch,
    Weights,
    estimate,
    expected,
    new_scratch,
    weights_file,
    weights_of,
)
from gridsight.solver.weights import Arrays, Floats
from training import layers
from training.loop import Samples, Tensors, Trainer, main


class Recipe(NamedTuple):
    rules: str  # whose groups pay
    min_group: int
    bonus: int  # for an empty board
    tile: int  # the price of a tile that is left
    sizes: tuple[tuple[int, int], ...]  # of the usual boards
    optimism: float  # how many times as hard a target above the estimate pulls as one below
    rounds: int


# Greedy play seldom empties a board, so the bonus alone would teach it little: each tile that is
# left has a price. Optimism suits a beam: of boards that look alike, it keeps the lucky ones.
RECIPES = {
    "score": Recipe("standard", 2, 300, 30, ((15, 15), (15, 15), (15, 15), (10, 12)), 6, 2000),
    "clear": Recipe("clear", 2, CLEAR_BONUS, 1, ((16, 10),), 3, 600),
    "jawbreaker": Recipe("jawbreaker", 2, 0, 5, ((12, 11), (10, 12), (15, 15)), 4, 700),
    "triples": Recipe("standard", 3, 100, 5, ((10, 12), (15, 15)), 4, 1000),
}
ROUND = 3_000  # boards
RESUMED = 5  # games from boards that a beam reached, for each from a new board
BEAM_EVERY, BEAM_WIDTH = 4, 30  # rounds, and places
KEPT_BOARDS = 8_000
TRACE = 0.65  # λ


@step
def value(beam: Beam, board: Board) -> float:
    count_colours(board, beam.counts)
    groups, goal = movable(board, beam.goal.min_group), beam.goal
    if not some(groups):
        return float(ending(beam.counts, goal))
    return estimate(board, goal, beam.counts, groups, beam.favourite, beam.weights, beam.scratch)


@kernel
def play_out(beam: Beam, board: Board, features: Floats, stakes: Floats, targets: Floats) -> int:
    """Play greedily, and write a sample for each board; return how many."""
    taps, sizes, gains, turns = beam.notes[0], beam.notes[1], beam.notes[2], 0
    while some(movable(board, beam.goal.min_group)):
        groups = movable(board, beam.goal.min_group)
        count_colours(board, beam.counts)
        saved, _ = ranked(beam.counts, beam.favourite)
        moves, _ = expand(board, groups, saved, beam.window, beam.children, taps, sizes)
        best, choice = -np.inf, 0
        for move in range(moves + 1):  # the last turn is the board's own, for its features
            worth = value(beam, beam.children[move] if move < moves else board)
            worth += points(beam.goal, sizes[move % moves])
            if move < moves and worth > best:
                best, choice = worth, move
        for feature in range(FEATURES):
            features[turns, feature] = beam.scratch.features[feature]
        for stake in range(STAKES):
            stakes[turns, stake] = beam.scratch.stakes[stake]
        targets[turns], gains[turns] = best, points(beam.goal, sizes[choice])
        copy(beam.children[choice], board)
        turns += 1
    for turn in range(turns - 2, -1, -1):
        targets[turn] += TRACE * (gains[turn] + targets[turn + 1] - targets[turn])
    return turns


@kernel
def estimate_of(weights: Weights, features: Floats, stakes: Floats, scratch: Scratch) -> float:
    return expected(weights, features, stakes, scratch.hidden)


def random_board(recipe: Recipe, rng: np.random.Generator) -> Board:
    """Mostly of the usual kinds; the rest of any size up to 16 and any number of colours."""
    (rows, columns), colours = recipe.sizes[rng.integers(len(recipe.sizes))], 5
    if rng.random() < 0.25:
        rows, columns = rng.integers(8, 17, 2)
        colours = rng.choice([2, 3, 3, 3, 4, 4, 4, 4, 5, 6, 6, 7, 8, 10])
    cells = rng.integers(colours, size=(columns, rows)) == np.arange(colours)[:, None, None]
    board = np.zeros((colours, 16), np.uint16)
    board[:, :columns] = (cells << np.arange(rows)).sum(axis=-1)
    return board


class SameGameTrainer(Trainer):
    layout, batches, memory, rate = LAYOUT, 8, 0.02, 3e-3

    def __init__(self, network: str) -> None:
        self.recipe = recipe = RECIPES[network]
        self.file, self.rounds = weights_file(network), recipe.rounds
        shaped = RuleSet((0, 0), RULE_SETS[recipe.rules].group, lambda k: -recipe.tile * k)
        self.goal = goal_of(shaped, recipe.min_group)
        self.goal.left[0] = recipe.bonus
        self.prices = torch.tensor([1, 1, 1, 1, recipe.bonus, recipe.tile])
        self.reached: deque[tuple[Beam, Board]] = deque(maxlen=KEPT_BOARDS)
        self.scores: deque[int] = deque(maxlen=100)
        self.played = 0

    def first_weights(self, rng: np.random.Generator) -> Arrays:
        arrays = {name: np.zeros(shape, np.float32) for name, shape in LAYOUT.shapes.items()}
        spreads = {"first": 0.5 / FEATURES**0.5, "second": UNITS**-0.5, "shares": 0.02}
        arrays |= {k: layers.random_weights(LAYOUT.shapes[k], v, rng) for k, v in spreads.items()}
        arrays["share_bias"][:] = 1, 0, -1, -3, -1, -1
        return arrays | whitened(self.play(arrays, rng)["features"])

    def kernel_weights(self, weights: Arrays) -> Weights:
        return weights_of(weights, self.recipe.bonus, self.recipe.tile)

    def new_game(self, weights: Weights, width: int, rng: np.random.Generator) -> Beam:
        """It keeps the boards of all its layers."""
        start = random_board(self.recipe, rng)
        favourite, kept = int(rng.integers(len(start))), int(np.bitwise_count(start).sum()) + 1
        return new_beam(start, self.goal, weights, width, rng, favourite, recent=kept)

    def explore(self, weights: Weights, rng: np.random.Generator) -> None:
        beam = self.new_game(weights, BEAM_WIDTH, rng)
        advance(beam, 2**60)
        boards = beam.boards[np.arange(beam.boards.shape[1]) < beam.filled[:, None]]
        self.reached.extend((beam, board) for board in rng.choice(boards, 300))
        self.scores.append(int(beam.status[BEST]))

    def play(self, weights: Arrays, rng: np.random.Generator) -> Samples:
        network, count = self.kernel_weights(weights), 0
        if self.played % BEAM_EVERY == 0:
            self.explore(network, rng)
        self.played += 1
        shapes = {"features": (FEATURES,), "stakes": (STAKES,), "targets": ()}
        samples = {k: np.zeros((ROUND + MOST_TILES, *s), np.float32) for k, s in shapes.items()}
        while count < ROUND:
            if rng.integers(RESUMED + 1):
                beam, board = self.reached[rng.integers(len(self.reached))]
            else:
                beam = self.new_game(network, 1, rng)
                board = beam.start
            room = (array[count:] for array in samples.values())
            count += play_out(beam._replace(weights=network), board.copy(), *room)
        order = rng.permutation(ROUND)
        return {name: array[order] for name, array in samples.items()}

    def forward(self, weights: Tensors, batch: Tensors) -> Tensor:
        hidden = (batch["features"] - weights["mean"].detach()) @ weights["whitening"].detach()
        for name in ("first", "second"):
            hidden = layers.rectify(layers.dense(weights[name], weights[f"{name}_bias"], hidden))
        x = layers.output(weights["shares"], hidden) + weights["share_bias"]
        return (batch["stakes"] * self.prices * (0.5 + 0.5 * x * torch.rsqrt(1 + x * x))).sum(1)

    def kernel_forward(self, weights: Arrays, samples: Samples) -> NDArray[Any]:
        network, scratch = self.kernel_weights(weights), new_scratch()
        pairs = zip(samples["features"], samples["stakes"], strict=True)
        return np.array([estimate_of(network, *pair, scratch) for pair in pairs])

    def loss(self, weights: Tensors, batch: Tensors) -> Tensor:
        """Huber's, on the error as a share of what is at stake."""
        scale = 0.3 * batch["stakes"][:, :2].sum(1) + max(self.recipe.bonus, 10 * self.recipe.tile)
        error = (self.forward(weights, batch) - batch["targets"]) / scale
        huber = functional.huber_loss(error, torch.zeros_like(error), "none", delta=0.5)
        return (huber * torch.where(error < 0, self.recipe.optimism, 1)).mean()

    def progress(self, samples: Samples) -> str:
        return f"median of the last beams {np.median(self.scores):.0f}"


def whitened(features: Floats) -> Arrays:
    variances, axes = np.linalg.eigh(np.cov(features.T))
    whitening = axes / np.sqrt(variances + 0.02) @ axes.T
    return {"mean": features.mean(axis=0), "whitening": whitening.astype(np.float32)}


TRAINERS = {f"samegame-{name}": partial(SameGameTrainer, name) for name in RECIPES}

if __name__ == "__main__":
    main("training.samegame", TRAINERS)
