"""The cell network's answers for a board and its pieces, and the extent that they give each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from gridsight.engine.grid import Rows
from gridsight.vision import context, layers, likeness, networks
from gridsight.vision.classes import Holds
from gridsight.vision.crops import Floats, Window, patches, patches_of
from gridsight.vision.layers import Array
from gridsight.vision.picture import Picture, Pixels

Flags = NDArray[np.bool_]
Indices = NDArray[np.int64]
Sizes = Callable[[int, int], float]  # the log prior of rows × columns; −inf where a game has none

QUICK, CAREFUL = "quick", "careful"  # the cell networks; the second is five times the size
QUICK_VOTE = 0.35  # its share in the careful network's logits, as the two seldom err together
SURE = 0.9  # the chance under which a cell, a piece or a board's extent is doubtful
WARY = 0.5  # log odds for a cover: a piece with a tile hidden still looks like a piece
WHOLE = 0.85  # a cell of which the picture shows less is cut off


def dilated(cells: Flags) -> Flags:
    """With all that touch them, at a side or a corner."""
    return np.asarray(cv2.dilate(cells.astype(np.uint8), np.ones((3, 3))) > 0)


def bounds(cells: Flags) -> tuple[int, int, int, int]:
    """The top, left, rows and columns of the least rectangle round them."""
    left, top, columns, rows = cv2.boundingRect(cells.astype(np.uint8))
    return top, left, rows, columns


def text(blocks: Flags) -> Rows:
    """As a block game writes its board and its pieces."""
    return tuple("".join(row) for row in np.where(blocks, "#", "."))


@dataclass(frozen=True)
class Cells:
    window: Window
    outputs: Floats  # rows × columns × those of context.py
    pixels: Pixels  # each cell's patch
    traits: Floats  # of those
    visible: Floats

    @cached_property
    def inside(self) -> Floats:
        """The chance that a cell is part of the board or, for a piece, is one of its tiles."""
        return layers.sigmoid(self.outputs[..., context.INSIDE])

    @cached_property
    def covered(self) -> Flags:
        return self.outputs[..., context.COVERED] > 0

    @cached_property
    def bare(self) -> Floats:
        """The chance that nothing covers a cell of a piece."""
        return layers.sigmoid(-self.outputs[..., context.COVERED] - WARY)

    @cached_property
    def gem(self) -> Floats:
        return layers.sigmoid(self.outputs[..., context.GEM])

    @cached_property
    def falling(self) -> Floats:
        """How much of each cell a Columns piece in the air seems to fill."""
        return layers.softmax(self.outputs[..., context.HOLDS])[..., Holds.FALLING]

    @cached_property
    def holds(self) -> Floats:
        """The chance of each of Holds, with a falling tile as a tile."""
        chances = layers.softmax(self.outputs[..., context.HOLDS])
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
    def tiles_in_sight(self) -> Flags:
        return (self.inside * self.taken > 0.5) & ~self.covered

    @cached_property
    def near_tiles(self) -> Flags:
        """The tiles in plain sight, and the cells that touch them."""
        return dilated(self.tiles_in_sight)

    @property
    def looks(self) -> Floats:
        return self.traits[..., likeness.THUMBNAIL]

    @cached_property
    def spans(self) -> tuple[list[list[Floats]], list[Floats]]:
        """For rows and for columns: each span's log odds by length and start, and by length alone.

        The cells of one row err together, so a row has one vote.
        """
        logits, scores = self.outputs[..., context.INSIDE].clip(-9, 9), []
        for lines in logits, logits.T:
            weights = (layers.sigmoid(lines) ** 2).mean(0) ** 2 + 1e-9
            sums = np.concatenate([[0], np.cumsum(lines @ weights / weights.sum())])
            scores.append([sums[count:] - sums[:-count] for count in range(1, len(sums))])
        return scores, [np.array([np.logaddexp.reduce(at) for at in axis]) for axis in scores]

    def part(self, top: int, left: int, rows: int, columns: int) -> "Cells":
        cut = np.s_[top : top + rows, left : left + columns]
        rows, columns = self.visible[cut].shape
        return self.rearranged(self.window.part(top, left, rows, columns), lambda x: x[cut])

    def rearranged(self, window: Window, move: Callable[[Array], Array]) -> "Cells":
        return Cells(window, *map(move, (self.outputs, self.pixels, self.traits, self.visible)))

    def mirrored(self) -> "Cells":
        flip = np.array([[-1, 0, self.window.columns], [0, 1, 0], [0, 0, 1]])
        window = Window(self.window.matrix @ flip, self.window.rows, self.window.columns)
        return self.rearranged(window, lambda x: x[:, ::-1])

    def transposed(self) -> "Cells":
        window = Window(self.window.matrix[:, [1, 0, 2]], self.window.columns, self.window.rows)
        return self.rearranged(window, lambda x: x.swapaxes(0, 1))


def classify(picture: Picture, windows: list[Window], network: str) -> tuple[list[Cells], Floats]:
    """The first window is the board's. Also returns a summary, for the game and the turn."""
    visible = [window.visible(picture) for window in windows]
    flats = [window.flattened(picture) for window in windows]
    pixels = np.concatenate([patches(flat) for flat in flats])
    traits = np.concatenate([likeness.traits(flat) for flat in flats])
    places, (alike, rarity) = context.Places.of(windows, visible), likeness.lookalikes(traits)
    tokens = context.Tokens(**vars(places), alike=alike, rarity=rarity)

    def consulted(net: layers.Layers) -> tuple[Floats, Floats]:
        return context.consult(net.weights, networks.patch(net, pixels), tokens)

    outputs, summary = consulted(layers.trained(network))
    if network == CAREFUL:
        shared = np.s_[:, : context.HOLDS.stop]  # the later outputs differ in meaning
        second = consulted(layers.trained(QUICK))[0]
        outputs[shared] += QUICK_VOTE * (second[shared] - outputs[shared])
    ends = np.cumsum([seen.size for seen in visible])[:-1]
    own, looks = (
        [one.reshape(*seen.shape, -1) for one, seen in zip(np.split(x, ends), visible, strict=True)]
        for x in (outputs, traits)
    )
    return [*map(Cells, windows, own, map(patches_of, flats), looks, visible)], summary


def apart(cells: Cells, tiles: Flags) -> Floats:
    """How unlike each two of the flagged tiles are, to the cell network alone."""
    if not tiles.any():
        return np.zeros((0, 0), np.float32)
    differences = likeness.differences(likeness.compared(cells.traits[tiles]))
    return np.asarray(context.apart(cells.outputs[tiles], differences), np.float32)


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


def any_size(rows: int, columns: int) -> float:
    return 0


@lru_cache(256)
def size_priors(sizes: Sizes, rows: int, columns: int) -> Floats:
    return np.array([[sizes(r + 1, c + 1) for c in range(columns)] for r in range(rows)], "f4")


def extent(cells: Cells, sizes: Sizes = any_size) -> Extent | None:
    """The likeliest rectangle of cells; None if the game has no board that small."""
    scores, (down, across) = cells.spans
    prior = size_priors(sizes, len(down), len(across))
    odds = down[:, None] + across + prior
    if odds.max() == -np.inf:
        return None
    r, c = divmod(int(odds.argmax()), len(across))
    score = scores[0][r].max() + scores[1][c].max()
    chance = np.exp(score + prior[r, c] - np.logaddexp.reduce(odds.ravel()))
    top, left = int(scores[0][r].argmax()), int(scores[1][c].argmax())
    return Extent(top, left, r + 1, c + 1, float(chance), float(down.max() + across.max() - score))
