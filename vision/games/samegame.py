"""SameGame: only the tiles count, and they may rest against any side."""

import numpy as np

from gridsight.engine.grid import EMPTY, falls
from gridsight.engine.samegame import NEW_COLOURS, RULE_SETS, State, slides, unrest
from gridsight.vision.cells import SURE, Cells, bounds
from gridsight.vision.games import allowed, runs_missed
from gridsight.vision.games.selected import may_be_lit
from gridsight.vision.likeness import resemble
from gridsight.vision.sighting import Decoded, Sighting

FRAMED = False
CROWDED = 60  # tiles; among fewer, play often leaves a colour one group
FEW = 10  # tiles; fewer, away from both walls, may be those of a block game that is cut off
TURNED = (
    "the tiles seem to fall or close up another way, so the board is turned to match: "
    "follow the moves on the picture, not by row and column"
)
OPEN_ENDED = (
    "the board may be partly covered, or go on beyond what was read: "
    "check its edges, or mark the grid (--box)"
)
SWAPPED = (
    "no three alike lie in a row, so this may be a match-three game, which Gridsight does not play"
    ": check that it is SameGame"
)
UNLIKELY = 2.5  # runs; a deal that should have so many has none in 8 % of cases


def sizes(rows: int, columns: int) -> float:
    return allowed(State.game, rows, columns)


def is_dealt(rows: int, columns: int, colours: int) -> bool:
    """Does one of the rule sets begin with such a board?"""
    return colours == NEW_COLOURS and (rows, columns) in (one.size for one in RULE_SETS.values())


def rests(cells: Cells) -> bool:
    tiles = cells.taken > 0.5
    return bool(tiles[-1].all() and not (tiles[:-1] & ~tiles[1:]).any())


def empty_beside(around: Cells) -> tuple[float, float]:
    """The chances that the board has an empty column on the tiles' left, and on their right."""
    tiles = around.inside * around.taken > 0.5
    if not tiles.any():
        return 0, 0
    inside, standing = around.inside[tiles.any(1)].mean(0), np.flatnonzero(tiles.any(0))
    return inside[: standing[0]][-1:].sum(), inside[standing[-1] + 1 :][:1].sum()


def decode(seen: Sighting, board: Cells) -> Decoded[State] | None:
    around = seen.around
    likely = around.inside * around.taken * around.near_tiles
    if not (board.taken.max() > 0.5 if seen.marked else likely.max() > SURE):
        return None
    cells, chances = (board, board.taken) if seen.marked else (around, likely)
    upright = cells.part(*bounds(chances > 0.5))
    flipped = upright.transposed().mirrored().transposed()
    turns = upright, flipped, upright.transposed(), upright.mirrored().transposed()
    tiles = next(filter(rests, turns), upright)
    left, right = empty_beside(around) if tiles is upright and not seen.marked else (0, 0)
    if left > SURE and right <= 1 - SURE:  # its columns close to the right
        tiles = tiles.mirrored()
    warnings = [TURNED] * (tiles is not upright)
    possible = (likely > 1 - SURE) & resemble(around.looks, tiles.looks[tiles.taken > 0.5])
    near = possible.sum() > (tiles.inside * tiles.taken > 1 - SURE).sum()
    edges = tiles.inside * (tiles.taken > 0.5)
    adrift = min(left, right) > SURE and (tiles.taken > 0.5).sum() < FEW
    if not seen.marked and (near or adrift or min(edges.max(0).min(), edges.max(1).min()) < 0.75):
        warnings.append(OPEN_ENDED)
    if seen.marked and not warnings and board.taken[-1, 0] > 0.5:
        tiles = board  # the user's size is kept
    ((rows, alike),) = seen.lettered([(tiles, tiles.taken > 0.5)])
    alike[may_be_lit(rows, CROWDED)] = 0.5
    warnings += filter(None, [unrest(rows), SWAPPED * (runs_missed(rows) > UNLIKELY)])
    restless = falls(rows) or [cell for cell in slides(rows) if cell[0] == len(rows) - 1]
    chances = np.minimum(np.maximum(tiles.taken, 1 - tiles.taken), alike)
    full = EMPTY not in "".join(rows)
    return Decoded(State(rows), tiles, chances, tuple(restless), tuple(warnings), weightless=full)
