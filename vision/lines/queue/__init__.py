"""Finding the queue, wherever it is drawn beside the board."""

import numpy as np

from gridsight.vision.lines.floor import Floor
from gridsight.vision.lines.palette import Palette
from gridsight.vision.lines.queue.blobs import blobs
from gridsight.vision.lines.queue.copies import copies
from gridsight.vision.lines.queue.rows import RowFinder
from gridsight.vision.lines.queue.surroundings import SCALE, Queue, surroundings
from gridsight.vision.picture import Picture

__all__ = ["Queue", "find_queue"]

CONVINCING = 0.6  # a row's weight


def find_queue(picture: Picture, floor: Floor, palette: Palette) -> tuple[Queue | None, bool]:
    """The queue if it is found, and whether it, or some of it, may have been missed."""
    around, balls = surroundings(picture, floor), floor.things[floor.balls]
    if not palette.examples:
        return None, True
    width = 2 * SCALE * float(np.median(balls.radii))
    finder, places = RowFinder(around, palette, not balls.all_round, width), blobs(around)
    seen = finder.likeness(around.things(places), places, places[:, 2])
    best = max(
        finder.rows(places[seen.ball], seen.known[seen.ball]),
        key=lambda row: row.weight,
        default=None,
    )
    best = best if best and best.weight > CONVINCING else None
    if finder.figures and (not best or len(best.things) < 3):
        copied = copies(around, balls[palette.examples])
        best = copied if copied and (not best or len(copied.things) > len(best.things)) else best
    large = places[:, 2] > 0.35 * SCALE
    hints = (2 * seen.known + seen.gaudy)[large].sum()
    return best, bool(finder.figures or (hints >= 2 and not best))
