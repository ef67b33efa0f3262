"""The shapes and colours that the games' tiles are made of."""

import math
from collections.abc import Callable

from PIL import Image, ImageDraw

RGB = tuple[int, int, int]
UNIT = 240  # tiles are drawn this large, then reduced, which smooths their edges
WELL: RGB = (27, 33, 56)
HOLLOW: RGB = (38, 46, 76)

# One colour for each letter. Each also has its own emblem, so that none is told by colour alone.
# Letters past j take the colours again, with other emblems.
COLOURS: tuple[RGB, ...] = (
    (232, 72, 72), (62, 134, 240), (246, 204, 56), (58, 184, 104), (172, 98, 228),
    (72, 214, 222), (246, 140, 44), (246, 150, 196), (226, 228, 236), (140, 96, 60),
)  # fmt: skip
EMBLEMS = (
    "circle",
    "square",
    "triangle",
    "diamond",
    "star",
    "plus",
    "wedge",
    "hexagon",
    "bar",
    "x",
)


def letter_index(letter: str) -> int:
    return (ord(letter) - ord("a")) % len(COLOURS)


def shade(colour: RGB, amount: float) -> RGB:
    """Toward white for a positive amount, toward black for a negative one."""
    r, g, b = (round(v + ((255 if amount > 0 else 0) - v) * abs(amount)) for v in colour)
    return r, g, b


def painted(side: int, paint: Callable[[ImageDraw.ImageDraw], None] | None = None) -> Image.Image:
    """An empty cell, with whatever `paint` draws on it in a square of UNIT pixels."""
    image = Image.new("RGB", (UNIT, UNIT), WELL)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((7, 7, UNIT - 8, UNIT - 8), 26, HOLLOW)
    if paint:
        paint(pen)
    return image.resize((side, side), Image.Resampling.LANCZOS)


def block(pen: ImageDraw.ImageDraw, colour: RGB) -> None:
    pen.rounded_rectangle((6, 6, UNIT - 7, UNIT - 7), 30, shade(colour, -0.3))
    pen.rounded_rectangle((6, 6, UNIT - 7, UNIT - 24), 30, shade(colour, 0.25))
    pen.rounded_rectangle((6, 18, UNIT - 7, UNIT - 24), 30, colour)


def ball(pen: ImageDraw.ImageDraw, colour: RGB) -> None:
    pen.ellipse((24, 24, UNIT - 25, UNIT - 25), shade(colour, -0.3))
    pen.ellipse((27, 24, UNIT - 34, UNIT - 38), colour)
    pen.ellipse((66, 46, 106, 74), shade(colour, 0.55))


def emblem(pen: ImageDraw.ImageDraw, kind: str, colour: RGB, radius: float = 50) -> None:
    """One of EMBLEMS, in the middle of the tile."""
    cross = [(1.05, turn + offset) for turn in range(0, 360, 90) for offset in (-20, 20)]
    plus = [p for i in range(4) for p in (*cross[2 * i : 2 * i + 2], (0.5, 90 * i + 45))]
    corners: list[tuple[float, int]] = {  # (distance, degrees clockwise from straight up)
        "circle": [(0.9, a) for a in range(0, 360, 10)],
        "square": [(1.1, a) for a in range(45, 360, 90)],
        "triangle": [(1.1, a) for a in range(0, 360, 120)],
        "diamond": [(1.1, a) for a in range(0, 360, 90)],
        "star": [(0.5 if a % 72 else 1.15, a) for a in range(0, 360, 36)],
        "plus": plus,
        "wedge": [(1.1, a) for a in range(60, 360, 120)],
        "hexagon": [(1.0, a) for a in range(0, 360, 60)],
        "bar": [(1.05, a) for a in (70, 110, 250, 290)],
        "x": [(d, a + 45) for d, a in plus],
    }[kind]
    turned = [(radius * d, math.radians(a)) for d, a in corners]
    middle = UNIT / 2
    pen.polygon([(middle + d * math.sin(a), middle - d * math.cos(a)) for d, a in turned], colour)


def lettered(
    letter: str, side: int, body: Callable[[ImageDraw.ImageDraw, RGB], None] = block
) -> Image.Image:
    """The block or ball of a colour's letter, with its emblem."""
    index = letter_index(letter)
    kind = EMBLEMS[(index + (ord(letter) - ord("a")) // len(COLOURS)) % len(EMBLEMS)]

    def paint(pen: ImageDraw.ImageDraw) -> None:
        body(pen, COLOURS[index])
        emblem(pen, kind, shade(COLOURS[index], -0.4), 50 if body is block else 38)

    return painted(side, paint)
