"""Reading the score, or the moves left. A number that is not certain is left out."""

import itertools
from collections import defaultdict

import numpy as np

from gridsight.vision import layers, networks
from gridsight.vision.classes import DIGITS
from gridsight.vision.crops import (
    NUMBER_SIZE,
    Floats,
    Matrix,
    crop,
    mapped,
    number_matrix,
    planes,
    scaling,
    steps,
)
from gridsight.vision.locate import NUMBER, Spot, View

CERTAIN = 0.9  # the least chance of the number that is read, in each of two crops
LOOKS = (0.92, -0.05), (1.1, 0.05)  # each crop's scale, and its shift down, in digits
# A number's weight is the digit network's chance that it is wanted, times the finder's, squared.
WANTED, CLOSE = 0.07, 0.45  # the least weight, and the share of it from which another is a rival
SMALLEST = 5  # pixels of a digit's height


def chance_of(chances: Floats, labels: list[int]) -> float:
    """The forward algorithm of CTC: the chance of a text, however its digits are spaced."""
    path = np.array([0, *itertools.chain.from_iterable((label, 0) for label in labels)])
    skips = np.concatenate([[False, False], path[2:] != path[:-2]])[: len(path)]
    state = np.zeros(len(path) + 2)
    state[2] = 1
    for column in chances[:, path]:
        state[2:] = (state[2:] + state[1:-1] + state[:-2] * skips) * column
    return float(state[-2:].sum())


def decoded(logits: Floats) -> str:
    """Columns × (blank and digits) as text; empty if it is unclear."""
    chances = layers.softmax(logits)
    labels = [label for label, _ in itertools.groupby(chances.argmax(1).tolist()) if label]
    return "".join(DIGITS[n - 1] for n in labels) if chance_of(chances, labels) > CERTAIN else ""


def number_at(view: View, spot: Spot, plane: Matrix) -> tuple[float, str]:
    """The chance that it is the number wanted, and its digits if two crops agree on them."""
    x, y = mapped(np.linalg.inv(plane) @ view.matrix, spot.x, spot.y)
    across, down = steps(plane, x, y)
    height = spot.height * steps(view.matrix, 0, 0)[1]
    frame = plane @ scaling(x, y, height / across, height / down)
    matrices = (frame @ number_matrix(0, shift, scale) for scale, shift in LOOKS)
    batch = np.stack([planes(crop(view.picture, matrix, *NUMBER_SIZE)) for matrix in matrices])
    columns, role = networks.digits(layers.trained("digits"), batch)
    first, second = map(decoded, columns)
    legible = first == second and height > SMALLEST
    return float(layers.sigmoid(role).mean()), first if legible else ""


def wanted_number(view: View, plane: Matrix) -> int | None:
    """`plane` is the board's matrix, whose tilt the number shares."""
    spots, weights = view.peaks(NUMBER, 4), defaultdict[str, float](float)
    for spot in spots:
        if spot.strength**2 > CLOSE * max(weights.values(), default=0):
            role, text = number_at(view, spot, plane)
            weights[text] += role * spot.strength**2
    ranked = sorted(((weight, text) for text, weight in weights.items()), reverse=True)
    (best, text), (second, _) = [*ranked, (0, ""), (0, "")][:2]
    return int(text) if text and best > WANTED and second < CLOSE * best else None
