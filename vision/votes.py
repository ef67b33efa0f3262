"""Two other views of a board's cells, which tip the cell network's close calls."""

from dataclasses import replace

import numpy as np

from gridsight.vision import context
from gridsight.vision.cells import Cells
from gridsight.vision.classes import GAMES, Holds
from gridsight.vision.crops import looked_up
from gridsight.vision.games import decoder
from gridsight.vision.locate import BOARD, View
from gridsight.vision.sampling import DIFFERENT, samples

FINDER, BACKGROUND = 2.5, 3.0  # the most log odds that each adds


def with_votes(view: View, cells: Cells) -> Cells:
    """The finder says what is board; a cell whose samples are all background is likelier empty."""
    outputs = cells.outputs.copy()
    found = looked_up(view.maps[BOARD], cells.window.middles_on(view.matrix), -np.inf)
    vote = np.clip(0.6 * found, -FINDER, FINDER) * (cells.visible > 0.5)
    if not decoder(GAMES[int(view.game_logits[:-1].argmax())]).FRAMED:  # it marks only the tiles
        vote *= cells.taken
    outputs[..., context.INSIDE] += vote
    empty = (cells.inside > 0.5) & (cells.holds[..., Holds.EMPTY] > 0.95)
    if empty.sum() > 3:
        sampled = samples(view.picture, cells.window)
        plain = np.abs(sampled - np.median(sampled[empty], axis=0)).max((2, 3)) < 1.5 * DIFFERENT
        outputs[plain, context.HOLDS.start + Holds.EMPTY] += BACKGROUND
    return replace(cells, outputs=outputs)
