"""The layers of `solver/network.py` for PyTorch, on arrays of the same shapes."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gridsight.solver.weights import Floats


def sum_rows(table: Tensor, rows: Tensor, amounts: Tensor | None = None) -> Tensor:
    """The sum of each sample's rows. Pad short lists with any row and an amount of 0."""
    return functional.embedding_bag(rows.long(), table, mode="sum", per_sample_weights=amounts)


def sum_entries(values: Tensor, entries: Tensor) -> Tensor:
    """A linear model: the sum of `values` at each list of entries, which is the last axis."""
    return values.index_select(0, entries.flatten().long()).view(entries.shape).sum(-1)


def dense(weights: Tensor, bias: Tensor, inputs: Tensor) -> Tensor:
    return inputs @ weights + bias


def rectify(sums: Tensor, leak: float = 0.0) -> Tensor:
    return functional.leaky_relu(sums, leak) if leak else torch.relu(sums)


def output(weights: Tensor, hidden: Tensor) -> Tensor:
    """Every output at once."""
    return hidden @ weights.T


def random_weights(shape: tuple[int, ...], spread: float, rng: np.random.Generator) -> Floats:
    return rng.normal(0, spread, shape).astype(np.float32)
