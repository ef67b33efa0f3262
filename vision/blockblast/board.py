"""Block or empty: by the share of samples that differ from the background, or else by HSV."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, starmap

import cv2
import numpy as np

from gridsight.engine.blockblast import BLOCK, SIDE, full_lines
from gridsight.engine.grid import EMPTY, Cell, Rows
from gridsight.vision.blockblast.background import Background, Flags, learn, length
from gridsight.vision.cells import (
    Floats,
    colours,
    flattened,
    median,
    quantile,
    sample_points,
    seams,
)
from gridsight.vision.geometry import Lattice
from gridsight.vision.picture import Picture, Pixels
from gridsight.vision.reading import Evidence

PATCH = 20  # pixels a cell
AT = np.array([3, 6, 10, 13, 16])  # the rows and columns of a patch that are sampled
OFFSETS = ((np.dstack(np.meshgrid(AT, AT)).reshape(-1, 2) + 0.5) / PATCH - 0.5).astype(np.float32)
RIM = np.pad(np.zeros((PATCH - 10,) * 2, bool), 4, constant_values=True)  # clear of gems
THIN_RIM = np.pad(np.zeros((PATCH - 8,) * 2, bool), 2, constant_values=True)
CORNER = np.s_[2:7, -7:-2]
SURE = 0.5  # the confidence below which a cell is doubtful
COVERED = 0.25  # that of a cell which something seems to lie over


class Contrast:
    """How far each pixel of each cell is from the background, and the scale to judge that by."""

    def __init__(self, cells: Pixels, background: Background) -> None:
        self.pixels = length(cells - background.patches)
        self.samples = self.pixels[:, AT[:, None], AT].reshape(len(cells), -1)
        self.cells = median(self.samples, axis=1)
        self.noise = max(9.0, 3.5 * quantile(self.samples[background.cells], 0.5))
        apart = self.cells[self.cells > self.noise]
        self.usual = quantile(apart, 0.5) if len(apart) else 100.0  # of a block
        self.differs = max(self.noise, min(0.3 * self.usual, 45))
        self.ratio = (self.samples > self.differs).mean(1)

    @property
    def ambiguous(self) -> Flags:
        """Cells that are unlike the background, but only in part or only faintly."""
        tinted = (self.samples > self.noise).mean(1) > 0.6
        return np.asarray(tinted & ((self.ratio < 0.8) | (self.cells < 0.45 * self.usual)))

    @property
    def ringed(self) -> Flags:
        """Cells with a block's colour all round, though a gem within is like the background."""
        rim = self.pixels[:, 2:-2, 2:-2][:, THIN_RIM]
        return np.asarray((rim > max(self.differs, 0.45 * self.usual)).mean(1) > 0.8)

    @property
    def lettered(self) -> Flags:
        """Cells with something bold on them that leaves most of the rim bare, as no block does."""
        bare = (self.pixels[:, 1:-1, 1:-1][:, RIM] < 0.35 * self.usual).mean(1)
        shows = (self.samples < self.differs / 2).mean(1)
        return np.asarray((bare > 0.5) & (shows >= 0.2) & (self.samples.max(1) > 0.6 * self.usual))


@dataclass(frozen=True)
class Board:
    rows: Rows
    evidence: dict[Cell, Evidence]
    contrast: Contrast
    seamless: tuple[Cell, ...]  # blocks that no line parts from a neighbour
    margin: float  # the log odds against blocks and empty cells being the other way round
    astray: bool  # an outer row or column looks more like the backdrop than like empty cells
    square: float  # the share of the blocks' corners that are filled, as a ball's are not
    masks: dict[str, Pixels]

    @cached_property
    def doubtful(self) -> tuple[Cell, ...]:
        return tuple(cell for cell, one in self.evidence.items() if one.confidence < SURE)

    @property
    def displaced(self) -> tuple[Cell, ...]:
        """Cells that a dragged piece may lie across, or floating points."""
        blocks = np.array(list("".join(self.rows))) == BLOCK
        return tuple(compress(self.evidence, displaced(self.contrast, blocks)))

    @property
    def faults(self) -> int:
        """How far it is from a board at rest, in doubtful cells."""
        return len(self.doubtful) + 4 * len(full_lines(self.rows))

    def doubting(self, cells: tuple[Cell, ...]) -> "Board":
        lowered = {cell: replace(self.evidence[cell], confidence=COVERED) for cell in cells}
        return replace(self, evidence=self.evidence | lowered)


def bevel_likeness(cells: Pixels, blocks: Flags, empty: Flags) -> Floats | None:
    """How much of a block's bevel each cell's brightness (HSV's V) shows: 1 is all, 0 none.

    None where blocks are as flat as empty cells.
    """
    if not blocks.any():
        return None
    hsv = cv2.cvtColor(cells.reshape(-1, PATCH, 3), cv2.COLOR_RGB2HSV).reshape(cells.shape)
    # A highlight raises the value or, where that is at its top, lowers the saturation.
    rim: Floats = hsv[:, 1:-1, 1:-1][:, RIM].astype(np.float32)
    light = rim[..., 2] * (1 - rim[..., 1] / 510)
    light -= light.mean(1, keepdims=True)
    light -= median(light[empty], axis=0)
    bevel = median(light[blocks], axis=0)
    if bevel.std() < 5:
        return None
    return np.asarray(light @ bevel / (bevel @ bevel), np.float32)


def seamless(flat: Pixels, blocks: Flags) -> Flags:
    """Blocks that run into each other, as the cells under a banner or a dialog do."""
    grid, found = blocks.reshape(SIDE, SIDE), np.zeros((SIDE, SIDE), bool)
    right, below = seams(flat, PATCH)
    beside, above = grid[:, 1:] & grid[:, :-1], grid[1:] & grid[:-1]
    joined_right, joined_below = beside & (right < 0.25), above & (below < 0.25)
    for flags, joined in ((found, joined_right), (found.T, joined_below.T)):
        flags[:, 1:] |= joined
        flags[:, :-1] |= joined
    return found.ravel()


def overreached(marked: Flags, sources: Flags) -> Flags:
    """Cells into which marked pixels reach from a neighbouring source, further than is usual."""
    found = np.zeros((SIDE, SIDE), bool)
    for turns in range(4):  # each side in turn is the left one
        grid = np.rot90(sources.reshape(SIDE, SIDE), turns)
        patches = np.rot90(np.rot90(marked.reshape(SIDE, SIDE, PATCH, PATCH), turns), turns, (2, 3))
        depth = patches[:, 1:, 4:-4, :5].sum((2, 3)) / (PATCH - 8)
        beside = grid[:, :-1] & ~grid[:, 1:]
        if beside.any():
            usual = quantile(depth[beside], 0.3)
            np.rot90(found, turns)[:, 1:] |= beside & (depth > min(usual, 1.5) + 1.2)
    return found.ravel()


def displaced(contrast: Contrast, blocks: Flags) -> Flags:
    """Cells where something lies off the grid: it spills into empty ones, or leaves blocks bare."""
    bold = contrast.pixels > max(contrast.differs, 0.4 * contrast.usual)
    corners = np.any([bold[:, y, x].mean((1, 2)) > 0.9 for y in CORNER for x in CORNER], axis=0)
    bare = contrast.pixels < 0.6 * contrast.differs
    return np.asarray(corners & ~blocks | overreached(bold, blocks) | overreached(bare, ~blocks))


def outer_lines(flags: Flags) -> list[Flags]:
    grid = flags.reshape(SIDE, SIDE)
    return [grid[0], grid[-1], grid[:, 0], grid[:, -1]]


def decide(cells: Pixels, contrast: Contrast, empty: Flags) -> tuple[Flags, Floats, Flags]:
    """Which cells hold blocks, how surely, and which of them HSV had to decide."""
    filled, unclear = contrast.ratio > 0.6, contrast.ambiguous
    by_ratio = np.where(filled, contrast.ratio - 0.6, 0.7 - contrast.ratio) / 0.3
    bevel = bevel_likeness(cells, filled & ~unclear, empty)
    if bevel is None:  # then a block is an even colour of its own
        even = contrast.samples.std(1) < 0.3 * contrast.cells
        looks_filled = even & (contrast.cells > 1.5 * contrast.noise)
        by_look = np.where(even & (contrast.cells > 4 * contrast.noise), 0.6, 0.3)
    else:
        looks_filled = bevel > 0.3
        by_look = np.where(looks_filled, (bevel - 0.3) / 0.5, (0.35 - bevel) / 0.3)
        by_ratio[filled & (bevel < 0.1)] = COVERED
        # All of it differs, yet it shows no bevel: a pale block, or a dragged piece's preview.
        pale = ~looks_filled & (contrast.ratio > 0.8)
        looks_filled[pale], by_look[pale] = True, COVERED
        lettered = contrast.lettered & (contrast.ratio <= 0.6) & (unclear | (by_ratio < SURE))
        by_look[lettered], looks_filled[lettered], unclear = 0.6, False, unclear | lettered
    ringed = contrast.ringed & ~looks_filled & (True if bevel is None else bevel > 0.1)
    looks_filled[ringed], by_look[ringed] = True, 0.6
    unclear |= ringed & (~filled | (by_ratio < SURE))
    confidence = np.where(unclear, by_look, by_ratio).clip(0, 1).astype(np.float32)
    return np.where(unclear, looks_filled, filled), confidence, unclear


def read_board(picture: Picture, lattice: Lattice, tray_colours: Sequence[Floats] = ()) -> Board:
    flat = flattened(picture, lattice, PATCH)
    cells = flat.reshape(SIDE, PATCH, SIDE, PATCH, 3).swapaxes(1, 2).reshape(-1, PATCH, PATCH, 3)
    background = learn(cells, tray_colours)
    contrast = Contrast(cells, background)
    filled, confidence, by_hsv = decide(cells, contrast, background.cells)
    points = sample_points(lattice, OFFSETS)
    facts = zip(
        points.values(),
        map(tuple, colours(cells[:, ::2, ::2]).astype(int).tolist()),
        contrast.ratio.tolist(),
        np.where(by_hsv, "HSV", "ratio").tolist(),
        confidence.tolist(),
        strict=True,
    )
    different = contrast.pixels > contrast.differs
    corners = different[:, [2, 2, -3, -3], [2, -3, 2, -3]][filled]
    mask = different.reshape(SIDE, SIDE, PATCH, PATCH).swapaxes(1, 2).reshape(flat.shape[:2])
    return Board(
        tuple("".join(BLOCK if f else EMPTY for f in row) for row in filled.reshape(SIDE, SIDE)),
        dict(zip(points, starmap(Evidence, facts), strict=True)),
        contrast,
        tuple(compress(points, seamless(flat, filled))),
        background.margin,
        astray=any(
            line.all() for line in outer_lines(~filled & (contrast.cells > 2 * contrast.noise))
        ),
        square=float(corners.mean()) if corners.size else 1.0,
        masks={"The board, straightened": flat, "Unlike the background": mask * np.uint8(255)},
    )
