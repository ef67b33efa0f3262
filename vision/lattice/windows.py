"""A game's window on a desktop, which is lost in the finder's small copy of the whole."""

from collections.abc import Callable

import cv2
import numpy as np

from gridsight.vision.geometry import Box, Lattice
from gridsight.vision.lattice.edges import plain_view
from gridsight.vision.picture import Picture


def colourful_part(picture: Picture) -> Box | None:
    """Round the largest patch of changing colours, if that is a small part of a large picture."""
    view = picture.once(plain_view)
    scale = float(view.matrix[0, 0])
    if scale < 1.5:
        return None
    red, green, blue = cv2.split(view.pixels)
    chroma = cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))
    steps = cv2.morphologyEx(chroma, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    dense = cv2.blur((steps > 25).view(np.uint8) * np.uint8(255), (15, 15)) > 75
    count, _, stats, _ = cv2.connectedComponentsWithStats(dense.view(np.uint8))
    if count < 2:
        return None
    x, y, width, height, _ = (scale * stats[1 + stats[1:, -1].argmax()]).tolist()
    if min(width, height) < 100 or width * height > 0.2 * picture.width * picture.height:
        return None
    margin = 0.1 * max(width, height)
    return (
        round(x - margin),
        round(y - margin),
        round(x + width + margin),
        round(y + height + margin),
    )


def cut_out(picture: Picture, box: Box) -> tuple[Picture, Callable[[Lattice], Lattice]]:
    """A part of the picture, and the way back for a lattice that is found in it."""
    x0, y0 = max(box[0], 0), max(box[1], 0)

    def back(lattice: Lattice) -> Lattice:
        a, b, c, d = ((x + x0, y + y0) for x, y in lattice.corners)
        return Lattice(*lattice.size, (a, b, c, d))

    return Picture(np.ascontiguousarray(picture.pixels[y0 : box[3], x0 : box[2]])), back
