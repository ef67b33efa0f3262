"""Value iteration for Block Blast and its siblings: `python -m training.blockblast RULES-GOAL`.

Many games run side by side. In each round every game's board gets its exact risk and plays a few
sampled trays; what these bear out is the board's target, and one of them carries the game on.
"""

from functools import partial
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from gridsight.engine.blockblast import GOALS, PRESETS
from gridsight.solver.blockblast import features, network
from gridsight.solver.blockblast.bitboard import read, transposed
from gridsight.solver.blockblast.bitboard_type import Bitboard
from gridsight.solver.blockblast.choice import Workspace, cheapest, entry, new_workspace
from gridsight.solver.blockblast.features import Numbers
from gridsight.solver.blockblast.geometry import Words, geometry_of
from gridsight.solver.blockblast.goals import Objective, Reals, goal_objective
from gridsight.solver.blockblast.lookahead import play_tray, proposal, sample_trays
from gridsight.solver.blockblast.network import FORECASTS, GAIN, RISK, WIDTH, Layers, Weights
from gridsight.solver.blockblast.risk import find_stuck, stuck_chance
from gridsight.solver.blockblast.search import PLACES
from gridsight.solver.blockblast.symmetry import digits, linear_entries
from gridsight.solver.compiled import kernel, routine
from gridsight.solver.weights import Arrays, Floats
from training import layers
from training.loop import Samples, Tensors, Trainer, main

GAMES = 512
TRAYS = 4  # sampled for each board; their noise is about as large as the network's error
SHORTLIST = 8
BREADTH = 5
EXPLORATION = 0.3  # how often a game goes on from any entry of the shortlist, not from the best
DANGER_POWERS = np.linspace(-0.5, 0.7, GAMES)  # how much each game seeks danger
GRADIENT_CLIP = 25.0  # a sample this many times its forecast pulls no harder for being more
RANKED = 128  # shortlists in a batch, from which the linear model learns


@routine
def list_linear(board: Bitboard, shown: Numbers) -> None:
    """The patterns whose weights `linear_cost` adds."""
    side, turned, boxes = board.side, transposed(board), board.boxes
    shown[0], shown[1], shown[2] = features.count_patterns(board)
    for i in range(side):
        shown[3 + i] = features.line_pattern(board, i)
        shown[3 + side + i] = features.line_pattern(turned, i)
    for box in range(boxes**2):
        shown[3 + 2 * side + box] = features.box_pattern(board, box // boxes, box % boxes)


@kernel
def evaluate(
    empty: Bitboard, boards: Words, weights: Weights, room: Layers
) -> tuple[Numbers, Numbers, Floats]:
    """Each board's patterns for the network and the linear model; its forecasts, then its cost."""
    shown = np.empty((len(boards), len(room.shown)), np.int16)
    linear = np.empty((len(boards), 3 + 2 * empty.side + empty.boxes**2), np.int16)
    outputs = np.empty((len(boards), FORECASTS + 1), np.float32)
    for i in range(len(boards)):
        board = read(empty, boards[i])
        network.forecast(board, weights, room, outputs[i])
        outputs[i, FORECASTS] = features.linear_cost(board, transposed(board), weights.linear)
        list_linear(board, linear[i])
        for j in range(len(room.shown)):
            shown[i, j] = room.shown[j]
    return shown, linear, outputs


@kernel
def play_round(
    empty: Bitboard,
    boards: Words,
    trays: Words,
    draws: Reals,
    breadth: int,
    objective: Objective,
    weights: Weights,
    work: Workspace,
    out: tuple[Floats, Reals, Words, Numbers, Floats, Floats],
) -> None:
    """Write what each tray bears out, each board's exact risk, and the board after each tray;
    and the linear patterns, gains and costs of each board's last shortlist."""
    results, risks, following, patterns, gains, costs = out
    for i in range(len(boards)):
        board, found = read(empty, boards[i]), 0
        find_stuck(board, work.stuck)
        risks[i] = stuck_chance(work.stuck, objective.chances)
        for j in range(TRAYS):
            found = play_tray(board, trays[i, j], breadth, objective, weights, work, results[i, j])
            if found:
                best = cheapest(work.costs, found)
                node = entry(
                    work, int(draws[i] / EXPLORATION * found) if draws[i] < EXPLORATION else best
                )
                following[i, j, 0], following[i, j, 1] = node.board[0], node.board[1]
        for k in range(found):
            node = entry(work, k)
            # The search ranks plans without a clear apart, where a dry tray costs.
            if node.lines or not objective.dry:
                list_linear(read(empty, node.board), patterns[i, k])
                gains[i, k], costs[i, k] = node.gain * objective.gain, work.costs[k]


class BlockTrainer(Trainer):
    rounds, decay, epsilon = 1000, 0.1, 2e-5
    overrides: ClassVar = {
        "linear": {"lr": 6e-3, "weight_decay": 0.0},
        "output_bias": {"weight_decay": 0.0},
    }

    def __init__(self, rules: str, goal: str) -> None:
        self.geometry = geometry = geometry_of(rules)
        self.file = network.weights_file(geometry, goal)
        self.layout = network.layout(geometry, goal)
        if (rules, goal) in network.FIRST_WIDTHS:  # a wide network needs far more boards
            self.rounds, self.batch, self.batches = 24_000, 1024, 2
            self.rate, self.decay, self.memory = 1.5e-3, 0.05, 0.1
        self.objective = objective = goal_objective(geometry, goal)
        self.breadth = PLACES if objective.dry else BREADTH  # a missed clear would cost the combo
        self.work = new_workspace(geometry, SHORTLIST)
        self.boards = np.zeros((GAMES, 2), np.uint64)
        self.worth = np.array([objective.death, objective.death, objective.later_dry], np.float32)
        self.least_danger = 0.3 if objective.later_gain else 1e-5

    def first_weights(self, rng: np.random.Generator) -> Arrays:
        """A random network, and a linear model that dislikes blocks and ragged lines."""
        shapes, side = self.layout.shapes, self.geometry.side
        first = shapes["hidden"][0]
        walled = np.pad(digits(side), ((0, 0), (1, 1)), constant_values=1)
        rough = 0.3 * np.abs(np.diff(walled)).sum(axis=1) + 0.1 * walled.sum(axis=1)
        linear = np.zeros(shapes["linear"], np.float32)
        linear[linear_entries(self.geometry)[: side << side]], linear[-1] = (
            np.tile(rough, side),
            0.5,
        )
        return {
            "patterns": layers.random_weights(shapes["patterns"], 0.015, rng),
            "hidden": layers.random_weights(shapes["hidden"], 1.3 / first**0.5, rng),
            "hidden_bias": np.zeros(WIDTH, np.float32),
            "outputs": layers.random_weights(shapes["outputs"], 0.02, rng),
            "output_bias": np.array([-9, -9, -4, 20], np.float32),
            "linear": linear,
        }

    def play(self, weights: Arrays, rng: np.random.Generator) -> Samples:
        geometry, boards, objective = self.geometry, self.boards, self.objective
        own = network.for_kernels(geometry, weights)
        shown, linear, usual = evaluate(geometry, boards, own, self.work.layers)
        kinds, ratios = sample_trays(
            proposal(geometry, boards, objective), objective.chances, TRAYS, rng
        )
        results, risks, following, patterns, gains, costs = out = (
            np.zeros((GAMES, TRAYS, FORECASTS), np.float32),
            np.zeros(GAMES),
            np.zeros((GAMES, TRAYS, 2), np.uint64),
            np.zeros((GAMES, SHORTLIST, linear.shape[1]), np.int16),
            np.zeros((GAMES, SHORTLIST), np.float32),
            np.full((GAMES, SHORTLIST), np.inf, np.float32),
        )
        trays, draws = geometry.known[kinds], rng.random(GAMES)
        play_round(geometry, boards, trays, draws, self.breadth, objective, own, self.work, out)
        self.boards = following[np.arange(GAMES), self.next_trays(results, rng)]
        # Only the difference from a usual result is weighted, so the weights add little noise.
        usual = usual[:, :FORECASTS] * np.array([0.5, 0.5, 0.5, 1], np.float32)
        targets = usual + (ratios[..., None] * (results - usual[:, None])).mean(axis=1)
        targets[:, RISK] = risks
        # The linear model should like each end of a shortlist half as much as the one before.
        liked = np.isfinite(costs) * 0.5 ** (costs[:, None, :] < costs[:, :, None]).sum(axis=2)
        liked /= np.maximum(liked.sum(axis=1, keepdims=True), 1)
        entries = linear_entries(geometry)
        return {
            "boards": boards,
            "shown": shown,
            "linear": entries[linear],
            "targets": targets.astype(np.float32),
            "shortlist": entries[patterns],
            "gains": gains,
            "liked": liked.astype(np.float32),
        }

    def next_trays(self, results: Floats, rng: np.random.Generator) -> NDArray[np.int64]:
        """Each game goes on by a tray that was placed; most prefer one that leaves more danger.

        Deaths are so rare that the boards which lead to them would hardly be seen otherwise.
        """
        danger = results[..., :GAIN] @ self.worth + self.least_danger
        chances = danger ** DANGER_POWERS[:, None] * (results[..., RISK] == 0)
        return np.asarray((chances / rng.exponential(size=chances.shape)).argmax(axis=1))

    def network(self, weights: Tensors, shown: Tensor) -> Tensor:
        """The forecasts, with the chances as logarithms."""
        first = layers.rectify(layers.sum_rows(weights["patterns"], shown))
        second = layers.rectify(layers.dense(weights["hidden"], weights["hidden_bias"], first))
        return layers.output(weights["outputs"], second) + weights["output_bias"]

    def forward(self, weights: Tensors, batch: Tensors) -> Tensor:
        raw = self.network(weights, batch["shown"])
        cost = layers.sum_entries(weights["linear"], batch["linear"])
        return torch.column_stack([raw[:, :GAIN].clamp(max=1), raw[:, GAIN], cost])

    def kernel_forward(self, weights: Arrays, samples: Samples) -> NDArray[Any]:
        own = network.for_kernels(self.geometry, weights)
        outputs = evaluate(self.geometry, samples["boards"], own, self.work.layers)[2]
        return np.column_stack([np.log(outputs[:, :GAIN]), outputs[:, GAIN:]])

    def loss(self, weights: Tensors, batch: Tensors) -> Tensor:
        """Poisson's loss for the chances and squares for the gain: both are least at the mean.

        A chance's error is taken relative to the board's whole danger, so that safe boards, among
        which nearly all choices lie, count as much as desperate ones.
        """
        raw, targets = self.network(weights, batch["shown"]), batch["targets"]
        logs, worth = raw[:, :GAIN], torch.from_numpy(self.worth)
        chances = logs.detach().clamp(max=1).exp()
        share = worth / (chances @ worth + self.least_danger)[:, None]
        slopes = (share * (chances - targets[:, :GAIN])).clamp(min=-GRADIENT_CLIP)
        misses = (raw[:, GAIN] - targets[:, GAIN]).square() * self.objective.later_gain / 8
        return ((slopes * logs).sum(1) + misses).mean() + self.ranking_loss(weights, batch)

    def ranking_loss(self, weights: Tensors, batch: Tensors) -> Tensor:
        linear, liked = weights["linear"], batch["liked"][:RANKED]
        costs = layers.sum_entries(linear, batch["shortlist"][:RANKED])
        scores = (batch["gains"][:RANKED] * linear[-1] - costs).masked_fill(liked == 0, -1e9)
        return torch.nn.functional.cross_entropy(scores, liked)

    def progress(self, samples: Samples) -> str:
        risk, later, dry, gain = samples["targets"].T
        deaths = " ".join(f"{x:.1e}" for x in np.quantile(risk + later, [0.1, 0.5, 0.9]))
        return f"deaths ahead (10, 50, 90 %) {deaths}, dry {dry.mean():.3f}, gain {gain.mean():.1f}"


TRAINERS = {f"{r}-{goal}": partial(BlockTrainer, r, goal) for r in PRESETS for goal in GOALS}

if __name__ == "__main__":
    main("training.blockblast", TRAINERS)
