"""A block game's tray: which pieces it holds, and what speaks against that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import cv2
import numpy as np

from gridsight.engine.blockblast import SLOTS, fits
from gridsight.engine.limits import PIECE_SIDE
from gridsight.vision.blur import blur
from gridsight.vision.cells import SURE, WHOLE, Cells, Flags, dilated, text
from gridsight.vision.crops import Floats, crop, looked_up, mapped, scaling, steps
from gridsight.vision.games import AGAIN
from gridsight.vision.games.blockblast.ruled import DISPUTED, without_floor
from gridsight.vision.games.blockblast.slots import Slots, axes, in_slots, places
from gridsight.vision.games.blockblast.strip import boxes
from gridsight.vision.locate import TRAY_COVER
from gridsight.vision.picture import Picture
from gridsight.vision.pieces import Piece, likeliest
from gridsight.vision.sampling import DIFFERENT, middles
from gridsight.vision.sighting import Sighting

UNEVEN = 1.6  # one piece's cells over another's, from which one of them may be miscounted
LARGE = 0.6  # of the board's pitch: a tray's block that large may be four small ones
# Blur hides the seams, and a piece is then cut into too few or too many blocks, of another size.
# From the first blur, in blocks, their sides must be within EVEN; from the second, none is trusted.
SOFT, BLURRED, EVEN = 0.08, 0.16, 1.14
OBLONG = 1.25  # a block's sides, from which the piece may be cut into too many or too few
LOPSIDED = 2  # one spacing of a full tray over the other
COVER = 0.3  # the finder's least chance of a cover; low, as a toast can hide a piece's whole row
SMALLEST_COVER = 5  # places of the finder's map
AMISS, TOUCHED = 0.3, 0.99  # the tray network's least chances that bring a warning
# Its chances from which a piece may have faded, and is left out as used. Either brings a warning,
# as games also dim the pieces that are not selected.
DIM, USED = 1 - SURE, SURE
DRAGGED = f"a piece seems to be dragged over the board: {AGAIN}"
COVERED = "something covers the tray: check the pieces, or move it and take another screenshot"


def as_a_tray(board: Cells, pieces: Sequence[Piece]) -> float:
    """The log odds of these pieces together: a tray is a line of pieces with cells of one size."""
    if len(pieces) < 2:
        return 2 * len(pieces) - 2
    crooked = np.ptp(places(board, pieces), axis=0).min()
    uneven = np.ptp(np.log([piece.pitch for piece in pieces]))
    return float(len(pieces) - 1 - min(8, (crooked / 0.1) ** 2) - min(4, (uneven / 0.15) ** 2))


def faded(found: Slots, taken: Flags, least: float) -> set[int]:
    """The slots whose piece may have been used. One that fits nowhere is only dimmed."""
    return {
        slot
        for slot, piece in found.pieces.items()
        if found.faded[slot] > least and taken.any() and any(fits(text(taken), text(piece.mask)))
    }


@dataclass(frozen=True)
class Tray:
    seen: Sighting
    board: Cells
    slots: dict[int, Piece]  # in their order
    chance: float  # that these are its pieces, each in its slot
    found: Slots | None = None  # if any piece shows

    @classmethod
    def of(cls, seen: Sighting, board: Cells) -> "Tray":
        beside = [p for p in seen.beside(board) if max(p.mask.shape) <= PIECE_SIDE]
        pieces, chance = likeliest(beside, SLOTS, partial(as_a_tray, board))
        if not pieces:
            return cls(seen, board, {}, chance)
        picture, taken = seen.view.picture, board.taken > 0.5
        cells = middles(picture, board.window)
        found = in_slots(picture, board, pieces, cells[taken])
        used = faded(found, taken, USED)
        checked = {
            slot: without_floor(p, middles(picture, p.cells.window), cells[~taken], cells[taken])
            for slot, p in found.pieces.items()
            if slot not in used or len(used) == len(pieces)
        }
        chances = [piece.chance if piece else DISPUTED for piece in checked.values()]
        slots = {slot: piece for slot, piece in checked.items() if piece}
        return cls(seen, board, slots, min(chance, found.chance, *chances), found)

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

    def is_plain_square(self, piece: Piece) -> bool:
        """With no seams, nothing shows how many blocks a square has. A gloss is no seam."""
        (rows, columns), pitch = piece.mask.shape, steps(self.board.window.matrix, 0, 0)[0]
        if rows != columns or (rows == 1 and piece.pitch <= LARGE * pitch):
            return False
        whole = piece.cells.window.matrix @ scaling(0, 0, columns, rows)
        inner = crop(self.picture, whole @ scaling(0.15, 0.15, 0.7 / 32, 0.7 / 32), 32, 32)
        seams = cv2.absdiff(inner[2:], inner[:-2]), cv2.absdiff(inner[:, 2:], inner[:, :-2])
        return bool(max(seam.max() for seam in seams) < DIFFERENT / 2)

    def is_covered(self) -> bool:
        """A cover can hide a block of a piece that it touches."""
        if self.found and self.found.touched > TOUCHED:
            return True
        view = self.seen.view
        y, x = np.argwhere(view.chances(TRAY_COVER) > COVER).T + 0.5
        if len(x) < SMALLEST_COVER or not self.slots:
            return len(x) >= SMALLEST_COVER
        for piece in self.pieces:
            blocks = np.pad(piece.mask, 1)
            to_cells = np.linalg.inv(piece.cells.window.padded().matrix) @ view.matrix
            if looked_up(dilated(blocks) & ~blocks, mapped(to_cells, x, y), False).any():
                return True
        return False

    def is_lopsided(self) -> bool:
        """Three pieces are evenly spaced, by their middles, starts or gaps. Else two may be one."""
        own = boxes(self.board.window, [piece.cells.window for piece in self.pieces])
        (axis,) = axes(own.mean(1))
        starts, ends = own[..., axis].T
        spacings = np.array([np.diff(starts + ends) / 2, np.diff(starts), starts[1:] - ends[:-1]])
        return bool((spacings.max(1) > LOPSIDED * spacings.min(1)).all())

    def leaves_one_out(self) -> bool:
        """A likely piece, which may be lifted, or the game's own beside an advertisement's.

        Beyond a full tray it does no harm: some games show the next pieces there.
        """
        assert self.found
        own = list(self.found.pieces.values())
        reach = np.abs(places(self.board, own)).max() if len(own) == SLOTS else np.inf
        return any(
            piece.odds > 0 and np.abs(places(self.board, [piece])).max() < reach
            for piece in self.seen.beside(self.board)
            if not any(piece is other for other in own)
        )

    def is_disputed(self) -> bool:
        """By the tray network, or by its pieces' sizes, seams and places."""
        assert self.found
        pitches = [piece.pitch for piece in self.pieces]
        return (
            self.found.amiss > AMISS
            or self.found.miscounted > SURE
            or max(pitches) >= UNEVEN * min(pitches)
            or (self.sides.max(1) > OBLONG * self.sides.min(1)).any()
            or all(map(self.is_plain_square, self.pieces))
            or (len(self.slots) == SLOTS and self.is_lopsided())
        )

    def is_blurred(self) -> bool:
        least = BLURRED if self.sides.max() < EVEN * self.sides.min() else SOFT
        return blur(self.picture, [piece.cells.window for piece in self.pieces]) > least

    def warnings(self) -> Iterator[str]:
        window = self.board.window
        below = window.part(window.rows, 0, 1, window.columns)
        dim = faded(self.found, self.board.taken > 0.5, DIM) if self.found else set()
        if self.is_covered():
            yield COVERED
        elif any(piece.lies_on(self.board) and piece.odds > 3 for piece in self.seen.pieces):
            yield DRAGGED
        elif self.found and self.leaves_one_out():
            yield "something like a piece was left out of the tray: check the pieces"
        elif dim - set(self.slots):
            yield "a faded piece was left out as used: check the pieces"
        elif dim:
            yield "a piece looks faded: if it has been used, take it out of the tray"
        elif self.slots and self.is_blurred():
            yield "the tray is blurred: count the pieces' blocks, or send a sharper picture"
        elif self.chance < SURE or (self.slots and self.is_disputed()):
            yield "the tray is unclear, covered or cut off: check the pieces and their order"
        elif not self.slots and below.visible(self.picture).mean() > WHOLE:
            yield "no piece was found: enter the pieces, or take the screenshot when the tray shows"
