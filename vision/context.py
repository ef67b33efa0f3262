"""The second half of the cell network, in which each cell consults the others.

It uses only what NumPy's arrays and PyTorch's tensors share, so the trainer runs this very code.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridsight.vision.classes import CUBES, Holds

Array = Any  # of NumPy or of PyTorch
WIDTH, HEADS, BLOCKS, EMBEDDING = 96, 3, 3, 16

# The outputs for each cell: logits, and a point that lies near those of tiles of the same kind.
INSIDE, COVERED, GEM = 0, 1, 2
HOLDS = slice(3, 3 + len(Holds))
CUBE = slice(HOLDS.stop, HOLDS.stop + len(CUBES))
KIND = slice(CUBE.stop, CUBE.stop + EMBEDDING)
SAME_KIND = 8.0  # the logit that two tiles are alike is this less their squared distance

LAYOUT_FEATURES = 24


def normal(x: Array) -> Array:
    return x * ((x * x).mean(-1)[..., None] + 1e-5) ** -0.5


def consult(
    weights: Mapping[str, Array], x: Array, tokens: Any, softmax: Callable[[Array], Array]
) -> tuple[Array, Array]:
    """Each cell's outputs, and a summary of the board and its pieces, from the patches' codes."""
    count = len(x)
    x = x + tokens.flags @ weights["flags"]
    for n in range(BLOCKS):
        y = normal(x)
        near = (y @ weights[f"send{n}"])[tokens.neighbours].reshape(count, -1)
        along = (tokens.means @ y @ weights[f"line{n}"])[tokens.lines].reshape(count, -1)
        hidden = y @ weights[f"own{n}"] + near @ weights[f"near{n}"] + along @ weights[f"along{n}"]
        x = x + (hidden + weights[f"bias{n}"]).clip(min=0) @ weights[f"mix{n}"]
        if n < BLOCKS - 1:
            query, key, value = (
                (normal(x) @ weights[f"qkv{n}"])
                .reshape(count, 3, HEADS, -1)
                .swapaxes(0, 1)
                .swapaxes(1, 2)
            )
            shares = softmax(query * (WIDTH / HEADS) ** -0.5 @ key.swapaxes(1, 2))
            x = x + (shares @ value).swapaxes(0, 1).reshape(count, -1) @ weights[f"heard{n}"]
    groups = tokens.flags[:, :1] * weights["sides"][0] + weights["sides"][1]
    summary = (groups / (groups.sum(0) + 1)).T @ (normal(x) @ weights["pool"]).clip(min=0)
    return x @ weights["out"] + weights["out_bias"], summary.reshape(-1)


def turn_logits(weights: Mapping[str, Array], summary: Array) -> Array:
    """For 0 to 3 quarter turns anticlockwise from upright."""
    return summary @ weights["turn"] + weights["turn_bias"]


def game_logits(weights: Mapping[str, Array], summary: Array, layout: Array) -> Array:
    hidden = summary @ weights["looks"] + layout @ weights["layout"] + weights["game_bias"]
    return hidden.clip(min=0) @ weights["game"]


def run_starts(kinds: NDArray[np.int64], length: int) -> NDArray[np.bool_]:
    """The cells where `length` tiles alike begin: across, down or diagonally."""
    rows, columns = kinds.shape
    padded, starts = np.pad(kinds, length, constant_values=-1), np.zeros(kinds.shape, bool)
    for down, across in (0, 1), (1, 0), (1, 1), (1, -1):
        shifts = ((length + n * down, length + n * across) for n in range(1, length))
        starts |= np.all([padded[r : r + rows, c : c + columns] == kinds for r, c in shifts], 0)
    return starts & (kinds >= 0)


def layout_features(
    holds: NDArray[np.int64], kinds: NDArray[np.int64], pieces: list[tuple[int, int]]
) -> NDArray[np.float32]:
    """What tells the games apart whatever their art: size, gravity, runs and the pieces' shapes."""
    rows, columns = holds.shape
    taken = ~np.isin(holds, (Holds.EMPTY, Holds.PREVIEW, Holds.FALLING))
    tiles, colours = max(1, int(taken.sum())), len(np.unique(kinds[kinds >= 0]))
    floating = (taken[:-1] & ~taken[1:]).sum()
    pairs = ((kinds[:, 1:] == kinds[:, :-1]) & (kinds[:, 1:] >= 0)).sum()
    runs = run_starts(np.where(taken, kinds, -1), 3).sum()
    items = np.isin(holds, range(Holds.BOX, Holds.UNKNOWN_ITEM)).sum()
    features = [
        np.log(rows / 9),
        np.log(columns / 9),
        rows == columns,
        *((rows, columns) == (n, n) for n in (8, 9, 10)),
        max(rows, columns) > 12,
        taken.mean(),
        taken.all(),
        taken[-1].mean(),
        floating == 0,
        floating / tiles,
        pairs / tiles,
        runs == 0,
        np.sqrt(runs / tiles),
        np.log1p(colours),
        np.log1p(items) / 2,
        (holds == Holds.FALLING).any(),
        (holds == Holds.PREVIEW).any(),
        len(pieces) == 0,
        len(pieces) > 1,
        any(min(shape) > 1 for shape in pieces),
        (1, 3) in pieces,
        (3, 1) in pieces,
    ]
    return np.array(features, np.float32)
