"""Reading Columns: the well, the falling piece and the next one.

Calm regions propose wells (wells.py); edges divide each into cells (spacing.py); the division
that looks most like the game wins (contents.py, choosing.py). Then the next piece is found
(preview.py), and all tiles are sorted into kinds (kinds.py).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gridsight.engine.columns import LONGEST, Falling, State, floating, runs
from gridsight.engine.errors import NoBoard
from gridsight.engine.fields import check_size
from gridsight.engine.grid import EMPTY, Cell, counted, tiles, with_tiles
from gridsight.vision.cells import median, patches, ring, sample_points
from gridsight.vision.colours import SURE
from gridsight.vision.columns import preview
from gridsight.vision.columns.choosing import HOPELESS, has_odd_top, is_twin, ranked_wells
from gridsight.vision.columns.contents import FILLED, SIDE
from gridsight.vision.columns.judging import Well, with_rows
from gridsight.vision.columns.kinds import UNSURE, Faces, Kinds, kinds_of
from gridsight.vision.geometry import Lattice
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Evidence, Hint, Reading

SUSPECT = 0.8  # faults of a well
CLOSE = 0.12  # between the scores of two sizes
SAMPLES = np.concatenate([ring(1, 0), ring(8, 0.3)])
AGAIN = "take another screenshot"


@dataclass(frozen=True, eq=False)
class Tiles:
    """All tiles in sight, in this order: the well's, the falling piece's, the next piece's."""

    cells: list[Cell]
    flying: int
    coming: preview.Preview | None
    kinds: Kinds

    @property
    def falling(self) -> slice:
        return slice(len(self.cells), len(self.cells) + self.flying)

    @property
    def next(self) -> slice:
        return slice(self.falling.stop, None)


def tiles_in(picture: Picture, well: Well) -> Tiles:
    lattice, contents, piece = well.lattice, well.contents, well.contents.piece
    pixels, grounds = contents.cells[contents.tiles], contents.ground[contents.tiles]
    if piece:
        rows = (np.arange(piece.length) + round(piece.row)).clip(0, lattice.rows - 1)
        pixels = np.concatenate([pixels, patches(picture, piece.window(lattice), SIDE)[:, 0]])
        grounds = np.concatenate([grounds, contents.ground[rows, piece.column]])
    faces, ground = Faces.on(pixels, grounds), median(grounds, axis=0)
    coming = preview.next_piece(picture, lattice, faces, ground, LONGEST)
    if piece and piece.length < LONGEST and not (coming and coming.score > preview.CLEAR):
        shorter = preview.next_piece(picture, lattice, faces, ground, piece.length)
        coming = max(filter(None, (coming, shorter)), key=lambda one: one.score, default=None)
    cells = [(r, c) for r, c in np.argwhere(contents.tiles).tolist()]
    every, flying = Faces.joined(faces, coming.faces) if coming else faces, len(faces) - len(cells)
    return Tiles(cells, flying, coming, kinds_of(every, len(cells), flying, lattice.pitch))


def state_of(well: Well, seen: Tiles) -> State:
    names, piece = seen.kinds.names, well.contents.piece
    blank = (EMPTY * well.lattice.columns,) * well.lattice.rows
    placed = dict(zip(seen.cells, names, strict=False))
    falling = None
    if piece:
        row = min(round(piece.row), len(blank) - piece.length)
        falling = Falling(piece.column, row, names[seen.falling])
        placed = {
            (r, c): x for (r, c), x in placed.items() if c != piece.column or r > falling.lowest
        }
    coming = names[seen.next] or None
    length = len(coming) if coming else piece.length if piece and not piece.cut else LONGEST
    colors = max(State.colors, len(set(names)))
    return State(with_tiles(blank, placed), falling, coming, colors=colors, length=length)


def evidence_of(well: Well, seen: Tiles) -> dict[Cell, Evidence]:
    contents, kinds = well.contents, seen.kinds
    ratios, tints = contents.ratio.tolist(), contents.colours.astype(int).tolist()
    index = {cell: i for i, cell in enumerate(seen.cells)}
    found = {}
    for (r, c), points in sample_points(well.lattice, SAMPLES).items():
        ratio, (red, green, blue) = ratios[r][c], tints[r][c]
        method, confidence = "ratio", min(1.0, abs(ratio - FILLED) / 0.12)
        if (i := index.get((r, c))) is not None:
            method = "shape" if kinds.by_shape[i] else "colour"
            confidence = min(confidence, float(kinds.confidence[i]))
        elif contents.clutter[r, c]:
            method, confidence = "clutter", UNSURE
        elif not contents.clear[r, c]:
            method, confidence = "piece", 1.0
        found[r, c] = Evidence(points, (red, green, blue), ratio, method, confidence)
    return found


def rival(other: Well, well: Well) -> bool:
    """With only a piece in a bare well, a size that the edges fit as well is a rival too."""
    by_edges = other.faults < 1 and other.spacing.score > well.spacing.score - 1.5 * CLOSE
    return other.score > well.score - CLOSE or (well.sparse and by_edges)


def size_warnings(well: Well, others: list[Well], hint: Hint) -> Iterator[str]:
    rows, columns = size = well.lattice.size
    assumed = f"{rows} rows and {columns} columns are assumed: if not, give the size (--size)"
    rivals = [w for w in others if w.lattice.size != size and rival(w, well)]
    if not well.walled and not hint.box:
        yield f"the well's walls cannot be seen, so its place and {assumed} and mark it (--box)"
    elif not hint.size and (rivals or well.guessed or has_odd_top(well.contents)):
        yield f"the well's size cannot be seen clearly, so {assumed}"
    if any(is_twin(well, other) for other in others):
        yield "two wells are in play, and the left one is read: mark the other (--box) to read it"
    if well.faults > SUSPECT:
        yield "the grid fits the well badly: mark the well (--box) and give its size (--size)"


def board_warnings(state: State) -> Iterator[str]:
    if loose := floating(state.board):
        count = counted(len(loose), "tile")
        yield f"the well has {count} in the air besides any piece, as in an animation: {AGAIN}"
    if runs(tiles(state.board)):
        yield f"a run of three is still on the board, as in an animation: {AGAIN}"


def piece_warnings(picture: Picture, well: Well, seen: Tiles, state: State) -> Iterator[str]:
    piece, doubts = well.contents.piece, seen.kinds.confidence < SURE
    if state.piece is None:
        yield f"neither a falling nor a next piece shows: enter one, or {AGAIN}"
    elif piece is None:
        yield f"no piece is in the air, so the next is played: if one is landing, {AGAIN}"
    elif seen.coming is None and preview.room_beside(picture, well.lattice):
        yield "no next piece was found: enter it if the game shows one"
    if piece and piece.cut:
        yield f"the falling piece may reach above the well: enter all of it, or {AGAIN}"
    elif piece and piece.length != state.length:
        yield "the falling piece is shorter than the next: if it is a bomb, enter it as 1, 2 or 3"
    elif doubts[seen.falling].any():
        yield "the falling piece's tiles are unclear: check them"
    if seen.coming and (seen.coming.score < preview.SURE or doubts[seen.next].any()):
        yield "the next piece is unclear: check it"


def fit_of(well: Well, seen: Tiles, state: State) -> float:
    """Only Columns has a piece of three in the air over a tall well in which no run is left.

    Parts of other games' boards pass for small wells with short pieces, so those count little.
    """
    rows, columns = well.lattice.size
    flying = len(state.falling.tiles) if state.falling else 0
    coming = len(state.next or "") if seen.coming and seen.coming.score >= preview.SURE else 0
    matched = len(runs(tiles(state.board)))
    fit = 0.17 + (0, 0.05, 0.25, 0.45)[flying] + (0, 0, 0.1, 0.25)[coming]
    fit += -0.45 if rows < 10 else 0.3 * (rows > max(10, 1.45 * columns) and columns > 4)
    fit += 0.15 * (len(seen.cells) >= 6 and not matched) - min(0.12, 0.03 * matched)
    fit -= 0.3 * max(0, well.faults - 0.2) + 0.15 * (not well.walled)
    fit -= 0.25 * (len(state.letters) == 1)
    return float(np.clip(fit, 0, 1))


def parts_of(well: Well, seen: Tiles) -> dict[str, Lattice]:
    piece = well.contents.piece
    found = {
        "falling": piece and piece.window(well.lattice),
        "next": seen.coming and seen.coming.lattice,
    }
    return {key: lattice for key, lattice in found.items() if lattice}


def read(picture: Picture, hint: Hint) -> Reading[State]:
    if hint.size:
        check_size(State.game, *hint.size)
    wells = ranked_wells(picture, hint)
    if hint.size:
        wells = [with_rows(picture, well, hint.size[0]) for well in wells[:2]]
    if not wells or not wells[0].holds_tiles or (wells[0].faults > HOPELESS and not hint.box):
        raise NoBoard(
            "no Columns well with tiles in it was found: send a screenshot that shows the whole "
            "well, or mark it and give its size (--box, --size)"
        )
    well, *others = wells
    seen = tiles_in(picture, well)
    state, evidence = state_of(well, seen), evidence_of(well, seen)
    doubtful = {cell for cell, why in evidence.items() if why.confidence < SURE}
    return Reading(
        state,
        picture.pixels,
        well.lattice,
        evidence,
        doubtful=tuple(sorted(doubtful.union(floating(state.board), runs(tiles(state.board))))),
        warnings=(
            *size_warnings(well, others, hint),
            *board_warnings(state),
            *piece_warnings(picture, well, seen, state),
        ),
        parts=parts_of(well, seen),
        masks={"Not background": well.contents.shown.view(np.uint8) * np.uint8(255)},
        fit=fit_of(well, seen, state),
    )
