"""Training the tray network: each piece's slot, whether it has faded, and what is amiss."""

import itertools

import torch
from torch import Tensor

from gridsight.engine.blockblast import SLOTS
from gridsight.vision import networks
from gridsight.vision.classes import COLOURLESS
from gridsight.vision.games.blockblast.strip import (
    AMISS,
    ANY_AMISS,
    CROSSWISE,
    FADED,
    MISCOUNTED,
    SLOT,
    TOUCHED,
)
from training.reader import augment, untrained
from training.reader.cell_losses import binary_loss
from training.reader.overlays import UNKNOWN
from training.reader.strips import examples
from training.reader.task import Batch, Task
from training.reader.untrained import Network


def slot_loss(logits: Tensor, slots: Tensor) -> Tensor:
    """Among the ways in which so many pieces can lie in the slots, in their order."""
    counts, total = (slots != UNKNOWN).sum(1), logits.new_zeros(())
    true = (logits.gather(2, slots.clamp(min=0)[..., None])[..., 0] * (slots != UNKNOWN)).sum(1)
    for count in range(1, SLOTS):
        ways = itertools.combinations(range(SLOTS), count)
        sums = torch.stack([sum(logits[:, n, s] for n, s in enumerate(way)) for way in ways])
        total = total + ((sums.logsumexp(0) - true) * (counts == count)).sum()
    return total


def losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    each, whole = (x.float() for x in networks.tray(network, batch["pixels"], batch["marks"]))
    pieces = each.gather(1, batch["middles"][..., None].expand(-1, -1, each.shape[2]))
    sums = {
        "slots": slot_loss(pieces[..., SLOT], batch["slots"]),
        "faded": binary_loss(pieces[..., FADED], batch["faded"]),
        "touched": 0.5 * binary_loss(pieces[..., TOUCHED], batch["touched"]),
        "miscounted": binary_loss(pieces[..., MISCOUNTED], batch["miscounted"]),
        "amiss": 0.2 * binary_loss(each[..., AMISS], batch["amiss"]),
        "any_amiss": binary_loss(whole[:, ANY_AMISS], batch["any_amiss"]),
        "crosswise": 0.5 * binary_loss(whole[:, CROSSWISE], batch["crosswise"]),
    }
    return {name: loss / len(whole) for name, loss in sums.items()}


TRAY = Task(
    untrained.tray, examples, losses, augment.tinted, steps=100_000, batch=32, game=COLOURLESS
)
