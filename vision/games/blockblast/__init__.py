"""Block Blast and its siblings: the board's size picks the preset."""

import math

import numpy as np

from gridsight.engine.blockblast import BY_SIDE, SLOTS, State, full_lines
from gridsight.engine.grid import Cell
from gridsight.vision.cells import Cells, Flags, text
from gridsight.vision.games import AGAIN
from gridsight.vision.games.blockblast.tray import DRAGGED, Tray
from gridsight.vision.games.blockblast.unplaced import dragged, previewed
from gridsight.vision.sighting import Decoded, Sighting, cells_of

FRAMED = True
GEM = 0.8  # the least chance of a gem
PREVIEWED = (
    "blocks in another colour have the shape of a piece in the tray, and may be its preview: "
    "check them, or move the pointer off the board and take another screenshot"
)


def sizes(rows: int, columns: int) -> float:
    return 0 if rows == columns and rows in BY_SIDE else -math.inf


def gems(cells: Cells, blocks: Flags) -> frozenset[Cell]:
    return frozenset(cells_of(blocks & (cells.gem > GEM)))


def decode(seen: Sighting, board: Cells) -> Decoded[State]:
    blocks, tray = board.taken > 0.5, Tray.of(seen, board)
    pieces = [tray.slots.get(slot) for slot in range(SLOTS)]
    state = State(
        text(blocks),
        tuple(text(piece.mask) if piece else None for piece in pieces) if tray.slots else None,
        targets=gems(board, blocks),
        piece_targets=tuple(gems(p.cells, p.mask) if p else frozenset() for p in pieces),
    )
    moved = dragged(board.window.padded().flattened(seen.view.picture), blocks)
    plain = blocks & (board.gem <= GEM)
    shown = previewed(board.looks, plain, ~blocks, [piece.mask for piece in tray.pieces])
    doubts = {
        DRAGGED: moved.any() and not board.covered.any(),
        PREVIEWED: shown.any(),
        f"a line is full, so it may be clearing: {AGAIN}": full_lines(state.board),
    }
    warnings = dict.fromkeys([*tray.warnings(), *(why for why, holds in doubts.items() if holds)])
    parts = {f"piece {slot}": piece.cells.window for slot, piece in tray.slots.items()}
    chances = np.where(moved | shown, 0.5, np.maximum(board.taken, 1 - board.taken))
    score = None if str(seen.score) == state.rules else seen.score  # the title of 1010!
    return Decoded(state, board, chances, (), tuple(warnings), parts, score, weightless=not parts)
