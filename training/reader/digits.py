"""Training the digit network: the number in the middle of a crop, and whether it is wanted."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gridsight.vision import networks
from gridsight.vision.classes import ROLES
from gridsight.vision.crops import NUMBER_SIZE, crop, mapped, number_matrix, scaling
from training.reader import augment, untrained
from training.reader.overlays import over_an_end
from training.reader.painter.chance import Chance
from training.reader.painter.scene import Scene
from training.reader.task import Batch, Example, Task
from training.reader.untrained import Network
from training.reader.views import View, Wear, bounds, cover_in

COLUMNS, UNKNOWN = NUMBER_SIZE[0] // 2, -100


def examples(scene: Scene, chance: Chance) -> Iterator[Example]:
    judged = np.array([scene.game == game for game in ROLES], np.float32)
    if not scene.numbers or (not judged.any() and chance.often(0.6)):
        return
    view, wear = View.of(scene, chance, turned=0), Wear(chance, True)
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
        x, y = (
            x + chance.gauss(0, 0.2 * height + 0.04 * width),
            y + chance.gauss(0, 0.14 * height),
        )
        matrix = number_matrix(x, y, height * np.exp(chance.gauss(0, 0.19)))
        to_crop = np.linalg.inv(matrix) @ view.matrix
        centres = (
            mapped(to_crop, np.array(number.centres), number.rect[1] + number.rect[3] / 2)[0] / 2
        )
        if centres.min() < 2 or centres.max() > COLUMNS - 2 or (np.diff(centres) < 2).any():
            continue
        digits = np.array([int(digit) + 1 for digit in number.digits])
        columns = np.where(
            np.abs(np.arange(COLUMNS)[:, None] + 0.5 - centres).min(1) < 1.6, UNKNOWN, 0
        )
        columns[centres.astype(int)] = digits
        pixels = crop(view.picture, matrix, *NUMBER_SIZE)
        if number.wanted and len(digits) > 1 and chance.often(0.12):
            over_an_end(pixels, bounds(to_crop, number.rect), len(digits), chance)
            whole = False
        yield {
            "pixels": wear(pixels),
            "digits": np.pad(digits, (0, COLUMNS - len(digits))),
            "columns": np.where(whole, columns, UNKNOWN),
            "whole": whole,
            "wanted": judged * (number.wanted and whole),
            "judged": judged,
        }
    for rect in no_numbers(scene, chance) if judged.any() else ():
        x, y, _, height = bounds(view.matrix, rect)
        pixels = wear(crop(view.picture, number_matrix(x, y, height), *NUMBER_SIZE))
        yield {
            "pixels": pixels,
            "digits": np.zeros(COLUMNS, int),
            "columns": np.zeros(COLUMNS, int),
            "whole": True,
            "wanted": 0 * judged,
            "judged": np.ones_like(judged),
        }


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
    columns, role = networks.digits(network, batch["pixels"])
    logits = columns.float().transpose(1, 2)
    digits, lengths = batch["digits"], batch["digits"].count_nonzero(1)
    steps = logits.permute(2, 0, 1).log_softmax(2)
    widths = torch.full_like(lengths, COLUMNS)
    misses = functional.ctc_loss(steps, digits, widths, lengths, reduction="none")
    return {
        "sequence": (misses * batch["whole"]).mean() / 3,
        "columns": 8 * functional.cross_entropy(logits, batch["columns"], ignore_index=UNKNOWN),
        "role": 2
        * functional.binary_cross_entropy_with_logits(role, batch["wanted"], batch["judged"]),
    }


DIGITS = Task(
    untrained.digits, examples, losses, augment.tinted, steps=8_000, batch=24, replayed=False
)
