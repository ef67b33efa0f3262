"""Fit Color Lines' weights by self-play: `python -m bench.lines.train`.

Each round plays games with the present weights, then moves the network toward their TD(λ)
targets. Now and then the shortlist's weights are fitted anew to the network's choices.
"""

import argparse
import time
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from bench.lines.selfplay import CLASSIC, Boards, crowd, opening, self_play
from gridsight.solver.compiled import kernel
from gridsight.solver.lines.bitboards import CELLS
from gridsight.solver.lines.features import LINE, PALETTE, SHARED
from gridsight.solver.lines.network import FILE, WEIGHTS, Weights, trained
from gridsight.solver.lines.rollouts import judge
from gridsight.solver.lines.rows import WIDTH, add
from gridsight.solver.lines.rules import free_cells, land, play
from gridsight.solver.lines.shortlist import (
    FINISH,
    PROMISE,
    QUICK,
    correction,
    rough_score,
    score_cells,
)
from gridsight.solver.lines.table import COLOURS, Table

LAYERS = ("rows", "mix", "bias", "out")
BATCH = 256
ROUND = 8_000  # boards
RATE = 3e-3
JUDGED = 128  # moves a board, when the shortlist is fitted
TEMPERATURE = 0.15  # in free cells: moves so close to the best are nearly as welcome on the list


@kernel
def transfer(arrays: Any, batch: Any, rows: Any, sums: Any, back: bool) -> None:
    """Add the boards' rows to their slots; or, going `back`, the slots to their rows."""
    feature, amount, first = arrays[0], arrays[1], arrays[2]
    for b in range(len(batch)):
        for i in range(first[batch[b]], first[batch[b] + 1]):
            if back:
                add(rows[feature[i, 1]], sums[b, feature[i, 0]], amount[i])
            else:
                add(sums[b, feature[i, 0]], rows[feature[i, 1]], amount[i])


def gradients(weights: Weights, boards: Boards, batch: Any) -> tuple[dict[str, Any], float]:
    """Of the Huber loss, by the same network as solver.lines.network.worth; and the mean error."""
    *_, colours, free, target = boards.arrays
    sums = np.zeros((len(batch), COLOURS + 1, WIDTH), np.float32)
    transfer(boards.arrays, batch, weights["rows"], sums, False)
    each = sums[:, :SHARED] + sums[:, SHARED:]
    active = (each > 0) & (np.arange(COLOURS) < colours[batch, None])[..., None]
    pooled = (each * active).sum(1)
    mixed = np.maximum(pooled @ weights["mix"] + weights["bias"], 0)
    error = free[batch] + pooled @ weights["out"][0] + mixed @ weights["out"][1] - target[batch]
    slope = error.clip(-8, 8)[:, None] / len(batch)
    to_mixed = slope * weights["out"][1] * (mixed > 0)
    to_pooled = slope * weights["out"][0] + to_mixed @ weights["mix"].T
    sums[:, :SHARED] = to_pooled[:, None] * active
    sums[:, SHARED] = sums[:, :SHARED].sum(1)
    rows = np.zeros_like(weights["rows"])
    transfer(boards.arrays, batch, rows, sums, True)
    out = np.concatenate([slope.T @ pooled, slope.T @ mixed])
    found = {"rows": rows, "mix": pooled.T @ to_mixed, "bias": to_mixed.sum(0), "out": out}
    return found, float(np.abs(error).mean())


class Adam:
    def __init__(self, weights: Weights) -> None:
        self.weights, self.steps = weights, 0
        self.mean = {key: np.zeros_like(weights[key]) for key in LAYERS}
        self.square = {key: np.zeros_like(weights[key]) for key in LAYERS}

    def step(self, gradient: dict[str, Any], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5
        for key in LAYERS:
            # The tiny constants keep unused rows from decaying into slow subnormal numbers.
            self.mean[key] += 0.1 * (gradient[key] - self.mean[key]) + 1e-20
            self.square[key] += 0.001 * (gradient[key] ** 2 - self.square[key]) + 1e-20
            self.weights[key] -= rate * self.mean[key] / (np.sqrt(self.square[key]) + 2e-3)


@kernel
def quick_terms(table: Table) -> Any:
    """What each of the shortlist's weights is multiplied by, for each listed move."""
    terms, unit = np.zeros((table.listed, QUICK), np.float32), np.zeros(QUICK, np.float32)
    for term in range(QUICK):
        unit[term - 1], unit[term] = 0, 1
        score_cells(table, unit)
        for place in range(table.listed):
            start, target = divmod(table.moves[place], CELLS)
            slide = correction(table, unit, start, target)
            terms[place, term] = rough_score(table, start, target) + slide
    return terms


def judged_boards(weights: Weights, count: int, rng: Random) -> tuple[Any, Any]:
    """The terms and the worth of many moves on each of `count` boards from classic games."""
    terms: list[Any] = []
    worths, table = [], opening(CLASSIC, rng)
    while len(terms) < count:
        table["changes"] = 0
        land(table, rng.getrandbits(40), 0)
        while free_cells(table):
            best = judge(table, weights, JUDGED)
            if table["listed"] == JUDGED and rng.random() < 0.5:
                terms.append(quick_terms(table))
                worths.append(table["scores"][:JUDGED].copy())
            if not table["listed"] or not play(table, table["moves"][best]):
                break
        if not free_cells(table) or rng.random() < 0.02:
            table = opening(CLASSIC, rng)
            crowd(table, rng.uniform(0.4, 1), rng)
    return np.array(terms), np.array(worths)


def softmax(scores: Any) -> Any:
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def fit_shortlist(weights: Weights, boards: int, rng: Random) -> None:
    """Newton's method on the cross-entropy between the quick scores' choice and the network's."""
    terms, worths = judged_boards(weights, boards, rng)
    terms[..., PROMISE] = 0
    wanted, start = softmax(worths / TEMPERATURE), weights["quick"].copy()
    quick, flat = start.copy(), terms.reshape(-1, QUICK)
    for _ in range(6):
        chances = softmax(terms @ quick)
        means = np.einsum("bm,bmt->bt", chances, terms)
        slope = (chances - wanted).ravel() @ flat + 2 * (quick - start)
        curve = (flat * chances.reshape(-1, 1)).T @ flat - means.T @ means + 2 * np.eye(QUICK)
        quick -= 0.6 * np.linalg.solve(curve, slope)
    weights["quick"] = quick


def untrained(rng: Any) -> Weights:
    """A network that knows nothing, and a shortlist that likes windows near their finish."""
    weights = np.zeros(1, WEIGHTS)[0]
    weights["rows"][LINE:PALETTE] = rng.normal(0.1, 0.1, WIDTH)
    weights["mix"] = rng.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
    weights["out"] = rng.normal(0, 0.2, (2, WIDTH))
    lacking, strangers = np.divmod(np.arange(64), 8)
    weights["quick"][PROMISE : PROMISE + 64] = 12 * 0.35 ** (lacking + strangers)
    weights["quick"][PROMISE] = FINISH
    return weights


def train(weights: Weights, rounds: int, rate: float, seed: int, out: Path) -> None:
    rng, order, adam = Random(f"train/{seed}"), np.random.default_rng(seed), Adam(weights)
    boards, turns, deaths = Boards(ROUND), 0, 0
    for done in range(1, rounds + 1):
        played, died = self_play(weights, boards, rng)
        turns, deaths, errors = turns + played, deaths + died, []
        for batch in np.array_split(order.permutation(boards.count), boards.count // BATCH):
            gradient, error = gradients(weights, boards, batch)
            adam.step(gradient, rate * (1.01 - done / rounds))
            errors.append(error)
        if done in (20, 100, rounds // 2, rounds):
            fit_shortlist(weights, 1500, rng)
        if done % 20 == 0 or done == rounds:
            print(
                f"round {done}: {turns / max(deaths, 1):.0f} turns a death, "
                f"error {np.mean(errors):.2f}, {time.process_time():.0f} s",
                flush=True,
            )
            turns, deaths = 0, 0
            np.savez_compressed(out, **{k: weights[k].astype("f2") for k in (*LAYERS, "quick")})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=700)
    parser.add_argument("--rate", type=float, default=RATE)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--out", type=Path, default=FILE)
    args = parser.parse_args()
    weights = trained(args.start) if args.start else untrained(np.random.default_rng(args.seed))
    train(weights, args.rounds, args.rate, args.seed, args.out)


if __name__ == "__main__":
    main()
