"""All that the networks see of one board, before any game's rules are applied."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Generic

import numpy as np

from gridsight.engine.core import S
from gridsight.engine.grid import EMPTY, Cell, Rows
from gridsight.vision import context, fitting, layers
from gridsight.vision.cells import (
    CAREFUL,
    QUICK,
    SURE,
    Cells,
    Extent,
    Flags,
    Indices,
    Sizes,
    any_size,
    apart,
    classify,
    extent,
    widened,
)
from gridsight.vision.classes import COLOURLESS, GAMES, WITH_MOVES, WITH_SCORE, Holds
from gridsight.vision.colours import NAMESAKES, cluster, letters, sort
from gridsight.vision.crops import Floats, Window, scaling
from gridsight.vision.games import decoder
from gridsight.vision.groups import checked
from gridsight.vision.locate import PIECE, TRAY_COVER, Spot, View
from gridsight.vision.numbers import Number, wanted_number
from gridsight.vision.pieces import Piece, off_the_board, other_pitches, with_room
from gridsight.vision.quantised import arrays
from gridsight.vision.sampling import middles

MOST_PIECES = 6  # places that are checked for a piece
# From these log odds, or this peak of the finder's alone, a piece that was left out is warned of.
SUSPECT, SUSPECT_PEAK = -0.5, 0.45
FULL_TRAY = 3  # so many clear pieces leave no place for a faint one
PLAIN = 0.97  # the least chance of anything that the quick cell network may settle
HINTED = 0.15  # the finder's chance of a cover on the tray, from which the careful one looks
PASSES = 5  # of the cell network, while a grid runs out of its window
FINDER_VOTE = 0.8  # on the game; it sees the whole screen, but coarsely


@dataclass(frozen=True)
class Decoded(Generic[S]):
    """What a game's decoder makes of a sighting."""

    state: S
    cells: Cells  # those of the state's board
    chances: Floats  # that each cell is read right
    impossible: tuple[Cell, ...] = ()  # cells that the rules forbid
    warnings: tuple[str, ...] = ()
    parts: dict[str, Window] = field(default_factory=dict)
    score: int | None = None
    weightless: bool = False  # nothing in the position shows which way is down
    coming: str = ""  # the colours of any tiles that are yet to be on the board


@dataclass(frozen=True)
class Sighting:
    view: View
    fit: fitting.Fit
    around: Cells  # the board with a margin
    candidates: list[Cells]  # places that may hold a piece
    peaks: list[float]  # the finder's, for each of those
    summary: Floats
    marked: bool  # the user gave the board's extent: all of `around` but its outermost cells
    network: str  # the cell network that saw it
    numbers: dict[str, Number] = field(default_factory=dict)  # by game; its copies share them

    @classmethod
    def in_box(cls, view: View, spot: Spot, size: tuple[int, int] | None) -> "Sighting":
        """The box is drawn by hand, so the fitted lattice is preferred where it has the size."""
        board, fit = fitting.board_window(view, spot, exact_pitch=size is not None)
        if size and (size != (board.rows, board.columns) or fit.coherence < 0.7):
            corner = spot.x - spot.width / 2, spot.y - spot.height / 2
            board = Window(view.matrix @ scaling(*corner, *spot.pitch), *size)
        return cls.on(view, board, fit, marked=True)

    @classmethod
    def of(cls, view: View, spot: Spot) -> "Sighting":
        return cls.on(view, *fitting.board_window(view, spot, exact_pitch=False), marked=False)

    @classmethod
    def on(cls, view: View, board: Window, fit: fitting.Fit, marked: bool) -> "Sighting":
        spots = view.peaks(PIECE, MOST_PIECES)
        if len(spots) > FULL_TRAY and spots[FULL_TRAY - 1].strength > 0.65:
            spots = [spot for spot in spots if spot.strength > 0.35]
        windows = [board, *fitting.piece_windows(view, spots, board)]
        look = partial(cls.through, view, spots, windows, fit, marked)
        if GAMES[view.game_logits.argmax()] == COLOURLESS:
            seen = look(QUICK)
            # The quick network knows trays best, so a cover that it sees is not overruled.
            if seen.is_plain or any(p.odds > 2 and p.whole < SURE for p in seen.pieces):
                return seen
        return look(CAREFUL)

    @classmethod
    def through(
        cls, view: View, spots: list[Spot], windows: list[Window], fit: fitting.Fit, marked: bool,
        network: str,
    ) -> "Sighting":  # fmt: skip
        """The first window is the board's, and the others are those of the spots."""
        board, peaks = windows[0], [spot.strength for spot in spots]
        windows = [window.padded() for window in windows]
        for attempt in range(PASSES):
            (around, *others), summary = classify(view.picture, windows, network)
            others = [off_the_board(cells, around) for cells in others]
            seen = cls(view, fit, around, others, peaks, summary, marked, network)
            wider = [around.window if marked else widened(around.window, seen.reaching(), 2)]
            wider += map(with_room, others, seen.as_pieces)
            again = [] if attempt else other_pitches(spots, seen.as_pieces, around)
            settled = not again and all(a is b for a, b in zip(wider, windows, strict=True))
            wider += [one.padded() for one in fitting.piece_windows(view, again, board)]
            peaks = peaks + [spot.strength for spot in again]
            if settled or max(wider[0].rows, wider[0].columns) > fitting.LARGEST:
                break
            windows = wider
        return seen

    @property
    def is_plain(self) -> bool:
        """Is it a block game of which nothing is in doubt?"""
        board = self.board(self.extent)
        chances = [
            layers.softmax(self.games)[GAMES.index(COLOURLESS)],
            self.extent.chance,
            np.maximum(board.taken, 1 - board.taken).min(),
            layers.sigmoid(-board.outputs[..., context.COVERED].max()),
            *(piece.chance for piece in self.pieces if piece.odds > -2),
        ]
        return bool(min(chances) > PLAIN and self.view.chances(TRAY_COVER).max() < HINTED)

    def reaching(self) -> Flags:
        """The cells that show the board to go on. Where its edges do not matter, only tiles do."""
        inside = self.around.inside > 0.5
        if not inside[[0, -1]].any() and not inside[:, [0, -1]].any():
            return inside
        rows, columns = inside.sum(1), inside.sum(0)
        lines = (rows > 0.4 * rows.max())[:, None] & (columns > 0.4 * columns.max())
        tiles = self.around.inside * self.around.taken > 0.7
        if tiles.any() and not self.framed:
            return tiles
        return np.asarray(inside & lines)

    def sized(self, rows: int, columns: int) -> "Sighting":
        """With the size that the user gave, counted from the floor and the left wall."""
        found = extent(self.around, lambda r, c: 0 if (r, c) == (rows, columns) else -np.inf)
        found = found if found and found.misfit < 2 else self.extent
        board = self.around.window.part(found.top + found.rows - rows, found.left, rows, columns)
        if abs(found.columns - columns) > 1 and self.framed:
            across = found.columns / columns  # the pitch was misjudged: divide the same outline
            corner = scaling(found.left, found.top, across, found.rows / rows)
            board = Window(self.around.window.matrix @ corner, rows, columns)
        return self.on(self.view, board, self.fit, marked=True)

    def with_piece(self, window: Window) -> "Sighting":
        """With one more candidate."""
        windows = [self.around.window, *(cells.window for cells in self.candidates), window]
        piece = classify(self.view.picture, windows, self.network)[0][-1]
        return replace(self, candidates=[*self.candidates, piece])

    def careful(self) -> "Sighting":
        """As the careful network sees it, which alone can sort tiles."""
        if self.network == CAREFUL:
            return self
        windows = [cells.window for cells in (self.around, *self.candidates)]
        (around, *others), summary = classify(self.view.picture, windows, CAREFUL)
        others = [off_the_board(cells, around) for cells in others]
        return replace(self, around=around, candidates=others, summary=summary, network=CAREFUL)

    def checked(self, found: Extent) -> "Sighting":
        """With the sorter's word on what the board's cells hold, unless the quick network did."""
        if self.network == QUICK:
            return self
        outputs = self.around.outputs.copy()
        board = checked(self.board(found))
        outputs[found.top :, found.left :][: found.rows, : found.columns] = board.outputs
        return replace(self, around=replace(self.around, outputs=outputs))

    def extent_for(self, sizes: Sizes) -> Extent | None:
        if not self.marked:
            return extent(self.around, sizes)
        rows, columns = self.around.window.rows - 2, self.around.window.columns - 2
        return Extent(1, 1, rows, columns, 1, 0) if sizes(rows, columns) > -np.inf else None

    @cached_property
    def extent(self) -> Extent:
        found = self.extent_for(any_size)
        assert found
        return found

    def board(self, found: Extent) -> Cells:
        return self.around.part(found.top, found.left, found.rows, found.columns)

    @cached_property
    def as_pieces(self) -> list[Piece]:
        """Each candidate, however unlikely."""
        return [*map(Piece.of, self.candidates, self.peaks)]

    @cached_property
    def pieces(self) -> list[Piece]:
        """The likeliest first. One that the finder found twice counts once."""
        kept: list[Piece] = []
        found = [piece for piece in self.as_pieces if piece.odds > -6]
        for piece in sorted(found, key=lambda piece: -piece.odds - 3 * piece.chance):
            if not any(piece.lies_on(other.cells) or other.lies_on(piece.cells) for other in kept):
                kept.append(piece)
        return kept

    @cached_property
    def layout(self) -> Floats:
        board = self.board(self.extent)
        holds: Indices = np.where(
            ~board.resting & (board.falling > 0.5), Holds.FALLING, board.holds.argmax(-1)
        )
        kinds, tiles = np.full(holds.shape, -1), np.isin(holds, (Holds.TILE, Holds.PREVIEW))
        kinds[tiles] = cluster(apart(board, tiles), most=20).labels
        shapes = [piece.mask.shape for piece in self.pieces if piece.odds > 0]
        return context.layout_features(holds, kinds, shapes)

    @cached_property
    def games(self) -> Floats:
        """The logit of each of GAMES."""
        layouts = np.outer((1, 0), self.layout)  # and by looks alone, should the cells be misread
        logits = context.game_logits(arrays(self.network), self.summary, layouts).mean(0)
        return np.asarray(logits + FINDER_VOTE * self.view.game_logits, np.float32)

    @property
    def framed(self) -> bool:
        """Do the board's edges matter to the likeliest game?"""
        return bool(decoder(GAMES[int(self.games[:-1].argmax())]).FRAMED)

    @property
    def turn_logits(self) -> Floats:
        return np.asarray(context.turn_logits(arrays(self.network), self.summary), np.float32)

    def beside(self, board: Cells) -> list[Piece]:
        return [piece for piece in self.pieces if not piece.lies_on(board)]

    def suspects_a_piece(self, board: Cells) -> bool:
        """Is there anything like a piece beside the board?"""
        return any(p.odds > SUSPECT or p.peak > SUSPECT_PEAK for p in self.beside(board))

    def number(self, game: str) -> Number:
        if game not in self.numbers:
            self.numbers[game] = wanted_number(self.view, self.around.window.matrix, game)
        return self.numbers[game]

    @property
    def score(self) -> int | None:
        return self.number(WITH_SCORE).value

    @property
    def moves(self) -> Number:
        return self.number(WITH_MOVES)

    def lettered(
        self, grids: list[tuple[Cells, Flags]], among: int = len(NAMESAKES)
    ) -> list[tuple[Rows, Floats]]:
        """Sorts the flagged tiles of all grids into kinds: each grid's letters, with chances."""
        picture = self.view.picture
        colours = np.concatenate([middles(picture, cells.window)[tiles] for cells, tiles in grids])
        kinds = sort(grids)
        names, found, start = letters(kinds, colours, among), [], 0
        for _, tiles in grids:
            text, chances = np.full(tiles.shape, EMPTY), np.ones(tiles.shape, np.float32)
            stop = start + int(tiles.sum())
            text[tiles], chances[tiles], start = names[start:stop], kinds.chance[start:stop], stop
            found.append((tuple(map("".join, text.tolist())), chances))
        return found


def cells_of(flags: Flags) -> tuple[Cell, ...]:
    return tuple((r, c) for r, c in np.argwhere(flags).tolist())
