"""Color Lines: balls, the queue beside the board, and previews on it."""

from collections import Counter
from dataclasses import replace

import numpy as np

from gridsight.engine.grid import EMPTY, Cell, name, with_tiles
from gridsight.engine.lines import LINES, State, finished_lines
from gridsight.vision import sampling
from gridsight.vision.cells import SURE, Cells
from gridsight.vision.classes import SPECIAL_BALLS, Holds
from gridsight.vision.games import AGAIN, allowed
from gridsight.vision.sighting import Decoded, Sighting, cells_of

FRAMED = True
OBLONG = -3.0  # the log odds of a board that is not square


def sizes(rows: int, columns: int) -> float:
    return allowed(State.game, rows, columns) + OBLONG * (rows != columns)


def without_lines(state: State) -> tuple[State, list[Cell], list[str]]:
    """The state with a "line" longer than any that it shows, which would have vanished."""
    lines = list(finished_lines(state.board, state.line, state.doubles))
    if not lines:
        return state, [], []
    where = f"the balls from {name(lines[0][0])} to {name(lines[0][-1])} look like a finished line"
    cells, longest = (
        [cell for line in lines for cell in line],
        max(len(state.board), len(state.board[0])),
    )
    for length in range(state.line + 1, min(LINES[1], longest) + 1):
        if not any(finished_lines(state.board, length, state.doubles)):
            advice = f"read as a game with lines of {length}; correct a ball if it is not"
            return replace(state, line=length), cells, [f"{where}: {advice}"]
    gone = replace(state, board=with_tiles(state.board, dict.fromkeys(cells, EMPTY)))
    return gone, cells, [f"{where}: they are left out; {AGAIN}"]


def halves(seen: Sighting, cells: Cells, cell: Cell, board: Cells, plain: dict[Cell, str]) -> str:
    """A double ball's colours: those of the plain balls that are nearest to its left and right."""
    own, usual = (sampling.samples(seen.view.picture, c.window) for c in (cells, board))
    found, left = "", np.arange(own.shape[2]) % 4 < 2
    for side in left, ~left:
        apart = {
            x: np.abs(usual[at][side] - own[cell][side]).mean()
            for at, x in plain.items()
            if x not in found
        }
        found += min(apart, key=lambda x: apart[x], default="b" if "a" in found else "a")
    return "".join(sorted(found))


def decode(seen: Sighting, board: Cells) -> Decoded[State]:
    classes = [Holds.EMPTY, Holds.TILE, Holds.PREVIEW, *SPECIAL_BALLS]
    queues = [p for p in seen.pieces if min(p.mask.shape) == 1 and not p.lies_on(board)]
    grids = [board, *(queue.cells for queue in queues[:1])]
    holds = [np.take(classes, cells.holds[..., classes].argmax(-1)) for cells in grids]
    holds[1:] = [np.where(own > Holds.PREVIEW, own, Holds.TILE) for own in holds[1:]]
    named = seen.lettered(
        [
            (cells, np.isin(own, (Holds.TILE, Holds.PREVIEW)))
            for cells, own in zip(grids, holds, strict=True)
        ],
        State.colors,
    )
    texts, doubles = [rows for rows, _ in named], dict[str, str]()
    plain = {(r, c): texts[0][r][c] for r, c in cells_of(holds[0] == Holds.TILE)}
    for n, (cells, own) in enumerate(zip(grids, holds, strict=True)):
        for cell in cells_of(own > Holds.PREVIEW):
            code = SPECIAL_BALLS[Holds(own[cell])]
            if own[cell] == Holds.DOUBLE_BALL:
                code = doubles.setdefault(
                    halves(seen, cells, cell, board, plain), str(min(9, len(doubles) + 1))
                )
            texts[n] = with_tiles(texts[n], {cell: code})
    arrivals = tuple(((r, c), texts[0][r][c]) for r, c in cells_of(holds[0] == Holds.PREVIEW))
    listed, arriving, warnings = (
        "".join(texts[1] if queues else ""),
        "".join(x for _, x in arrivals),
        [],
    )
    if differ := Counter(arriving) - Counter(listed):
        warnings += ["the small balls differ from the queue: check the next balls"] * bool(listed)
    if queues and (
        len(queues) > 1 or len(listed) < 2 or min(queues[0].chance, named[1][1].min()) < SURE
    ):
        warnings.append("the queue is unclear: check the next balls")
    if doubles:
        warnings.append("the colours of a double ball are hard to tell: check them")
    rows = with_tiles(texts[0], {cell: EMPTY for cell, _ in arrivals})
    pairs = tuple(sorted({digit: pair for pair, digit in doubles.items()}.items()))
    state, lined, finished = without_lines(
        State(rows, arriving if differ else listed, doubles=pairs, arrivals=arrivals)
    )
    chances = np.minimum(
        np.take_along_axis(board.holds, holds[0][..., None], -1)[..., 0], named[0][1]
    )
    parts = {"next": grids[1].window} if queues and not differ else {}
    return Decoded(
        replace(state, colors=len(state.letters)),
        board,
        chances,
        tuple(lined),
        (*finished, *warnings),
        parts,
    )
