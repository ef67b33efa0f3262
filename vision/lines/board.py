"""Finding the board among the grids that a picture offers, and how much it is like this game's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gridsight.engine.errors import NoBoard
from gridsight.engine.limits import BOARDS
from gridsight.vision.geometry import Box, Lattice
from gridsight.vision.lattice import Found, find_lattices, fitted, frames
from gridsight.vision.lines.floor import Floor, extent, floor_of
from gridsight.vision.lines.things import Flags
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Hint

USUAL = (9, 9)
(SMALLEST, _), (LARGEST, _) = BOARDS["lines"]
CLEAR = 1.0  # a grid with this score, a frame and no more rulings beyond it needs no rivals
RIVALS = 5  # grids whose cells are looked at
OBLONG = 1.7  # DOS screens stretch a cell by 1.4


def allowed(lattice: Lattice) -> bool:
    x0, y0, x1, y1 = lattice.box
    shape = (x1 - x0) * lattice.rows / max(1, (y1 - y0) * lattice.columns)
    sized = min(lattice.size) >= SMALLEST and max(lattice.size) <= LARGEST
    return sized and 1 / OBLONG < shape < OBLONG and lattice.pitch >= 6


def grown(picture: Picture, found: Found) -> Iterator[Found]:
    """The grid with one more row or column, if its rulings go on."""
    (down, right), (rows, columns) = found.onward, found.lattice.size
    if found.continued >= 0.5:
        size = rows + abs(down), columns + abs(right)
        yield fitted(picture, found.lattice.window(min(down, 0), min(right, 0), *size))


def squared(found: Found) -> Iterator[Found]:
    """A grid of nearly square cells made square from either end: a frame can stretch it."""
    lattice = found.lattice
    (x0, y0, x1, y1), (rows, columns) = lattice.box, lattice.size
    side = min((x1 - x0) / columns, (y1 - y0) / rows)
    if 0.1 < max(x1 - x0 - columns * side, y1 - y0 - rows * side) / side < 1:
        for left, top in ((x0, y0), (x1 - columns * side, y1 - rows * side)):
            box = left, top, left + columns * side, top + rows * side
            yield replace(found, lattice=Lattice.in_box(box, rows, columns))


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
                yield replace(found, lattice=rough)


def unruled(picture: Picture, size: tuple[int, int]) -> list[Found]:
    """For a floor on which no cells are drawn: the innermost outlines of the board's shape."""
    shaped = [
        Lattice.in_box((x0, y0, x1, y1), *size)
        for x0, y0, x1, y1 in frames(picture)
        if 0.985 < (x1 - x0) * size[0] / max(1, (y1 - y0) * size[1]) < 1.015
    ]
    near = [lattice for lattice in shaped if lattice.pitch > 0.8 * shaped[0].pitch]
    return [
        replace(fitted(picture, lattice), lattice=lattice)
        for lattice in sorted(near, key=lambda one: one.pitch)[:2]
    ]


def candidates(picture: Picture, hint: Hint) -> Iterator[tuple[float, Found]]:
    """Grids that may be the board, each with its merit before the cells are looked at."""
    if hint.box:
        yield from ((merit(one), one) for one in in_box(picture, hint.box, hint.size))
        return
    found = list(find_lattices(picture, hint.size)[:2])
    if found and not hint.size:
        first = found[0]
        if first.score > CLEAR and first.continued < 0.5 and first.lattice.size == USUAL:
            yield merit(first), first
            return
        if first.ruled > 0.3 and max(first.lattice.size) <= LARGEST + 2:
            yield from resized(picture, first)
    if not hint.size and not (found and found[0].score > CLEAR):
        found += find_lattices(picture, USUAL)[:1]
    found += [square for one in found if one.ruled < 0.5 for square in squared(one)]
    if all(one.ruled < 0.25 for one in found):
        found += unruled(picture, hint.size or USUAL)
    yield from ((merit(one), one) for one in found if allowed(one.lattice))


def resized(picture: Picture, found: Found) -> Iterator[tuple[float, Found]]:
    """The grid over the cells that are alike: a queue beside the board can pass for part of it."""
    whole, lattice = extent(picture, found.lattice), found.lattice
    sound = found.framed > 0.9 and disorder(picture.once(floor_of, lattice)) < 0.06
    if whole.size != lattice.size and allowed(whole):
        other = fitted(picture, whole)
        if not sound or (other.framed > 0.9 and sum(whole.size) > sum(lattice.size)):
            found = other
    for one in (found, *grown(picture, found)):
        if allowed(one.lattice):
            yield merit(one) + 0.25 * (one.ruled > 0.5 and one.framed > 0.9), one


def merit(found: Found) -> float:
    size = found.lattice.size
    return found.score + 0.06 * (size[0] == size[1]) + 0.06 * (size == USUAL)


def disorder(floor: Floor) -> float:
    """The share of things that are no proper ball, plus that of cells of another floor."""
    odd = int((~floor.orderly).sum())
    return odd / (odd + int((floor.orderly & floor.balls).sum()) + 1) + float(floor.alien.mean())


def find_board(picture: Picture, hint: Hint) -> tuple[Found, Floor, bool]:
    """The grid, its cells, and whether it is certain."""
    ranked = sorted(candidates(picture, hint), key=lambda pair: -pair[0])
    rivals = {one.lattice: (worth, one) for worth, one in reversed(ranked[:RIVALS])}
    floors = [
        (worth - disorder(floor), one, floor)
        for worth, one in rivals.values()
        if worth > ranked[0][0] - 0.35
        if (floor := picture.once(floor_of, one.lattice)).balls.sum() >= 2 or hint.box
    ]
    if floors:
        best, found, floor = max(floors, key=lambda rival: rival[0])
        tied = any(
            w > best - 0.05 and one.lattice.size != found.lattice.size for w, one, _ in floors
        )
        if hint.box or disorder(floor) < 0.55:
            return found, floor, not tied and found.score > 0.45 and disorder(floor) < 0.2
    raise NoBoard(
        "no Color Lines board was found: send a screenshot that shows the whole grid and its "
        "balls, or mark the grid (--box, --size)"
    )


def hanging(balls: Flags) -> int:
    return int((balls[:-1] & ~balls[1:]).sum())


def piled(balls: Flags) -> bool:
    """Do far fewer hang than chance would have?"""
    heap = balls[balls.any(axis=1)]  # a grid may reach below the floor that tiles rest on
    chance = heap[:-1].sum() * (~heap).sum() / (heap.size + 1)
    return bool(heap.sum() >= 12 and hanging(heap) < 0.25 * chance)


def fit(found: Found, floor: Floor, colours: int) -> float:
    """Only in this game do small solid things of several colours hang on a bare grid."""
    balls = floor.balls.reshape(floor.lattice.size)
    things = floor.things[floor.balls]
    fallen = hanging(balls) < 2  # where tiles fall, at most a piece hangs
    if fallen or colours < 2 or np.median(things.solidity) < 0.6 or disorder(floor) > 0.3:
        return 0.2
    if floor.alien.mean() > 0.12 or piled(balls):
        return 0.4
    if floor.tiled or floor.ball_area > 0.72 or np.median(things.roundness) < 0.93:
        return 0.45 if floor.lattice.size == (8, 8) or floor.tiled else 0.8
    return 0.95 if found.score > 0.5 and disorder(floor) < 0.15 else 0.7
