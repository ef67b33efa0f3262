"""How wrong a cell network is on a batch of padded pictures."""

import torch
from torch import Tensor
from torch.nn import functional

from gridsight.vision import context, likeness, networks
from gridsight.vision.classes import Holds
from training.reader import sorter
from training.reader.overlays import UNKNOWN
from training.reader.padding import Padded, fits
from training.reader.task import Batch
from training.reader.untrained import Network

USUAL = 150  # cells of a picture


def binary_loss(logits: Tensor, truth: Tensor, emphasis: Tensor | float = 1.0) -> Tensor:
    """Summed over the places where the truth is known."""
    return functional.binary_cross_entropy_with_logits(
        logits, truth.clamp(min=0).float(), emphasis * (truth >= 0).float(), reduction="sum"
    )


def kind_loss(output: Tensor, batch: Batch) -> Tensor:
    """Over all pairs of each picture's tiles. The few in a queue or a preview count more."""
    kinds, small = batch["kinds"], batch["flags"][..., 0] + (batch["holds"] == Holds.PREVIEW)
    weights = (1 + 3 * small) * (kinds >= 0)
    weights = weights / (weights.sum(1, keepdim=True) + 8)
    differences = likeness.differences(likeness.compared(batch["traits"]))
    return functional.binary_cross_entropy_with_logits(
        context.SAME_KIND - context.apart(output, differences),
        (kinds[..., None] == kinds[:, None]).float(),
        weights[..., None] * weights[:, None],
        reduction="sum",
    )


def consulted(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    """The cells' outputs, and each picture's summary."""
    codes = networks.patch(network, batch["pixels"].flatten(0, 1))
    codes = codes.unflatten(0, batch["present"].shape)
    with torch.autocast(codes.device.type, enabled=False):
        weights = {name: weight.to(codes.dtype) for name, weight in network.weights.items()}
        output, summary = context.consult(weights, codes, Padded(batch, codes.dtype))
    return output.float(), summary.float()


def answers(network: Network, batch: Batch) -> list[Tensor]:
    """A logit matters less the farther it is from 0."""
    output, summary = consulted(network, batch)
    output, weights = output * batch["present"][..., None], dict(network.weights.items())
    flags, classes = output[..., : context.HOLDS.start], (context.HOLDS, context.CUBE)
    logits = [flags, *(output[..., part].log_softmax(-1) for part in classes)]
    games = [context.game_logits(weights, summary, f * batch["layout"]) for f in (1, 0)]
    whole = torch.cat([*games, context.turn_logits(weights, summary)], -1).float()
    return [
        *(w * (x / 8).tanh() for w, x in zip((20, 6, 3), logits, strict=True)),
        output[..., context.KIND.start :],
        2 * whole,
    ]


def judged(network: Network, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
    """The cells' outputs, and their losses."""
    output, summary = consulted(network, batch)
    with torch.autocast(output.device.type, enabled=False):  # distances need all their bits
        sums = summed(network, output, summary, batch)
    return output, {name: loss / len(output) for name, loss in sums.items()}


def quick_losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    return judged(network, batch)[1]


def careful_losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    output, losses = judged(network, batch)
    return losses | sorter.losses(network, output, batch)


def summed(network: Network, output: Tensor, summary: Tensor, batch: Batch) -> dict[str, Tensor]:
    weights, emphasis = dict(network.weights.items()), 1 + 1.5 * batch["flags"][..., 0]

    def binary(column: int, name: str) -> Tensor:
        return binary_loss(output[..., column], batch[name], emphasis)

    def entropy(logits: Tensor, name: str) -> Tensor:
        truth = batch[name].long().flatten()
        return functional.cross_entropy(
            logits.flatten(0, -2), truth, ignore_index=UNKNOWN, reduction="sum"
        )

    holds, falling = batch["holds"].long(), batch["falling"]
    rare = 1 + 2 * ((holds == Holds.PREVIEW) | (holds > Holds.VASE) | (falling > 0.01))
    by_both, by_looks = (context.game_logits(weights, summary, f * batch["layout"]) for f in (1, 0))
    return {
        "kinds": 5 * kind_loss(output, batch),
        "inside": 4 * binary(context.INSIDE, "inside") / USUAL,
        "covered": 4 * binary(context.COVERED, "covered") / USUAL,
        "gems": 4 * binary(context.GEM, "gems") / USUAL,
        "holds": -4 * (fits(output[..., context.HOLDS], batch) * rare).sum() / USUAL,
        "cubes": 2 * entropy(output[..., context.CUBE], "cubes") / USUAL,
        "game": 0.15 * entropy(by_both, "game"),
        "looks": 0.2 * entropy(by_looks, "game"),
        "turn": 0.08 * entropy(context.turn_logits(weights, summary), "turns"),
    }
