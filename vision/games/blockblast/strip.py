"""The strip of a picture that runs along a tray, as the tray network takes it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridsight.engine.blockblast import SLOTS
from gridsight.vision.crops import STRIDE, Floats, Matrix, Window, crop, mapped, scaling
from gridsight.vision.games.blockblast import fading
from gridsight.vision.picture import Picture, Pixels

WIDTH, HEIGHT = 192, 48
COLUMNS = WIDTH // STRIDE
REACH, REACH_IN_BLOCKS = 0.9, 13  # to each side; the first is in boards, and the longer holds
MARKS = 13 + fading.SIGNS  # for each column
# The network's logits. For a column: a piece's slot, that it has faded, that a cover touches it,
# that its blocks were miscounted, and that a piece there is amiss: missed, hidden or no tray's. For
# the whole: that any piece is amiss, and that the tray runs the other way.
SLOT, (FADED, TOUCHED, MISCOUNTED, AMISS, OUTPUTS) = slice(SLOTS), range(SLOTS, SLOTS + 5)
ANY_AMISS, CROSSWISE = 0, 1


def plane(board: Window) -> Matrix:
    """To the picture, from places that count boards from the board's middle."""
    return board.matrix @ scaling(board.columns / 2, board.rows / 2, board.columns, board.rows)


def boxes(board: Window, pieces: Sequence[Window]) -> Floats:
    """In the board's plane: pieces × the first corner and the last × x and y."""
    to_plane = np.linalg.inv(plane(board))
    ends = [mapped(to_plane @ p.matrix, *np.outer((p.columns, p.rows), (0, 1))) for p in pieces]
    return np.array(ends, np.float32).swapaxes(1, 2)


@dataclass(frozen=True)
class Strip:
    matrix: Matrix  # to the picture
    pixels: Pixels
    marks: Floats  # where the pieces that were found lie, and the board and the picture
    middles: NDArray[np.int64]  # each piece's column

    @classmethod
    def of(
        cls, picture: Picture, board: Window, pieces: Sequence[Window], signs: Floats, axis: int
    ) -> "Strip":
        """`signs` are those of fading.py. `axis` is 0 for a tray that runs across, and else 1."""
        own, frame = boxes(board, pieces), plane(board)[:, [axis, 1 - axis, 2]]
        sides = np.ptp(own, axis=1) / [(piece.columns, piece.rows) for piece in pieces]
        block = float(sides.mean())
        spans, line = own[..., axis], float(own[..., 1 - axis].mean())
        reach = max(REACH, REACH_IN_BLOCKS * block, 0.6 * float(np.ptp(spans)))
        left, step = (spans.min() + spans.max()) / 2 - reach, 2 * reach / COLUMNS
        matrix = frame @ scaling(left, line - reach * HEIGHT / WIDTH, step / STRIDE, step / STRIDE)
        along, centres = left + step * (np.arange(COLUMNS) + 0.5), spans.mean(1, keepdims=True)
        away, halves = np.abs(along - centres) / step, np.ptp(spans, axis=1)[:, None] / step / 2
        corners = np.outer((picture.width, picture.height), (0, 1))
        screen = mapped(np.asarray(np.linalg.inv(frame)), *corners)[0]
        shares = (halves + 0.5 - away).clip(0, 1)
        marks = np.broadcast_arrays(
            shares.max(0),
            *np.hstack([signs, 2 * np.log(sides[:, [axis, 1 - axis]] / step)]).T @ shares,
            (2 - away).clip(0).max(0),
            *(np.tanh(x * scale) for x in (along, along - screen.mean()) for scale in (1, 5)),
            (along > screen.min()) & (along < screen.max()),
            *(axis, 10 * block, line, len(pieces) - 2),
        )
        pixels = crop(picture, matrix, WIDTH, HEIGHT)
        return cls(matrix, pixels, np.stack(marks, -1).astype(np.float32), away.argmin(1))
