"""SameGame's networks, by TD(λ): `python -m training.samegame NETWORK`.

The network plays on greedily from boards that narrow beams reached, and is drawn toward what that
brought.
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
from gridsight.solver.lanes import UNITS, count, load, some
from gridsight.solver.samegame.beam import BEST, Beam, advance, new_beam
from gridsight.solver.samegame.board import (
    CLEAR_BONUS,
    Board,
    Numbers,
    copy,
    count_colours,
    ending,
    goal_of,
    list_moves,
    movable,
    points,
    remove,
)
from gridsight.solver.samegame.features import FEATURES, STAKES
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
    "score": Recipe("standard", 2, 300, 30, ((15, 15), (15, 15), (15, 15), (10, 12)), 6, 1500),
    "clear": Recipe("clear", 2, CLEAR_BONUS, 1, ((16, 10),), 3, 600),
    "jawbreaker": Recipe("jawbreaker", 2, 0, 5, ((12, 11), (10, 12), (15, 15)), 4, 700),
    "triples": Recipe("standard", 3, 100, 5, ((10, 12), (15, 15)), 4, 1000),
}
ROUND = 8_192  # boards
BEAM_WIDTH = 30  # there is one beam in a round
KEPT_BEAMS = 60
GAMES, MOVES = 24, 20  # at a time from the boards of one beam, and in each
TRACE = 0.65  # λ


class Records(NamedTuple):
    """The samples of a round."""

    features: Floats
    stakes: Floats
    targets: Floats


@step
def value(beam: Beam, board: Board) -> float:
    count_colours(board, beam.counts)
    groups, goal = movable(board, beam.goal.min_group), beam.goal
    if not some(groups):
        return float(ending(beam.counts, goal))
    return estimate(board, goal, beam.counts, groups, beam.favourite, beam.weights, beam.scratch)


@step
def play_out(beam: Beam, board: Board, tap: int, records: Records, start: int) -> int:
    """Play greedily after the `tap`. Write samples from `start` on, and return their end."""
    taps, gains, (features, stakes, targets), at = beam.notes[0], beam.notes[1], records, start
    while at < min(start + MOVES, ROUND) and some(movable(board, beam.goal.min_group)):
        groups = movable(board, beam.goal.min_group)
        moves, _ = list_moves(board, groups, tap, beam.window, beam.groups, taps)
        for move in range(moves):
            remove(board, load(beam.groups, move), beam.children[move])
        best, choice = -np.inf, 0
        for move in range(moves + 1):  # the last turn is the board's own, for its features
            gain = points(beam.goal, count(load(beam.groups, move % moves)))
            worth = gain + value(beam, beam.children[move] if move < moves else board)
            if move < moves and worth > best:
                best, choice, gains[at - start] = worth, move, gain
        for feature in range(FEATURES):
            features[at, feature] = beam.scratch.features[feature]
        for stake in range(STAKES):
            stakes[at, stake] = beam.scratch.stakes[stake]
        targets[at] = best
        copy(beam.children[choice], board)
        at, tap = at + 1, taps[choice]
    for turn in range(at - 2, start - 1, -1):
        targets[turn] += TRACE * (gains[turn - start] + targets[turn + 1] - targets[turn])
    return at


@kernel
def play_all(beam: Beam, boards: Board, taps: Numbers, records: Records, at: int) -> int:
    for game in range(len(boards)):
        at = play_out(beam, boards[game], taps[game], records, at)
    return at


@kernel
def estimate_of(weights: Weights, features: Floats, stakes: Floats, scratch: Scratch) -> float:
    return expected(weights, features, stakes, scratch.hidden)


def random_board(recipe: Recipe, rng: np.random.Generator) -> Board:
    """Mostly of the usual kinds; the rest of any size up to 16 and any number of colours."""
    (rows, columns), colours = recipe.sizes[rng.integers(len(recipe.sizes))], 5
    if rng.random() < 0.25:
        rows, columns = rng.integers(8, 17, 2)
        colours = rng.choice([2, 3, 3, 3, 4, 4, 4, 4, 5, 6, 6, 7, 8, 10])
    shares = rng.dirichlet(np.full(colours, 100))
    cells = rng.choice(colours, (columns, rows), p=shares) == np.arange(colours)[:, None, None]
    board = np.zeros((colours, 16), np.uint16)
    board[:, :columns] = (cells << np.arange(rows)).sum(axis=-1)
    return board


class SameGameTrainer(Trainer):
    layout, batch, batches, memory, rate = LAYOUT, 2048, 6, 0.02, 2e-3

    def __init__(self, network: str) -> None:
        self.recipe = recipe = RECIPES[network]
        self.file, self.rounds = weights_file(network), recipe.rounds
        shaped = RuleSet((0, 0), RULE_SETS[recipe.rules].group, lambda k: -recipe.tile * k)
        self.goal = goal_of(shaped, recipe.min_group)
        self.goal.left[0] = recipe.bonus
        self.prices = torch.tensor([1, 1, 1, 1, recipe.bonus, recipe.tile])
        self.reached: deque[tuple[Beam, Board, Numbers]] = deque(maxlen=KEPT_BEAMS)
        self.scores: deque[int] = deque(maxlen=100)

    def first_weights(self, rng: np.random.Generator) -> Arrays:
        arrays = {name: np.zeros(shape, np.float32) for name, shape in LAYOUT.shapes.items()}
        spreads = {"first": 0.5 / FEATURES**0.5, "second": UNITS**-0.5, "shares": 0.02}
        arrays |= {k: layers.random_weights(LAYOUT.shapes[k], v, rng) for k, v in spreads.items()}
        arrays["share_bias"][:] = 1, 0, -1, -3, -1, -1
        return arrays | whitened(self.play(arrays, rng)["features"])

    def kernel_weights(self, weights: Arrays) -> Weights:
        return weights_of(weights, self.recipe.bonus, self.recipe.tile)

    def explore(self, weights: Weights, rng: np.random.Generator) -> None:
        """Search a new board, and keep the boards of all layers with the taps that led to them."""
        start = random_board(self.recipe, rng)
        counts = np.bitwise_count(start).sum(axis=1)
        favourite = int(np.argmax(counts + rng.normal(0, 3, len(counts))))
        kept = int(counts.sum()) + 1
        beam = new_beam(start, self.goal, weights, BEAM_WIDTH, rng, favourite, recent=kept)
        advance(beam, 2**60)
        filled = np.arange(BEAM_WIDTH) < beam.filled[:, None]
        self.reached.append((beam, beam.boards[filled], beam.heaps[filled, 1]))
        self.scores.append(int(beam.status[BEST]))

    def play(self, weights: Arrays, rng: np.random.Generator) -> Samples:
        network, written = self.kernel_weights(weights), 0
        for _ in range(1 if self.reached else KEPT_BEAMS):
            self.explore(network, rng)
        records = Records(*(np.zeros((ROUND, *s), np.float32) for s in ([FEATURES], [STAKES], [])))
        while written < ROUND:
            beam, boards, taps = self.reached[rng.integers(len(self.reached))]
            beam, games = beam._replace(weights=network), rng.integers(len(boards), size=GAMES)
            written = play_all(beam, boards[games], taps[games], records, written)
        return records._asdict()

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
