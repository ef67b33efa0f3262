"""Fitting the belief that a picture shows the chosen game, on what the trained reader sees."""

import numpy as np

from gridsight.vision import layers, quantised
from gridsight.vision.choice import NONE, SIGNS
from gridsight.vision.classes import TWINS
from gridsight.vision.crops import Floats
from gridsight.vision.picture import Picture
from gridsight.vision.read import attempts
from gridsight.vision.reading import Hint
from training.reader.painter import paint

FIRST_SEED = 900_000  # apart from those of the networks, which know their own pictures too well
RIDGE = 0.3


def examples(count: int) -> tuple[Floats, Floats]:
    """The signs of each attempt, and whether its game is right. Half the pictures show none."""
    signs, truths = [], []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        scene = paint(seed, NONE if seed % 2 else None)
        for found in attempts(Picture(scene.canvas.pixels), Hint(), None):
            games = {found.reading.state.game, scene.game}
            signs.append(found.signs)
            truths.append(len(games) == 1 or games == set(TWINS))
    return np.array(signs, np.float32).reshape(-1, SIGNS), np.array(truths, np.float32)


def logistic_regression(features: Floats, truths: Floats) -> Floats:
    """By Newton's method."""
    weights = np.zeros(features.shape[1], np.float32)
    for _ in range(25):
        chances = layers.sigmoid(features @ weights)
        slope = features.T @ (chances - truths) + RIDGE * weights
        curvature = features.T * chances * (1 - chances) @ features + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, slope)
    return weights


def fit(count: int) -> None:
    """Reads `count` new pictures with the networks in use, and saves the weights beside theirs."""
    quantised.save(
        quantised.WEIGHTS / "belief.npz", {"weights": logistic_regression(*examples(count))}
    )
