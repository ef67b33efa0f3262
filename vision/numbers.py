"""Reading the score, or the moves left. A number that is not certain is left out."""

import itertools

import numpy as np

from gridsight.engine import limits
from gridsight.vision import networks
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
from gridsight.vision.locate import NUMBER, View

CERTAIN = 0.9  # the least chance of the number that is read, in each of two crops
LOOKS = (0.92, -0.05), (1.1, 0.05)  # each crop's scale, and its shift down, in digits
WANTED = 0.6  # the least chance that it is the score or the moves, and no other number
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
    chances = networks.softmax(logits)
    labels = [label for label, _ in itertools.groupby(chances.argmax(1).tolist()) if label]
    return "".join(DIGITS[n - 1] for n in labels) if chance_of(chances, labels) > CERTAIN else ""


def wanted_number(view: View, plane: Matrix) -> int | None:
    """`plane` is the board's matrix, whose tilt the number shares."""
    to_plane, best = np.linalg.inv(plane) @ view.matrix, list[tuple[float, str]]()
    spots = view.peaks(NUMBER, 3)
    for spot in (spot for spot in spots if spot.strength > 0.4 * spots[0].strength):
        x, y = mapped(to_plane, spot.x, spot.y)
        across, down = steps(plane, x, y)
        height = spot.height * steps(view.matrix, 0, 0)[1]
        frame = plane @ scaling(x, y, height / across, height / down)
        crops = [
            crop(view.picture, frame @ number_matrix(0, shift, scale), *NUMBER_SIZE)
            for scale, shift in LOOKS
        ]
        columns, role = networks.run(
            "digits", np.stack([planes(one) for one in crops]), "columns", "role"
        )
        texts = {decoded(one[:, 0].T) for one in columns}
        text = texts.pop() if len(texts) == 1 and height > SMALLEST else ""
        best.append((float(networks.sigmoid(role).mean()), text))
    texts = {text for chance, text in best if chance > 1 - WANTED}
    if len(texts) != 1 or max(best)[0] < WANTED or not (text := texts.pop()):
        return None
    return int(text) if int(text) < 1000 * limits.NUMBER else None
