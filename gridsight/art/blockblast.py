"""Block Blast's one kind of block."""

from PIL import Image

from engine.blockblast import State
from engine.grid import EMPTY
from gridsight.art.brush import block, painted

SLATE = (132, 148, 190)  # quiet, so that the colours of the three moves stand out


def tile(state: State, code: str, side: int) -> Image.Image:
    return painted(side) if code == EMPTY else painted(side, lambda pen: block(pen, SLATE))
