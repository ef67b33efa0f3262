"""A plan's marks → pixels. Nothing here knows a game."""

from collections import Counter
from typing import Any

import numpy as np

from gridsight.art.brush import RGB
from gridsight.drawing import pen, scene
from gridsight.drawing.marks import Area, Arrow, Badge, Caption, Ghost, Mark, PartBadge, Ring
from gridsight.drawing.repaint import Tileset, repaint
from gridsight.engine.core import Plan, State
from gridsight.engine.grid import Cell, size
from gridsight.games import GAMES
from gridsight.vision.reading import Reading

# Okabe and Ito's yellow, sky blue and vermilion, which differ under each kind of colour blindness.
STEP_COLOURS: tuple[RGB, ...] = ((240, 228, 66), (86, 180, 233), (240, 105, 20))
# Marks are drawn in this order, across all steps, so that no outline covers a number.
LAYERS = (Ghost, Area, Arrow, Ring, PartBadge, Badge, Caption)


def draw_plan(
    source: Reading[Any] | State, plan: Plan[Any], step: int | None, crop: bool, longest: int
) -> scene.Scene:
    game, count = GAMES[plan.start.game], len(plan.steps)
    if step is not None and not 0 <= step <= count:
        raise IndexError(f"there is no step {step}: give 0 to {count}, which is the final board")
    first = step or 0
    shown = range(count) if step is None and game.together else range(first, min(first + 1, count))
    painter = Painter(backdrop(source, plan, first, crop, longest))
    marks = [(i, mark) for i in shown for mark in game.marks(plan.before(i), plan.steps[i])]
    if game.together and count > first:
        painter.dim_board()
    marks.sort(
        key=lambda item: (LAYERS.index(type(item[1])), getattr(item[1], "role", "") == "act")
    )
    for index, mark in marks:
        painter.draw(mark, index + 1, STEP_COLOURS[index % 3 if game.together else 0])
    sure = not isinstance(source, Reading) or source.sure
    if count and sure and not first and (headline := game.headline(plan)):
        painter.captions.append(headline)
    if isinstance(source, Reading) and plan.start.board == source.state.board and not first:
        painter.doubt(source)
    if not count and sure:
        painter.captions.append(game.summary(plan)[0].partition(":")[0].rstrip("."))  # the cause
    elif len(shown) > 1 and is_crowded(plan):
        painter.captions.append("Play in order: a cleared line makes room")
    painter.write_captions()
    return painter.tileset.scene


def is_crowded(plan: Plan[Any]) -> bool:
    """Does a step land on cells that an earlier one frees? One picture of all then confuses."""
    freed: set[Cell] = set()
    for step in plan.steps:
        if any(cell in freed for phase in step.phases for cell, _ in phase.placed):
            return True
        freed |= step.cleared
    return False


def backdrop(
    source: Reading[Any] | State, plan: Plan[Any], index: int, crop: bool, longest: int
) -> Tileset:
    state = plan.before(index)
    if (
        isinstance(source, Reading)
        and source.state.game == state.game
        and source.lattice.size == size(state.board)
    ):
        tileset = Tileset(scene.from_reading(source, crop, longest), source.state)
        repaint(tileset, plan, index)
        return tileset
    return Tileset(scene.from_state(state, longest), state)


class Painter:
    def __init__(self, tileset: Tileset) -> None:
        self.tileset, self.parts = tileset, tileset.scene.parts
        self.pixels, self.lattice = tileset.scene.pixels, tileset.scene.lattice
        self.pitch = self.lattice.pitch
        self.outlined: Counter[Cell] = Counter()
        self.badged: Counter[Cell] = Counter()
        self.captions: list[str] = []

    def draw(self, mark: Mark, number: int, colour: RGB) -> None:
        match mark:
            case Area(cells=cells) if cells:
                self.area(mark, colour)
            case Ghost(cell, code):
                self.tileset.paint(cell, self.tileset[code])
            case Arrow(path) if len(path) > 1:
                self.arrow(path, colour)
            case Ring((r, c)):
                turn = np.linspace(0, 2 * np.pi, 48)
                ring = self.lattice.points(r + 0.5 + np.sin(turn) / 2, c + 0.5 + np.cos(turn) / 2)
                pen.stroke(self.pixels, [ring], colour, 0.09 * self.pitch)
            case Badge():
                self.badge(mark, number, colour)
            case PartBadge(key) if key in self.parts:
                self.part(key, number, colour)
            case Caption(text):
                self.captions.append(text)

    def dim_board(self) -> None:
        """So that a piece that is to come cannot be taken for blocks that are there."""
        pen.tint(self.pixels, [np.array(self.lattice.corners)], pen.DARK, 0.45)

    def area(self, area: Area, colour: RGB) -> None:
        if area.role == "hit":
            ends = np.array([[[0.3, 0.3], [0.7, 0.7]], [[0.3, 0.7], [0.7, 0.3]]])
            crosses = [self.lattice.points(*(end + cell).T) for cell in area.cells for end in ends]
            pen.stroke(self.pixels, crosses, pen.WHITE, 0.07 * self.pitch, closed=False)
            return
        if area.role != "act":
            paths = pen.outlines(self.lattice, area.cells, 0.02)
            if area.role == "goes":
                pen.tint(self.pixels, paths, pen.WHITE, 0.22)
            broken = pen.dashes(paths, 0.33 * self.pitch)
            pen.stroke(self.pixels, broken, colour, 0.045 * self.pitch, closed=False)
            return
        depth = max(self.outlined[cell] for cell in area.cells)  # pieces that share a cell nest
        self.outlined.update(area.cells)
        inset = (0.07 if area.filled else 0.03) + 0.14 * depth
        paths = pen.outlines(self.lattice, area.cells, inset)
        if area.filled:
            pen.tint(self.pixels, paths, colour, 0.5 if depth else 0.65)
            each = [
                path for cell in area.cells for path in pen.outlines(self.lattice, [cell], 0.14)
            ]
            pen.tint(self.pixels, each, colour, 0.3)  # so that its cells can be counted
        pen.stroke(self.pixels, paths, colour, 0.075 * self.pitch)

    def arrow(self, path: tuple[Cell, ...], colour: RGB) -> None:
        places = np.array(path) + 0.5
        places[0] += 0.5 * (places[1] - places[0]) / np.hypot(*(places[1] - places[0]))
        along = (places[-1] - places[-2]) / np.hypot(*(places[-1] - places[-2]))
        across = along[::-1] * (1, -1)
        head = places[-1] + 0.24 * np.array([across - along, (0, 0), -across - along])
        paths = [self.lattice.points(*line.T) for line in (places, head)]
        pen.stroke(self.pixels, paths, colour, 0.1 * self.pitch, closed=False)
        for cell in path[1:-1]:
            pen.disc(self.pixels, self.lattice.centre(cell), 0.11 * self.pitch, colour)

    def badge(self, badge: Badge, number: int, colour: RGB) -> None:
        (r, c), taken = badge.cell, self.badged[badge.cell]
        self.badged[badge.cell] += 1
        down, right = (0.26, 0.74) if badge.small else (0.5, 0.5)
        centre = self.lattice.point(
            r + down + 0.36 * taken, c + right - 0.36 * taken * (2 * badge.small - 1)
        )
        height = self.pitch * (0.44 if badge.small else 0.64)
        pen.label(self.pixels, centre, badge.text or str(number), height, pen.DARK, colour)

    def part(self, key: str, number: int, colour: RGB) -> None:
        part = self.parts[key]
        gap = 0.1 * self.pitch
        x0, y0, x1, y1 = np.array(part.box) + np.array([-gap, -gap, gap, gap])
        frame = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
        pen.stroke(self.pixels, [frame], colour, 0.05 * self.pitch)
        centre = ((x0 + x1) / 2, y0 - 0.22 * self.pitch)
        pen.label(self.pixels, centre, str(number), 0.58 * self.pitch, pen.DARK, colour)

    def doubt(self, reading: Reading[Any]) -> None:
        for r, c in reading.doubtful:
            corner = self.lattice.point(r + 0.24, c + 0.24)
            pen.label(self.pixels, corner, "?", 0.42 * self.pitch, pen.DARK, pen.WHITE)
        if not reading.sure:
            self.captions.append("Unsure of this reading: check the board")

    def write_captions(self) -> None:
        """Stacked above the board; on one line where the picture has no room for more."""
        x0, y0, x1, y1 = self.lattice.box
        height = 0.07 * max(x1 - x0, 0.7 * (y1 - y0))
        fitting = y0 >= 1.1 * height * len(self.captions)
        for index, text in enumerate(self.captions if fitting else ["  |  ".join(self.captions)]):
            centre = (x0 + x1) / 2, y0 - height * (0.75 + 1.1 * index)
            pen.label(self.pixels, centre, text, height, pen.WHITE, pen.DARK)
