"""SameGame: only the tiles count, and they may rest against any side."""

import numpy as np

from gridsight.engine.errors import NoBoard
from gridsight.engine.grid import falls
from gridsight.engine.samegame import State, slides, unrest
from gridsight.vision.cells import SURE, Cells
from gridsight.vision.games import allowed
from gridsight.vision.sighting import Decoded, Sighting

FRAMED = False


def sizes(rows: int, columns: int) -> float:
    return allowed(State.game, rows, columns)


def tile_chances(cells: Cells) -> np.ndarray:
    return np.asarray(cells.inside * cells.taken)


def rests(cells: Cells) -> bool:
    tiles = tile_chances(cells) > 0.5
    return bool(tiles[-1].all() and not (tiles[:-1] & ~tiles[1:]).any())


def closes_right(around: Cells) -> bool:
    """The board has empty columns on the tiles' left, and none on their right."""
    tiles = tile_chances(around) > 0.5
    inside, standing = around.inside[tiles.any(1)].mean(0), np.flatnonzero(tiles.any(0))
    left, right = inside[: standing[0]][-1:], inside[standing[-1] + 1 :][:1]
    return bool((left > SURE).any() and not (right > 1 - SURE).any())


def decode(seen: Sighting, board: Cells) -> Decoded[State]:
    region = board if seen.marked else seen.around
    chances = tile_chances(region)
    if seen.marked:
        chances = region.taken
    if not (chances > 0.5).any():
        raise NoBoard("no SameGame tiles were found: send a screenshot of a game in play")
    upright, warnings = (
        region if seen.marked and (chances[-1, 0] > 0.5) else region.trimmed(chances > 0.5),
        [],
    )
    flipped = upright.transposed().mirrored().transposed()
    turns = upright, flipped, upright.transposed(), upright.mirrored().transposed()
    board = next((cells for cells in turns if rests(cells)), upright)
    if board is upright and not seen.marked and closes_right(region):
        board = board.mirrored()
    if board is not upright:
        warnings.append(
            "the tiles seem to fall or close up another way, so the board is turned to match: "
            "follow the moves on the picture, not by row and column"
        )
    taken = board.taken if seen.marked else tile_chances(board)
    ((rows, alike),) = seen.lettered([(board, taken > 0.5)])
    if (
        not seen.marked
        and (np.abs(chances - 0.5) < SURE - 0.5).sum() > (np.abs(taken - 0.5) < SURE - 0.5).sum()
    ):
        warnings.append("the board may go on beyond what was read: check its edges, or mark it")
    if fault := unrest(rows):
        warnings.append(fault)
    restless = falls(rows) or [cell for cell in slides(rows) if cell[0] == len(rows) - 1]
    return Decoded(
        State(rows),
        board,
        np.minimum(np.maximum(taken, 1 - taken), alike),
        tuple(restless),
        tuple(warnings),
    )
