"""From the cells and the queue to a Reading, with its doubts."""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.grid import EMPTY, Cell, name, with_tiles
from gridsight.engine.lines import LINES, State, finished_lines
from gridsight.vision.cells import median, ring, sample_points
from gridsight.vision.colours import SURE
from gridsight.vision.lines.board import find_board, fit
from gridsight.vision.lines.floor import Floor
from gridsight.vision.lines.palette import SAME, Named, Palette, sort_balls
from gridsight.vision.lines.queue import find_queue
from gridsight.vision.lines.things import FACE, RADIUS, SIDE
from gridsight.vision.picture import Picture, Pixels
from gridsight.vision.reading import Evidence, Hint, Reading

MOST_PREVIEWS = 5  # more small marks are a path, or ornament
UNLIKELY = 0.5  # a fit
FEW = 12  # balls, which may well lie as another game's tiles would
BEYOND_DOUBT = 2.5  # the weight of a queue that is believed although the board has previews
SAMPLES = np.concatenate([ring(1, 0), ring(6, 0.22)])

Sorted = dict[int, Named]  # by the cell's number


def previews(floor: Floor, palette: Palette) -> Sorted:
    """The small balls that mark where the queue will land."""
    numbers = np.flatnonzero(floor.marks)
    marks = floor.things[numbers]
    colourful = np.abs(marks.looks[:, :, 1:]).max((1, 2), initial=0) > 12
    known = palette.apart(marks.looks, marks.floors, 0.3).min(axis=1, initial=99) < SAME
    kept = (colourful | known) & (marks.roundness > 0.7)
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


def mosaic(floor: Floor, patches: NDArray[np.generic]) -> Pixels:
    rows, columns = floor.lattice.size
    grid = patches.reshape(rows, columns, SIDE, SIDE).swapaxes(1, 2)
    return np.asarray(grid.reshape(rows * SIDE, columns * SIDE), np.uint8)


def next_balls(listed: str, arriving: str) -> tuple[str, list[str]]:
    """The queue, from what is drawn beside the board and what is drawn on it; and any warning."""
    if not Counter(arriving) - Counter(listed):
        return listed, []
    return arriving, ["the small balls differ from the queue: check the next balls"] * bool(listed)


def position(
    floor: Floor, palette: Palette, balls: Sorted, small: Sorted, coming: list[Named]
) -> tuple[State, list[str]]:
    rows, columns = floor.lattice.size
    named = (*balls.values(), *small.values(), *coming)
    codes, doubles = palette.codes([ball for ball, _ in named])
    placed = [(divmod(number, columns), codes.pop(0)) for number in balls]
    arrivals = tuple((divmod(number, columns), codes.pop(0)) for number in small)
    queue, warnings = next_balls("".join(codes), "".join(code for _, code in arrivals))
    board = with_tiles((EMPTY * columns,) * rows, dict(placed))
    return State(board, queue, doubles=tuple(sorted(doubles.items())), arrivals=arrivals), warnings


def read(picture: Picture, hint: Hint) -> Reading[State]:
    found, floor, certain = find_board(picture, hint)
    palette, named = sort_balls(floor.things[floor.balls])
    balls = dict(zip(np.flatnonzero(floor.balls).tolist(), named, strict=True))
    likeness = fit(found, floor, palette.seen_on_board)
    # Another game's board is not worth the search for a queue, which is half of the work.
    foreign = likeness < UNLIKELY and (len(balls) > FEW or not certain) and hint == Hint()
    queue, suspected = (None, True) if foreign else find_queue(picture, floor, palette)
    small = previews(floor, palette)
    queue = None if small and queue and queue.weight < BEYOND_DOUBT else queue
    coming = palette.further(queue.things, 0.2 * queue.blurred) if queue else []
    state, differing = position(floor, palette, balls, small, coming)
    state, lined, finished = without_lines(state)
    doubts = {
        "the grid is uncertain: check it, and mark it if it is off (--box, --size)": not certain,
        "the queue was not found: if the game shows the next balls, enter them": (
            suspected and not state.next
        ),
        "the queue is uncertain: check the next balls": (
            any(confidence < SURE for _, confidence in coming) or (suspected and len(coming) == 2)
        ),
    }
    seen = evidence(floor, balls, small)
    return Reading(
        replace(state, colors=len(state.letters)),
        picture.pixels,
        floor.lattice,
        seen,
        doubtful=tuple(c for c, one in seen.items() if one.confidence < SURE or c in lined),
        warnings=(*finished, *differing, *(doubt for doubt, holds in doubts.items() if holds)),
        parts={"next": queue.lattice} if queue and not differing else {},
        masks={
            "Difference from an empty cell": mosaic(floor, floor.things.contrast.clip(0, 255)),
            "Balls": mosaic(floor, floor.things.masks * 255),
        },
        fit=min(likeness, UNLIKELY - 0.1) if len(lined) > 2 * state.line else likeness,
    )
