"""Block or empty: by the share of samples that differ from the background, or else by HSV."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from engine.blockblast import BLOCK, SIDE
from engine.grid import EMPTY, Cell, Rows
from vision.blockblast.background import Flags, learn, length
from vision.cells import Floats, colours, flattened, median, quantile, sample_points, seams
from vision.geometry import Lattice
from vision.picture import Picture, Pixels
from vision.reading import Evidence

PATCH = 20  # pixels a cell
AT = np.array([3, 6, 10, 13, 16])  # the rows and columns of a patch that are sampled
OFFSETS = ((np.dstack(np.meshgrid(AT, AT)).reshape(-1, 2) + 0.5) / PATCH - 0.5).astype(np.float32)
RIM = np.pad(np.zeros((PATCH - 10,) * 2, bool), 4, constant_values=True)  # clear of gems
SURE = 0.5  # the confidence below which a cell is doubtful


@dataclass(frozen=True)
class Board:
    rows: Rows
    evidence: dict[Cell, Evidence]
    doubtful: tuple[Cell, ...]
    margin: float  # the log odds against blocks and empty cells being the other way round
    square: float  # the share of blocks that fill their corners, as balls do not
    masks: dict[str, Pixels]


def bevel_likeness(cells: Pixels, blocks: Flags, empty: Flags) -> Floats | None:
    """How much of a block's bevel each cell's brightness (HSV's V) shows: 1 is all, 0 none.

    None where blocks are as flat as empty cells.
    """
    if not blocks.any():
        return None
    hsv = cv2.cvtColor(cells.reshape(-1, PATCH, 3), cv2.COLOR_RGB2HSV).reshape(cells.shape)
    # A highlight raises the value or, where that is at its top, lowers the saturation.
    light = (hsv[..., 2] * (1 - hsv[..., 1] / np.float32(510)))[:, 1:-1, 1:-1][:, RIM]
    light -= light.mean(1, keepdims=True)
    light -= median(light[empty], axis=0)
    bevel = median(light[blocks], axis=0)
    if bevel.std() < 5:
        return None
    return np.asarray(light @ bevel / (bevel @ bevel), np.float32)


def seamless(flat: Pixels, blocks: Flags) -> Flags:
    """Blocks that run into each other where most are parted: something lies over them."""
    grid, found = blocks.reshape(SIDE, SIDE), np.zeros((SIDE, SIDE), bool)
    right, below = seams(flat, PATCH)
    beside, above = grid[:, 1:] & grid[:, :-1], grid[1:] & grid[:-1]
    joined_right, joined_below = beside & (right < 0.25), above & (below < 0.25)
    for flags, joined in ((found, joined_right), (found.T, joined_below.T)):
        flags[:, 1:] |= joined
        flags[:, :-1] |= joined
    return found.ravel()


def intruded(strong: Flags) -> Flags:
    """Cells in whose corner something solid lies, as a dragged piece does and digits do not."""
    corners = [strong[:, y, x] for y in np.s_[:2, -2:] for x in np.s_[:2, -2:]]
    sides = [strong[:, 0], strong[:, -1], strong[:, :, 0], strong[:, :, -1]]
    return np.asarray(np.any([part.reshape(len(strong), -1).all(1) for part in corners + sides], 0))


def read_board(picture: Picture, lattice: Lattice, tray_colours: Sequence[Floats] = ()) -> Board:
    flat = flattened(picture, lattice, PATCH)
    cells = flat.reshape(SIDE, PATCH, SIDE, PATCH, 3).swapaxes(1, 2).reshape(-1, PATCH, PATCH, 3)
    background = learn(cells, tray_colours)
    distance = length(cells - background.patches)
    samples = distance[:, AT[:, None], AT]
    contrast = median(samples.reshape(len(cells), -1), axis=1)

    noise = max(9.0, 3.5 * quantile(samples[background.cells], 0.5))
    apart = contrast[contrast > noise]
    usual = quantile(apart, 0.5) if len(apart) else 100.0
    differs = max(noise, min(0.3 * usual, 45))
    ratio = (samples > differs).mean((1, 2))
    faint = (samples > noise).mean((1, 2))

    filled = ratio > 0.6
    confidence = np.where(filled, (ratio - 0.6) / 0.3, (0.7 - ratio) / 0.3).clip(0, 1)
    ambiguous = (faint > 0.6) & ((ratio < 0.8) | (contrast < 0.45 * usual))
    bevel = bevel_likeness(cells, filled & ~ambiguous, background.cells)
    if bevel is None:
        even = samples.std((1, 2)) < 0.3 * contrast
        filled = np.where(ambiguous, even & (contrast > 1.5 * noise), filled)
        confidence[ambiguous] = np.where(even & (contrast > 4 * noise), 0.6, 0.3)[ambiguous]
    else:
        filled = np.where(ambiguous, bevel > 0.3, filled)
        confidence[ambiguous] = np.where(filled, (bevel - 0.3) / 0.5, (0.35 - bevel) / 0.3)[
            ambiguous
        ]
        confidence[filled & (bevel < 0.1)] = 0.3
    # Points that float over an empty cell leave most of its rim bare, as no block does.
    rim = distance[:, 1:-1, 1:-1][:, RIM]
    lettered = ((rim < 0.35 * usual).mean(1) > 0.55) & (samples.max((1, 2)) > 0.6 * usual)
    lettered &= (confidence < SURE) & (bevel is not None and bevel < 0.3)
    filled[lettered], confidence[lettered] = False, 0.6
    covered = seamless(flat, filled) | (~filled & intruded(samples > max(differs, 0.5 * usual)))
    confidence = np.where(covered, np.minimum(confidence, 0.25), confidence).clip(0, 1)

    points, colour = (
        sample_points(lattice, OFFSETS),
        colours(cells[:, ::2, ::2]).astype(int).tolist(),
    )
    evidence = {
        cell: Evidence(
            points[cell],
            tuple(colour[i]),
            float(ratio[i]),
            "HSV" if ambiguous[i] else "ratio",
            float(confidence[i]),
        )
        for i, cell in enumerate(points)
    }
    corners = distance[:, [2, 2, -3, -3], [2, -3, 2, -3]][filled] > differs
    different = (distance > differs).reshape(SIDE, SIDE, PATCH, PATCH).swapaxes(1, 2)
    return Board(
        tuple("".join(BLOCK if f else EMPTY for f in row) for row in filled.reshape(SIDE, SIDE)),
        evidence,
        tuple(cell for cell, one in evidence.items() if one.confidence < SURE),
        margin=background.margin,
        square=float(corners.mean()) if corners.size else 1.0,
        masks={
            "The board, straightened": flat,
            "Unlike the background": different.reshape(flat.shape[:2]) * np.uint8(255),
        },
    )
