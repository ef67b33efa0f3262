"""Collapse: cubes by the names of their colours, obstacles, specials and the moves left."""

import numpy as np

from gridsight.engine.collapse import COLOURS, OBSTACLES, SPECIALS, UNKNOWN, State
from gridsight.engine.collapse.levels import check_bodies
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import EMPTY
from gridsight.vision import context
from gridsight.vision.cells import Cells, Flags
from gridsight.vision.classes import CUBES, ITEM_CODES, Holds
from gridsight.vision.colours import sort
from gridsight.vision.crops import Floats
from gridsight.vision.games import AGAIN, allowed
from gridsight.vision.games.selected import may_be_lit
from gridsight.vision.groups import averaging
from gridsight.vision.layers import softmax
from gridsight.vision.sighting import Decoded, Sighting, cells_of

FRAMED, USUAL = True, (9, 9)
MOST_MOVES = 999
CODES = {Holds.EMPTY: EMPTY, Holds.TILE: UNKNOWN, **ITEM_CODES}
LOOSE = [*COLOURS, *SPECIALS, *(code for code, obstacle in OBSTACLES.items() if obstacle.falls)]
FIXED = [code for code, obstacle in OBSTACLES.items() if not obstacle.falls]
RARE = [CUBES.index(code) for code in "pk"]
CROWDED = 35  # cubes; among more, refills scatter every colour
LARGE = Holds.CHALICE_BOX, Holds.OPEN_CHALICE_BOX


def sizes(rows: int, columns: int) -> float:
    return allowed(State.game, rows, columns)


def cubes(board: Cells, tiles: Flags) -> tuple[list[str], Floats]:
    """Each cube's colour and its chance. Of two clear kinds of one name, the rarer is doubtful."""
    kinds = sort([(board, tiles)])
    logits = board.outputs[..., context.CUBE][tiles]
    odds = softmax(averaging(kinds.labels) @ logits)
    names, chances, counts = odds.argmax(1), odds.max(1), np.bincount(kinds.labels)
    rare = np.flatnonzero(np.isin(names, RARE))
    if len(rare) == 2:  # the pinker is pink
        names[rare[np.argsort(np.diff(np.log(odds[rare][:, RARE] + 1e-9))[:, 0])]] = RARE
    if len(rare) <= 2:  # either name for magenta gives the same plan
        chances[rare] = odds[rare][:, RARE].sum(1)
    namesakes = (names[:, None] == names) & (counts[:, None] <= counts)
    distinct = averaging(kinds.labels) @ kinds.chance > 0.5  # or an icon may have split one colour
    chances[distinct & (namesakes.sum(1) > 1)] = 0.5
    names = names[kinds.labels]
    # An icon may set a cube apart from its kind, but leave no doubt of its colour.
    belongs = np.maximum(kinds.chance, softmax(logits)[np.arange(len(names)), names])
    return [CUBES[name] for name in names], np.minimum(chances[kinds.labels], belongs)


def decode(seen: Sighting, board: Cells) -> Decoded[State]:
    holds, chances = board.among(list(CODES))
    codes, tiles = (
        np.array([[CODES[x] for x in row] for row in holds.tolist()], "U4"),
        holds == Holds.TILE,
    )
    if tiles.any():
        codes[tiles], alike = cubes(board, tiles)
        chances[tiles] = np.minimum(chances[tiles], alike)
        lit = may_be_lit(np.where(tiles, codes, EMPTY).tolist(), CROWDED)
        chances[lit & np.isin(codes, [CUBES[n] for n in RARE])] = 0.5  # a level may heap the others
    try:
        check_bodies(tuple(map(tuple, codes.tolist())))
    except BadPosition:  # a chalice box lacks a corner
        codes[np.isin(holds, LARGE)] = UNKNOWN
    sheltered = np.cumsum(np.isin(codes, FIXED), axis=0) > 0
    unfilled = (codes == EMPTY) & (~sheltered | np.roll(np.isin(codes, LOOSE), 1, axis=0))
    unknown, is_open = codes == UNKNOWN, holds == Holds.OPEN_CHALICE_BOX
    doubts = {
        "the board has unknown items: set them by hand, or play round them": unknown,
        f"tiles seem to be falling: {AGAIN}": unfilled,
        "the chalices in an open box are hard to count: check how many are left": is_open,
    }
    moves = seen.moves.value
    state = State(
        tuple(map(tuple, codes.tolist())), moves if moves and moves <= MOST_MOVES else None
    )
    warnings = tuple(text for text, where in doubts.items() if where.any())
    odd, full = cells_of(unknown | unfilled | is_open), EMPTY not in codes
    return Decoded(state, board, chances, odd, warnings, weightless=full)
