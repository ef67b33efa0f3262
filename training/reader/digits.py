"""Training the digit network: the number in the middle of a crop, and whether it is wanted."""

from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gridsight.vision import networks
from gridsight.vision.classes import ROLES, TWINS, WITH_MOVES, WITH_SCORE
from gridsight.vision.crops import (
    DIGIT_HEIGHT,
    NUMBER_SIZE,
    Matrix,
    crop,
    mapped,
    number_matrix,
    scaling,
)
from gridsight.vision.picture import Pixels
from training.reader import augment, untrained
from training.reader.overlays import over_an_end
from training.reader.painter.chance import Chance
from training.reader.painter.headers import header
from training.reader.painter.scene import Number, Scene
from training.reader.task import Batch, Example, Task
from training.reader.untrained import Network
from training.reader.views import View, Wear, bounds, cover_in

COLUMNS = NUMBER_SIZE[0] // 2
SPREAD = 1.6  # columns from a digit's middle that may name it
HEADERS = 4  # that are painted for each screen


def smeared(pixels: Pixels, chance: Chance) -> Pixels:
    """A few are out of focus or shaken, some past reading, so that the network learns to doubt."""
    if chance.often(0.88):
        return pixels
    if chance.often(0.5):
        return np.asarray(cv2.GaussianBlur(pixels, (0, 0), chance.uniform(0.8, 2.4)), np.uint8)
    reach, angle = chance.uniform(1.5, 5), chance.uniform(0, np.pi)
    x, y = (round(reach * turn(angle)) for turn in (np.cos, np.sin))
    path = cv2.line(np.zeros((11, 11), np.float32), (5 - x, 5 - y), (5 + x, 5 + y), (1,))
    return np.asarray(cv2.filter2D(pixels, -1, path / path.sum()), np.uint8)


def aim(view: View, matrix: Matrix) -> Example:
    """Where the number wanted lies in a crop, if it does."""
    heat, place = np.zeros(COLUMNS), np.zeros(2)
    for number in (number for number in view.scene.numbers if number.wanted):
        x, y, _, height = bounds(np.linalg.inv(matrix) @ view.matrix, number.rect)
        down, size = (y - NUMBER_SIZE[1] / 2) / DIGIT_HEIGHT, np.log(height / DIGIT_HEIGHT)
        if abs(down) < 1.5 and abs(size) < 1:
            heat = np.exp(-(((2 * np.arange(COLUMNS) + 1 - x) / DIGIT_HEIGHT) ** 2) * 2)
            place = np.array([down, size])
    return {"heat": heat, "place": place}


def examples(scene: Scene, chance: Chance) -> Iterator[Example]:
    yield from crops(scene, chance)
    for _ in range(HEADERS if scene.board else 0):
        yield from crops(header(chance, scene), chance)


def crops(scene: Scene, chance: Chance) -> Iterator[Example]:
    """Crops on each number, beside one, and roughly round the one wanted."""
    # Only a block game's score is read, but the other games' teach the same captions.
    role = scene.game if scene.game in (WITH_MOVES, "none") else WITH_SCORE
    game = np.array([role == name for name in ROLES], np.float32)
    # A count of moves tells Collapse from its twin, so the twin's numbers must not pass for one.
    asked = np.maximum(game, [scene.game in TWINS and name == WITH_MOVES for name in ROLES])
    if not scene.numbers or (not game.any() and chance.often(0.6)):
        return
    view, wear, u = View.of(scene, chance, turned=0), Wear(chance, True), chance.uniform
    blank = {"columns": np.zeros(COLUMNS, int), "middles": np.zeros(COLUMNS, bool)}

    def example(matrix: Matrix, pixels: Pixels, text: Example, **truths: object) -> Example:
        truths |= {"game": game, "asked": asked}
        return {"pixels": wear(smeared(pixels, chance)), **aim(view, matrix), **text, **truths}

    for number in [*scene.numbers, *(n for n in scene.numbers if n.wanted)]:
        x, y, width, height = bounds(view.matrix, number.rect)
        under = cover_in(
            scene.cover, scaling(*number.rect[:2], number.rect[2] / 8, number.rect[3] / 2), 8, 2
        )
        beyond = max(width / 2 - x, x + width / 2 - view.picture.width) / height
        partial = bool(under.mean(0).max() > 0.7 or beyond > 0.3)  # a digit may be missing
        whole = bool(beyond < 0 and not under.any())
        if not (whole or partial) or not height / 2 < y < view.picture.height - height / 2:
            continue
        if game.any() and chance.often(0.9 if number.wanted else 0.3):
            rough = x + height * u(-6, 6), y + height * u(-1.5, 1.5), height * chance.scale(0.7, 2)
            matrix = number_matrix(*rough)
            pixels = crop(view.picture, matrix, *NUMBER_SIZE)
            yield example(matrix, pixels, blank, whole=False, wanted=False, judged=0 * game)
        x += chance.gauss(0, 0.25 * height + 0.04 * width)
        y += height * chance.gauss(-0.08, 0.2)  # a caption is mostly above
        matrix = number_matrix(x, y, height * np.exp(chance.gauss(0.05, 0.19)))
        to_crop = np.linalg.inv(matrix) @ view.matrix
        if text := spelt(number, to_crop):
            pixels = crop(view.picture, matrix, *NUMBER_SIZE)
            if number.wanted and len(number.digits) > 1 and chance.often(0.12):
                over_an_end(pixels, bounds(to_crop, number.rect), len(number.digits), chance)
                whole = False
            wanted = number.wanted and whole
            yield example(matrix, pixels, text, whole=whole, wanted=wanted, judged=asked)
    for rect in no_numbers(scene, chance) if game.any() else ():
        x, y, _, height = bounds(view.matrix, rect)
        pixels = crop(view.picture, matrix := number_matrix(x, y, height), *NUMBER_SIZE)
        yield example(matrix, pixels, blank, whole=True, wanted=False, judged=np.ones_like(game))


def spelt(number: Number, to_crop: Matrix) -> Example | None:
    """Each column's digit, counted from 1. None if the digits do not fit the crop's columns."""
    centres = mapped(to_crop, np.array(number.centres), number.rect[1] + number.rect[3] / 2)[0] / 2
    if centres.min() < 2 or centres.max() > COLUMNS - 2 or (np.diff(centres) < 2).any():
        return None
    away = np.abs(np.arange(COLUMNS)[:, None] + 0.5 - centres)
    columns = np.array([int(digit) + 1 for digit in number.digits])[away.argmin(1)]
    columns[away.min(1) > SPREAD] = 0
    columns[((centres[1:] + centres[:-1]) / 2).astype(int)] = 0
    return {"columns": columns, "middles": np.isin(np.arange(COLUMNS), centres.astype(int))}


def no_numbers(scene: Scene, chance: Chance) -> Iterator[tuple[float, ...]]:
    """Squares that the finder might take for a number: beside one, and on any widget."""
    (x, y, w, h), u, widgets = (
        chance.choice(scene.numbers).rect,
        chance.uniform,
        scene.widgets(),
    )
    away = chance.choice((-1, -1, 1)) * (w / 2 + h * u(1, 3))
    places = [(x + w / 2 + away, y + h / 2, h * u(0.8, 1.6))]
    for x, y, w, h in chance.sample(widgets, min(2, len(widgets))):
        places.append((x + w / 2, y + h / 2, min(w, h) * u(0.4, 1)))
    rects = [number.rect for number in scene.numbers]
    for x, y, side in places:
        if not any(-h < x - a < w + h and -h / 2 < y - b < 1.5 * h for a, b, w, h in rects):
            yield x - side / 2, y - side / 2, side, side


def losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    """The column at a digit's middle must name it. Those beside that may name it, or be blank."""
    columns, role, aims = (output.float() for output in networks.digits(network, batch["pixels"]))
    logs, truth, heat = columns.log_softmax(2), batch["columns"], batch["heat"][..., None]
    named = logs.gather(2, truth[..., None])[..., 0]
    spare = (truth > 0) & (batch["middles"] == 0)
    fits = torch.where(spare, named.logaddexp(logs[..., 0]), named)
    entropy, peaks = functional.binary_cross_entropy_with_logits, aims[..., : len(ROLES)]
    game = batch["game"]
    return {
        "columns": -(fits.sum(1) * batch["whole"]).mean() / 3,
        "role": 4 * entropy(role, batch["wanted"][:, None] * game, batch["judged"]),
        "aim": 10 * entropy(peaks, heat * game[:, None], batch["asked"][:, None]),
        "place": 10 * ((aims[..., len(ROLES) :] - batch["place"][:, None]).abs() * heat).mean(),
    }


DIGITS = Task(
    untrained.digits, examples, losses, augment.tinted, steps=15_000, batch=64, refining=0.25
)
