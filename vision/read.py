"""The one reader: find the board, see which way is up, choose the game, decode, and doubt."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gridsight.engine.errors import NoBoard
from gridsight.engine.grid import EMPTY, counted
from gridsight.vision import sampling
from gridsight.vision.cells import SURE, WHOLE, Cells, Extent, extent
from gridsight.vision.classes import CUBES, GAMES, Holds
from gridsight.vision.colours import cluster
from gridsight.vision.crops import Floats, Window, mapped
from gridsight.vision.games import decoder
from gridsight.vision.geometry import Lattice
from gridsight.vision.locate import BOARD, NUMBER, PIECE, View, turned
from gridsight.vision.networks import softmax
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Hint, Reading
from gridsight.vision.sighting import Decoded, Sighting, cells_of

*OURS, NONE = GAMES
TWINS = "samegame", "collapse"  # a full board of plain tiles could be either's
UPRIGHT = 0.999  # a less certain turn is checked by looking at the picture from all four sides
MISFIT = 12.0  # log odds: a grid that fits a game's sizes worse than this is not that game's
NOT_FOUND = (
    "no game's board was found: send a screenshot that shows the whole board, "
    "or name the game and mark its grid (--game, --box)"
)


def sight(view: View, hint: Hint) -> Sighting | None:
    if hint.box:
        view = view.around(view.marked(hint.box, hint.size))
        return Sighting.in_box(view, view.marked(hint.box, hint.size), hint.size)
    if view.boards and (closer := view.around(view.boards[0])).boards:
        view = closer
    return Sighting.of(view, view.boards[0]) if view.boards else None


def upright(picture: Picture, hint: Hint) -> tuple[View, Sighting | None, float]:
    """The picture seen the right way up, and the chance that it is."""
    views = {0: View(picture, turned(picture, 0))}
    seen = {0: sight(views[0], hint)}

    def chances() -> Floats:
        finder = [np.roll(view.turn_logits, turns) for turns, view in views.items()]
        cells = [np.roll(one.turn_logits, turns) for turns, one in seen.items() if one]
        return softmax(np.sum([*finder, *cells], 0))

    if chances()[0] < UPRIGHT and not hint.size:
        views |= {turns: View(picture, turned(picture, turns)) for turns in (1, 2, 3)}
        while (turns := int(chances().argmax())) not in seen:
            seen[turns] = sight(views[turns], hint)
        return views[turns], seen[turns], float(chances()[turns])
    return views[0], seen[0], 1.0


def game_chances(seen: Sighting) -> tuple[dict[str, float], dict[str, Extent | None]]:
    extents = {game: seen.extent_for(decoder(game).sizes) for game in OURS}
    misfits = [min(found.misfit, 3 * MISFIT) if found else np.inf for found in extents.values()]
    chances = softmax(seen.games - np.array([*misfits, 0], np.float32) / 2)
    return dict(zip(GAMES, chances.tolist(), strict=True)), extents


def is_twin(board: Cells) -> bool:
    plain = (board.holds.argmax(-1) == Holds.TILE).all()
    fits = all(decoder(game).sizes(*board.taken.shape) == 0 for game in TWINS)
    return bool(plain and fits and cluster(board.points.reshape(board.taken.size, -1)).labels.max() < len(CUBES))


def board_warnings(seen: Sighting, found: Extent, decoded: Decoded[Any], framed: bool) -> Iterator[str]:
    board = decoded.cells
    margin = seen.around.part(max(found.top - 1, 0), max(found.left - 1, 0), found.rows + 2, found.columns + 2)
    if board.visible.min() < WHOLE or (margin.inside * (margin.visible < WHOLE) * (margin.visible > 0.15)).sum() > 2:
        yield "the board is cut off: send a screenshot that shows all of it"
    elif board.covered.any() or (not seen.marked and margin.covered.sum() > 1):
        covered = counted(int(board.covered.sum()), "cell") if board.covered.any() else "the board's edge"
        yield f"{covered} may be covered by a dragged piece, a button, a banner or an effect: check the board, or take another screenshot"
    elif not seen.marked and (seen.fit.coherence < 0.7 or (framed and (found.chance < SURE or found.misfit > 2))):
        yield f"the board's edges are unclear, and {found.rows}×{found.columns} cells were read: check them, or mark the grid and give its size (--box, --size)"


def second_board(view: View, seen: Sighting) -> bool:
    first, *others = view.boards or [None]
    if not first or not others or others[0].strength < 0.3 * first.strength:
        return False
    other = Sighting.of(view, others[0])
    return game_chances(other)[0][NONE] < 0.5


def lattice(window: Window) -> Lattice:
    rows, columns = window.rows, window.columns
    a, b, c, d = map(tuple, mapped(window.matrix, np.array([0, columns, columns, 0]), np.array([0, 0, rows, rows])).T.tolist())
    return Lattice(rows, columns, (a, b, c, d))


def read(picture: Picture, hint: Hint, game: str | None = None) -> tuple[Reading[Any], bool]:
    """The reading, and whether its game is certain. Raises NoBoard."""
    view, seen, level = upright(picture, hint)
    if seen and hint.size and not hint.box:
        seen = seen.sized(*hint.size)
    if seen is None:
        raise NoBoard(NOT_FOUND)
    chances, extents = game_chances(seen)
    chosen = game or max(OURS, key=lambda name: chances[name])
    found, insisted = extents[chosen], bool(game and seen.marked)
    if not found or (not insisted and (chances[NONE] > (0.99 if game else 0.5) or found.misfit > MISFIT)):
        raise NoBoard(NOT_FOUND if not game else "no board of that game was found: send a screenshot that shows the whole board, or mark its grid and give its size (--box, --size)")
    decoded: Decoded[Any] = decoder(chosen).decode(seen, seen.board(found))
    board = decoded.cells
    twins = TWINS if chosen in TWINS and is_twin(board) else ()
    others = [name for name in OURS if name != chosen and (chances[name] > 0.02 or name in twins)]
    warnings = [*board_warnings(seen, found, decoded, decoder(chosen).FRAMED), *decoded.warnings]
    if level < 0.99:
        warnings.append("the picture may lie on its side: check the board, or turn the picture upright")
    if not hint.box and second_board(view, seen):
        warnings.append("the picture shows two boards, and one was read: mark the grid (--box) to choose")
    if game and not twins and not insisted and chances[game] < 0.001:
        warnings.append("the board does not look like this game's: check it, or let Gridsight choose the game")
    taken = np.array([[code != EMPTY for code in row] for row in decoded.state.board])
    opinion = sampling.second_opinion(picture, board.window, taken)
    disputed = ~opinion.by_ratio & ~opinion.by_hsv & (decoded.chances < 0.99)
    right = np.where(board.covered | (board.visible < WHOLE), 0.5, decoded.chances)
    right[disputed] = np.minimum(right[disputed], 0.75)
    for cell in decoded.impossible:
        right[cell] = min(right[cell], 0.6)
    masks = {
        "Board": seen.view.chances(BOARD),
        "Pieces and numbers": np.maximum(seen.view.chances(PIECE), seen.view.chances(NUMBER)),
        "Tiles": seen.around.inside * seen.around.taken,
        "Background ratio": opinion.ratios,
    }
    reading = Reading(
        decoded.state,
        picture.pixels,
        lattice(board.window),
        opinion.evidence(right),
        doubtful=cells_of(right < SURE),
        warnings=tuple(warnings),
        parts={key: lattice(window) for key, window in decoded.parts.items()},
        masks={title: (255 * mask).astype(np.uint8) for title, mask in masks.items()},
        other_games=() if game else tuple(sorted(others, key=lambda name: -chances[name])),
        score=decoded.score,
    )
    return reading, bool(game) or chances[chosen] > (0.99 if twins else 0.95)
