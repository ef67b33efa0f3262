"""Fitting the solver's network to values, by Adam."""

from typing import NamedTuple

import numpy as np

from gridsight.solver.lanes import UNITS
from gridsight.solver.samegame.board import Goal
from gridsight.solver.samegame.features import FEATURES, STAKES, Floats
from gridsight.solver.samegame.network import BIASES, OUTPUT, PRICES, ROWS, SECOND


class Lessons(NamedTuple):
    """One row for each board."""

    features: Floats
    stakes: Floats  # at their prices
    targets: Floats


class Learner:
    """The network, which here takes its features whitened, since they are much alike.

    A target above the estimate pulls `optimism` times as hard as one below it: of boards that look
    alike, a beam goes on with the lucky ones.
    """

    def __init__(self, rng: np.random.Generator, optimism: float, goal: Goal) -> None:
        self.optimism = optimism
        self.weights = np.zeros((ROWS, UNITS), np.float32)
        self.weights[:FEATURES] = rng.normal(0, 0.5 / FEATURES**0.5, (FEATURES, UNITS))
        self.weights[SECOND : SECOND + UNITS] = rng.normal(0, UNITS**-0.5, (UNITS, UNITS))
        self.weights[OUTPUT : OUTPUT + STAKES] = rng.normal(0, 0.02, (STAKES, UNITS))
        self.weights[BIASES, :STAKES] = 1, 0, -1, -3, -1, -1
        self.weights[PRICES, :STAKES] = *[goal.scores_groups] * 4, goal.bonus, goal.charges_tiles
        self.mean, self.whitening = np.zeros(FEATURES, "f4"), np.eye(FEATURES, dtype="f4")
        self.moments = np.zeros((2, ROWS, UNITS), np.float32)
        self.steps = 0

    def whiten(self, features: Floats) -> None:
        variances, axes = np.linalg.eigh(np.cov(features.T))
        self.mean = features.mean(axis=0)
        self.whitening = (axes / np.sqrt(variances + 0.02) @ axes.T).astype(np.float32)

    def exported(self) -> Floats:
        weights = self.weights.copy()
        weights[:FEATURES] = self.whitening @ weights[:FEATURES]
        weights[FEATURES] -= self.mean @ weights[:FEATURES]
        return weights

    def gradient(self, batch: Lessons) -> Floats:
        w, slope = self.weights, np.zeros_like(self.weights)
        inputs = (batch.features - self.mean) @ self.whitening
        first = np.maximum(inputs @ w[:FEATURES] + w[FEATURES], 0)
        second = np.maximum(first @ w[SECOND : SECOND + UNITS] + w[SECOND + UNITS], 0)
        out = second @ w[OUTPUT : OUTPUT + STAKES].T + w[BIASES, :STAKES]
        root = np.sqrt(1 + out * out)
        scale = 0.3 * (batch.stakes[:, 0] + batch.stakes[:, 1]) + batch.stakes[:, 4]
        error = ((batch.stakes * (0.5 + 0.5 * out / root)).sum(axis=1) - batch.targets) / scale
        pull = error.clip(-0.5, 0.5) * np.where(error < 0, self.optimism, 1).astype("f4") / scale
        back = pull[:, None] * batch.stakes / (root * root * root)
        slope[OUTPUT : OUTPUT + STAKES], slope[BIASES, :STAKES] = back.T @ second, back.sum(axis=0)
        back = back @ w[OUTPUT : OUTPUT + STAKES] * (second > 0)
        slope[SECOND : SECOND + UNITS], slope[SECOND + UNITS] = first.T @ back, back.sum(axis=0)
        back = back @ w[SECOND : SECOND + UNITS].T * (first > 0)
        slope[:FEATURES], slope[FEATURES] = inputs.T @ back, back.sum(axis=0)
        return slope

    def learn(self, batch: Lessons, rate: float) -> None:
        slope = self.gradient(batch)
        self.steps += 1
        self.moments[0] += 0.1 * (slope - self.moments[0])
        self.moments[1] += max(0.005, 1 / self.steps) * (slope * slope - self.moments[1])
        self.weights -= rate * self.moments[0] / (np.sqrt(self.moments[1]) + 1e-6)
