"""The classic method, as a second opinion on every cell: background ratio, then HSV."""

from dataclasses import dataclass

import cv2
import numpy as np

from gridsight.engine.grid import Cell
from gridsight.vision.cells import Flags
from gridsight.vision.crops import Floats, Window, crop, mapped, scaling
from gridsight.vision.layers import squared_distances
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Evidence

SIDE = 6  # pixels a cell, of which the inner 4 × 4 are its samples
DIFFERENT = 20  # levels of red, green or blue by which a sample differs from the background
FAINT = 5  # the same, where the empty cells are exact copies of each other
FILLED = 0.4  # the ratio from which a cell is not background


def samples(picture: Picture, window: Window, side: int = SIDE) -> Floats:
    """Rows × columns × samples × RGB: the middle 4 × 4 of each cell's `side` × `side` pixels."""
    rows, columns, middle = window.rows, window.columns, slice(side // 2 - 2, side // 2 + 2)
    matrix = window.matrix @ scaling(0, 0, 1 / side, 1 / side)
    flat = crop(picture, matrix, columns * side, rows * side).reshape(rows, side, columns, side, 3)
    return (
        flat[:, middle, :, middle].swapaxes(1, 2).reshape(rows, columns, -1, 3).astype(np.float32)
    )


def middles(picture: Picture, window: Window) -> Floats:
    """The RGB of the middle of each cell, which even a small ball fills."""
    return np.asarray(np.median(samples(picture, window, 14), axis=2), np.float32)


def cone(rgb: Floats) -> Floats:
    """HSV as points in space, where plain distance makes sense."""
    hue, saturation, value = cv2.cvtColor(rgb.reshape(-1, 1, 3) / 255, cv2.COLOR_RGB2HSV)[:, 0].T
    chroma, angle = saturation * value, np.radians(hue)
    return np.stack([chroma * np.cos(angle), chroma * np.sin(angle), value], 1)


@dataclass(frozen=True)
class Opinion:
    window: Window
    colours: Floats
    ratios: Floats
    contrasts: Floats  # levels from the background that the share FILLED of the samples reach
    by_ratio: Flags  # the ratio bears the network out
    by_hsv: Flags  # and so does the cell that is nearest in HSV

    def evidence(self, chances: Floats) -> dict[Cell, Evidence]:
        down, across = (np.indices((SIDE - 2, SIDE - 2)).reshape(2, -1) + 1.5) / SIDE
        rows, columns = np.indices(self.ratios.shape)[..., None]
        xs, ys = mapped(self.window.matrix, columns + across, rows + down).tolist()
        methods = np.select([self.by_ratio, self.by_hsv], ["ratio", "HSV"], "network").tolist()
        tints, ratios = self.colours.astype(int).tolist(), self.ratios.tolist()
        confidence = (2 * chances - 1).clip(0, 1).tolist()
        return {
            (r, c): Evidence(
                tuple(zip(xs[r][c], ys[r][c], strict=True)),
                tuple(tints[r][c]),
                ratios[r][c],
                methods[r][c],
                confidence[r][c],
            )
            for r, c in np.ndindex(self.ratios.shape)
        }


def second_opinion(picture: Picture, window: Window, taken: Flags) -> Opinion:
    """The background is the usual look of the cells that the network holds to be empty."""
    sampled = samples(picture, window)
    tints, ratios = np.median(sampled, axis=2), np.ones(taken.shape, np.float32)
    contrasts, least_filled = np.full_like(ratios, 255), int((1 - FILLED) * sampled.shape[2])
    r, c = np.indices(taken.shape)
    chequers, boxes = (r + c) % 2 == 0, (r // 3 + c // 3) % 2 == 0  # a floor may have two tones
    for tone in np.ones_like(taken), chequers, ~chequers, boxes, ~boxes:
        if len(empty := sampled[tone & ~taken]) >= (1 if tone.all() else 4):
            usual = np.sort(empty, axis=0)[len(empty) // 2]
            noise = np.percentile(np.abs(empty - usual).max(-1), 80) if len(empty) > 8 else np.inf
            least = min(FAINT + 3 * noise, DIFFERENT)
            levels = np.abs(sampled[tone] - usual).max(-1)
            ratios[tone] = np.minimum(ratios[tone], (levels > least).mean(-1))
            contrasts[tone] = np.minimum(contrasts[tone], np.sort(levels)[:, least_filled])
    points = cone(tints)
    apart = squared_distances(points, points)
    np.fill_diagonal(apart, np.inf)
    nearest = taken.ravel()[apart.argmin(1)].reshape(taken.shape)
    return Opinion(window, tints, ratios, contrasts, (ratios >= FILLED) == taken, nearest == taken)
