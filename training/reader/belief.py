"""Training the belief that a picture shows the chosen game, on what the trained reader sees."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from torch import Tensor
from torch.nn import functional

from gridsight.vision import networks
from gridsight.vision.choice import NONE
from gridsight.vision.picture import Picture
from gridsight.vision.read import attempts
from gridsight.vision.reading import Hint
from training.reader import pictures, untrained
from training.reader.painter import paint
from training.reader.painter.chance import Chance
from training.reader.task import Batch, Example, Task

FIRST_SEED = 900_000  # apart from those of the other networks, which know their own too well


def examples_of(seed: int) -> Iterator[Example]:
    """The signs of each attempt, and whether its game is right."""
    scene = paint(seed, None if seed % 4 else NONE)
    for found in attempts(Picture(scene.canvas.pixels), Hint(), None):
        right = scene.game in (found.choice.game, *found.choice.twins)
        yield {"signs": found.signs, "right": np.float32(right)}


class BeliefTask(Task):
    steps, batch = 3000, 256

    def __init__(self) -> None:
        self.network = untrained.belief()

    def stock(self, folder: Path, count: int) -> list[Example]:
        seeds = range(FIRST_SEED, FIRST_SEED + count // 2)
        return pictures.stock(folder, "signs", seeds, examples_of)

    def examples(self, stored: Example, chance: Chance) -> Iterator[Example]:
        yield stored

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        logits = networks.belief(self.network, batch["signs"]).float()
        return {"game": functional.binary_cross_entropy_with_logits(logits, batch["right"])}
