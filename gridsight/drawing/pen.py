"""Strokes, tints and labels that stay legible on any screenshot: each has a dark casing."""

from collections.abc import Collection
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from gridsight.art.brush import RGB
from gridsight.engine.grid import Cell
from gridsight.vision.geometry import Lattice, Point
from gridsight.vision.picture import Pixels

DARK: RGB = (14, 16, 28)
WHITE: RGB = (255, 255, 255)
SHIFT = 4  # OpenCV takes coordinates with this many fractional bits
OVERSAMPLING = 2
FINE = 40  # outlines are traced at this many dots a cell
Path = NDArray[np.float64]


def fixed(points: ArrayLike) -> NDArray[np.int32]:
    return np.asarray(np.round((np.asarray(points) - 0.5) * 2**SHIFT), np.int32)


def outlines(lattice: Lattice, cells: Collection[Cell], inset: float) -> list[Path]:
    """The borders of some cells, holes included, `inset` of a cell inside their edges."""
    corner = np.min(list(cells), axis=0) - 1
    rows, columns = (np.array(list(cells)) - corner).T
    mask = np.zeros((rows.max() + 2, columns.max() + 2), np.uint8)
    mask[rows, columns] = 1
    reach = 2 * max(1, round(inset * FINE)) + 1
    dots = cv2.erode(mask.repeat(FINE, 0).repeat(FINE, 1), np.ones((reach, reach), np.uint8))
    contours, _ = cv2.findContours(dots, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    places = [(contour.reshape(-1, 2)[:, ::-1] + 0.5) / FINE + corner for contour in contours]
    return [lattice.points(place[:, 0], place[:, 1]) for place in places]


def stroke(
    pixels: Pixels, paths: list[Path], colour: RGB, width: float, closed: bool = True
) -> None:
    lines = [fixed(path) for path in paths]
    for ink, thickness in ((DARK, width * 1.5 + 2), (colour, width)):
        cv2.polylines(pixels, lines, closed, ink, max(1, round(thickness)), cv2.LINE_AA, SHIFT)


def dashes(paths: list[Path], period: float) -> list[Path]:
    found = []
    for path in paths:
        for start, end in pairwise([*path, path[0]]):
            count = round(float(np.hypot(*(end - start))) / period)
            shares = [(np.array([[0.25], [0.75]]) + i) / count for i in range(count)]
            found += [start + (end - start) * share for share in shares]
    return found


def tint(pixels: Pixels, paths: list[Path], colour: RGB, strength: float) -> None:
    x, y, width, height = cv2.boundingRect(np.concatenate(paths).astype(np.float32).clip(0))
    area = pixels[y : y + height + 1, x : x + width + 1]
    if area.size:
        painted = area.copy()
        cv2.fillPoly(painted, [fixed(path - (x, y)) for path in paths], colour, cv2.LINE_8, SHIFT)
        area[:] = cv2.addWeighted(painted, strength, area, 1 - strength, 0)


def disc(pixels: Pixels, centre: Point, radius: float, colour: RGB) -> None:
    x, y = fixed(centre).tolist()
    cv2.circle(pixels, (x, y), round(radius * 2**SHIFT), colour, -1, cv2.LINE_AA, SHIFT)


@lru_cache(maxsize=512)
def lettering(text: str, height: int) -> Pixels:
    """The text as a mask, in the page's typeface. Drawn large and reduced, it is spaced evenly."""
    font = typeface("Bold" if len(text) < 3 else "Semibold", OVERSAMPLING * max(6, height))
    left, top, right, bottom = map(int, font.getbbox(text))
    mask = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font)
    return np.asarray(mask.reduce(OVERSAMPLING))


@lru_cache(maxsize=32)
def typeface(weight: str, size: int) -> ImageFont.FreeTypeFont:
    file = files("font_source_sans_pro") / "files" / f"SourceSansPro-{weight}.otf"
    return ImageFont.truetype(str(file), size)


def write(pixels: Pixels, centre: Point, mask: Pixels, colour: RGB) -> None:
    height, width = mask.shape
    x, y = round(centre[0] - width / 2), round(centre[1] - height / 2)
    area = pixels[max(0, y) : max(0, y + height), max(0, x) : max(0, x + width)]
    alpha = mask[max(0, -y) :, max(0, -x) :][: area.shape[0], : area.shape[1], None] / 255
    area[:] = area * (1 - alpha) + np.array(colour) * alpha


def label(pixels: Pixels, centre: Point, text: str, height: float, ink: RGB, paper: RGB) -> None:
    """Text on a pill `height` tall with a rim of its ink, kept inside the picture."""
    share = 0.92 if len(text) < 3 else 0.72
    mask = lettering(text, round(share * height))
    if mask.shape[1] + height > pixels.shape[1]:
        height *= pixels.shape[1] / (mask.shape[1] + 1.2 * height)
        mask = lettering(text, round(share * height))
    half, radius = max(0.0, mask.shape[1] / 2 - 0.28 * height), height / 2 + 1
    x = min(max(centre[0], half + radius), pixels.shape[1] - half - radius)
    y = min(max(centre[1], radius), pixels.shape[0] - radius)
    ends = [fixed([(x - half, y), (x + half + 0.1, y)])]
    for colour, thickness in ((ink, height), (paper, height - max(2, 0.14 * height))):
        cv2.polylines(pixels, ends, False, colour, max(1, round(thickness)), cv2.LINE_AA, SHIFT)
    write(pixels, (x, y), mask, ink)
