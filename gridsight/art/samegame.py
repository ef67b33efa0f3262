"""SameGame's tiles: a block of each colour, with the colour's own emblem."""

from PIL import Image

from gridsight.art.brush import lettered, painted
from gridsight.engine.grid import EMPTY
from gridsight.engine.samegame import State


def tile(state: State, code: str, side: int) -> Image.Image:
    return painted(side) if code == EMPTY else lettered(code, side)
