"""Block Blast's one kind of block, and the two tones of Woodoku's empty cells."""

from PIL import Image

from gridsight.art.brush import HOLLOW, UNIT, block, painted
from gridsight.engine.blockblast import BLOCK, State
from gridsight.engine.grid import EMPTY

SLATE = (132, 148, 190)  # quiet, so that the colours of the three moves stand out
BOX = (52, 62, 106)  # an empty cell in every other box: as blue as the rest, and unlike a block


def tile(state: State, code: str, side: int) -> Image.Image:
    if code == BLOCK:
        return painted(side, lambda pen: block(pen, SLATE))
    colour = HOLLOW if code == EMPTY else BOX
    return painted(side, lambda pen: pen.rounded_rectangle((7, 7, UNIT - 8, UNIT - 8), 26, colour))
