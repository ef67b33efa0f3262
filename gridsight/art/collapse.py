"""Collapse's cubes, specials and obstacles. After a dash, a code names a hint icon or a corner."""

import math
from functools import partial

from PIL import Image, ImageFont
from PIL.ImageDraw import ImageDraw

from gridsight.art.brush import COLOURS, RGB, UNIT, block, emblem, painted, shade
from gridsight.engine.collapse import ACROSS, DOWN, NEW_ROCKET, TNT, UNKNOWN, State
from gridsight.engine.grid import EMPTY

CUBE_LOOKS = {
    "r": (COLOURS[0], "circle"),
    "b": (COLOURS[1], "square"),
    "y": (COLOURS[2], "triangle"),
    "g": (COLOURS[3], "diamond"),
    "p": (COLOURS[4], "star"),
    "k": (COLOURS[7], "hexagon"),
}
WHITE: RGB = (250, 250, 252)
INK: RGB = (24, 18, 36)
GOLD: RGB = (250, 190, 50)
WOOD: RGB = (176, 104, 40)
GRANITE: RGB = (150, 150, 158)
GLAZE: RGB = (140, 70, 190)
CABINET: RGB = (44, 104, 132)
ROCKET_TURNS = {DOWN: 0, ACROSS: 90, NEW_ROCKET: 45}  # degrees
MIDDLE = UNIT // 2

Points = list[tuple[float, float]]


def turned(points: Points, degrees: float, scale: float = 1) -> Points:
    """Points that are given from the tile's middle, turned and scaled about it."""
    cos, sin = (scale * f(math.radians(degrees)) for f in (math.cos, math.sin))
    return [(MIDDLE + x * cos - y * sin, MIDDLE + x * sin + y * cos) for x, y in points]


def cube(pen: ImageDraw, code: str, hint: str) -> None:
    """A hint icon takes the middle, and the colour's emblem stays inside it."""
    colour, kind = CUBE_LOOKS[code]
    block(pen, colour)
    light = shade(colour, 0.75)
    if hint == TNT:
        rays = [turned([(0, 44 if a % 45 else 74)], a)[0] for a in (22.5 * n for n in range(16))]
        pen.polygon(rays, light)
    elif hint:
        half: Points = [(0, -86), (44, -44), (27, -44), (27, 44), (44, 44)]
        pen.polygon(turned([*half, *((-x, -y) for x, y in half)], 45), light)
    emblem(pen, kind, shade(colour, -0.4), 22 if hint else 50)


def rocket(pen: ImageDraw, degrees: int) -> None:
    pen.polygon(turned([(-48, -46), (48, -46), (48, 46), (-48, 46)], degrees), (56, 96, 236))
    pen.polygon(turned([(-48, -2), (48, -30), (48, 2), (-48, 30)], degrees), (236, 70, 190))
    for end in (0, 180):
        pen.polygon(turned([(-74, -44), (0, -112), (74, -44)], degrees + end), GOLD)
        pen.polygon(turned([(0, -44), (0, -112), (74, -44)], degrees + end), (244, 140, 30))


def tnt(pen: ImageDraw) -> None:
    pen.ellipse((22, 26, 218, 222), (170, 58, 28))
    pen.rounded_rectangle((16, 92, 224, 160), 16, (246, 150, 36))
    pen.rounded_rectangle((100, 10, 140, 40), 8, (246, 150, 36))
    pen.ellipse((64, 68, 176, 180), (70, 26, 20), GOLD, 9)
    pen.text((MIDDLE, 124), "TNT", GOLD, ImageFont.load_default(44), "mm", stroke_width=1)


def crate(pen: ImageDraw) -> None:
    pen.rounded_rectangle((6, 6, UNIT - 7, UNIT - 7), 14, WOOD)
    pen.rectangle((38, 38, UNIT - 39, UNIT - 39), shade(WOOD, -0.2), shade(WOOD, -0.45), 6)
    for x in (93, 147):
        pen.line((x, 42, x, UNIT - 43), shade(WOOD, -0.36), 4)


def stone(pen: ImageDraw) -> None:
    block(pen, GRANITE)
    pen.polygon([(40, 60), (130, 44), (104, 112), (50, 130)], shade(GRANITE, 0.2))
    pen.polygon([(126, 132), (200, 96), (196, 188), (96, 190)], shade(GRANITE, -0.14))


def vase(pen: ImageDraw, cracked: bool) -> None:
    pen.rounded_rectangle((66, 196, 174, 230), 12, shade(GLAZE, -0.25))
    pen.rectangle((72, 30, 168, 80), shade(GLAZE, -0.25))
    pen.rounded_rectangle((44, 12, 196, 46), 16, GLAZE)
    pen.ellipse((22, 52, 218, 216), GLAZE)
    pen.rounded_rectangle((26, 104, 214, 166), 22, shade(GLAZE, 0.7))
    pen.line([(44 + 25 * n, 150 - 30 * (n % 2)) for n in range(7)], GLAZE, 8)
    if cracked:
        hole = [(70, 96), (112, 110), (138, 72), (148, 112), (190, 128), (152, 150), (150, 192)]
        pen.polygon([*hole, (116, 162), (72, 178), (86, 138)], INK)


def unknown(pen: ImageDraw) -> None:
    pen.ellipse((22, 22, UNIT - 23, UNIT - 23), shade(GRANITE, -0.4), GRANITE, 10)
    pen.text((MIDDLE, MIDDLE), "?", WHITE, ImageFont.load_default(150), "mm", stroke_width=3)


def chalice(pen: ImageDraw, x: float, y: float, size: float) -> None:
    half: Points = [(0.5, -0.6), (0.42, -0.1), (0.1, 0.14), (0.1, 0.44), (0.36, 0.6)]
    outline = [*half, *((-dx, dy) for dx, dy in reversed(half))]
    pen.polygon([(x + size * dx, y + size * dy) for dx, dy in outline], GOLD)


def cabinet(pen: ImageDraw, left: int | None) -> None:
    """A whole chalice box: shut, or open with so many chalices."""
    pen.rounded_rectangle((3, 3, UNIT - 4, UNIT - 4), 14, CABINET, shade(CABINET, 0.35), 4)
    if left is None:
        for x in (18, 123):
            pen.rounded_rectangle((x, 18, x + 99, UNIT - 19), 8, shade(CABINET, 0.15))
        pen.ellipse((68, 68, 172, 172), shade(CABINET, -0.45), GOLD, 4)
        chalice(pen, MIDDLE, MIDDLE, 56)
        return
    pen.rounded_rectangle((16, 16, UNIT - 17, UNIT - 17), 8, shade(CABINET, -0.5))
    for y in (78, 148):
        pen.rectangle((16, y, UNIT - 17, y + 6), CABINET)
    for n in range(left):
        chalice(pen, 40 + 40 * (n % 5), 58 + 70 * (n // 5), 30)
    pen.text((MIDDLE, 188), str(left), WHITE, ImageFont.load_default(64), "mm", stroke_width=1)


PAINTERS = {
    EMPTY: None,
    TNT: tnt,
    UNKNOWN: unknown,
    "bo": crate,
    "s": stone,
    "v": partial(vase, cracked=False),
    "v1": partial(vase, cracked=True),
    "ch": partial(cabinet, left=None),
    **{f"ch{left}": partial(cabinet, left=left) for left in range(1, 11)},
    **{code: partial(rocket, degrees=degrees) for code, degrees in ROCKET_TURNS.items()},
}


def tile(state: State, code: str, side: int) -> Image.Image:
    """Without a corner, a chalice box is drawn whole within the one cell."""
    item, _, detail = code.partition("-")
    if item in CUBE_LOOKS:
        return painted(side, partial(cube, code=item, hint=detail))
    if not detail:
        return painted(side, PAINTERS[item])
    x, y = side * detail.endswith("r"), side * detail.startswith("b")
    return painted(2 * side, PAINTERS[item]).crop((x, y, x + side, y + side))
