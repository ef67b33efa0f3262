"""Real Color Lines screenshots with one ball marked as selected."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image

from bench.reading.drags import cell, corner
from bench.reading.mishaps import after
from bench.reading.outcomes import Labelled, ordinary
from gridsight.engine.grid import EMPTY, Json, tiles

Mark = Callable[[Image.Image, Random], Image.Image]  # of a ball on a transparent ground


def mixed(ball: Image.Image, colour: str, share: float) -> Image.Image:
    mix = Image.blend(ball, Image.new("RGBA", ball.size, colour), share)
    mix.putalpha(ball.getchannel("A"))
    return mix


def lit(ball: Image.Image, rng: Random) -> Image.Image:
    return mixed(ball, "white", rng.uniform(0.15, 0.5))


def darkened(ball: Image.Image, rng: Random) -> Image.Image:
    return mixed(ball, "black", rng.uniform(0.15, 0.45))


def shrunk(ball: Image.Image, rng: Random) -> Image.Image:
    scale = rng.uniform(0.55, 0.9)
    return ball.resize((round(scale * ball.width), round(scale * ball.height)))


def selected(mark: Mark, image: Image.Image, label: Json, rng: Random) -> Image.Image:
    board = label["board"]
    r, c = rng.choice([place for place, code in tiles(board).items() if code.islower()])
    ball = cell(image, label, r, c)
    empty = np.argwhere(np.array([[*row] for row in board]) == EMPTY)
    floors = [cell(image, label, *x).resize(ball.size) for x in empty if (x.sum() + r + c) % 2 == 0]
    floor = np.median(np.stack([*map(np.asarray, floors)]), 0).astype(np.uint8)
    rim = ball.width // 16 + 1  # the rulings stay as they are
    differing = cv2.absdiff(np.asarray(ball), floor).max(-1) > 25
    mask = Image.fromarray(np.pad(differing[rim:-rim, rim:-rim], rim))
    ball.putalpha(mask)
    x, y = corner(label, r, c)
    image.paste(Image.fromarray(floor), (x, y), mask)
    marked = mark(ball, rng)
    across, down = (ball.width - marked.width) // 2, (ball.height - marked.height) // 2
    image.paste(marked, (x + across, y + down), marked)
    return image


def kinds(shared: Path) -> dict[str, Callable[[int], Labelled]]:
    """From each folder `lines` of labelled screenshots, two levels down."""
    found = (one for folder in sorted(shared.glob("*/lines")) for one in ordinary(folder).items())
    roomy = {path: label for path, label in found if EMPTY * 2 in "".join(label["board"])}
    marks: list[Mark] = [lit, darkened, shrunk]
    return {mark.__name__: partial(after, partial(selected, mark), roomy) for mark in marks}
