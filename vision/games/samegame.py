"""SameGame: only the tiles count, and they may rest against any side."""

import numpy as np

from gridsight.engine.errors import NoBoard
from gridsight.engine.grid import falls
from gridsight.engine.samegame import State, slides, unrest
from gridsight.vision.cells import SURE, Cells
from gridsight.vision.games import allowed
from gridsight.vision.sighting import Decoded, Sighting

FRAMED = False
TURNED = (
    "the tiles seem to fall or close up another way, so the board is turned to match: "
    "follow the moves on the picture, not by row and column"
)
OPEN_ENDED = "the board may go on beyond what was read: check its edges, or mark the grid (--box)"


def sizes(rows: int, columns: int) -> float:
    return allowed(State.game, rows, columns)


def rests(cells: Cells) -> bool:
    tiles = cells.taken > 0.5
    return bool(tiles[-1].all() and not (tiles[:-1] & ~tiles[1:]).any())


def closes_right(around: Cells) -> bool:
    """The board has empty columns on the tiles' left, and none on their right."""
    tiles = around.inside * around.taken > 0.5
    if not tiles.any():
        return False
    inside, standing = around.inside[tiles.any(1)].mean(0), np.flatnonzero(tiles.any(0))
    left, right = inside[: standing[0]][-1:], inside[standing[-1] + 1 :][:1]
    return bool((left > SURE).any() and not (right > 1 - SURE).any())


def decode(seen: Sighting, board: Cells) -> Decoded[State]:
    around = seen.around
    likely = around.inside * around.taken * around.near_tiles
    if not (board.taken if seen.marked else likely).max() > 0.5:
        raise NoBoard("no SameGame tiles were found: send a screenshot of the whole board in play")
    upright = board.trimmed(board.taken > 0.5) if seen.marked else around.trimmed(likely > 0.5)
    flipped = upright.transposed().mirrored().transposed()
    turns = upright, flipped, upright.transposed(), upright.mirrored().transposed()
    tiles = next((cells for cells in turns if rests(cells)), upright)
    if tiles is upright and not seen.marked and closes_right(around):
        tiles = tiles.mirrored()
    warnings = [TURNED] * (tiles is not upright)
    near = (likely > 1 - SURE).sum() > (tiles.inside * tiles.taken > 1 - SURE).sum()
    edges = tiles.inside * (tiles.taken > 0.5)
    if not seen.marked and (near or min(edges.max(0).min(), edges.max(1).min()) < 0.75):
        warnings.append(OPEN_ENDED)
    if seen.marked and not warnings and board.taken[-1, 0] > 0.5:
        tiles = board  # the user's size is kept
    ((rows, alike),) = seen.lettered([(tiles, tiles.taken > 0.5)], selectable=True)
    warnings += filter(None, [unrest(rows)])
    restless = falls(rows) or [cell for cell in slides(rows) if cell[0] == len(rows) - 1]
    chances = np.minimum(np.maximum(tiles.taken, 1 - tiles.taken), alike)
    return Decoded(State(rows), tiles, chances, tuple(restless), tuple(warnings))
