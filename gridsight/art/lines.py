"""Color Lines' balls: plain, double-colour, gradient and dynamite."""

from PIL import Image, ImageDraw

from gridsight.art.brush import (
    COLOURS,
    RGB,
    UNIT,
    ball,
    emblem,
    letter_index,
    lettered,
    painted,
    shade,
)
from gridsight.engine.grid import EMPTY
from gridsight.engine.lines import DYNAMITE, GRADIENT, State

BALL = (24, 24, UNIT - 25, UNIT - 25)
RAINBOW = tuple(COLOURS[i] for i in (0, 6, 2, 3, 5, 1, 4))
CHARCOAL: RGB = (14, 14, 18)
STEEL: RGB = (206, 211, 224)
SPARK: RGB = (255, 196, 40)


def look(state: State, letter: str) -> str:
    """The letter, a to j, whose look this colour takes; later letters take looks that are spare."""
    looks = [chr(ord("a") + index) for index in range(len(COLOURS))]
    late = sorted(state.seen.difference(looks))
    if letter not in late:
        return looks[letter_index(letter)]
    return [spare for spare in reversed(looks) if spare not in state.seen][late.index(letter)]


def double(left: str, right: str, side: int) -> Image.Image:
    """Half of each colour's ball, emblem and all."""
    image = lettered(left, side, ball)
    image.paste(lettered(right, side, ball).crop((side // 2, 0, side, side)), (side // 2, 0))
    return image


def gradient(pen: ImageDraw.ImageDraw) -> None:
    """A wheel of all colours."""
    for degree in range(0, 360, 4):
        index, part = divmod(degree * len(RAINBOW), 360)
        pairs = zip(RAINBOW[index], RAINBOW[(index + 1) % len(RAINBOW)], strict=True)
        colour = tuple(round(a + (b - a) * part / 360) for a, b in pairs)
        pen.pieslice(BALL, degree - 90, degree - 84, colour)
    emblem(pen, "star", (255, 255, 255), 34)


def dynamite(pen: ImageDraw.ImageDraw) -> None:
    """A black bomb with a burning fuse, on a pale ball."""
    pen.ellipse(BALL, STEEL)
    pen.line((120, 120, 166, 74), CHARCOAL, 20)
    pen.circle((114, 126), 46, CHARCOAL)
    pen.ellipse((84, 96, 104, 110), shade(CHARCOAL, 0.4))
    for turn in (0, 60):
        pen.regular_polygon((166, 74, 33), 3, turn, COLOURS[0])
    pen.circle((166, 74), 15, SPARK)


def tile(state: State, code: str, side: int) -> Image.Image:
    if code in (EMPTY, GRADIENT, DYNAMITE):
        return painted(side, {GRADIENT: gradient, DYNAMITE: dynamite}.get(code))
    if code.isdigit():
        pair = dict(state.doubles).get(code, "ab")
        return double(look(state, pair[0]), look(state, pair[1]), side)
    return lettered(look(state, code), side, ball)
