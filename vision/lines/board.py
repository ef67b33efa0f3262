"""Finding the board among the grids that a picture offers, and how much it is like this game's."""

from collections.abc import Iterator

import numpy as np

from engine.errors import NoBoard
from engine.limits import BOARDS
from vision.geometry import Box, Lattice
from vision.lattice import Found, find_lattices, fitted, frames
from vision.lines.floor import Floor, floor_of
from vision.picture import Picture
from vision.reading import Hint

USUAL = (9, 9)
(SMALLEST, _), (LARGEST, _) = BOARDS["lines"]
CLEAR = 1.0  # a grid with this score, a frame and no more rulings beyond it needs no rivals
OBLONG = 1.7  # DOS screens stretch a cell by 1.4


def allowed(lattice: Lattice) -> bool:
    x0, y0, x1, y1 = lattice.box
    shape = (x1 - x0) * lattice.rows / max(1, (y1 - y0) * lattice.columns)
    sized = min(lattice.size) >= SMALLEST and max(lattice.size) <= LARGEST
    return sized and 1 / OBLONG < shape < OBLONG and lattice.pitch >= 6


def trimmed(picture: Picture, found: Found) -> Iterator[Found]:
    """The grid a little shorter or longer: a queue beside the board can pass for part of it."""
    lattice = found.lattice
    rows, columns = lattice.size
    for cut in (1, 2, -1):
        for top, left, tall, wide in (
            *((start, 0, rows - cut, columns) for start in (0, cut)),
            *((0, start, rows, columns - cut) for start in (0, cut)),
        ):
            window = lattice.window(top, left, tall, wide)
            if allowed(window) and (tall == wide or cut == 1):
                yield fitted(picture, window)


def in_box(picture: Picture, box: Box, size: tuple[int, int] | None) -> Iterator[Found]:
    shape = (box[2] - box[0]) / (box[3] - box[1])
    counts = range(SMALLEST, LARGEST + 1)
    sizes = {(n, n) for n in counts} | {(n, round(n * shape)) for n in counts}
    for rows, columns in [size] if size else sorted(sizes):
        rough = Lattice.in_box(box, rows, columns)
        if size or allowed(rough):
            found = fitted(picture, rough)
            yield found
            if found.ruled < 0.3:  # with no rulings to go by, the box may be better as it is
                yield Found(rough, found.ruled, found.framed, found.continued)


def unruled(picture: Picture, size: tuple[int, int]) -> Iterator[Found]:
    """Outlines of the board's shape, for a floor on which no cells are drawn."""
    lattices = (Lattice.in_box(box, *size) for box in frames(picture)[:12])
    for lattice in lattices:
        x0, y0, x1, y1 = lattice.box
        if 0.95 < (x1 - x0) * size[0] / max(1, (y1 - y0) * size[1]) < 1.05:
            yield Found(lattice, 0, 1, 0)


def candidates(picture: Picture, hint: Hint) -> list[Found]:
    if hint.box:
        return list(in_box(picture, hint.box, hint.size))
    found = list(find_lattices(picture, hint.size)[:2])
    if not hint.size:
        first = found[0] if found else None
        if first and first.score > CLEAR and first.lattice.rows == first.lattice.columns:
            return [first]
        if first and first.ruled > 0.3:
            found += trimmed(picture, first)
        found += find_lattices(picture, USUAL)[:1]
    if all(one.ruled < 0.3 for one in found):
        found += unruled(picture, hint.size or USUAL)
    return [one for one in found if allowed(one.lattice)]


def prior(found: Found) -> float:
    size = found.lattice.size
    return found.score + 0.08 * (size[0] == size[1]) + 0.1 * (size == USUAL)


def disorder(floor: Floor) -> float:
    """The things that are no proper ball, for each thing on the board."""
    odd = int((~floor.orderly).sum())
    return odd / (odd + int((floor.orderly & floor.balls).sum()) + 1)


def find_board(picture: Picture, hint: Hint) -> tuple[Found, Floor]:
    ranked = sorted(
        (c for c in candidates(picture, hint) if allowed(c.lattice) or hint.box), key=prior
    )
    rivals = [one for one in ranked[-3:] if prior(one) > prior(ranked[-1]) - 0.35]
    floors = [(one, floor_of(picture, one.lattice)) for one in rivals]
    floors = [(one, floor) for one, floor in floors if hint.box or floor.balls.sum() >= 2]
    if floors:
        found, floor = max(floors, key=lambda pair: prior(pair[0]) - disorder(pair[1]))
        if hint.box or disorder(floor) < 0.45:
            return found, floor
    raise NoBoard(
        "no Color Lines board was found: send a screenshot that shows the whole grid and its "
        "balls, or mark the grid (--box, --size)"
    )


def fit(found: Found, floor: Floor, colours: int) -> float:
    """Only here do small solid things of several colours hang anywhere on an otherwise bare grid."""
    balls = floor.balls.reshape(floor.lattice.size)
    hanging = int((balls[:-1] & ~balls[1:]).any(axis=0).sum())  # columns; falling tiles leave one
    things = floor.things[floor.balls]
    if hanging < 2 or colours < 2 or np.median(things.solidity) < 0.75 or disorder(floor) > 0.3:
        return 0.2
    if floor.tiled or floor.ball_area > 0.72 or np.median(things.roundness) < 0.93:
        return 0.45 if floor.lattice.size == (8, 8) or floor.tiled else 0.8
    return 0.95 if found.score > 0.5 and disorder(floor) < 0.15 else 0.7
