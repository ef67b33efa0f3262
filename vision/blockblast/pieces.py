"""One thing beside the board, read as a piece in every way that its outline allows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import cast

import cv2
import numpy as np

from gridsight.engine.blockblast import BLOCK, OBSERVED, Piece
from gridsight.engine.grid import EMPTY
from gridsight.engine.limits import PIECE_SIDE
from gridsight.vision.blockblast.background import Flags, length
from gridsight.vision.blockblast.things import Area
from gridsight.vision.cells import Floats, median, quantile, seams
from gridsight.vision.geometry import Lattice
from gridsight.vision.picture import Picture, Pixels

USUAL_SCALE = 0.45  # a tray cell, in board cells; clones use 0.16 to 1
CLOSE_UP = 72  # pixels along a thing's longer side
PATCH = 12  # pixels a cell of a piece
SPECK = np.ones((3, 3), np.uint8)
MOST_CELLS = 9  # in any known piece; a slot's own small grid has 16 or 25
FUSED = 0.35  # seams under this are no lines between cells
SHADOW = 0.6  # a drop shadow leaves at least this much of the backdrop's light


@dataclass(frozen=True)
class Shape:
    piece: Piece
    blur: float  # how far its worst cell is from plainly full or plainly empty, 0 to 0.5
    seams: float | None  # how clearly lines part its cells; None if no two touch

    @property
    def odds(self) -> float:
        """Rough log odds that the thing is this piece, and not something else."""
        notched = any(EMPTY in row for row in self.piece)  # as buttons and panels are not
        known = 1.5 * notched if self.piece in OBSERVED else -2.0
        parted = 0.0 if self.seams is None else 6 * (min(self.seams, 0.75) - FUSED)
        cells = "".join(self.piece).count(BLOCK)
        known -= 2 * (cells > MOST_CELLS)
        return 2.5 + 0.6 * math.log(min(cells, 4)) + known + parted - 12 * self.blur


@dataclass(frozen=True, eq=False)
class Candidate:
    area: Area  # tight round its blocks
    colour: Floats
    shapes: tuple[Shape, ...]
    spare: float = 0.0  # how far fainter marks reach beyond its blocks, in board cells
    contrast: float = 0.0  # between its colour and the backdrop's


def backdrop_of(pixels: Pixels) -> Floats:
    return median(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), axis=0)


def silhouette(pixels: Pixels, faintest: float) -> Pixels:
    """1 where a close-up differs from the backdrop round it, shadows apart."""
    backdrop, values = backdrop_of(pixels), pixels.astype(np.float32)
    distance = length(values - backdrop)
    light = (values @ backdrop / (backdrop @ backdrop + 1)).clip(SHADOW, 1)
    unshaded = length(values - light[..., None] * backdrop)
    differs = distance > faintest
    if not differs.any():
        return differs.view(np.uint8)
    # A piece can itself be of a shadow's colour.
    shadowed = quantile(unshaded[differs], 0.5) > 0.35 * quantile(distance[differs], 0.5)
    measure = unshaded if shadowed else distance
    least = min(0.42 * quantile(measure[differs], 0.6), max(60, 2 * faintest))
    mask = solid((measure > least).view(np.uint8), measure > faintest)
    return cast(Pixels, cv2.morphologyEx(mask, cv2.MORPH_OPEN, SPECK))


def solid(mask: Pixels, tinted: Flags) -> Pixels:
    """With gems and hollow blocks filled in, but not the bare hole in a ring of eight."""
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    filled = cast(Pixels, cv2.drawContours(mask.copy(), outlines, -1, (1,), cv2.FILLED))
    bare = np.count_nonzero((filled > mask) & ~tinted) / (1 + cv2.countNonZero(filled))
    return mask if 0.06 < bare < 0.2 and len(outlines) == 1 else filled


def shape_of(pixels: Pixels, mask: Pixels, rows: int, columns: int) -> Shape | None:
    size = columns * PATCH, rows * PATCH
    cover = cv2.resize(mask.astype(np.float32), size).reshape(rows, PATCH, columns, PATCH)
    share = cover[:, 3:-3, :, 3:-3].mean((1, 3))
    whole = cover[:, 1:-1, :, 1:-1].sum((1, 3))
    rim = (whole - share * (PATCH - 6) ** 2) / ((PATCH - 2) ** 2 - (PATCH - 6) ** 2)
    share = np.where(rim > 0.72, np.maximum(share, rim), share)  # a gem of the backdrop's colour
    full = share > 0.5
    if not (full[0].any() and full[-1].any() and full[:, 0].any() and full[:, -1].any()):
        return None
    wider = cover[:, 2:-2, :, 2:-2].mean((1, 3))
    blur = float(np.where(full, 1 - np.maximum(share, wider), (share + wider) / 2).max())
    if blur > 0.4:
        return None
    right, below = seams(cast(Pixels, cv2.resize(pixels, size)), PATCH)
    parted = np.concatenate([right[full[:, 1:] & full[:, :-1]], below[full[1:] & full[:-1]]])
    piece = tuple("".join(BLOCK if cell else EMPTY for cell in row) for row in full)
    return Shape(piece, blur, float(parted.mean()) if len(parted) else None)


def divisions(area: Area) -> list[tuple[int, int]]:
    """The rows × columns that give about square cells, of a size that trays use."""
    return [
        (rows, columns)
        for rows, columns in product(range(1, PIECE_SIDE + 1), repeat=2)
        if 0.1 < area.width / columns < 1.2
        and abs(math.log(area.width / columns * rows / area.height))
        < 0.08 + 0.36 * abs(1 / rows - 1 / columns) + 0.1 / min(rows, columns)
    ]


def shapes(pixels: Pixels, mask: Pixels, area: Area) -> Iterator[Shape]:
    """Every way to read it. Once plain seams prove one, only a finer one can be better."""
    proved = 1, 1
    for rows, columns in sorted(
        divisions(area), key=lambda way: abs(math.log(area.width / way[1] / USUAL_SCALE))
    ):
        if rows % proved[0] or columns % proved[1]:
            continue
        if shape := shape_of(pixels, mask, rows, columns):
            yield shape
            if shape.blur < 0.15 and (shape.seams or 0) > 0.8:
                proved = rows, columns


def candidate(picture: Picture, board: Lattice, thing: Area, faintest: float) -> Candidate:
    """The thing itself or, if it is a slot's panel or small grid, what lies on that."""
    whole = outlined(picture, board, thing, faintest)
    if thing.thickness < 1 or any(
        s.odds > (3.5 if s.piece in OBSERVED else 2.2) for s in whole.shapes
    ):
        return whole
    inner = thing.grown(-0.12)
    pixels = inner.pixels(picture, board, CLOSE_UP / max(inner.width, inner.height))
    backdrop = backdrop_of(pixels)
    distance = length(pixels - backdrop)
    if quantile(distance, 0.55) > 0.4 * quantile(distance, 0.98) > faintest:
        return whole  # most of it is not of its rim's colour, as a panel would be
    bold = max(2 * faintest, 0.45 * quantile(distance, 0.98))
    mask = cv2.morphologyEx((distance > bold).view(np.uint8), cv2.MORPH_OPEN, SPECK)
    if not mask.any():
        return replace(whole, shapes=tuple(s for s in whole.shapes if s.piece in OBSERVED))
    content = inner.part(mask.shape, *cv2.boundingRect(mask)).grown(0.08)
    part = outlined(picture, board, content, 0.8 * bold)
    blocks = any(
        s.piece in OBSERVED and whole.area.height / len(s.piece) < 0.7 for s in whole.shapes
    )
    if blocks and part.area.width + part.area.height < 1.3:
        return whole  # a gem on a piece, and not a single cell on a panel
    return max(whole, part, key=lambda one: max((s.odds for s in one.shapes), default=-9))


def outlined(picture: Picture, board: Lattice, thing: Area, faintest: float) -> Candidate:
    around = thing.grown(max(0.04, 2.5 / board.pitch))  # clear of a small picture's blur
    pixels = around.pixels(picture, board, CLOSE_UP / max(around.width, around.height))
    mask = silhouette(pixels, faintest)
    x, y, width, height = cv2.boundingRect(mask)
    if min(width, height) < 4:
        return Candidate(thing, np.zeros(3, np.float32), ())
    area = around.part(mask.shape, x, y, width, height)
    backdrop = backdrop_of(pixels)
    distance = length(pixels - backdrop)
    pixels, mask = pixels[y : y + height, x : x + width], mask[y : y + height, x : x + width]
    colour = median(pixels[mask > 0][::5], axis=0)
    contrast = float(length(colour - backdrop))
    marked = (distance > max(2 * faintest, 0.2 * contrast)).view(np.uint8)  # above JPEG's ringing
    reach = around.part(
        marked.shape, *cv2.boundingRect(cv2.morphologyEx(marked, cv2.MORPH_OPEN, SPECK))
    )
    spare = max(reach.width - area.width, reach.height - area.height)
    return Candidate(area, colour, tuple(shapes(pixels, mask, area)), spare, contrast)
