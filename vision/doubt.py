"""What speaks against a reading, whatever its game."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gridsight.engine.grid import EMPTY, counted
from gridsight.vision.cells import SURE, WHOLE, Extent
from gridsight.vision.classes import Holds
from gridsight.vision.crops import Floats
from gridsight.vision.edges import goes_on, stops_short
from gridsight.vision.games import decoder
from gridsight.vision.games.selected import faint, relit
from gridsight.vision.picture import Picture
from gridsight.vision.sampling import Opinion
from gridsight.vision.sighting import Decoded, Sighting

ALIGNED = 0.7  # the least coherence of a lattice that is trusted
BEYOND_DISPUTE = 0.99  # a cell's chance, from which the network stands against the second opinion


def cell_chances(picture: Picture, decoded: Decoded[Any], opinion: Opinion) -> Floats:
    """That each cell is read right."""
    board = decoded.cells
    stark = np.abs(opinion.ratios - 0.5) > 0.45  # all samples say the same
    disputed = ~opinion.by_ratio & (stark | ~opinion.by_hsv) & (decoded.chances < BEYOND_DISPUTE)
    hidden = board.covered | (board.visible < WHOLE)
    for cell in decoded.impossible:
        hidden[cell] = True
    codes = [list(row) for row in decoded.state.board]
    colours = np.where(board.holds[..., Holds.TILE] > 0.5, codes, EMPTY)  # items have none
    disputed |= relit(picture, board.window, colours, decoded.coming)
    disputed |= faint(opinion.contrasts, colours, decoded.coming)
    most = np.select([hidden, disputed], [0.5, 0.75], 1)
    return np.asarray(np.minimum(decoded.chances, most), np.float32)


def may_be_larger(game: str, rows: int, columns: int) -> bool:
    """A game whose boards are square shows a missing row by its shape."""
    sizes = decoder(game).sizes
    return bool(max(sizes(rows + 1, columns), sizes(rows, columns + 1)) >= sizes(rows, columns))


def board_warnings(seen: Sighting, found: Extent, decoded: Decoded[Any]) -> Iterator[str]:
    game, framed = decoded.state.game, decoder(decoded.state.game).FRAMED
    board, top, left = decoded.cells, max(found.top - 1, 0), max(found.left - 1, 0)
    margin = seen.around.part(top, left, found.rows + 2, found.columns + 2)
    slivers = margin.inside[(margin.visible < WHOLE) & (margin.visible > 0.15)]
    covered = int(board.covered.sum())
    hiding = margin.covered if framed else seen.around.covered & seen.around.near_tiles
    edge_hidden = not seen.marked and hiding.sum() > 1
    open_ended = not seen.marked and may_be_larger(game, *board.taken.shape)
    misplaced = framed and (found.chance < SURE or found.misfit > 2 or not seen.fit.is_firm)
    if board.visible.min() < WHOLE or (not seen.marked and slivers.sum() > 2):
        yield "the board is cut off: send a screenshot that shows all of it"
    elif covered or edge_hidden:
        what = counted(covered, "cell") if covered else "an edge of the board"
        yield (
            f"{what} may be covered by a dragged piece, a button, a banner or an effect: "
            "check the board, or take another screenshot"
        )
    elif open_ended and (
        goes_on(seen.view.picture, board)
        or (framed and stops_short(seen.view.picture, board.window, decoder(game).USUAL))
    ):
        yield (
            "an edge of the board may be covered or cut off: "
            "check it, or send a screenshot that shows all of the board"
        )
    elif seen.fit.coherence < ALIGNED or misplaced:
        yield (
            f"the grid is unclear, and {found.rows}×{found.columns} cells were read: "
            "check them, or mark the grid and give its size (--box, --size)"
        )
