"""The small grids beside a board, and which of them are really the game's."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from gridsight.vision import context
from gridsight.vision.cells import WHOLE, Cells, Flags, widened
from gridsight.vision.crops import Window, mapped, steps
from gridsight.vision.networks import softmax

LONGEST = 7  # tiles of a queue
# The log odds that a candidate is a piece, by logistic regression on painted pictures.
PER_PEAK, PER_TILE_LOGIT, PER_LOG_TILES, BASE = 1.2, 0.6, 0.5, -0.8


@dataclass(frozen=True)
class Piece:
    cells: Cells  # trimmed to its tiles
    odds: float  # the log odds that it is a piece
    chance: float  # that its shape is right

    @classmethod
    def of(cls, cells: Cells, peak: float) -> "Piece | None":
        """`peak` is the finder's, from 0 to 1."""
        tiles = cells.inside > 0.5
        if not tiles.any():
            return None
        logit = cells.outputs[..., context.INSIDE][tiles].clip(max=8).mean()
        odds = BASE + PER_PEAK * math.log(peak / (1.001 - peak)) + PER_TILE_LOGIT * logit
        beside = cv2.dilate(tiles.astype(np.uint8), np.ones((3, 3))) > 0
        whole = cells.visible[tiles].min() > WHOLE and not cells.covered[beside].any()
        chance = np.maximum(cells.inside, 1 - cells.inside).min() * whole
        return cls(cells.trimmed(tiles), odds + PER_LOG_TILES * math.log(tiles.sum()), chance)

    @property
    def mask(self) -> Flags:
        return self.cells.inside > 0.5

    @property
    def pitch(self) -> float:
        return math.prod(steps(self.cells.window.matrix, 0, 0)) ** 0.5

    def centre_on(self, grid: Cells) -> tuple[float, float]:
        """As a column and a row of the grid, which may lie beyond it."""
        own = self.cells.window
        x, y = mapped(np.linalg.inv(grid.window.matrix) @ own.matrix, own.columns / 2, own.rows / 2)
        return float(x), float(y)

    def lies_on(self, grid: Cells) -> bool:
        x, y = self.centre_on(grid)
        return 0 < x < grid.window.columns and 0 < y < grid.window.rows


def with_room(cells: Cells, peak: float) -> Window:
    """A wider window, if a likely piece reaches the edge of this one."""
    piece = Piece.of(cells, peak)
    if not piece or piece.odds < -2 or max(piece.mask.shape) >= LONGEST:
        return cells.window
    return widened(cells.window, cells.inside > 0.5, 1)


def likeliest(
    pieces: Sequence[Piece], most: int, prior: Callable[[Sequence[Piece]], float]
) -> tuple[Sequence[Piece], float]:
    """The best choice of up to `most` pieces, and its chance. `prior` gives a choice's log odds."""
    choices = [c for count in range(most + 1) for c in itertools.combinations(pieces, count)]
    chances = softmax(np.array([prior(c) + sum(piece.odds for piece in c) for c in choices]))
    return choices[int(chances.argmax())], float(chances.max())
