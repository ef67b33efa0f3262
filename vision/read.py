"""The one reader: find the board, choose the game, decode, and doubt."""

from typing import Any

import numpy as np

from gridsight.engine.errors import NoBoard
from gridsight.engine.grid import EMPTY
from gridsight.vision import doubt
from gridsight.vision.cells import SURE, Cells, Extent
from gridsight.vision.classes import CUBES, GAMES, Holds
from gridsight.vision.colours import cluster
from gridsight.vision.crops import Window, mapped
from gridsight.vision.games import decoder
from gridsight.vision.geometry import Lattice
from gridsight.vision.locate import BOARD, NUMBER, PIECE, View
from gridsight.vision.networks import softmax
from gridsight.vision.picture import Picture, Pixels
from gridsight.vision.reading import Hint, Reading
from gridsight.vision.sampling import Opinion, second_opinion
from gridsight.vision.sighting import Decoded, Sighting, cells_of
from gridsight.vision.upright import upright

*OURS, NONE = GAMES
TWINS = UNCOUNTED, COUNTED = "samegame", "collapse"  # a full board of plain tiles could be either's
MISFIT = 12.0  # log odds: a grid that fits a game's sizes worse than this is not that game's
SURE_GAME, CERTAIN, POSSIBLE, UNLIKE = 0.95, 0.99, 0.02, 0.001  # chances of a game
MURKY = 0.25  # with a larger share of doubtful cells, only a certain game is believed
SURE_TURN, SURE_FULL_TURN = 0.98, 0.999  # a full board shows no gravity to bear its turn out

WHOLE_BOARD = "send a screenshot that shows the whole board"
NO_BOARD = (
    f"no game's board was found: {WHOLE_BOARD}, or name the game and mark its grid (--game, --box)"
)
NOT_THAT_GAME = (
    f"no board of that game was found: {WHOLE_BOARD}, "
    "or mark its grid and give its size (--box, --size)"
)
ON_ITS_SIDE = "the picture may lie on its side: check the board, or turn the picture upright"
TWO_BOARDS = "the picture shows two boards, and one was read: mark the grid (--box) to choose"
UNLIKE_THE_GAME = "the board does not look like this game's: check it, or leave the game unnamed"


def game_chances(seen: Sighting) -> tuple[dict[str, float], dict[str, Extent | None]]:
    """Each game's chance, which falls as its sizes fit the grid worse, and its board's extent."""
    extents = {game: seen.extent_for(decoder(game).sizes) for game in OURS}
    fits = [
        decoder(game).sizes(found.rows, found.columns) - found.misfit / 2 if found else -np.inf
        for game, found in extents.items()
    ]
    chances = softmax(np.asarray(seen.games + np.array([*fits, 0]), np.float32))
    return dict(zip(GAMES, chances.tolist(), strict=True)), extents


def suits_both_twins(board: Cells) -> bool:
    if (board.holds.argmax(-1) != Holds.TILE).any():
        return False
    colours = cluster(board.points.reshape(board.taken.size, -1)).labels.max() + 1
    return colours <= len(CUBES) and all(decoder(g).sizes(*board.taken.shape) == 0 for g in TWINS)


def has_second_board(view: View) -> bool:
    boards = view.boards
    if len(boards) < 2 or boards[1].strength < 0.3 * boards[0].strength:
        return False
    return game_chances(Sighting.of(view, boards[1]))[0][NONE] < 0.5


def lattice(window: Window) -> Lattice:
    across, down = np.array([[0, 1, 1, 0], [0, 0, 1, 1]]) * [[window.columns], [window.rows]]
    a, b, c, d = map(tuple, mapped(window.matrix, across, down).T.tolist())
    return Lattice(window.rows, window.columns, (a, b, c, d))


def masks(seen: Sighting, opinion: Opinion) -> dict[str, Pixels]:
    shares = {
        "Board": seen.view.chances(BOARD),
        "Pieces and numbers": np.maximum(seen.view.chances(PIECE), seen.view.chances(NUMBER)),
        "Tiles": seen.around.inside * seen.around.taken,
        "Background ratio": opinion.ratios,
    }
    return {title: (255 * share).astype(np.uint8) for title, share in shares.items()}


def read(picture: Picture, hint: Hint, game: str | None = None) -> tuple[Reading[Any], bool]:
    """The reading, and whether its game is certain. Raises NoBoard."""
    level = upright(picture, hint)
    if (seen := level.seen) is None:
        raise NoBoard(NOT_THAT_GAME if game else NO_BOARD)
    chances, extents = game_chances(seen)
    chosen = game or max(OURS, key=lambda name: chances[name])
    twins = TWINS if chosen in TWINS and suits_both_twins(seen.board(seen.extent)) else ()
    if twins and not game:  # their tiles can look alike, but only Collapse counts moves
        share = chances[COUNTED] / sum(chances[name] for name in TWINS)
        counted = share > POSSIBLE and seen.number is not None
        chosen = COUNTED if counted and share > 0.5 else UNCOUNTED
        if counted == (share > 0.5):
            chances[chosen] = sum(chances[name] for name in TWINS)
    found, insisted = extents[chosen], bool(game and hint.box)
    foreign = chances[NONE] > (SURE_GAME if game else 0.5) or not seen.fit.is_a_grid
    agreed = game or twins or GAMES[seen.view.game_logits.argmax()] == chosen
    foreign |= not agreed and softmax(seen.games)[GAMES.index(chosen)] < UNLIKE
    foreign |= not twins and chances[chosen] < min(UNLIKE, chances[NONE] / 10)
    if not found or (not insisted and (foreign or found.misfit > MISFIT)):
        raise NoBoard(NOT_THAT_GAME if game else NO_BOARD)
    decoded: Decoded[Any] = decoder(chosen).decode(seen, seen.board(found))
    others = [n for n in OURS if n != chosen and (chances[n] > POSSIBLE or n in twins) and not game]
    full = decoded.cells.taken.min() > 0.5 and not decoder(chosen).FRAMED
    doubts = {
        ON_ITS_SIDE: level.chance < (SURE_FULL_TURN if full else SURE_TURN),
        TWO_BOARDS: not hint.box and has_second_board(level.view),
        UNLIKE_THE_GAME: not twins and chances[chosen] < UNLIKE,
    }
    taken = np.array([[code != EMPTY for code in row] for row in decoded.state.board])
    opinion = second_opinion(picture, decoded.cells.window, taken)
    right = doubt.cell_chances(decoded, opinion)
    outlined = found.chance > 0.5 or not decoder(chosen).FRAMED
    believed = outlined and agreed and (twins or chances[chosen] > CERTAIN)
    if not insisted and not believed and (right < SURE).mean() > (MURKY if outlined else MURKY / 4):
        raise NoBoard(NOT_THAT_GAME if game else NO_BOARD)
    reading = Reading(
        decoded.state,
        picture.pixels,
        lattice(decoded.cells.window),
        opinion.evidence(right),
        doubtful=cells_of(right < SURE),
        warnings=(
            *doubt.board_warnings(seen, found, decoded, decoder(chosen).FRAMED),
            *decoded.warnings,
            *(text for text, holds in doubts.items() if holds),
        ),
        parts={key: lattice(window) for key, window in decoded.parts.items()},
        masks=masks(seen, opinion),
        other_games=tuple(sorted(others, key=lambda name: -chances[name])),
        score=decoded.score,
    )
    return reading, bool(game) or chances[chosen] > SURE_GAME
