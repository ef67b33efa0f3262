"""Columns: the stacks in the well, the piece in the air, and the next piece."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gridsight.engine.columns import LONGEST, Falling, State, floating, runs
from gridsight.engine.grid import EMPTY, Cell, Rows, counted, tiles, with_tiles
from gridsight.vision.cells import SURE, Cells
from gridsight.vision.crops import Floats, Window
from gridsight.vision.games import AGAIN, allowed
from gridsight.vision.pieces import Piece, the_queue
from gridsight.vision.sampling import DIFFERENT, samples
from gridsight.vision.sighting import Decoded, Sighting

FRAMED, USUAL = True, (12, 6)
SHORT = 0.7  # cells by which a whole piece between rows may seem to fall short
ONE_COLOUR = 0.8  # the share of the tiles from which the rest may be misread
NEXT_ODDS = {1: -6, 2: -1.5, 3: 0.3}  # by its length
GHOST = (
    "the three tiles under the falling piece copy it, so they are left out as a mark of where it "
    "lands: enter them if they are real"
)


def sizes(rows: int, columns: int) -> float:
    return allowed(State.game, rows, columns)


def is_piece(piece: Piece) -> bool:
    return piece.mask.shape[1] == 1 and len(piece.mask) <= LONGEST


def as_the_next(pieces: Sequence[Piece]) -> float:
    return sum(NEXT_ODDS[piece.mask.size] for piece in pieces)


def in_the_air(board: Cells) -> Floats:
    """How much of each cell the falling piece fills. A tile over an empty cell is part of it."""
    air = board.taken * (1 - board.resting)
    if air.sum(0).max() < LONGEST / 2 and board.falling.sum(0).max() > LONGEST / 3:
        # It touches its stack, and an outline or a small gap sets it off: it is the top of that.
        topmost = np.diff(np.cumsum(board.taken, 0).clip(max=LONGEST), axis=0, prepend=0)
        air = topmost * (np.arange(air.shape[1]) == board.falling.sum(0).argmax())
    column = air.sum(0).argmax()
    row = np.convolve(air[:, column], np.ones(LONGEST), "same").argmax()
    rows, columns = np.indices(air.shape)
    return np.asarray(air * (columns == column) * (np.abs(rows - row) < LONGEST), np.float32)


def aligned(seen: Sighting, board: Cells, air: Floats, window: Window) -> Window:
    """The window, moved up or down to where its tiles best match those that rest in the well."""
    picture = seen.view.picture
    resting = samples(picture, board.window)[(board.taken > 0.5) & (air < 0.1)]
    if not len(resting):
        return window
    moved = [window.part(down, 0, window.rows, 1) for down in np.linspace(-0.5, 0.5, 11)]
    misfits = [np.abs(samples(picture, one) - resting).mean((2, 3)).min(1).mean() for one in moved]
    best = int(np.argmin(misfits + np.abs(np.arange(11) - 5) / 2))
    return moved[best] if misfits[best] < 2 * DIFFERENT else window


def falling_piece(seen: Sighting, board: Cells, air: Floats) -> tuple[Sighting, Piece]:
    """It may lie between rows, so it gets a window of its own."""
    length = LONGEST if air.sum() > LONGEST - SHORT else round(air.sum())
    top = air.sum(1) @ (np.arange(len(air)) + 0.5) / air.sum() - length / 2
    window = aligned(seen, board, air, board.window.part(top, int(air.sum(0).argmax()), length, 1))
    seen = seen.with_piece(window.padded())
    cells = seen.candidates[-1].part(1, 1, length, 1)
    excess = air.sum() - length
    clear = excess < 0.4 and cells.inside.min() > (0.5 if excess > -0.4 else SURE)
    clear &= cells.bare.min() > SURE
    return seen, Piece(cells, np.ones((length, 1), bool), np.inf, float(clear))


def ghost_of(falling: Falling, rows: Rows) -> list[Cell]:
    """Some games draw the piece in full where it would land. Few stacks end in its very tiles."""
    stack = [(cell, code) for cell, code in tiles(rows).items() if cell[1] == falling.column]
    top = dict(stack[:LONGEST])
    return list(top) if len(top) == LONGEST and "".join(top.values()) == falling.tiles else []


def rule_warnings(state: State) -> Iterator[str]:
    if state.piece is None:
        yield f"neither a falling nor a next piece shows: enter one, or {AGAIN}"
    elif state.falling is None:
        yield "no piece is in the air, so the next is played: if one is landing, try again"
    elif len(state.falling.tiles) < state.length and state.falling.row <= 0:
        yield "the falling piece may reach above the well: enter all of it, or try again"
    elif len(state.falling.tiles) < LONGEST and not state.next:
        yield "the falling piece seems short: check that all of it was read"
    elif len(state.falling.tiles) != state.length:
        yield "the falling piece is not as long as the next: check it; a bomb is 1, 2 or 3"
    if loose := floating(state.board):
        yield f"the well has {counted(len(loose), 'tile')} in the air besides any piece: {AGAIN}"
    if runs(tiles(state.board)):
        yield f"a run of three is still on the board: {AGAIN}"


def decode(seen: Sighting, board: Cells) -> Decoded[State] | None:
    air, shown = in_the_air(board), dict[str, Piece]()
    if air.sum() > 0.5:
        seen, shown["falling"] = falling_piece(seen, board, air)
    coming, chance = the_queue([*filter(is_piece, seen.beside(board))], as_the_next)
    if coming:
        shown["next"] = coming[0]
    grids = [(piece.cells, np.ones_like(piece.mask)) for piece in shown.values()]
    stacks = board, (board.taken > 0.5) & (air < 0.3)
    (rows, alike), *named = seen.lettered([stacks, *grids], State.colors)
    texts = {key: "".join(text) for key, (text, _) in zip(shown, named, strict=True)}
    falling, length = None, LONGEST
    if piece := shown.get("falling"):
        (x, y), count = piece.centre_on(board), len(piece.mask)
        row = min(round(y - count / 2), len(rows) - count)
        falling = Falling(int(np.clip(x, 0, len(rows[0]) - 1)), row, texts["falling"])
        length = count if row > 0 else LONGEST
    ghost = ghost_of(falling, rows) if falling else []
    rows = with_tiles(rows, dict.fromkeys(ghost, EMPTY))
    state = State(rows, falling, texts.get("next"), length=len(texts.get("next", "")) or length)
    counts = Counter([*tiles(rows).values(), *"".join(texts.values())])
    plain = max(counts.values(), default=0) >= ONE_COLOUR * counts.total()
    if plain and (state.piece is None or runs(tiles(rows))) and not seen.marked:
        return None  # an empty panel, or another game's well
    warnings = [GHOST] * bool(ghost) + list(rule_warnings(state))
    clear = [chance, *(p.chance_as_a_queue() for p in shown.values()), *(c.min() for _, c in named)]
    if state.falling and not coming and seen.suspects_a_piece(board):
        warnings.append("no next piece was found: enter it if the game shows one")
    elif min(clear) < SURE:
        warnings.append("the falling piece or the next is unclear: check them")
    passed = (air > 0.1) & ("falling" in shown)  # a piece between rows fills a part of two cells
    return Decoded(
        replace(state, colors=max(State.colors, len(state.letters))),
        board,
        np.minimum(np.where(passed, 1, np.maximum(board.taken, 1 - board.taken)), alike),
        (*ghost, *floating(rows), *runs(tiles(rows))),
        tuple(warnings),
        {key: piece.cells.window for key, piece in shown.items()},
        weightless=bool(falling) and not tiles(rows),
        coming="".join(texts.values()),
    )
