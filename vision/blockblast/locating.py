"""Which of the likely grids is the board: the one that its cells and a tray bear out."""

from dataclasses import dataclass, replace

import numpy as np

from gridsight.engine.blockblast import SIDE, SLOTS
from gridsight.engine.errors import NoBoard
from gridsight.engine.grid import tiles
from gridsight.vision.blockblast.board import Board, read_board
from gridsight.vision.blockblast.tray import Tray, read_tray
from gridsight.vision.geometry import Box, Lattice
from gridsight.vision.lattice import Found, find_lattices, fitted
from gridsight.vision.picture import Picture

NO_BOARD = "no 8×8 Block Blast board shows: send a screenshot of the whole board, or mark it"
TOO_LARGE = "the grid is larger than Block Blast's 8×8: choose another game, or mark the board"
COVERED = "most of the board is covered: close any dialog, and take the screenshot again"
SMALLEST_CELL = 8  # pixels
RULED = 0.5  # below this a grid is only an outline, and needs a tray to be believed
GOES_ON = 0.75  # `continued` is 0.85 to 1 within a larger grid, and under 0.45 on real boards
MAY_GO_ON = 0.55
LEAST_SCORE = 0.1


@dataclass(frozen=True)
class Attempt:
    """What one lattice gives, if it is the board."""

    found: Found
    board: Board
    tray: Tray

    @property
    def believable(self) -> bool:
        """The fainter the grid, the more the cells and the tray must bear it out."""
        doubts = self.board.faults
        if self.found.ruled >= RULED:
            return bool(self.tray.proof or self.found.ruled > 0.7 or doubts <= SIDE)
        blocks = len(tiles(self.board.rows))
        if blocks > 2 * SIDE and self.found.ruled < 0.25:  # so many would show the grid
            return False
        if self.tray.proof and self.found.framed > 0.5:
            return doubts <= (2 if self.tray.warnings else 3 * SIDE)
        plain = self.found.ruled > 0.15 and self.found.framed > 0.7 and not doubts
        return plain and blocks > 0

    @property
    def merit(self) -> float:
        faults = self.board.faults / SIDE + len(self.tray.warnings)
        return 4 * self.found.score + self.tray.proof - faults


def attempt(picture: Picture, found: Found, board: Board) -> Attempt:
    plain = board.faults <= (SIDE if found.ruled >= RULED else 0) and found.ruled > 0.15
    tray = read_tray(picture, found.lattice, anywhere=plain)
    if board.margin < 4.5 and tray.pieces:  # the pieces' colours tell blocks from empty cells
        again = read_board(picture, found.lattice, [seen.candidate.colour for seen in tray.pieces])
        board = again if again.rows == board.rows else replace(again, margin=0)
    if len(tray.pieces) < SLOTS:  # the missing one may be in mid-drag
        board = board.doubting(board.displaced)
    if not tray.fused:
        board = board.doubting(board.seamless)
    return Attempt(found, board, tray)


def marked(picture: Picture, box: Box) -> Attempt:
    """The grid that the user's box lies on, or else the box itself."""
    rough = Lattice.in_box(box, SIDE, SIDE)
    if min(box[2] - box[0], box[3] - box[1]) < SIDE * SMALLEST_CELL:
        raise NoBoard("the marked board is too small to read: mark all 8×8 cells")
    near = [
        one
        for one in find_lattices(picture, (SIDE, SIDE))
        if np.abs(np.subtract(one.lattice.box, box)).max() < 0.75 * rough.pitch
    ]
    found = max([*near, fitted(picture, rough)], key=lambda one: one.score)
    return attempt(picture, found, read_board(picture, found.lattice))


def searched(picture: Picture) -> Attempt:
    grids = find_lattices(picture, (SIDE, SIDE))
    larger = [one for one in grids if one.continued > GOES_ON and one.ruled > RULED]
    likely = [
        one
        for one in grids
        if one.score > LEAST_SCORE
        and (one.framed > 0.5 or one.ruled >= RULED)
        and one.lattice.pitch >= SMALLEST_CELL
        and not any(part_of(one, other) for other in larger)
    ]
    likely.sort(
        key=lambda one: -one.score - 0.15 * np.log(one.lattice.pitch)
    )  # boards before icons
    attempts, reason = [], TOO_LARGE if any(one.framed > 0.7 for one in larger) else NO_BOARD
    for found in likely[:3]:
        board = read_board(picture, found.lattice)
        clear_grid = found.ruled >= RULED
        most = SIDE * (4 if clear_grid else 2)
        hopeless = len(board.doubtful) > most or (not clear_grid and board.faults > most)
        one = None if hopeless else attempt(picture, found, board)
        if one is None or len(one.board.doubtful) > most:
            reason = COVERED if clear_grid and found.framed > 0.7 else reason
        elif one.believable:
            attempts.append(one)
            if one.tray.proof and not one.board.doubtful:
                break
    if not attempts:
        raise NoBoard(reason)
    return max(attempts, key=lambda one: one.merit)


def part_of(one: Found, larger: Found) -> bool:
    """Is it no more than a view of the larger grid?"""
    (ax0, ay0, ax1, ay1), (bx0, by0, bx1, by1) = one.lattice.box, larger.lattice.box
    overlaps = min(ax1, bx1) > max(ax0, bx0) and min(ay1, by1) > max(ay0, by0)
    return overlaps and (one.continued > MAY_GO_ON or larger.ruled > one.ruled + 0.1)
