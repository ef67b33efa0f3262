"""What the tray network says of the pieces that were found: their slots, and what is amiss."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gridsight.engine.blockblast import SLOTS
from gridsight.vision import layers, networks
from gridsight.vision.cells import Cells
from gridsight.vision.crops import Floats, planes
from gridsight.vision.games.blockblast import fading
from gridsight.vision.games.blockblast.strip import (
    ANY_AMISS,
    CROSSWISE,
    FADED,
    MISCOUNTED,
    SLOT,
    TOUCHED,
    Strip,
)
from gridsight.vision.picture import Picture
from gridsight.vision.pieces import Piece


@dataclass(frozen=True)
class Slots:
    pieces: dict[int, Piece]  # in their order
    chance: float  # that each piece is in its slot
    faded: dict[int, float]  # the chance, for each piece
    touched: float  # the chance that a cover lies on a piece, or right beside one
    miscounted: float  # that a piece was cut into too many or too few blocks
    amiss: float  # that a piece was missed, may be hidden, or is none of the tray's


def places(board: Cells, pieces: Sequence[Piece]) -> Floats:
    """x and y, in boards from the board's middle."""
    centres = np.array([piece.centre_on(board) for piece in pieces], np.float32)
    return np.asarray(centres / board.window.rows - 0.5)


def axes(centres: Floats) -> list[int]:
    """Along which the tray may run, 0 being across. Beside the board, one piece suits both."""
    if len(centres) > 1:
        return [int(np.ptp(centres, axis=0).argmax())]
    return [0, 1] if abs(centres[0, 0]) > 0.5 else [0]


def in_slots(picture: Picture, board: Cells, pieces: Sequence[Piece], placed: Floats) -> Slots:
    """`placed` has the colours of the board's blocks."""
    centres, windows = places(board, pieces), [piece.cells.window for piece in pieces]
    signs = fading.signs(picture, [(p.cells.window, p.mask) for p in pieces], placed)
    strips = {axis: Strip.of(picture, board.window, windows, signs, axis) for axis in axes(centres)}
    inputs = zip(*((planes(strip.pixels), strip.marks) for strip in strips.values()), strict=True)
    each, whole = networks.tray(layers.trained("tray"), *map(np.stack, inputs))
    lengthwise = layers.softmax(-whole[:, CROSSWISE])
    best = int(lengthwise.argmax())
    axis = list(strips)[best]
    order = centres[:, axis].argsort()
    logits = each[best, strips[axis].middles[order]]
    ways = list(itertools.combinations(range(SLOTS), len(pieces)))
    chances = layers.softmax(logits[:, SLOT][range(len(pieces)), ways].sum(1))
    way = ways[chances.argmax()]
    return Slots(
        {slot: pieces[n] for slot, n in zip(way, order, strict=True)},
        float(chances.max() * lengthwise[best]),
        dict(zip(way, layers.sigmoid(logits[:, FADED]).tolist(), strict=True)),
        float(layers.sigmoid(logits[:, TOUCHED].max())),
        float(layers.sigmoid(logits[:, MISCOUNTED].max())),
        float(layers.sigmoid(whole[best, ANY_AMISS])),
    )
