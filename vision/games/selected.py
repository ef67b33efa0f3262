"""Tiles that a game may have marked as selected, which then pass for something else."""

import cv2
import numpy as np

from gridsight.engine.grid import EMPTY, Grid
from gridsight.vision.cells import Cells, Flags
from gridsight.vision.crops import Floats
from gridsight.vision.groups import INNER
from gridsight.vision.sampling import FAINT

# Shares of white that are laid over a ball, and factors on its brightness. These stop short of a
# half, as palettes often have maroon beside red, or green beside lime.
TINTS, GAINS = np.r_[0.1:0.6:26j], np.r_[0.58:0.9:17j, 1.1:1.7:31j]
LARGER = 1.7  # one small ball's area over the next largest


def may_be_lit(rows: Grid, crowded: int) -> Flags:
    """A group that is selected, touched or under a glare can pass for a colour of one group.

    Among more than `crowded` tiles, a real colour hardly ever has only one.
    """
    letters = np.array([list(row) for row in rows])
    count, found = (letters != EMPTY).sum(), np.zeros(letters.shape, bool)
    for group in (letters == x for x in np.unique(letters) if x != EMPTY):
        single = cv2.connectedComponents(group.astype(np.uint8), connectivity=4)[0] <= 2
        found |= group & (single and count > max(crowded, 3 * group.sum()))
    return found


def is_relit(ball: Floats, other: Floats) -> bool:
    """Has it the other's colour in more or less light? Each is samples × RGB."""
    tinted = other + np.multiply.outer(TINTS, 255 - other)
    scaled = np.multiply.outer(GAINS, other).clip(max=255)
    errors = np.concatenate([tinted, scaled]).mean(1) - ball.mean(0)
    return bool(np.abs(errors).max(1).min() < FAINT)


def lit_balls(rows: Grid, coming: str, sampled: Floats) -> Flags:
    """Those that are alone in their colour, which is a tint or a shade of another."""
    letters = np.array([list(row) for row in rows])
    kinds = {x: letters == x for x in np.unique(letters) if x.islower()}
    looks = {x: sampled[balls].mean(0) for x, balls in kinds.items()}
    lone = [x for x, balls in kinds.items() if balls.sum() == 1 and x not in coming]
    lit = [x for x in lone if any(is_relit(looks[x], looks[y]) for y in kinds if y != x)]
    return np.isin(letters, lit)


def shrunk_balls(board: Cells, small: Flags) -> Flags:
    """A small ball with no other of its size, as the coming ones are several and all alike."""
    if small.sum() < 2:
        return small
    pixels = board.pixels[INNER][small].astype(np.float32)
    floors = np.median(pixels[:, [0, -1]], (1, 2), keepdims=True)
    contrasts = np.abs(pixels - floors).max(-1)
    areas = np.zeros(small.shape)
    areas[small] = (contrasts > 0.3 * contrasts.max((1, 2), keepdims=True)).sum((1, 2))
    return np.asarray(areas > LARGER * np.sort(areas[small])[-2])
