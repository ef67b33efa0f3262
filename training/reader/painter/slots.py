"""The three slots of a block game's tray, with or without a backing."""

import copy

import numpy as np

from training.reader.painter.canvas import Rect
from training.reader.painter.chance import Chance, mix, rgb
from training.reader.painter.floors import Floor
from training.reader.painter.lettering import Lettering, words
from training.reader.painter.scene import Scene
from training.reader.painter.widgets import icon

RULINGS = (5, 5), (5, 5), (5, 5), (4, 4), (3, 3), (3, 3), (3, 5)  # rows and columns of a slot


def thirds(chance: Chance, scene: Scene, full: bool) -> tuple[list[Rect], Rect | None]:
    """Of the tray, after any room for something else in line; and any place to hold a piece in."""
    assert scene.tray
    canvas, u, (x, y, width, height) = scene.canvas, chance.uniform, scene.tray
    if height >= width:
        return [(x, y + n * height // 3, width, height // 3) for n in range(3)], None
    hold = None
    if chance.often(0.1):
        side, left = scene.pitch * u(0.8, 1.4), chance.often(0.5)
        button = icon(chance, side, chance.colour(), scene.fonts)
        if chance.often(0.3):  # a caption
            ink = chance.ink(canvas.colour_at(x + width / 2, y))
            button = Lettering(chance, scene.fonts)(words(chance)[:4], width / 30, ink)
        canvas.centre(button, x + (0.08 if left else 0.92) * width, y + height / 2)
        x, width = x + left * width // 5, width * 4 // 5
    elif not full and chance.often(0.1, "hold"):
        size, width, left = int(min(width / 4.4, height)), width * 3 // 4, chance.often(0.3)
        hold = x + (width + 2) * (not left), y + (height - size) // 2, size, size
        if chance.often(0.4, "twin"):  # like the slots in every way
            hold = x + width * (not left), y, width // 3, height
        x += left * width // 3
    return [(x + n * width // 3, y, width // 3, height) for n in range(3)], hold


def apart(chance: Chance, rects: list[Rect]) -> list[Rect]:
    """With gaps between them, and often about square."""
    width, height = rects[0][2:]
    w, h = (round(side * chance.uniform(0.76, 0.98)) for side in (width, height))
    if chance.often(0.5):
        w, h = min(w, round(1.1 * h)), min(h, round(1.1 * w))
    return [(x + (width - w) // 2, y + (height - h) // 2, w, h) for x, y, _, _ in rects]


def inside(rect: Rect) -> Rect:
    x, y, width, height = rect
    return x + 2, y + 2, width - 4, height - 4


class Slots:
    """`backing` is nothing, a panel under all of them, or cards, outlines or grids."""

    def __init__(self, chance: Chance, scene: Scene, floor: Floor, full: bool) -> None:
        assert scene.tray
        self.chance, self.scene = chance, scene
        self.rects, self.hold = thirds(chance, scene, full)
        x, y, width, height = scene.tray
        self.paper = scene.canvas.colour_at(x + width / 2, y + height / 2)
        self.backing = chance.weighted(
            nothing=6, panel=1.5, cards=1.7, outlines=0.9, grids=2.2 + 5 * full
        )
        ground = scene.canvas.pixels[y : y + height : 4, x : x + width : 4]
        busy = ground.size > 0 and ground.std((0, 1)).max() > 25
        if self.backing == "nothing" and busy:
            self.backing = "panel"
        self.opacity = chance.uniform(0.5, 0.85) if chance.often(0.15, "sheer") else 1
        self.twin = self.hold is not None and self.hold[2:] == self.rects[0][2:]
        if self.twin:
            self.backing = chance.weighted(cards=3, outlines=1)
            scene.label["difficulty"] = "hard"  # nothing shows which place is no slot
        if self.backing in ("cards", "outlines") and chance.often(0.7, "apart"):
            *self.rects, hold = apart(chance, [*self.rects, self.hold or self.rects[0]])
            self.hold = hold if self.twin else self.hold
        self.hidden: int | None = None  # a slot that takes no room
        self.under = self.bare = scene.canvas.pixels  # without the slots, and with empty ones
        self.ruling = chance.choice(RULINGS) if self.backing == "grids" else None
        self.floor = copy.copy(floor)
        self.floor.boxes = False
        if chance.often(0.5):  # the slots' cells need not match the board's
            self.floor = self.floor.restyled(chance.weighted(ruled=1, hollows=1.5))
        if self.ruling:
            self.paper = floor.colour
        elif self.backing in ("panel", "cards"):
            near = chance.near(self.paper, chance.scale(8, 50))
            self.paper = chance.choice((near, near, floor.colour, floor.colour, chance.ground()))

    @property
    def level(self) -> bool:
        """Do they lie side by side?"""
        return self.rects[0][1] == self.rects[1][1]

    def close_up(self, present: list[bool]) -> None:
        """The one used slot is gone, as on a web page, and the others move to the middle."""
        first, step = np.array(self.rects[0]), np.subtract(self.rects[1], self.rects[0])
        for place, n in enumerate(np.flatnonzero(present)):
            x, y, width, height = (first + (place + 0.5) * step).astype(int).tolist()
            self.rects[n] = x, y, width, height
        self.hidden = present.index(False)

    def fade(self, rect: Rect, opacity: float, framed: bool) -> None:
        """What has been painted there: only on the slot, or also the slot itself."""
        (x, y, width, height), pixels = rect, self.scene.canvas.pixels
        part = np.s_[max(0, y - 1) : y + height + 1, max(0, x - 1) : x + width + 1]
        under = self.under if framed else self.bare
        pixels[part] = mix(rgb(under[part]), rgb(pixels[part]), opacity)

    def paint(self, usual: int) -> int:
        """Returns the pitch of the pieces, which is `usual` unless ruled slots have no room."""
        chance, canvas, u = self.chance, self.scene.canvas, self.chance.uniform
        pitch, rects = usual, [*map(inside, self.rects)]
        radius, dash = self.scene.pitch * chance.choice((0, 0.3)), chance.choice((0, 0, 2, 3, 5))
        ink = chance.vivid() if chance.often(0.2) else chance.near(self.paper, u(15, 80))
        if self.backing == "panel" and self.scene.tray:
            canvas.panel(self.scene.tray, self.paper, radius, self.opacity)
        if self.hold and self.twin:
            rects.append(inside(self.hold))
        elif self.hold:
            canvas.panel(self.hold, chance.near(self.paper, u(15, 50)), radius)
        if self.ruling:
            (rows, columns), (width, height) = self.ruling, self.rects[0][2:]
            pitch = max(5, min(usual, int(min(width / (columns + 0.3), height / (rows + 0.3)))))
            w, h = columns * pitch, rows * pitch
            self.rects = rects = [
                (x + (width - w) // 2, y + (height - h) // 2, w, h) for x, y, _, _ in self.rects
            ]
        selected, self.under = chance.randrange(9), canvas.pixels.copy()
        rimmed = self.backing == "cards" and chance.often(0.4)
        for n, rect in enumerate(rects):
            if n == self.hidden:
                continue
            if self.ruling:
                self.rule(rect, pitch, n == selected)
            elif self.backing == "cards":
                if rimmed:
                    canvas.panel(np.add(rect, (-1, -1, 2, 2)).tolist(), ink, radius, self.opacity)
                canvas.panel(rect, self.paper, radius, self.opacity)
            elif self.backing == "outlines" and dash:
                canvas.dashes(rect, ink, dash)
            elif self.backing == "outlines":
                canvas.frame(rect, ink, 1)
            if n == selected and self.backing not in ("nothing", "panel"):
                canvas.frame(rect, chance.ink(self.paper), u(1, 3))
        if self.ruling and self.hidden is None and chance.often(0.2):
            self.number(pitch)
        self.bare = canvas.pixels.copy()
        return pitch

    def rule(self, rect: Rect, pitch: int, selected: bool) -> None:
        floor, (x, y, width, height) = copy.copy(self.floor), rect
        if selected and self.chance.often(0.6):
            floor.lines = floor.gaps = self.chance.ink(floor.colour)
        self.scene.canvas.panel(rect, floor.gaps if floor.style == "hollows" else floor.colour)
        floor.cells(self.scene.canvas, x, y, height // pitch, width // pitch, pitch, pitch)

    def number(self, pitch: int) -> None:
        """The key that picks each slot, beside it."""
        canvas, font = self.scene.canvas, Lettering(self.chance, self.scene.fonts)
        size = self.chance.uniform(0.7, 1.5) * pitch
        for key, (x, y, w, h) in zip("123", self.rects, strict=True):
            place = (x + w / 2, y + h + size) if self.level else (x + w + size, y + h / 2)
            canvas.centre(font(key, size, self.chance.ink(self.scene.ground)), *place)
