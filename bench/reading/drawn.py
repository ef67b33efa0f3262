"""Seeded pictures from `samples/drawer`, as people send them."""

from collections.abc import Callable
from functools import partial
from random import Random

from bench.reading.outcomes import Labelled
from samples.drawer import blockblast, collapse, columns, lines, samegame
from samples.drawer.damage import damaged


def sent(draw: Callable[[int], Labelled], seed: int) -> Labelled:
    image, label = draw(seed)
    image, box, _ = damaged(Random(seed), image, tuple(label["box"]))
    return image, {**label, "box": list(box)}


KINDS: dict[str, Callable[[int], Labelled]] = {
    "blockblast": blockblast.draw,
    "blockblast-photo": blockblast.draw_photo,
    "blockblast-moment": blockblast.draw_moment,
    "samegame": partial(sent, samegame.draw),
    "lines": partial(sent, lines.draw),
    "columns": partial(sent, columns.draw),
    "collapse": partial(sent, collapse.draw),
}
