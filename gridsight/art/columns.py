"""Columns' tiles and its three bombs."""

from PIL import Image, ImageDraw

from gridsight.art.brush import RGB, UNIT, lettered, painted, shade
from gridsight.engine.columns import BOMBS, State
from gridsight.engine.grid import EMPTY

BOMB_COLOURS = {"yellow": (246, 204, 56), "green": (58, 184, 104), "red": (232, 72, 72)}
IRON: RGB = (18, 20, 28)


def bomb(pen: ImageDraw.ImageDraw, code: str) -> None:
    """A ball with a fuse, and a pip for each tile that it destroys."""
    colour, middle = BOMB_COLOURS[BOMBS[code]], UNIT // 2
    pen.line(
        ((middle + 30, 66), (middle + 48, 36), (middle + 72, 30)), (214, 196, 160), 12, "curve"
    )
    pen.regular_polygon((middle + 80, 30, 20), 4, 45, (255, 236, 140))
    pen.ellipse((30, 46, 210, 226), shade(colour, -0.35))
    pen.ellipse((34, 47, 202, 214), colour)
    pen.ellipse((64, 70, 102, 96), shade(colour, 0.55))
    for pip in range(int(code)):
        x = middle + 46 * pip - 23 * (int(code) - 1)
        pen.ellipse((x - 18, 120, x + 18, 156), IRON)


def tile(state: State, code: str, side: int) -> Image.Image:
    if code in BOMBS:
        return painted(side, lambda pen: bomb(pen, code))
    return painted(side) if code == EMPTY else lettered(code, side)
