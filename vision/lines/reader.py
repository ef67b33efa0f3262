"""From the cells and the queue to a Reading, with its doubts."""

from dataclasses import replace

import numpy as np

from engine.grid import EMPTY, Cell, name, with_tiles
from engine.lines import LINES, State, finished_lines
from vision.cells import median, ring, sample_points
from vision.colours import SURE
from vision.lines.board import disorder, find_board, fit
from vision.lines.floor import Floor
from vision.lines.palette import Ball, Palette, sort_balls
from vision.lines.queue import find_queue
from vision.lines.things import FACE, RADIUS, SIDE
from vision.picture import Picture, Pixels
from vision.reading import Evidence, Hint, Reading

MOST_PREVIEWS = 5  # more small marks are a path, or ornament
SAMPLES = np.concatenate([ring(1, 0), ring(6, 0.22)])

Sorted = dict[int, tuple[Ball, float]]  # by the cell's number


def previews(floor: Floor, palette: Palette) -> Sorted:
    """The small balls that mark where the queue will land."""
    numbers = np.flatnonzero(floor.marks)
    marks = floor.things[numbers]
    colourful = np.abs(marks.looks[:, :, 1:]).max((1, 2), initial=0) > 12
    known = [
        palette.apart(*pair, 0.3).min(initial=99) < 12
        for pair in zip(marks.looks, marks.floors, strict=True)
    ]
    kept = (colourful | np.array(known, bool)) & (marks.roundness > 0.7)
    if not 0 < kept.sum() <= MOST_PREVIEWS:
        return {}
    return dict(zip(numbers[kept].tolist(), palette.further(marks[kept], 0.3), strict=True))


def without_lines(state: State) -> tuple[State, list[Cell], list[str]]:
    """The state with a "line" longer than any that it shows, which would have vanished."""
    lines = list(finished_lines(state.board, state.line, state.doubles))
    if not lines:
        return state, [], []
    where = f"the balls from {name(lines[0][0])} to {name(lines[0][-1])} look like a finished line"
    cells = [cell for line in lines for cell in line]
    for length in range(
        state.line + 1, min(LINES[1], max(len(state.board), len(state.board[0]))) + 1
    ):
        if not any(finished_lines(state.board, length, state.doubles)):
            advice = f"read as a game with lines of {length}; correct a ball if it is not"
            return replace(state, line=length), cells, [f"{where}: {advice}"]
    gone = replace(state, board=with_tiles(state.board, dict.fromkeys(cells, EMPTY)))
    return gone, cells, [f"{where}: they are left out; take the screenshot when all is still"]


def evidence(floor: Floor, balls: Sorted, small: Sorted) -> dict[Cell, Evidence]:
    things, points = floor.things, sample_points(floor.lattice, SAMPLES)
    colours = median(things.patches[:, RADIUS < 0.22], axis=1).astype(int).tolist()
    ratios = things.marked[:, FACE].mean(axis=1).tolist()
    found = {}
    for number, (cell, samples) in enumerate(points.items()):
        ball, confidence = (balls | small).get(number, (None, 1.0))
        method = "size" if number in small else "ratio" if ball is None else "colour"
        method = "shape" if isinstance(ball, str | tuple) else method
        confidence = confidence if floor.orderly[number] else min(confidence, 0.6 * SURE)
        found[cell] = Evidence(samples, tuple(colours[number]), ratios[number], method, confidence)
    return found


def mosaic(floor: Floor, patches: np.ndarray) -> Pixels:
    rows, columns = floor.lattice.size
    grid = patches.reshape(rows, columns, SIDE, SIDE).swapaxes(1, 2)
    return np.asarray(grid.reshape(rows * SIDE, columns * SIDE), np.uint8)


def read(picture: Picture, hint: Hint) -> Reading[State]:
    found, floor = find_board(picture, hint)
    rows, columns = floor.lattice.size
    palette, sorted_balls = sort_balls(floor.things[floor.balls])
    balls = dict(zip(np.flatnonzero(floor.balls).tolist(), sorted_balls, strict=True))
    likeness = fit(found, floor, palette.seen_on_board)
    queue, suspected = find_queue(picture, floor, palette)
    small = previews(floor, palette)
    if small and queue and queue.weight < 2.5:
        queue = None
    coming = palette.further(queue.things, queue.blur) if queue else []
    codes, doubles = palette.codes(
        [ball for ball, _ in (*balls.values(), *small.values(), *coming)]
    )
    cells = [divmod(number, columns) for number in (*balls, *small)]
    placed = list(zip(cells, codes, strict=False))
    arrivals, listed = placed[len(balls) :], "".join(codes[len(cells) :])
    warnings = []
    if arrivals and (
        missing := [c for _, c in arrivals if sum(x == c for _, x in arrivals) > listed.count(c)]
    ):
        if listed:
            warnings.append("the small balls differ from the queue: check the next balls")
        listed = "".join(code for _, code in arrivals)
    state = State(
        with_tiles((EMPTY * columns,) * rows, dict(placed[: len(balls)])),
        next=listed,
        doubles=tuple(sorted(doubles.items())),
        arrivals=tuple(arrivals),
    )
    state, lined, remarks = without_lines(state)
    state = replace(state, colors=len(state.letters))
    seen = evidence(floor, balls, small)
    if any(confidence < SURE for _, confidence in coming):
        warnings.append("a colour in the queue is uncertain: check the next balls")
    if not state.next and suspected:
        warnings.append("the queue was not found: if the game shows the next balls, enter them")
    if found.score < 0.5 or disorder(floor) > 0.2:
        warnings.append("the grid is uncertain: check it, and mark it if it is off (--box, --size)")
    return Reading(
        state,
        picture.pixels,
        floor.lattice,
        seen,
        doubtful=tuple(c for c, one in seen.items() if one.confidence < SURE or c in lined),
        warnings=(*remarks, *warnings),
        parts={"next": queue.lattice} if queue and len(listed) == len(coming) else {},
        masks={
            "Difference from an empty cell": mosaic(floor, floor.things.contrast.clip(0, 255)),
            "Balls": mosaic(floor, floor.things.masks * 255),
        },
        fit=likeness,
    )
