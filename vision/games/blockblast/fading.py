"""The signs that a piece has faded, which the tray network weighs beside its pixels."""

from collections.abc import Sequence

import numpy as np

from gridsight.vision.cells import Flags
from gridsight.vision.crops import BORDER, Floats, Window, patches_of
from gridsight.vision.picture import Picture

SIGNS = 6  # for each piece


def contrast(picture: Picture, window: Window, mask: Flags) -> tuple[float, Floats, Floats]:
    """How far its boldest pixels are from the ground round it; its colour, and that ground."""
    flat = window.padded().flattened(picture)[BORDER:-BORDER, BORDER:-BORDER]
    cells, blocks = patches_of(flat, 0)[:, :, 1::2, 1::2], np.pad(mask, 1)
    own, ground = cells[blocks].astype(np.float32), np.median(cells[~blocks].reshape(-1, 3), 0)
    bold = np.percentile(np.abs(own - ground).max(-1), 95)
    return float(bold) + 1, np.median(own[:, 3:5, 3:5].reshape(-1, 3), 0), ground


def as_a_copy(colour: Floats, ground: Floats, placed: Floats) -> list[float]:
    """How well a placed block's colour explains it, as it is and with the ground showing."""
    if not len(placed):
        return [0, 0, 0, 0]
    own, others = colour - ground, placed - ground
    opacities = (others @ own / ((others**2).sum(1) + 1)).clip(0, 1)
    plain = np.linalg.norm(own - others, axis=1).min()
    errors = np.linalg.norm(own - opacities[:, None] * others, axis=1)
    best = (errors - 3 * opacities).argmin()
    return [1, np.log1p(plain) / 2, np.log1p(errors[best]) / 2, 2 * opacities[best]]


def signs(picture: Picture, pieces: Sequence[tuple[Window, Flags]], placed: Floats) -> Floats:
    """`placed` has the colours of the board's blocks."""
    looks = [contrast(picture, *piece) for piece in pieces]
    boldest = max(bold for bold, _, _ in looks)
    rows = [
        [np.log(bold / 100), 2 * np.log(bold / boldest), *as_a_copy(colour, ground, placed)]
        for bold, colour, ground in looks
    ]
    return np.array(rows, np.float32)
