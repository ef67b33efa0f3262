"""Block Blast's one kind of block."""

from PIL import Image

from gridsight.art.brush import block, painted
from gridsight.engine.blockblast import State
from gridsight.engine.grid import EMPTY

SLATE = (132, 148, 190)  # quiet, so that the colours of the three moves stand out


def tile(state: State, code: str, side: int) -> Image.Image:
    return painted(side) if code == EMPTY else painted(side, lambda pen: block(pen, SLATE))
