"""The cell network's answers for a board and its pieces, and the extent that they give each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.vision import context, networks
from gridsight.vision.classes import Holds
from gridsight.vision.crops import Floats, Tokens, Window, patches
from gridsight.vision.picture import Picture
from gridsight.vision.pooling import pooled, thumbnails

Flags = NDArray[np.bool_]
Indices = NDArray[np.int64]
Sizes = Callable[[int, int], float]  # the log prior of rows × columns; −inf where a game has none

SURE = 0.8  # the chance under which a cell, a piece or a board's extent is doubtful
WHOLE = 0.8  # a cell of which the picture shows less is cut off


@dataclass(frozen=True)
class Cells:
    window: Window
    outputs: Floats  # rows × columns × those of context.py, and then the cell's thumbnail
    visible: Floats

    @cached_property
    def inside(self) -> Floats:
        """The chance that a cell is part of the board or, for a piece, is one of its tiles."""
        return networks.sigmoid(self.outputs[..., context.INSIDE])

    @cached_property
    def covered(self) -> Flags:
        return self.outputs[..., context.COVERED] > 0

    @cached_property
    def gem(self) -> Floats:
        return networks.sigmoid(self.outputs[..., context.GEM])

    @cached_property
    def falling(self) -> Floats:
        """How much of each cell a Columns piece in the air seems to fill."""
        return networks.softmax(self.outputs[..., context.HOLDS])[..., Holds.FALLING]

    @cached_property
    def holds(self) -> Floats:
        """The chance of each of Holds, with a falling tile as a tile."""
        chances = networks.softmax(self.outputs[..., context.HOLDS])
        chances[..., Holds.TILE] += self.falling
        chances[..., Holds.FALLING] = 0
        return chances

    def among(self, classes: list[Holds]) -> tuple[Indices, Floats]:
        """What each cell holds, of the things that one game has, and the chance of that."""
        own = self.holds[..., classes] + 1e-3
        return np.take(classes, own.argmax(-1)), own.max(-1) / own.sum(-1)

    @cached_property
    def taken(self) -> Floats:
        """The chance of a tile or an item."""
        return 1 - self.holds[..., Holds.EMPTY] - self.holds[..., Holds.PREVIEW]

    @cached_property
    def resting(self) -> Flags:
        """The tiles that stand in an unbroken stack on the floor."""
        return np.cumprod(self.taken[::-1] > 0.5, axis=0)[::-1] > 0

    @cached_property
    def near_tiles(self) -> Flags:
        """The tiles in plain sight, and the cells that touch them."""
        tiles = (self.inside * self.taken > 0.5) & ~self.covered
        return np.asarray(cv2.dilate(tiles.astype(np.uint8), np.ones((3, 3))) > 0)

    @property
    def points(self) -> Floats:
        return self.outputs[..., context.KIND]

    @property
    def looks(self) -> Floats:
        return self.outputs[..., context.KIND.stop :]

    @cached_property
    def spans(self) -> tuple[list[list[Floats]], list[Floats]]:
        """For rows and for columns: each span's log odds by length and start, and by length alone.

        The cells of one row err together, so a row has one vote.
        """
        logits, scores = self.outputs[..., context.INSIDE].clip(-9, 9), []
        for lines in logits, logits.T:
            weights = (networks.sigmoid(lines) ** 2).mean(0) ** 2 + 1e-9
            sums = np.concatenate([[0], np.cumsum(lines @ weights / weights.sum())])
            scores.append([sums[count:] - sums[:-count] for count in range(1, len(sums))])
        return scores, [np.array([np.logaddexp.reduce(at) for at in axis]) for axis in scores]

    def part(self, top: int, left: int, rows: int, columns: int) -> "Cells":
        cut = np.s_[top : top + rows, left : left + columns]
        rows, columns = self.visible[cut].shape
        return Cells(
            self.window.part(top, left, rows, columns), self.outputs[cut], self.visible[cut]
        )

    def trimmed(self, kept: Flags) -> "Cells":
        """The least rectangle round the cells of `kept`, of which there must be one."""
        (top, left), (bottom, right) = (f(np.argwhere(kept), 0).tolist() for f in (np.min, np.max))
        return self.part(top, left, bottom + 1 - top, right + 1 - left)

    def mirrored(self) -> "Cells":
        flip = np.array([[-1, 0, self.window.columns], [0, 1, 0], [0, 0, 1]])
        window = Window(self.window.matrix @ flip, self.window.rows, self.window.columns)
        return Cells(window, self.outputs[:, ::-1], self.visible[:, ::-1])

    def transposed(self) -> "Cells":
        window = Window(self.window.matrix[:, [1, 0, 2]], self.window.columns, self.window.rows)
        return Cells(window, self.outputs.swapaxes(0, 1), self.visible.T)


def classify(picture: Picture, windows: list[Window]) -> tuple[list[Cells], Floats]:
    """The first window is the board's. Also returns a summary, for the game and the turn."""
    visible = [window.visible(picture) for window in windows]
    flats = [window.flattened(picture) for window in windows]
    batch = np.concatenate([patches(flat) for flat in flats])
    codes = networks.run("patch", batch, "code")[0].reshape(len(batch), -1)
    outputs, summary = context.consult(
        networks.context_weights(), codes, Tokens.of(windows, visible), networks.softmax
    )
    looks = np.concatenate([thumbnails(flat) for flat in flats])
    outputs = np.hstack([pooled(outputs, looks), looks])
    parts = np.split(outputs, np.cumsum([seen.size for seen in visible])[:-1])
    return [
        Cells(w, part.reshape(*seen.shape, -1), seen)
        for w, part, seen in zip(windows, parts, visible, strict=True)
    ], summary


def widened(window: Window, reaching: Flags, by: int) -> Window:
    """With more rows and columns on each side that `reaching` touches; itself if there is none."""
    top, bottom, left, right = (
        by * bool(side.any())
        for side in (reaching[0], reaching[-1], reaching[:, 0], reaching[:, -1])
    )
    if not top + bottom + left + right:
        return window
    return window.part(-top, -left, window.rows + top + bottom, window.columns + left + right)


@dataclass(frozen=True)
class Extent:
    top: int
    left: int
    rows: int
    columns: int
    chance: float  # among the extents that the game allows
    misfit: float  # the log odds by which the best extent of any size beats it


def extent(cells: Cells, sizes: Sizes = lambda rows, columns: 0) -> Extent | None:
    """The likeliest rectangle of cells; None if the game has no board that small."""
    scores, (down, across) = cells.spans
    prior = np.array([[sizes(r + 1, c + 1) for c in range(len(across))] for r in range(len(down))])
    odds = down[:, None] + across + prior
    if odds.max() == -np.inf:
        return None
    r, c = divmod(int(odds.argmax()), len(across))
    score = scores[0][r].max() + scores[1][c].max()
    chance = np.exp(score + prior[r, c] - np.logaddexp.reduce(odds.ravel()))
    top, left = int(scores[0][r].argmax()), int(scores[1][c].argmax())
    return Extent(top, left, r + 1, c + 1, float(chance), float(down.max() + across.max() - score))
