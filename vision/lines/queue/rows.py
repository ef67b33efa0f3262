"""The queue as a short, even row or column of things that are like the board's balls.

Two equal blobs give a place and a spacing. Every slot along that line is then looked at, so that a
ball which gave no blob is not left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gridsight.vision.cells import Floats, median
from gridsight.vision.lines.palette import SAME, Palette
from gridsight.vision.lines.queue.surroundings import LONGEST, OUTSIDE, SCALE, Queue, Surroundings
from gridsight.vision.lines.specials import kinds
from gridsight.vision.lines.things import RADIUS, Flags, Things, largest

LIGHTS = (38, 80, 130)  # the hues of a title bar's three buttons, in degrees of Lab
MOST_LINES = 12
CELL_STEPS = np.array([(SCALE, 0, 0), (0, SCALE, 0)], np.float32)
SLOTS = np.arange(-LONGEST + 1, LONGEST + 1, dtype=np.float32)[:, None]
FIRST = LONGEST - 1  # the slot of the pair's first blob


class Likeness(NamedTuple):
    ball: Flags  # it could be a ball
    known: Flags  # and has a colour of the board
    gaudy: Flags  # it is a colourful lump of about the right size, whatever its shape


def spacings(places: Floats, known: Flags) -> list[tuple[Floats, Floats]]:
    """A first place and a step for each pair of equal blobs in a row or a column, best first."""
    found = []
    for i, j in combinations(np.argsort(places[:, 0] + places[:, 1]).tolist(), 2):
        (x, y, one), (right, below, other) = places[i].tolist(), places[j].tolist()
        width, (across, along) = (one + other) / 2, sorted((abs(right - x), abs(below - y)))
        if abs(one - other) < 0.3 * width and across < 0.2 * width and 0.95 < along / width < 6:
            rank = -int(known[i]) - int(known[j]), along / width**2
            found.append((rank, (x, y, width), (right - x, below - y, 0)))
    return [(np.array(first, "f4"), np.array(step, "f4")) for _, first, step in sorted(found)]


def window_lights(looks: Floats) -> bool:
    """Red, yellow and green as a title bar has them, or two of those."""
    hues = np.degrees(np.arctan2(looks[:, 2, 2], looks[:, 2, 1])) % 360
    rows = (LIGHTS, LIGHTS[:2], LIGHTS[1:])
    return any(len(row) == len(hues) and (np.abs(hues - row) < 17).all() for row in rows)


def run_through(seen: Likeness) -> slice:
    """The slots of the balls that are in a row with the pair."""
    ball = seen.ball | seen.gaudy & np.roll(seen.ball, 1) & np.roll(seen.ball, -1)
    start = end = FIRST
    while start and ball[start - 1]:
        start -= 1
    while end < len(SLOTS) and ball[end]:
        end += 1
    if end == FIRST or end - start < 2:
        return slice(0, 0)
    if end - start > 2:
        return slice(start, end)
    # Most queues have three balls, and the third may be of an odd shape.
    return slice(start, end + 1) if seen.gaudy[end] else slice(start - seen.gaudy[start - 1], end)


@dataclass(frozen=True, eq=False)
class RowFinder:
    around: Surroundings
    palette: Palette
    figures: bool  # the board's balls are not all round
    width: float  # of those, as a place has it

    def likeness(self, things: Things, places: Floats, width: float | Floats) -> Likeness:
        far = self.palette.apart(things.looks, things.floors, blur=0.1).min(axis=1, initial=99)
        life_size = np.abs(places[:, 2] / self.width - 1) < 0.2
        known = (far < SAME) | (kinds(things) != "") & life_size
        restless = median(largest(things.patches[:, OUTSIDE] - things.floors[:, None]), 1)
        alone = restless < 0.35 * median(things.contrast[:, RADIUS < 0.3], 1) + 6
        off, areas = np.hypot(*things.centres.T), things.areas
        lump = alone & (areas > 0.2) & (areas < 0.66) & (off < 0.13) & self.around.off_board(places)
        lump &= np.abs(places[:, 2] / width - 1) < 0.3
        colourful = things.chroma > 20
        gaudy = colourful & lump & (things.solidity > 0.75) & (things.roundness > 0.75)
        round_ = things.roundness > np.where(known, 0.9, np.where(colourful, 0.93, 0.95))
        round_ &= (areas > 0.3) & (off < 0.09) & (things.solidity > np.where(known, 0.6, 0.85))
        figure = gaudy | known & (things.roundness > 0.7) & (things.solidity > 0.6)
        ball = lump & (round_ | figure & (self.figures | life_size))
        return Likeness(ball, ball & known, gaudy)

    def weight(self, looks: Floats, places: Floats, known: Flags, gaudy: Flags) -> float:
        # A ball of an unseen colour is the less likely, the more colours the board has.
        unseen = np.interp(self.palette.seen_on_board, (3, 6, 7), (0.55, 0.1, -0.2))
        away = float(self.around.away(places.mean(axis=0)))
        lights = window_lights(looks) and places[0, 2] < 0.45 * SCALE and away > 1.2
        balls = float((np.where(known, 1, unseen) - 0.5 * ~gaudy).sum())
        specks = not known.any() and places[0, 2] < 0.3 * SCALE  # such as the holes in letters
        return balls + 0.6 * (len(places) == 3) - 0.08 * away - 4 * (lights or specks)

    def rows(self, places: Floats, known: Flags) -> Iterator[Queue]:
        """The rows through pairs of these places."""
        lines = spacings(places, known)[:MOST_LINES]
        lines += [
            (first, step * np.float32(0.5)) for first, step in lines if step.max() > 1.9 * first[2]
        ]
        alone = places[np.abs(places[:, 2] / self.width - 1) < 0.2][:3]  # perhaps on cells
        lines += [(first, step) for first in alone for step in CELL_STEPS]
        done = np.zeros((0, 3), np.float32)
        for first, step in lines:
            pair = np.stack([first, first + step])
            if (np.abs(pair[:, None] - done).max(axis=2) < 0.2 * first[2]).any(axis=1).all():
                continue
            slots = first + SLOTS * step
            focused = self.around.focused(slots)
            things = self.around.things(focused)
            seen = self.likeness(things, focused, first[2])
            run = np.arange(len(slots))[run_through(seen)]
            if 2 <= len(run) <= LONGEST:
                done = np.concatenate([done, slots[run] if len(run) > 2 else done[:0]])
                weight = self.weight(
                    things.looks[run], slots[run], seen.known[run], seen.gaudy[run]
                )
                yield self.around.queue(things[run], slots[run], weight)
