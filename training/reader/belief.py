"""Training the belief that a picture shows the chosen game, on what the trained reader sees."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor
from torch.nn import functional

from gridsight.vision import networks
from gridsight.vision.choice import NONE
from gridsight.vision.classes import TWINS
from gridsight.vision.picture import Picture
from gridsight.vision.read import attempts
from gridsight.vision.reading import Hint
from gridsight.vision.upright import upright
from training.reader import untrained
from training.reader.painter import paint
from training.reader.task import Batch, Example, Task
from training.reader.untrained import Network

# Full boards of other games are the hardest to tell from the twins'. None is any game.
DRAWN = NONE, NONE, NONE, *TWINS, *[None] * 6


def examples_of(seed: int) -> Iterator[Example]:
    """The signs of each attempt, and whether its game is right."""
    scene = paint(seed, DRAWN[seed % len(DRAWN)])
    for found in attempts(upright(Picture(scene.canvas.pixels), Hint()), Hint(), None):
        right = scene.game in (found.choice.game, *found.choice.twins)
        yield {"signs": found.signs, "right": np.float32(right)}


def losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    logits = networks.belief(network, batch["signs"]).float()
    return {"game": functional.binary_cross_entropy_with_logits(logits, batch["right"])}


BELIEF = Task(untrained.belief, None, losses, steps=12_000, batch=256)
