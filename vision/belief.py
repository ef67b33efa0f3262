"""Whether a picture shows the chosen game at all, judged once its position is decoded.

The signs say little of the art, which is new in every program, and much of what play leaves behind.
"""

from collections import Counter
from typing import Any

import numpy as np

from gridsight.engine.grid import tiles
from gridsight.vision import context, layers, networks
from gridsight.vision.cells import SURE
from gridsight.vision.choice import OURS, Choice
from gridsight.vision.classes import GAMES
from gridsight.vision.crops import Floats, steps
from gridsight.vision.games import decoder, runs_missed
from gridsight.vision.sighting import Decoded, Sighting

ICON = 0.15  # the share of the picture that an icon spans; a board seldom spans less than twice it
SIGNS = 20 + len(OURS) + context.LAYOUT_FEATURES  # the length of `signs`


def votes(seen: Sighting, choice: Choice) -> list[float]:
    """The log odds of the game and of none: by all the networks, and by the finder alone."""
    own = np.isin(GAMES, (choice.game, *choice.twins))
    both, finder = np.array(list(choice.chances.values())), layers.softmax(seen.view.game_logits)
    chances = min(both[own].sum(), 1), both[-1], finder[own].sum(), finder[-1]
    return [np.log((chance + 1e-3) / (1.001 - chance)) / 4 for chance in chances]


def of_the_grid(seen: Sighting, choice: Choice, decoded: Decoded[Any]) -> list[float]:
    assert choice.extent
    board, picture = decoded.cells, seen.view.picture
    sides = np.multiply(steps(board.window.matrix, 0, 0), board.taken.shape[::-1])
    return [
        seen.fit.strength,
        choice.extent.chance if decoder(choice.game).FRAMED else 1,
        np.clip(2 - sides.max() / min(picture.width, picture.height) / ICON, 0, 1),
        min(1, sides.prod() / picture.width / picture.height) ** 4,  # it leaves no room for a tray
        np.sqrt(board.covered.mean()),
    ]


def of_the_position(decoded: Decoded[Any], right: Floats) -> list[float]:
    """Other games have fewer kinds than ours, no piece to come, or tiles that never touch."""
    board, queue = decoded.state.board, getattr(decoded.state, "next", None) or ""
    counts = np.array([*Counter([*tiles(board).values(), *queue]).values()] or [1])
    taken, doubtful = decoded.cells.taken > 0.5, ((right < SURE) & ~decoded.cells.covered).sum()
    touching = [(x[1:] & x[:-1]).ravel() for x in (taken, taken.T)]
    pairs, count = np.concatenate(touching), taken.sum()
    return [
        np.sqrt(doubtful / (count + doubtful + 1)),
        np.sqrt(len(set(decoded.impossible)) / (count + 1)),
        (count + 1) ** -0.5,
        np.log(counts.sum() ** 2 / (counts**2).sum()),
        np.log((pairs.sum() + 2) / (len(pairs) * taken.mean() ** 2 + 2)),
        min(runs_missed(board), 12) / 6,
        min(len(decoded.warnings), 3) / 2,
        bool(decoded.parts),
        len(decoded.parts) / 3,
        len(queue) == 3,
    ]


def signs(seen: Sighting, choice: Choice, decoded: Decoded[Any], right: Floats) -> Floats:
    """What speaks for and against the chosen game. `right` is each cell's chance of being right."""
    found = votes(seen, choice), of_the_grid(seen, choice, decoded), of_the_position(decoded, right)
    game = [choice.game == name for name in OURS]
    count = seen.moves.shown if choice.twins else 0
    return np.concatenate([*found, game, seen.layout, [count]], dtype=np.float32)


def belief(signs: Floats) -> float:
    """The chance that the picture shows the chosen game, or its twin if the board suits both."""
    return float(layers.sigmoid(networks.belief(layers.trained("belief"), signs[None])).item())
