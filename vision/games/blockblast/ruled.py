"""The empty cells of a tray's ruled slots, which can pass for blocks."""

from dataclasses import replace

import numpy as np

from gridsight.vision.crops import Floats
from gridsight.vision.pieces import Piece
from gridsight.vision.sampling import DIFFERENT

RULED = 9  # the fewest cells of a ruled slot
DISPUTED = 0.5  # the chance of a piece on which the networks and the pixels disagree


def without_floor(piece: Piece, colours: Floats, floor: Floats, placed: Floats) -> Piece | None:
    """None if the whole slot is empty.

    Its empty cells have the colour of the board's floor, which none of the placed blocks has.
    """
    to_floor, to_placed = (
        np.abs(colours[:, :, None] - cells).max(-1).min(-1, initial=255)
        for cells in (floor, placed)
    )
    blocks = piece.mask & ~((to_floor < DIFFERENT / 4) & (to_placed > 2 * DIFFERENT))
    if (blocks == piece.mask).all():
        return piece
    if blocks.any():
        return replace(piece.trimmed_to(blocks), legible=DISPUTED)
    return None if piece.mask.sum() >= RULED else replace(piece, legible=DISPUTED)
