"""What passes for a tray's blocks and is none: a ruled slot's cells, and a faded, used piece."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from gridsight.engine.blockblast import fits
from gridsight.vision.cells import Flags, text
from gridsight.vision.crops import BORDER, Floats, patches_of
from gridsight.vision.picture import Picture
from gridsight.vision.pieces import Piece
from gridsight.vision.sampling import DIFFERENT

RULED = 9  # the fewest cells of a ruled slot
DISPUTED = 0.5  # the chance of a piece on which the networks and the pixels disagree
# A piece's contrast, as a share of the boldest one's. Under the first it has faded, and under the
# second if it is a weak copy of a placed block's colour, within an angle of this cosine.
FADED, FAINT, SAME_HUE = 0.35, 0.6, 0.99


def without_floor(piece: Piece, colours: Floats, floor: Floats, placed: Floats) -> Piece | None:
    """The empty cells of a ruled slot can pass for blocks. None if the whole slot is empty.

    They have the colour of the board's floor, which none of the placed blocks has.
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


def contrast(picture: Picture, piece: Piece) -> tuple[float, Floats, Floats]:
    """How far its boldest pixels are from the ground round it; its colour, and that ground."""
    flat = piece.cells.window.padded().flattened(picture)[BORDER:-BORDER, BORDER:-BORDER]
    cells, blocks = patches_of(flat, 0), np.pad(piece.mask, 1)
    own = cells[blocks].reshape(-1, 3).astype(np.float32)
    ground = np.median(cells[~blocks, 2::4, 2::4].reshape(-1, 3), 0)
    return float(np.percentile(np.abs(own - ground).max(-1), 95)), np.median(own, 0), ground


def is_weak_copy(colour: Floats, ground: Floats, placed: Floats) -> bool:
    """Is it that of a placed block, with the ground showing through?"""
    own, others = colour - ground, placed - ground
    length, lengths = np.linalg.norm(own), np.linalg.norm(others, axis=1)
    return bool(((others @ own > SAME_HUE * length * lengths) & (length < FAINT * lengths)).any())


def faded(picture: Picture, slots: Mapping[int, Piece], taken: Flags, placed: Floats) -> set[int]:
    """The slots whose piece was played, and only faded. Games also dim one that fits nowhere."""
    if len(slots) < 2 or not taken.any():
        return set()
    looks = {slot: contrast(picture, piece) for slot, piece in slots.items()}
    boldest = max(bold for bold, _, _ in looks.values())
    return {
        slot
        for slot, (bold, colour, ground) in looks.items()
        if bold < boldest * (FAINT if is_weak_copy(colour, ground, placed) else FADED)
        and np.abs(placed - colour).max(-1).min() > bold / 2
        and any(fits(text(taken), text(slots[slot].mask)))
    }
