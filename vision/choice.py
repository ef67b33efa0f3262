"""Which game a board likely belongs to, before it is decoded."""

from dataclasses import dataclass

import numpy as np

from gridsight.vision import layers
from gridsight.vision.cells import Cells, Extent, apart
from gridsight.vision.classes import CUBES, GAMES, TWINS, Holds
from gridsight.vision.colours import cluster
from gridsight.vision.games import decoder
from gridsight.vision.layers import softmax
from gridsight.vision.sighting import Sighting

*OURS, NONE = GAMES
UNCOUNTED, COUNTED = TWINS
POSSIBLE = 0.02  # the chance from which another game is offered
# Between the twins, art counts for less than the networks hold, which know only the painter's.
ART, MOST_ART = 0.5, 4.0  # its weight, and the most log odds that it gives
COUNT = 2.0  # the weight of the log odds that the picture shows a count of moves
# Collapse's log odds with no count, and the most with a count of 0, which may be of moves made.
NO_COUNT, NO_MOVES = -2.5, 2.0
DEALT = -2.0  # more, with no count, for a board that SameGame deals: PopStar's art is Collapse's


@dataclass(frozen=True)
class Choice:
    game: str
    extent: Extent | None  # None if the game has no board that small
    chances: dict[str, float]  # of each of GAMES
    twins: tuple[str, ...]  # the games that the board alone cannot tell apart, if any

    def rivals(self, least: float = POSSIBLE) -> tuple[str, ...]:
        """The games that it may be instead, the likeliest first."""
        ranked = sorted(set(OURS) - {self.game}, key=lambda name: -self.chances[name])
        return tuple(n for n in ranked if self.chances[n] > least or n in self.twins)


def twins_colours(board: Cells) -> int | None:
    """How many colours a board has, if it suits both twins."""
    tiles = board.holds.argmax(-1) == Holds.TILE
    if not tiles.all() or any(decoder(game).sizes(*tiles.shape) for game in TWINS):
        return None
    colours = int(cluster(apart(board, tiles)).labels.max()) + 1
    return colours if colours <= len(CUBES) else None


def collapse_odds(seen: Sighting, art: float, colours: int) -> float:
    """Its log odds against SameGame. Their tiles can look alike, but only Collapse counts moves.

    While a SameGame board is full, no move has been made.
    """
    dealt = decoder(UNCOUNTED).is_dealt(seen.extent.rows, seen.extent.columns, colours)
    shown, most = seen.moves.shown, NO_MOVES if seen.moves.value == 0 else np.inf
    count = COUNT * float(np.log((shown + 1e-4) / (1.0001 - shown)))
    count = min(max(count, NO_COUNT + DEALT * dealt), most)
    return count + min(max(ART * art, -MOST_ART), MOST_ART)


def choose(seen: Sighting, named: str | None = None, rival: str | None = None) -> Choice:
    """A game's chance falls as its sizes fit the grid worse.

    A `rival` is tried in place of the likeliest game. Unlike a named one, it may yield to its twin.
    """
    extents = {game: seen.extent_for(decoder(game).sizes) for game in OURS}
    fits = [
        decoder(game).sizes(found.rows, found.columns) - found.misfit / 2 if found else -np.inf
        for game, found in extents.items()
    ]
    logits = np.asarray(seen.games + np.array([*fits, 0]), np.float32)
    chances = dict(zip(GAMES, softmax(logits).tolist(), strict=True))
    likeliest = named or rival or max(OURS, key=lambda name: chances[name])
    colours = twins_colours(seen.board(seen.extent)) if likeliest in TWINS else None
    twins = TWINS if colours else ()
    if colours and not named:
        art = logits[GAMES.index(COUNTED)] - logits[GAMES.index(UNCOUNTED)]
        share = float(layers.sigmoid(np.array(collapse_odds(seen, art, colours))))
        both = chances[COUNTED] + chances[UNCOUNTED]
        chances |= {COUNTED: both * share, UNCOUNTED: both * (1 - share)}
    game = named or max(twins or [likeliest], key=lambda name: chances[name])
    return Choice(game, extents[game], chances, twins)
