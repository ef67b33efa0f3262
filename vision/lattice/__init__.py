"""Finding a grid of any rows × columns in a picture, with no calibration.

Edges repeat at the cells' pitch (pitch.py); the pitch gives the lines and the grid's extent
(tiling.py); an outline stands in where no cells show (outlines.py); each proposal is fitted and
judged close up (fitting.py). A photo is straightened first (perspective.py).
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from gridsight.vision.geometry import Box, Lattice
from gridsight.vision.lattice.edges import GLANCE_PIXELS, View, plain_view
from gridsight.vision.lattice.fitting import Found, fitted, untwisted
from gridsight.vision.lattice.outlines import Rectangle, rectangles
from gridsight.vision.lattice.perspective import is_straight, straightened_view
from gridsight.vision.lattice.pitch import likely_pitches
from gridsight.vision.lattice.tiling import Tiling, tiling
from gridsight.vision.lattice.windows import colourful_part, cut_out
from gridsight.vision.picture import Picture

__all__ = [
    "Found",
    "at_pitch",
    "find_lattices",
    "fitted",
    "frames",
    "in_window",
    "pitches",
    "snapped",
]

Size = tuple[int, int]  # rows, columns
BEYOND_DOUBT = 0.85  # a score that ends the search
PROMISING = 0.5  # the share of its sides that show, for a window to be fitted at once
WINDOWS_TRIED = 3
OUTLINES_TRIED = 5
MANY_LINES = 36  # a page of text beside the game makes some 25 of its own
ICON = 0.17  # of the picture's shorter side: a smaller grid may be an icon beside the board
SLIDES = 3  # steps that a window may take toward where the grid goes on


def find_lattices(picture: Picture, size: Size | None = None) -> tuple[Found, ...]:
    """The likely grids, best first. With no size, each spans the tiles or rulings that show."""
    return picture.once(of_any_size) if size is None else picture.once(of_size, size)


def snapped(picture: Picture, rough: Lattice) -> Lattice:
    """A lattice that is up to half a cell off, as a finger marks it, pulled onto the grid."""
    return fitted(picture, rough).lattice


def pitches(picture: Picture) -> list[tuple[float, float]]:
    """Likely widths and heights of a cell, in the picture's pixels, best first."""
    view = picture.once(plain_view)
    x, y, _ = view.matrix.diagonal().tolist()
    return [(x * width, y * height) for width, height in picture.once(view_pitches, view)]


def at_pitch(picture: Picture, width: float, height: float) -> Lattice | None:
    """The grid of cells of this size, in the picture's pixels, that spans most tiles."""
    view = picture.once(plain_view)
    x, y, _ = view.matrix.diagonal().tolist()
    lines = picture.once(tiling_of, view, (width / x, height / y))
    _, window = lines.extent()
    return view.lattice(lines.box(window), *window[2:]) if min(window[2:]) >= 2 else None


def in_window(picture: Picture) -> tuple[Lattice, ...]:
    """The likeliest grid in a desktop's most colourful window, if there is such a window."""
    if not (box := colourful_part(picture)):
        return ()
    part, back = cut_out(picture, box)
    return tuple(back(found.lattice) for found in find_lattices(part)[:1])


def frames(picture: Picture) -> list[Box]:
    """Outlined rectangles, the clearest and largest first. The picture's border can be a side."""
    view = picture.once(plain_view)
    return [view.lattice(box, 1, 1).box for box in rectangles(view)[:100]]


def views(picture: Picture) -> Iterator[View]:
    if straightened := picture.once(straightened_view):
        yield straightened
    yield picture.once(plain_view)


def view_pitches(_: Picture, view: View) -> list[tuple[float, float]]:
    return likely_pitches(view)


def tiling_of(_: Picture, view: View, pitch: tuple[float, float]) -> Tiling:
    return tiling(view, pitch)


def of_any_size(picture: Picture) -> tuple[Found, ...]:
    weighed = []
    for view in views(picture):
        for rank, pitch in enumerate(picture.once(view_pitches, view)):
            lines = picture.once(tiling_of, view, pitch)
            weight, window = lines.extent()
            weight /= 1 + rank
            if min(window[2:]) >= 2 and max(window[2:]) <= 48:
                weighed.append((weight, view.lattice(lines.box(window), *window[2:])))
    weighed.sort(key=lambda pair: -pair[0])
    return tuple(fitted(picture, rough) for _, rough in weighed[:WINDOWS_TRIED])


def freed(picture: Picture, found: Found) -> Found:
    """The better of a fit and the same with its corners set free."""
    if min(found.lattice.rows, found.lattice.columns) < 4:
        return found
    return max(found, fitted(picture, untwisted(picture, found.lattice)), key=lambda f: f.score)


def is_screenshot(picture: Picture) -> bool:
    return is_straight(picture.once(plain_view, GLANCE_PIXELS))


def at_a_glance(picture: Picture, size: Size) -> Iterator[Lattice]:
    """A large, straight grid shows in a thumbnail, at a third of the cost."""
    view = picture.once(plain_view, GLANCE_PIXELS)
    for pitch in picture.once(view_pitches, view)[:1]:
        lines = picture.once(tiling_of, view, pitch)
        for seen, window in lines.best_windows(*size)[:1]:
            if seen > PROMISING / 2:
                yield view.lattice(lines.box(window), *size)


def of_size(picture: Picture, size: Size) -> tuple[Found, ...]:
    tried: list[Lattice] = []
    found: list[Found] = []
    for rough, outline in proposals(picture, size):
        for _ in range(1 + SLIDES):
            if settled(picture, found) or any(same_place(rough, other, 0.15) for other in tried):
                break
            found.append(last := fitted(picture, rough, outline))
            tried += [rough, last.lattice]
            if last.ruled > 0.15 and last.continued > 0.4:
                rough = last.lattice.window(*last.onward, *size)
        if settled(picture, found):
            break
    found.sort(key=lambda one: -one.score)
    if found and not picture.once(is_screenshot):
        found[0] = freed(picture, found[0])
    return tuple(
        one
        for i, one in enumerate(found)
        if not any(same_place(one.lattice, better.lattice, 0.4) for better in found[:i])
    )


def settled(picture: Picture, found: list[Found]) -> bool:
    """Is one fit beyond doubt, or do two lie within a clear grid of a larger size?"""
    least = ICON * min(picture.width, picture.height)
    found = [one for one in found if one.lattice.pitch * one.lattice.rows > least]
    within = sum(one.ruled > 0.65 and min(one.continued, one.framed) > 0.85 for one in found)
    return within > 1 or any(one.score >= BEYOND_DOUBT for one in found)


def proposals(picture: Picture, size: Size) -> Iterator[tuple[Lattice, bool]]:
    """Rough lattices, and whether each is an outline. The cheapest and likeliest come first."""
    if picture.once(is_screenshot):
        yield from ((rough, False) for rough in at_a_glance(picture, size))
    for view in views(picture):
        windows: list[tuple[float, Rectangle]] = []
        for pitch in picture.once(view_pitches, view):
            lines = picture.once(tiling_of, view, pitch)
            here = [(seen, lines.box(window)) for seen, window in lines.best_windows(*size)]
            if here and here[0][0] > PROMISING:
                yield view.lattice(here[0][1], *size), False
            windows += here
        for _, box in sorted(windows, reverse=True)[:WINDOWS_TRIED]:
            yield view.lattice(box, *size), False
        for box in islice(distinct_outlines(view, size), OUTLINES_TRIED):
            yield view.lattice(box, *size), True


def distinct_outlines(view: View, size: Size) -> Iterator[Rectangle]:
    """Those that make about square cells. A frame's inner and outer edge count as one."""
    boxes = np.array(rectangles(view, MANY_LINES, size[1] / size[0])).reshape(-1, 4)
    cells = (boxes[:, 2:] - boxes[:, :2]) / size[::-1]
    left = np.ones(len(boxes), bool)
    while left.any():
        first = left.argmax()
        alike = left & (np.abs(boxes - boxes[first]).max(1) < 0.4 * cells[first, 0])
        x0, y0, x1, y1 = boxes[alike][cells[alike].sum(1).argmin()].tolist()
        yield x0, y0, x1, y1
        left &= ~alike


def same_place(a: Lattice, b: Lattice, cells: float) -> bool:
    return bool(np.abs(np.subtract(a.corners, b.corners)).max() < cells * a.pitch)
