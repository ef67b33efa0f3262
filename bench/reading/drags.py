"""Real block games while a piece is dragged, which is made of their own blocks."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

from PIL import Image

import gridsight
from bench.reading.mishaps import Mishap, after, pitch_of
from bench.reading.outcomes import Labelled, ordinary
from gridsight.engine.grid import Cell, Json, tiles


def corner(label: Json, row: float, column: float) -> tuple[int, int]:
    _, top, _, bottom = box = label["box"]
    down = (bottom - top) / len(label["board"])
    return round(box[0] + column * pitch_of(label)), round(top + row * down)


def cell(image: Image.Image, label: Json, row: int, column: int) -> Image.Image:
    return image.crop((*corner(label, row, column), *corner(label, row + 1, column + 1)))


def any_piece(label: Json, rng: Random) -> list[Cell]:
    return [*tiles(rng.choice([piece for piece in label["pieces"] if piece]))]


def put(
    image: Image.Image, label: Json, rng: Random, places: Sequence[tuple[float, float]]
) -> Image.Image:
    """Copies of a placed block, within a fifth of a cell of those places."""
    block = cell(image, label, *rng.choice([*tiles(label["board"])]))
    down, across = (rng.uniform(-0.2, 0.2) for _ in "rc")
    for r, c in places:
        image.paste(block, corner(label, r + down, c + across))
    return image


def on_the_board(label: Json, rng: Random) -> list[Cell]:
    """Where a piece of the tray has at least one block over an empty cell."""
    side, piece = len(label["board"]), any_piece(label, rng)
    while True:
        row, column = (rng.randrange(side - max(axis)) for axis in zip(*piece, strict=True))
        if set(places := [(row + r, column + c) for r, c in piece]) - set(tiles(label["board"])):
            return places


def dragged(image: Image.Image, label: Json, rng: Random) -> Image.Image:
    return put(image, label, rng, on_the_board(label, rng))


def overhanging(image: Image.Image, label: Json, rng: Random) -> Image.Image:
    """A dragged piece lies across an edge of the board."""
    side = len(label["board"])
    while True:
        row, column = (rng.randint(-4, side) for _ in "rc")
        places = [(row + r, column + c) for r, c in any_piece(label, rng)]
        inside = {place for place in places if 0 <= min(place) <= max(place) < side}
        if len(inside) < len(places) and inside - set(tiles(label["board"])):
            return put(image, label, rng, places)


def lifted(image: Image.Image, label: Json, rng: Random) -> Image.Image:
    """A piece has left its slot and grown to the board's size, and is still below the board."""
    key, part = rng.choice([*gridsight.read(image).parts.items()])
    (x0, y0, x1, y1), margin = part.box, round(0.6 * part.pitch)
    ground = image.getpixel(((x0 + x1) // 2, y0 - margin - 1))
    image.paste(ground or 0, (x0 - margin, y0 - margin, x1 + margin, y1 + margin))
    row = len(label["board"]) + rng.uniform(0.2, 3)
    column = (x0 - label["box"][0]) / pitch_of(label) + rng.uniform(-2, 1)
    piece = tiles(label["pieces"][int(key.split()[1])])
    return put(image, label, rng, [(row + r, column + c) for r, c in piece])


def kinds(folder: Path) -> dict[str, Callable[[int], Labelled]]:
    """`folder` has labelled screenshots of block games."""
    playing = {
        path: label
        for path, label in ordinary(folder).items()
        if tiles(label["board"]) and any(len(tiles(x)) > 1 for x in label.get("pieces") or [] if x)
    }
    moves: list[Mishap] = [dragged, overhanging, lifted]
    return {move.__name__: partial(after, move, playing) for move in moves}
