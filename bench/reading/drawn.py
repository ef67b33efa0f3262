"""Pictures from the painter, with seeds that training never uses."""

from collections.abc import Callable
from functools import partial

from PIL import Image

from bench.reading.outcomes import Labelled
from gridsight.vision.classes import GAMES
from training.reader.painter import paint

STRIDE = 97  # seeds that a picture may try


def first(seed: int, game: str | None, hard: bool) -> Labelled:
    """An ordinary picture of a game, or a hard one: covered, cut or in mid-move."""
    scenes = (paint(n, game, spoil=hard) for n in range(seed * STRIDE, (seed + 1) * STRIDE))
    scene = next(scene for scene in scenes if (scene.label.get("difficulty") == "hard") == hard)
    return Image.fromarray(scene.canvas.pixels), scene.label


KINDS: dict[str, Callable[[int], Labelled]] = {
    **{game: partial(first, game=game, hard=False) for game in GAMES},
    "spoilt": partial(first, game=None, hard=True),
}
