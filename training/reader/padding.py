"""A picture's cells, padded to one of a few lengths so that pictures make batches."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gridsight.vision import likeness
from gridsight.vision.context import Tokens
from gridsight.vision.crops import Floats
from training.reader.overlays import UNKNOWN
from training.reader.task import Batch, Example

LENGTHS = 144, 192, 256, 400  # cells; there is room for half as many rows and columns


def padded(pixels: Floats, traits: Floats, tokens: Tokens, truths: Example) -> Example | None:
    """None if there are too many cells. Those that are added have no truth."""
    lines, count = tokens.means.shape
    if not (length := next((n for n in LENGTHS if n >= max(count, 2 * lines)), 0)):
        return None

    def longer(array: np.ndarray, fill: int = 0) -> np.ndarray:
        whole = np.full((length, *array.shape[1:]), fill, array.dtype)
        whole[:count] = array
        return whole

    own = "flags", "rarity", "neighbours", "lines"
    return {
        "pixels": longer(pixels),
        "traits": longer(traits),
        "present": np.arange(length) < count,
        "means": np.pad(tokens.means, ((0, length // 2 - lines), (0, length - count))),
        "groups": longer(tokens.groups.T).T,
        **{name: longer(getattr(tokens, name)) for name in own},
        **{name: longer(truth, UNKNOWN) for name, truth in truths.items()},
    }


class Padded:
    """A batch in the place of `context.Tokens`."""

    def __init__(self, batch: Batch, dtype: torch.dtype) -> None:
        self.neighbours, self.lines = batch["neighbours"], batch["lines"]
        self.flags, self.rarity, self.means, self.groups = (
            batch[name].to(dtype) for name in ("flags", "rarity", "means", "groups")
        )
        self.mask = batch["present"].log().to(dtype)[:, None, None]
        squares = likeness.mean_squares(batch["traits"][..., likeness.THUMBNAIL])
        logits = torch.stack([squares / -(scale**2) for scale in likeness.SCALES.tolist()], 1)
        self.alike = (logits + self.mask).softmax(-1).to(dtype)

    def attended(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        return functional.scaled_dot_product_attention(query, key, value, self.mask)

    def looked_up(self, rows: Tensor, indices: Tensor) -> Tensor:
        named = indices.flatten(1)[..., None].expand(-1, -1, rows.shape[-1])
        return rows.gather(1, named).reshape(*indices.shape[:2], -1)
