"""Finding a grid of any rows × columns in a picture, with no calibration.

Edges repeat at the cells' pitch (pitch.py); the pitch gives the lines and the grid's extent
(tiling.py); an outline stands in where no cells show (outlines.py); each proposal is fitted and
judged close up (fitting.py). A photo is straightened first (perspective.py).
"""

from collections.abc import Iterator

from vision.geometry import Box, Lattice
from vision.lattice.edges import View, plain_view
from vision.lattice.fitting import Found, fitted
from vision.lattice.outlines import rectangles
from vision.lattice.perspective import straightened_view
from vision.lattice.pitch import likely_pitches
from vision.lattice.tiling import Tiling, tiling
from vision.picture import Picture

__all__ = ["Found", "find_lattices", "fitted", "frames", "pitches", "snapped"]

Size = tuple[int, int]  # rows, columns
BEYOND_DOUBT = 0.85  # a score that ends the search
WINDOWS_TRIED = 3
OUTLINES_TRIED = 4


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


def tilings(picture: Picture, view: View) -> list[Tiling]:
    return [tiling(view, pitch) for pitch in picture.once(view_pitches, view)]


def of_any_size(picture: Picture) -> tuple[Found, ...]:
    weighed = []
    for view in views(picture):
        for rank, lines in enumerate(picture.once(tilings, view)):
            weight, window = lines.extent()
            weight /= 1 + rank
            if min(window[2:]) >= 2 and max(window[2:]) <= 48:
                weighed.append((weight, view.lattice(lines.box(window), *window[2:])))
    weighed.sort(key=lambda pair: -pair[0])
    return tuple(fitted(picture, rough) for _, rough in weighed[:WINDOWS_TRIED])


def of_size(picture: Picture, size: Size) -> tuple[Found, ...]:
    found: list[Found] = []
    for rough in proposals(picture, size):
        if not any(same_place(rough, other.lattice) for other in found):
            found.append(fitted(picture, rough))
            if found[-1].score >= BEYOND_DOUBT:
                break
    return tuple(sorted(found, key=lambda one: -one.score))


def proposals(picture: Picture, size: Size) -> Iterator[Lattice]:
    rows, columns = size
    for view in views(picture):
        windows = [
            (seen, lines.box(window))
            for lines in picture.once(tilings, view)
            for seen, window in lines.best_windows(rows, columns)
        ]
        for _, box in sorted(windows, reverse=True)[:WINDOWS_TRIED]:
            yield view.lattice(box, rows, columns)
        outlines = [
            (x0, y0, x1, y1)
            for x0, y0, x1, y1 in rectangles(view)
            if 0.88 < (x1 - x0) / columns / ((y1 - y0) / rows) < 1.14
        ]
        for box in outlines[:OUTLINES_TRIED]:
            yield view.lattice(box, rows, columns)


def same_place(a: Lattice, b: Lattice) -> bool:
    gaps = (
        abs(u - v)
        for p, q in zip(a.corners, b.corners, strict=True)
        for u, v in zip(p, q, strict=True)
    )
    return max(gaps) < 0.15 * a.pitch
