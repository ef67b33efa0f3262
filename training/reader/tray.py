"""Training the tray network: each piece's slot, whether it has faded, and what is amiss."""

import itertools

import torch
from torch import Tensor
from torch.nn import functional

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
from training.reader.overlays import UNKNOWN
from training.reader.strips import examples
from training.reader.task import Batch, Task
from training.reader.untrained import Network


def binary(logits: Tensor, truth: Tensor) -> Tensor:
    """For each example, where the truth is known."""
    known, truth = (truth != UNKNOWN).float(), truth.clamp(min=0).float()
    total = functional.binary_cross_entropy_with_logits(logits, truth, known, reduction="sum")
    return total / len(truth)


def slot_loss(logits: Tensor, slots: Tensor) -> Tensor:
    """Among the ways in which so many pieces can lie in the slots, in their order."""
    counts, total = (slots != UNKNOWN).sum(1), logits.new_zeros(())
    true = (logits.gather(2, slots.clamp(min=0)[..., None])[..., 0] * (slots != UNKNOWN)).sum(1)
    for count in range(1, SLOTS):
        ways = itertools.combinations(range(SLOTS), count)
        sums = torch.stack([sum(logits[:, n, s] for n, s in enumerate(way)) for way in ways])
        total = total + ((sums.logsumexp(0) - true) * (counts == count)).sum()
    return total / len(slots)


def losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    each, whole = (x.float() for x in networks.tray(network, batch["pixels"], batch["marks"]))
    pieces = each.gather(1, batch["middles"][..., None].expand(-1, -1, each.shape[2]))
    return {
        "slots": slot_loss(pieces[..., SLOT], batch["slots"]),
        "faded": binary(pieces[..., FADED], batch["faded"]),
        "touched": 0.5 * binary(pieces[..., TOUCHED], batch["touched"]),
        "miscounted": binary(pieces[..., MISCOUNTED], batch["miscounted"]),
        "amiss": 0.2 * binary(each[..., AMISS], batch["amiss"]),
        "any_amiss": binary(whole[:, ANY_AMISS], batch["any_amiss"]),
        "crosswise": 0.5 * binary(whole[:, CROSSWISE], batch["crosswise"]),
    }


TRAY = Task(
    untrained.tray, examples, losses, augment.tinted, steps=100_000, batch=32, game=COLOURLESS
)
