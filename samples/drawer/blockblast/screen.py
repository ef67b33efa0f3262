"""A position on a screen: where things lie, and painting them."""

from dataclasses import dataclass
from itertools import product
from random import Random

from PIL import Image, ImageDraw

from gridsight.engine.blockblast import SIDE, SLOTS, Piece, State
from gridsight.engine.grid import Cell, size, tiles
from gridsight.engine.limits import PIECE_SIDE
from samples.drawer.blockblast.themes import Theme, block, empty_cell
from samples.drawer.scene import (
    RGB,
    Box,
    advertisement,
    backdrop,
    ink_on,
    mixed,
    shaded,
    status_bar,
    write,
)

EXTRAS = (
    "gems", "clocks", "dimmed", "ad", "panel", "slots", "lights", "buttons", "caption",
    "hung",  # pieces hang from one line, and are not centred
    "matrix",  # each piece lies on a small grid of empty cells
    "boxed",  # each slot has a bold outline
)  # fmt: skip


@dataclass(frozen=True)
class Layout:
    """Lengths are in board cells. The defaults are the real app's on a phone."""

    cell: int = 72  # pixels
    screen: tuple[float, float] = (9.04, 19.5)
    corner: tuple[float, float] = (0.52, 4.6)
    tray: float = 10.4  # from the board's corner to the middle of the pieces
    spread: float = 2.63  # between slots
    scale: float = 0.45  # of the tray's cells
    beside: bool = False  # the tray stands to the right of the board
    frame: float = 0.1
    extras: frozenset[str] = frozenset()

    def at(self, x: float, y: float) -> tuple[int, int]:
        left, top = (round(v * self.cell) for v in self.corner)
        return left + round(x * self.cell), top + round(y * self.cell)

    def around(self, x: float, y: float, across: float, down: float) -> Box:
        return *self.at(x - across, y - down), *self.at(x + across, y + down)

    def slot(self, index: int) -> tuple[float, float]:
        along = SIDE / 2 + (index - 1) * self.spread
        return (self.tray, along) if self.beside else (along, self.tray)

    @property
    def box(self) -> Box:
        return *self.at(0, 0), *self.at(SIDE, SIDE)


def random_layout(rng: Random) -> Layout:
    kind = rng.choice(("phone", "phone", "phone", "tablet", "clone", "clone", "wide"))
    extras = frozenset(extra for extra in EXTRAS if rng.random() < 0.2)
    cell, frame = rng.randint(40, 76), rng.uniform(0.03, 0.25)
    if kind == "phone":
        screen, corner = (9.04, rng.uniform(18, 20)), (0.52, rng.uniform(3.6, 4.8))
        return Layout(
            cell, screen, corner, extras=extras - {"slots", "matrix", "boxed"}, frame=frame
        )
    scale = rng.uniform(0.25, 0.62)
    spread, tray = max(2.63, 5 * scale + 0.5), 8.7 + 2.5 * scale + rng.uniform(0.2, 1.4)
    width = {"tablet": 13.0, "clone": 2 * spread + 5 * scale + rng.uniform(0.8, 2), "wide": 17.0}[
        kind
    ]
    if kind == "wide":
        return Layout(
            cell, (width, 12), (2, 2.4), tray, spread, scale, True, frame, extras - {"ad"}
        )
    screen, corner = (width, tray + 7), (width / 2 - 4, 3)
    return Layout(cell, screen, corner, tray, spread, scale, False, frame, extras)


class Screen:
    def __init__(self, rng: Random, theme: Theme, layout: Layout) -> None:
        self.rng, self.theme, self.layout = rng, theme, layout
        width, height = (round(v * layout.cell) for v in layout.screen)
        self.image = backdrop(rng, (width, height), theme.page, theme.backdrop)
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def paint(self, state: State) -> Image.Image:
        self.furniture()
        self.board(state)
        self.panels()
        for index, piece in enumerate(state.pieces or ()):
            if piece:
                self.piece(piece, self.place(index, piece), self.layout.scale, self.tray_colour())
        return self.image

    def place(self, index: int, piece: Piece) -> tuple[float, float]:
        (x, y), (rows, columns), step = self.layout.slot(index), size(piece), self.layout.scale / 2
        if "matrix" in self.layout.extras:
            x, y = x - step * (1 - columns % 2), y - step * (1 - rows % 2)
        elif "hung" in self.layout.extras:
            y -= step * (PIECE_SIDE - rows)
        return x, y

    def furniture(self) -> None:
        layout, ink, cell = self.layout, ink_on(self.theme.page), self.layout.cell
        if layout.corner[1] > 3.5:
            status_bar(self.image, ink)
            write(self.image, layout.at(1.1, -2.8), "BEST 48210", 0.38 * cell, (250, 190, 50))
        write(self.image, layout.at(4, -1.3), str(self.rng.randrange(9999)), 1.05 * cell, ink)
        if "ad" in layout.extras:
            banner = advertisement(self.rng, (round(7.4 * cell), round(1.15 * cell)))
            self.image.paste(banner, (layout.at(0.3, 0)[0], self.image.height - round(1.4 * cell)))
        if "caption" in layout.extras and not layout.beside:
            write(self.image, layout.at(4, 8.6), "Drag a piece to the board", 0.26 * cell, ink)
        if "buttons" in layout.extras and not layout.beside:
            for x, sign in zip((2.0, 4.0, 6.0), "+?<", strict=True):
                y = layout.tray + 2.5 * layout.scale + 1
                self.pen.rounded_rectangle(layout.around(x, y, 0.45, 0.45), cell / 4, (90, 80, 200))
                write(self.image, layout.at(x, y), sign, 0.6 * cell, (255, 255, 255))
        if "lights" in layout.extras:
            for light in range(13):
                along = -0.3 + light * 8.6 / 12
                for x, y in ((along, -0.3), (along, 8.3), (-0.3, along), (8.3, along)):
                    self.pen.circle(layout.at(x, y), 0.09 * cell, (255, 226, 130))

    def ornament(self) -> str:
        kinds = [kind for kind in ("gem", "clock") if f"{kind}s" in self.layout.extras]
        return self.rng.choice(kinds) if kinds and self.rng.random() < 0.25 else ""

    def board(self, state: State) -> None:
        layout, theme, reach = self.layout, self.theme, SIDE / 2 + self.layout.frame
        rim = shaded(theme.floor, theme.ruling)
        self.pen.rounded_rectangle(layout.around(4, 4, reach, reach), layout.cell / 8, rim)
        filled = tiles(state.board)
        colours: dict[Cell, RGB] = {}
        for r in range(SIDE):
            for c in range(SIDE):
                self.image.paste(empty_cell(theme, layout.cell, (r + c) % 2 == 1), layout.at(c, r))
                if (r, c) in filled:  # neighbours share a colour, as the remains of a piece do
                    patch = (r + c % 2) // 2, c // 3
                    colours.setdefault(patch, self.rng.choice(theme.blocks))
                    tile = block(theme, colours[patch], layout.cell, self.ornament())
                    self.image.paste(tile, layout.at(c, r), tile)

    def panels(self) -> None:
        layout, tint = self.layout, (*self.theme.floor, 150)
        half = 2.5 * layout.scale + 0.2
        if "panel" in layout.extras:
            reach = layout.spread + half + 0.1, half + 0.1
            box = layout.around(*layout.slot(1), *(reach[::-1] if layout.beside else reach))
            self.pen.rounded_rectangle(box, layout.cell / 4, tint)
        for index in range(SLOTS):
            box = layout.around(*layout.slot(index), half, half)
            if "slots" in layout.extras:
                self.pen.rounded_rectangle(box, layout.cell / 5, tint)
            if "boxed" in layout.extras:
                self.pen.rounded_rectangle(box, 4, None, shaded(ink_on(self.theme.page), -0.3), 2)
            if "matrix" in layout.extras:
                self.matrix(*layout.at(*layout.slot(index)))

    def matrix(self, x: int, y: int) -> None:
        side = round(self.layout.scale * self.layout.cell)
        left, top = x - PIECE_SIDE * side // 2, y - PIECE_SIDE * side // 2
        for r, c in product(range(PIECE_SIDE), repeat=2):
            tile = empty_cell(self.theme, side, (r + c) % 2 == 1)
            self.image.paste(tile, (left + c * side, top + r * side))

    def tray_colour(self) -> RGB:
        colour = self.rng.choice(self.theme.blocks)
        dimmed = "dimmed" in self.layout.extras and self.rng.random() < 0.4
        return mixed(colour, self.theme.page, 0.5) if dimmed else colour

    def piece(self, piece: Piece, centre: tuple[float, float], scale: float, colour: RGB) -> None:
        side, (rows, columns) = round(scale * self.layout.cell), size(piece)
        x, y = self.layout.at(*centre)
        left, top = x - columns * side // 2, y - rows * side // 2
        corners = [(left + c * side, top + r * side) for r, c in tiles(piece)]
        if self.theme.shadow:
            shadow = block(self.theme, colour, side).getchannel("A").point(lambda v: v // 5)
            for x, y in corners:
                self.image.paste((0, 0, 0), (x + side // 6, y + side // 6), shadow)
        for corner in corners:
            tile = block(self.theme, colour, side, "gem" * (self.ornament() == "gem"))
            self.image.paste(tile, corner, tile)
