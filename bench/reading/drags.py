"""Real block games with a piece of their own blocks dragged close to the grid."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from PIL import Image

from bench.reading.mishaps import Mishap, after, pitch_of
from bench.reading.outcomes import Labelled, ordinary
from gridsight.engine.grid import Cell, Json, tiles


def corner(label: Json, row: float, column: float) -> tuple[int, int]:
    (x, y, _, _), pitch = label["box"], pitch_of(label)
    return round(x + column * pitch), round(y + row * pitch)


def cell(image: Image.Image, label: Json, row: int, column: int) -> Image.Image:
    return image.crop((*corner(label, row, column), *corner(label, row + 1, column + 1)))


def any_piece(label: Json, rng: Random) -> list[Cell]:
    return [*tiles(rng.choice([piece for piece in label["pieces"] if piece]))]


def put(image: Image.Image, label: Json, rng: Random, places: list[Cell]) -> Image.Image:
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


def kinds(folder: Path) -> dict[str, Callable[[int], Labelled]]:
    """`folder` has labelled screenshots of block games."""
    playing = {
        path: label
        for path, label in ordinary(folder).items()
        if tiles(label["board"]) and any(len(tiles(x)) > 1 for x in label.get("pieces") or [] if x)
    }
    moves: list[Mishap] = [dragged, overhanging]
    return {move.__name__: partial(after, move, playing) for move in moves}
