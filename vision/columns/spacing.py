"""From a well's walls to its rows and columns.

Upright edges crowd at the lines between columns, and level ones at the lines between rows, even
where none is ruled. A few tiles say little, so what wells are usually like counts too.
"""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridsight.engine.limits import BOARDS
from gridsight.vision.cells import Floats, flattened
from gridsight.vision.columns.wells import Rectangle
from gridsight.vision.geometry import Lattice
from gridsight.vision.lattice.edges import Reals, View, largest_channel
from gridsight.vision.picture import Picture, Pixels

(FEWEST_ROWS, FEWEST_COLUMNS), (MOST_ROWS, MOST_COLUMNS) = BOARDS["columns"]
SIDE = 20  # the close-up is six of these wide
HALF_STEP = 24  # grey levels: tiles' outlines count fully, and a dimmed picture hardly
SPECTRUM = 8192
PLENTY = 400  # pixels of edge on the lines: those of about ten tiles
# What a size is worth beside the edges, whose best fit counts 1 on each axis.
USUAL_COLUMNS = {6: 0.3, 7: 0.15, 8: 0.1, 5: 0.05, 10: 0.05}
USUAL_ROWS = {13: 0.15, 12: 0.07, 14: 0.05, 15: 0.05, 16: 0.05, 18: 0.07, 20: 0.05}
GIVEN = 0.6  # for the rows that the user gives: the well's top may not show
SQUARE = 0.25
SIZES = 3  # kept for each box


@dataclass(frozen=True)
class Spacing:
    lattice: Lattice
    score: float
    whole: bool  # its rows fill the box, as they do where the well's top shows


def close_up(picture: Picture, view: View, box: Rectangle) -> Pixels:
    rows = max(1, round(6 * (box[3] - box[1]) / (box[2] - box[0])))
    return flattened(picture, view.lattice(box, rows, 6), SIDE)


def slopes(pixels: Pixels) -> tuple[Floats, Floats]:
    """How strongly each pixel lies on an upright edge, and on a level one, from 0 to 1."""
    wide = cv2.copyMakeBorder(cv2.GaussianBlur(pixels, (3, 3), 0), 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    dx, dy = (
        largest_channel(cast(Pixels, cv2.absdiff(a, b))).astype(np.float32)
        for a, b in ((wide[1:-1, 2:], wide[1:-1, :-2]), (wide[2:, 1:-1], wide[:-2, 1:-1]))
    )
    both = np.maximum(dx, dy) + np.float32(HALF_STEP)
    return dx / both, dy / both


def wall_at(edge: Floats, margin: float) -> float:
    """The innermost clear edge within `margin` of where a wall was thought to be."""
    near = edge[: int(2 * margin) + 2]
    crests = np.flatnonzero((near[1:-1] >= near[:-2]) & (near[1:-1] >= near[2:])) + 1
    clear = crests[near[crests] > max(0.12, 0.7 * near.max())]
    return float(clear[-1]) + 0.5 if len(clear) else margin


def tightened(picture: Picture, view: View, box: Rectangle, slack: float) -> Rectangle:
    """The box with each side moved onto its wall, by up to `slack` pixels of the view."""
    x0, y0, x1, y1 = box[0] - slack, box[1] - slack, box[2] + slack, box[3] + slack
    upright, level = slopes(close_up(picture, view, (x0, y0, x1, y1)))
    across, down = upright.mean(0), level.mean(1)
    x, y = (x1 - x0) / len(across), (y1 - y0) / len(down)
    return (
        x0 + x * wall_at(across, slack / x),
        y0 + y * wall_at(down, slack / y),
        x1 - x * wall_at(across[::-1], slack / x),
        y1 - y * wall_at(down[::-1], slack / y),
    )


def centred(signal: Floats) -> Reals:
    """Without its usual level, and without the walls' own edges."""
    level = np.asarray(signal - np.median(signal), np.float64)
    level[:3] = level[-3:] = 0
    return level


def harmonics(signal: Reals, pitch: Reals) -> list[NDArray[np.complex128]]:
    """The signal's waves of one and of two crests a cell; the second counts less."""
    spectrum = np.fft.rfft(signal, SPECTRUM)
    places = (np.rint(SPECTRUM * n / pitch).astype(int).clip(0, SPECTRUM // 2) for n in (1, 2))
    return [weight * spectrum[at] for weight, at in zip((1, 0.35), places, strict=True)]


def combed(signal: Reals, pitch: Reals, start: Reals) -> Reals:
    """How much of the signal lies on lines of each pitch and start."""
    turn = np.exp(2j * np.pi * (start - 0.5) / pitch)
    first, second = harmonics(signal, pitch)
    return np.asarray((first * turn + second * turn * turn).real, np.float64)


def weighed(scores: Reals, pitch: Reals, least: float) -> Reals:
    """1 for the best. The more there is to see, the further the others fall behind."""
    weight = np.clip(scores.max() / PLENTY, least, 3)
    return np.asarray(1 - weight * (1 - relative(scores, pitch)), np.float64)


def in_the_air(upright: Floats) -> NDArray[np.bool_]:
    """The scan lines of the highest thing in the well, if it is no taller than a piece."""
    sides = (upright[:, 3:-3] ** 3).sum(1)
    solid = np.convolve(sides - np.quantile(sides, 0.15) > 0.7, np.ones(9), "same") > 0
    solid[:3] = solid[3]
    begun = np.maximum.accumulate(solid)
    first = begun & ~np.maximum.accumulate(begun & ~solid)
    return np.asarray(first & (first.sum() < 5 * SIDE) & ~first[-6])


def repeating(level: Floats, pitch: Reals) -> Reals:
    """How well level edges recur one and two rows on. A piece between two rows tells this too."""
    lines = np.ascontiguousarray((level * level - cv2.blur(level * level, (1, 15)))[3:-3, 3:-3].T)
    size = cv2.getOptimalDFTSize(2 * len(level))
    spectra = cv2.dft(np.pad(lines, ((0, 0), (0, size - lines.shape[1]))), flags=cv2.DFT_ROWS)
    power = cv2.mulSpectrums(spectra, spectra, cv2.DFT_ROWS, conjB=True).sum(0, keepdims=True)
    curve = cv2.idft(power)[0]
    return relative(np.interp([pitch, 2 * pitch], np.arange(size), curve).sum(0), pitch)


def relative(scores: Reals, pitch: Reals) -> Reals:
    """As a share of the best."""
    fair = scores.clip(0) * pitch**0.3  # thin lines fit half their pitch just as well
    return np.asarray(fair / (fair.max() + 1e-6), np.float64)


def choices(*ranges: ArrayLike) -> list[Reals]:
    return [np.asarray(axis, np.float64).ravel() for axis in np.meshgrid(*ranges, indexing="ij")]


def usual(counts: Reals, worth: dict[int, float]) -> Reals:
    return np.take([worth.get(count, 0.0) for count in range(MOST_ROWS + 1)], counts.astype(int))


def column_fits(signal: Reals, given: int | None) -> list[Reals]:
    """The likeliest divisions of the width: scores, columns, left and right margins in cells."""
    counts = [given] if given else range(FEWEST_COLUMNS, MOST_COLUMNS + 1)
    count, margin, shift = choices(counts, np.arange(-3, 13) / 24, np.arange(-2, 3) / 16)
    pitch = len(signal) / (count + 2 * margin)
    scores = weighed(combed(signal, pitch, (margin + shift) * pitch), pitch, 1)
    scores += usual(count, USUAL_COLUMNS)
    scores -= 0.2 * np.abs(margin) + 0.7 * (margin - 0.22).clip(0) + 0.8 * np.abs(shift)
    best = leaders(scores, 5, 40)
    return [x[best] for x in (scores, count, margin + shift, margin - shift)]


def row_fits(signal: Reals, upright: Floats, level: Floats, given: int | None) -> list[Reals]:
    """Likewise of the height, with the margins over and under the rows."""
    counts = range(FEWEST_ROWS, MOST_ROWS + 1)
    count, over, under = choices(counts, np.arange(-7, 9) / 14, np.arange(-3, 8) / 14)
    pitch = len(signal) / (count + over + under)
    piece = signal * in_the_air(upright)  # it may be between two rows
    apart = combed(signal - piece, pitch, over * pitch) + 0.85 * sum(
        map(np.abs, harmonics(piece, pitch))
    )
    lined = np.maximum(combed(signal, pitch, over * pitch), apart)
    scores = 0.5 * weighed(lined, pitch, 1) + 0.5 * repeating(level, pitch)
    scores += usual(count, {given: GIVEN} if given else USUAL_ROWS) - 0.5 * uneven(over, under)
    best = leaders(scores, 1, 900)
    return [x[best] for x in (scores, count, over, under)]


def leaders(scores: Reals, group: int, most: int) -> NDArray[np.intp]:
    """The best of each group of neighbours, and of those the `most` best."""
    each = scores.reshape(-1, group)
    best = each.argmax(1) + group * np.arange(len(each))
    return np.asarray(best[np.argsort(-scores[best])[:most]], np.intp)


def uneven(over: Reals, under: Reals) -> Reals:
    """How far the top margin is from none, or from the bottom one."""
    return np.asarray(np.minimum(np.abs(over - under), np.abs(over)), np.float64)


def spacings(
    picture: Picture, view: View, box: Rectangle, size: tuple[int, int] | None
) -> list[Spacing]:
    """The likeliest ways to divide the box into cells, each with another size."""
    upright, level = slopes(close_up(picture, view, box))
    lean = (upright - level)[2:-2, 2:-2]
    across, down = (centred(np.pad(sums, 2)) for sums in (lean.sum(0), -lean.sum(1)))
    wide, columns, left, right = (x[:, None] for x in column_fits(across, size and size[1]))
    tall, rows, over, under = row_fits(down, upright, level, size and size[0])
    x0, y0, x1, y1 = box
    width, height = (x1 - x0) / (columns + left + right), (y1 - y0) / (rows + over + under)
    stretch = np.abs(np.log(height) - np.log(width))
    scores = wide + tall + SQUARE * np.maximum(0, 1 - stretch / 0.03) - 0.4 * stretch
    scores -= 0.4 * np.minimum(np.abs(under - (left + right) / 2), np.abs(under) + 0.05)
    found = []
    for _ in range(SIZES):
        x, y = divmod(int(scores.argmax()), scores.shape[1])
        if np.isinf(scores[x, y]):
            break
        sides = x0 + left[x, 0] * width[x, 0], x1 - right[x, 0] * width[x, 0]
        cells = sides[0], y0 + over[y] * height[y], sides[1], y1 - under[y] * height[y]
        lattice = view.lattice(cells, int(rows[y]), int(columns[x, 0]))
        found.append(Spacing(lattice, float(scores[x, y]), bool(uneven(over, under)[y] < 0.25)))
        scores[(columns == columns[x]) & (rows == rows[y])] = -np.inf
    return found
