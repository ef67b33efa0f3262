"""A block game's tray: which pieces it holds, and what speaks against that."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gridsight.engine.blockblast import SLOTS
from gridsight.engine.limits import PIECE_SIDE
from gridsight.vision.blur import blur
from gridsight.vision.cells import SURE, WHOLE, Cells, Flags, dilated
from gridsight.vision.crops import Floats, Window, crop, looked_up, mapped, scaling, steps
from gridsight.vision.games import AGAIN
from gridsight.vision.games.blockblast.decoys import DISPUTED, faded, without_floor
from gridsight.vision.games.blockblast.slots import axis_of, block_of, in_slots, places
from gridsight.vision.locate import TRAY_COVER
from gridsight.vision.picture import Picture
from gridsight.vision.pieces import Piece, likeliest
from gridsight.vision.sampling import DIFFERENT, FILLED, middles, samples
from gridsight.vision.sighting import Sighting

UNEVEN = 1.6  # one piece's cells over another's, from which one of them may be miscounted
LARGE = 0.6  # of the board's pitch: a tray's block that large may be four small ones
# Blur hides the seams, and a piece is then cut into too few or too many blocks, of another size.
# From the first blur, in blocks, their sides must be within EVEN; from the second, none is trusted.
SOFT, BLURRED, EVEN = 0.08, 0.16, 1.14
OBLONG = 1.25  # a block's sides, from which the piece may be cut into too many or too few
LOPSIDED = 2  # one spacing of a full tray over the other
IN_LINE = 1.5  # blocks from the line through the pieces, within which a cover may hide another
COVER = 0.3  # the finder's least chance of a cover; low, as a toast can hide a piece's whole row
SMALLEST_COVER = 5  # places of the finder's map
COVERED = "something covers the tray: check the pieces, or move it and take another screenshot"


def as_a_tray(board: Cells, pieces: Sequence[Piece]) -> float:
    """The log odds of these pieces together: a tray is a line of pieces with cells of one size."""
    if len(pieces) < 2:
        return 2 * len(pieces) - 2
    crooked = np.ptp(places(board, pieces), axis=0).min()
    uneven = np.ptp(np.log([piece.pitch for piece in pieces]))
    return float(len(pieces) - 1 - min(8, (crooked / 0.1) ** 2) - min(4, (uneven / 0.15) ** 2))


@dataclass(frozen=True)
class Tray:
    seen: Sighting
    board: Cells
    slots: dict[int, Piece]  # in their order
    chance: float  # that these are its pieces, each in its slot
    has_faded: bool = False  # a piece that was left out

    @classmethod
    def of(cls, seen: Sighting, board: Cells) -> "Tray":
        beside = [p for p in seen.beside(board) if max(p.mask.shape) <= PIECE_SIDE]
        pieces, chance = likeliest(beside, SLOTS, partial(as_a_tray, board))
        if not pieces:
            return cls(seen, board, {}, chance)
        picture, taken = seen.view.picture, board.taken > 0.5
        slots, in_place = in_slots(picture, board, pieces)
        cells = middles(picture, board.window)
        used = faded(picture, slots, taken, cells[taken])
        checked = {
            slot: without_floor(p, middles(picture, p.cells.window), cells[~taken], cells[taken])
            for slot, p in slots.items()
            if slot not in used
        }
        chances = [piece.chance if piece else DISPUTED for piece in checked.values()]
        slots = {slot: piece for slot, piece in checked.items() if piece}
        return cls(seen, board, slots, min(chance, in_place, *chances), bool(used))

    @property
    def picture(self) -> Picture:
        return self.seen.view.picture

    @property
    def pieces(self) -> list[Piece]:
        return list(self.slots.values())

    @cached_property
    def sides(self) -> Floats:
        """Of each piece's blocks, across and down, in the board's cells."""
        own = [steps(piece.cells.window.matrix, 0, 0) for piece in self.pieces]
        return np.divide(own, steps(self.board.window.matrix, 0, 0), dtype=np.float32)

    def used_slots_are_bare(self) -> bool:
        """A used slot looks like the ground round a piece."""
        (first, piece), board = min(self.slots.items()), self.board.window
        centres = places(self.board, self.pieces)
        step = np.eye(2)[axis_of(centres)] / SLOTS
        if len(self.slots) > 1:
            step = (centres[1] - centres[0]) / (max(self.slots) - first)
        around = samples(self.picture, piece.cells.window.padded())[~np.pad(piece.mask, 1)]
        ground = np.median(around.reshape(-1, 3), axis=0)
        spans = {1, min(1, 2 * block_of(self.board, piece))}  # tiny pieces need the closer look
        for slot, span in itertools.product(set(range(SLOTS)) - set(self.slots), spans):
            x, y = (centres[0] + (slot - first) * step + 0.5) * board.rows - span / 2
            middle = Window(board.matrix @ scaling(x, y, span, span), 1, 1)
            differing = np.abs(samples(self.picture, middle) - ground).max(-1) > 2 * DIFFERENT
            if middle.visible(self.picture).min() < WHOLE or differing.mean() > FILLED / 2:
                return False
        return True

    def is_plain_square(self, piece: Piece) -> bool:
        """With no seams, nothing shows how many blocks a square has."""
        rows, columns = piece.mask.shape
        if rows != columns or (rows == 1 and block_of(self.board, piece) <= LARGE):
            return False
        whole = piece.cells.window.matrix @ scaling(0, 0, columns, rows)
        inner = crop(self.picture, whole @ scaling(0.15, 0.15, 0.7 / 32, 0.7 / 32), 32, 32)
        return bool(np.ptp(inner, axis=(0, 1)).max() < DIFFERENT / 2)

    def in_line(self, points: Floats) -> Flags:
        """Of points placed as the pieces are. Beside the board, one piece suits both axes."""
        centres, side = places(self.board, self.pieces), self.board.window.rows
        near = np.abs(points - centres.mean(0)) < IN_LINE * self.sides.mean() / side
        either = len(centres) == 1 and abs(centres[0, 0]) > 0.5
        return np.asarray(near.any(1) if either else near[:, 1 - axis_of(centres)])

    def is_covered(self) -> bool:
        """A cover can hide a block of a piece that it touches, or a piece in line with those."""
        view, board = self.seen.view, self.board.window
        y, x = np.argwhere(view.chances(TRAY_COVER) > COVER).T + 0.5
        if len(x) < SMALLEST_COVER or not self.slots:
            return len(x) >= SMALLEST_COVER
        points = mapped(np.linalg.inv(board.matrix) @ view.matrix, x, y).T / board.rows - 0.5
        close = self.in_line(points.astype(np.float32)) & (len(self.slots) < SLOTS)
        for piece in self.pieces:
            blocks = np.pad(piece.mask, 1)
            to_cells = np.linalg.inv(piece.cells.window.padded().matrix) @ view.matrix
            close |= looked_up(dilated(blocks) & ~blocks, mapped(to_cells, x, y), False)
        return bool(close.any())

    def is_lopsided(self) -> bool:
        """Three pieces are evenly spaced, by their middles, starts or gaps. Else two may be one."""
        centres = places(self.board, self.pieces) * self.board.window.rows
        axis = axis_of(centres)
        halves = self.sides[:, axis] * [piece.mask.shape[1 - axis] for piece in self.pieces] / 2
        starts, ends = centres[:, axis] - halves, centres[:, axis] + halves
        spacings = np.array([np.diff(centres[:, axis]), np.diff(starts), starts[1:] - ends[:-1]])
        return bool((spacings.max(1) > LOPSIDED * spacings.min(1)).all())

    def is_disputed(self) -> bool:
        """The second opinion on the tray, from its pixels."""
        pitches = [piece.pitch for piece in self.pieces]
        return (
            max(pitches) >= UNEVEN * min(pitches)
            or (self.sides.max(1) > OBLONG * self.sides.min(1)).any()
            or all(map(self.is_plain_square, self.pieces))
            or (self.is_lopsided() if len(self.slots) == SLOTS else not self.used_slots_are_bare())
        )

    def is_blurred(self) -> bool:
        least = BLURRED if self.sides.max() < EVEN * self.sides.min() else SOFT
        return blur(self.picture, [piece.cells.window for piece in self.pieces]) > least

    def warnings(self) -> Iterator[str]:
        window = self.board.window
        below = window.part(window.rows, 0, 1, window.columns)
        if self.is_covered():
            yield COVERED
        elif any(piece.lies_on(self.board) and piece.odds > 3 for piece in self.seen.pieces):
            yield f"a piece seems to be dragged over the board: {AGAIN}"
        elif self.has_faded:
            yield "a faded piece was left out as used: check the pieces"
        elif self.slots and self.is_blurred():
            yield "the tray is blurred: count the pieces' blocks, or send a sharper picture"
        elif self.chance < SURE or (self.slots and self.is_disputed()):
            yield "the tray is unclear, covered or cut off: check the pieces and their order"
        elif not self.slots and below.visible(self.picture).mean() > WHOLE:
            yield "no piece was found: enter the pieces, or take the screenshot when the tray shows"
