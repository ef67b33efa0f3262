"""Block Blast's one kind of block, and the two tones of Woodoku's empty cells."""

from PIL import Image

from gridsight.art.brush import HOLLOW, UNIT, block, painted, shade
from gridsight.engine.blockblast import BLOCK, State
from gridsight.engine.grid import EMPTY

SLATE = (132, 148, 190)  # quiet, so that the colours of the three moves stand out


def tile(state: State, code: str, side: int) -> Image.Image:
    if code == BLOCK:
        return painted(side, lambda pen: block(pen, SLATE))
    colour = HOLLOW if code == EMPTY else shade(HOLLOW, 0.13)
    return painted(side, lambda pen: pen.rounded_rectangle((7, 7, UNIT - 8, UNIT - 8), 26, colour))
