"""Two other views of a board's cells, which tip the cell network's close calls."""

from dataclasses import replace

import numpy as np

from gridsight.vision import context
from gridsight.vision.cells import Cells
from gridsight.vision.classes import GAMES, Holds
from gridsight.vision.crops import mapped
from gridsight.vision.games import decoder
from gridsight.vision.locate import BOARD, View
from gridsight.vision.sampling import DIFFERENT, samples

FINDER, BACKGROUND = 2.5, 3.0  # the most log odds that each adds


def with_votes(view: View, cells: Cells) -> Cells:
    """The finder says what is board; a cell whose samples are all background is likelier empty."""
    outputs, (rows, columns) = cells.outputs.copy(), np.indices(cells.visible.shape) + 0.5
    x, y = mapped(np.linalg.inv(view.matrix) @ cells.window.matrix, columns, rows).astype(int)
    logits = view.maps[BOARD]
    found = logits[y.clip(0, logits.shape[0] - 1), x.clip(0, logits.shape[1] - 1)]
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
